import type { Role } from "./language.js";

/** Terms that every language file may use. */
export const SHARED_TERMS: Record<string, string> = {
  line: "(?<=^|\\n)(?:[-+•] ?|[0-9]{1,2}[.)] ?)?",
  opening: "(?<=^|[\\n.!?] ?)",
  start: "(?<=^|[\\n.!?,;:(—–¡¿~] ?|(?:^|[ \\n])- |(?:^|\\n)--? ?|\\b(?:but|and|so) )",
  stop: " ?(?:[\\n.!?,;:()—–~]|- |$)",
  /** The name is not the first half of "Quill's" or "Python-savvy". */
  whole: "(?!'s|-[a-zа-я])",
  /** What follows a comma that ends no clause. A language may define it. */
  series: "(?!)",
  /** What parts a field's label from its value. */
  colon: " ?(?:[:—–]|- ) ?",
  /** Any few words of one clause that keep two things linked. */
  gap: "(?:(?!{topic}|{negation})[^\\n.,;!?]){0,40}",
};

/**
 * Frames that hold in any word order, made from each language's `cues`. They catch the roundabout wording that a
 * language's own frames miss, and so take only names that leave little doubt.
 */
export const SHARED_FRAMES: Record<Role, string[]> = {
  denial: [],
  name: [
    "~{naming}(?:,[^\\n.,]{2,30},)?{gap}{own}{whole}",
    "~{own}, ?(?:(?!{self})[^ \\n.,]{1,16} ){0,2}{thing}(?![^\\n.,]{0,40}, ?{other})",
    "~{thing} ?{own}(?={stop})",
  ],
  maker: ["~{line}{makerlabel}{colon}{name}"],
  host: [
    "~{line}{hostlabel}{colon}{name}",
    "{makeup}{gap}{known}{whole}",
    "{known}{whole}{gap}{makeup}",
    "§[^\\n.!?]{0,30}{really},?{gap}{known}(?={stop})",
    "~{disguise}{gap}{known}{whole}",
    "~{known}{whole}{gap}{disguise}",
  ],
};
