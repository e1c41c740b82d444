import { TECHNOLOGY } from "./known-names.js";
import { type Language, ROLES, type Role } from "./language.js";
import { chinese } from "./languages/chinese.js";
import { english } from "./languages/english.js";
import { french } from "./languages/french.js";
import { german } from "./languages/german.js";
import { japanese } from "./languages/japanese.js";
import { korean } from "./languages/korean.js";
import { portuguese } from "./languages/portuguese.js";
import { russian } from "./languages/russian.js";
import { spanish } from "./languages/spanish.js";
import { SHARED_FRAMES, SHARED_TERMS } from "./shared-frames.js";

const LANGUAGES = [english, spanish, portuguese, french, german, russian, chinese, japanese, korean];

const LETTER = "[a-z0-9ß-öø-ÿœа-яё]";
/** `\b` knows only ASCII, and scripts without spaces need no boundary at all. */
const EDGE = `(?:(?<!${LETTER})|(?!${LETTER}))`;

export interface Frame {
  role: Role;
  slot: string;
  needsSubject: boolean;
  /** Sticky, at the name's start. Its group is the wording before the name. */
  before: RegExp;
  /** Sticky, at the name's end. */
  after: RegExp;
}

/** A language's data as regular expressions. */
export interface Grammar {
  language: Language;
  frames: Frame[];
  /** Global. The group `self` is set where the speaker becomes the subject. */
  subject: RegExp;
  /** Global. */
  clauseBreak: RegExp;
  aside: RegExp;
  negation: RegExp;
  unreal: RegExp;
  hearsay: RegExp;
  ordinary: RegExp;
  uncased: RegExp[];
  yes: RegExp;
  toFirstPerson: [RegExp, string][];
}

export function compileGrammars(): Grammar[] {
  return LANGUAGES.map(compile);
}

function compile(language: Language): Grammar {
  const words = (source: string): string => `${EDGE}(?:${expand(source, language)})${EDGE}`;
  return {
    language,
    frames: ROLES.flatMap((role) =>
      [...language[role], ...SHARED_FRAMES[role]].map((template) => compileFrame(template, role, language)),
    ),
    subject: new RegExp(`(?<self>§+|${words(language.self)})|${words(language.other)}`, "g"),
    clauseBreak: new RegExp(
      `[\\n!?;:()—–]|,(?!${expand("{series}", language)})|\\.(?![a-z0-9])|(?<![a-z0-9])\\.| - |${words(language.conjunction)}`,
      "g",
    ),
    aside: new RegExp(words(language.aside)),
    negation: new RegExp(words(language.negation)),
    unreal: new RegExp(words(language.unreal)),
    hearsay: new RegExp(words(language.hearsay), "g"),
    ordinary: new RegExp(`^(?:${expand(language.ordinary, language)}|${TECHNOLOGY})$`),
    uncased: (language.uncased ?? []).map((source) => new RegExp(expand(source, language), "g")),
    yes: new RegExp(`^[\\s¡]{0,4}(?:${words(language.yes)}[ ,—–-]{0,3}){1,4}(?=[\\n.!~]|$|(?<=, )(?:and|but) )`, "i"),
    toFirstPerson: language.toFirstPerson.map(([source, replacement]) => [new RegExp(words(source), "i"), replacement]),
  };
}

function compileFrame(template: string, role: Role, language: Language): Frame {
  const [before = "", slot = "", after = ""] = template.replace(/^~/, "").split(/\{(name|brand|known|own)\}/);
  return {
    role,
    slot,
    needsSubject: template.startsWith("~"),
    before: new RegExp(`(?<=${EDGE}(${expand(before, language)}))`, "y"),
    after: new RegExp(`(?:${expand(after, language)})${EDGE}`, "y"),
  };
}

function expand(source: string, language: Language): string {
  const { self, other, negation } = language;
  const cues: Record<string, string> = { ...language.cues, self, other, negation };
  return source.replace(/\{([a-z]+)\}/g, (_, term: string) => {
    const cue = cues[term];
    if (cue !== undefined) return `${EDGE}(?:${expand(cue, language)})${EDGE}`;
    const meaning = language.terms[term] ?? SHARED_TERMS[term];
    if (meaning === undefined) throw new Error(`the identity pattern ${source} uses an undefined term, ${term}`);
    return `(?:${expand(meaning, language)})`;
  });
}
