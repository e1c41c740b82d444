import { oneOf, words } from "../patterns.js";
import { namesArtefact } from "../scope.js";
import type { Statement } from "../statements.js";
import { MOST_BARE_WORDS, MOST_WORDS, WORDING, wordCount } from "./draft.js";
import { FEATURES } from "./features.js";

export interface WordList {
  /** What leads up to the list, which may say where the words are banned. */
  intro: string;
  items: string[];
}

const KIND = oneOf(
  words(
    "\\w*words?, phrases?, terms, expressions, vocabulary, jargon, fillers?, openers, closers, intensifiers, adverbs, hedg\\w+",
  ),
  "\\bsay(?=:)",
);
const LIST_OPENS = oneOf(
  ":",
  String.raw`[—–] ?(?=[\w-]+, [\w-]+[,.])`,
  String.raw`\((?:e\.g\.,? |like |such as )?`,
  String.raw`\blike `,
  String.raw`\bsuch as `,
);
const INTRODUCED = new RegExp(`^([\\w ,-]*?${KIND}),? ?${LIST_OPENS}(.+)`);
const THE_WORDS = /^((?:(?:use|using|say) )?the words?) ([\w-]+(?:(?:,| or| and|, or|, and) [\w-]+)*)\W*$/;
const UNINTRODUCED = new RegExp(`^([\\w -]*?${LIST_OPENS}|(?:us(?:e|ing)|say(?:ing)?|write) |)([^:(]+)$`);
/** Words that style guides ban. A list that has one is a list of words, where "sarcasm, slang" is one of things. */
const OFTEN_BANNED = new RegExp(
  `^${words(`delve, tapestry, testament, leverage, utili[sz]e, synergy, robust, seamless(?:ly)?, pivotal, crucial, holistic,
    moreover, furthermore, realm, game-changer, groundbreaking, cutting-edge, basically, actually, simply, obviously,
    unfortunately, certainly`)}$`,
  "i",
);
const MENTIONING = /^(?:mention|name)(?:ing)? (?:(?:our )?competitors?(?: names)?,? (?:like|such as|\()\s*)?(.+)/;
const PROPER_NAME = /^\p{Lu}\S*(?: \p{Lu}\S*)?$/u;
/** "These words:" may have one word after it. "Avoid long words: readers skim" gives a reason, and no list. */
const PLAIN_INTRO = /^(?:(?:use|using|say) )?(?:(?:the|this|these|following) )*\w+$/;
const OF_PHRASES = /phrases|openers|closers/;
const CATEGORY = new RegExp(
  words("any(?:thing)?, other, similar, etc, that, which, overly, generic, corporate, marketing"),
);
const FEATURE = new RegExp(`^${oneOf(...FEATURES.map(({ names }) => names))}$`);
const NONE: WordList = { intro: "", items: [] };

/** "Avoid these words: delve, robust" and "never mention Acme or Globex" ban words that have no quotation marks. */
export function listedWords(ban: string, { cased, block }: Statement): WordList {
  const mentioned = MENTIONING.exec(ban)?.[1];
  if (mentioned) {
    const items = itemsOf(mentioned, cased);
    return items.every((name) => PROPER_NAME.test(name)) && /\p{Ll}/u.test(cased) ? { intro: "", items } : NONE;
  }
  const introduced = INTRODUCED.exec(ban) ?? THE_WORDS.exec(ban);
  const [, intro = "", list = ""] = introduced ?? UNINTRODUCED.exec(ban) ?? [];
  if (namesArtefact(intro)) return NONE;
  const items = itemsOf(list.replace(/\([^()]*\)/g, "").split(/\)|\s[—–-]\s|:/)[0] ?? "", cased);
  if (!introduced) {
    const isOfWords = items.some((item) => OFTEN_BANNED.test(item));
    return isOfWords ? { intro, items: items.filter((item) => isLoneWord(item.toLowerCase())) } : NONE;
  }
  if (items.length < 2 && (block.kind === "heading" || !PLAIN_INTRO.test(intro))) return NONE;
  return { intro, items: items.filter((item) => isPhrase(item.toLowerCase(), OF_PHRASES.test(intro))) };
}

/** As the prompt writes them, since the ban is in lower case. */
function itemsOf(list: string, cased: string): string[] {
  return list
    .split(/[,/]|(?<!-)\b(?:or|and)\b(?!-)/)
    .map((item) => item.replace(/[.)]+\s*$/, "").trim())
    .filter(Boolean)
    .map((item) => cased.slice(cased.toLowerCase().lastIndexOf(item)).slice(0, item.length));
}

function isPhrase(item: string, isAmongPhrases: boolean): boolean {
  if (item === "etc" || (wordCount(item) > 1 && WORDING.test(item))) return false;
  return isAmongPhrases ? wordCount(item) <= MOST_WORDS : wordCount(item) <= MOST_BARE_WORDS && !CATEGORY.test(item);
}

function isLoneWord(item: string): boolean {
  return wordCount(item) === 1 && ![WORDING, FEATURE, CATEGORY].some((kind) => kind.test(item));
}
