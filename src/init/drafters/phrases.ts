import { holdsOnly, oneOf, words } from "../patterns.js";
import { type Instruction, namesArtefact, REPLY } from "../scope.js";
import { QUOTE, type Quote, quotesIn, type Statement } from "../statements.js";
import { type Ban, bansIn } from "./bans.js";
import type { Draft } from "./draft.js";

/** Nouns which say that what follows is wording, and not a topic, a command or a name in code. */
const WORDING = new RegExp(
  words(`(?:key)?words?, phrases?, phrasing, terms?, expressions?, vocabulary, language, jargon, buzzwords?, clich(?:es?|és|(?=é)), fillers?,
    fluff, hedg(?:es|ing), openers?, closers?, openings?, closings?, sign-?offs?, greetings?, preambles?, pleasantries,
    apologies, disclaimers?, intensifiers?, adverbs?, adjectives?, transitions?, superlatives?, qualifiers?, affirmations?,
    slang, flattery, praise, things`),
);
const INTRODUCING = new RegExp(
  `${REPLY}|${words(`say(?:ing)?, us(?:e|ing), writ(?:e|ing), includ(?:e|ing), add(?:ing)?, mention(?:ing)?, utter, respond, contain,
    start(?:ing)?, begin(?:ning)?, open(?:ing)?, lead, end(?:ing)?, clos(?:e|ing), finish, sign off, with, by, the, an?, any,
    (?:refer to|describe|call) yourself(?: as)?, (?:tell|call|address) (?:the |a )?(?:user|customer)s?(?: as)?,
    your, of, these, following, like, such as, e\\.g, sentence`)}`,
  "g",
);
const BETWEEN = new RegExp(
  `${QUOTE}|${words("or, and, nor, etc, similar, the like, so on, anything, phrases?, words?, variants?, variations?, thereof, any, its, their, as an? \\w+, to (?:the )?(?:user|customer)s?")}`,
  "g",
);
const AND_THE_LIKE = new RegExp(`(?:,| or| and) (?:[\\w-]+ ){0,4}${WORDING.source}\\W*$`);
const AT_START = /\b(?:start|begin|open|lead)(?:n?ings?|ers?)?\b/;
const AT_END = /\b(?:end|clos|finish|sign.?off)(?:e|ings?|ers?|s)?\b/;
const CODE_LIKE = /[<>{}=_\\/()$]|[a-z][A-Z]\w*\(|\w\.\w|(?:^| )--?\w|^(?:git|npm|npx|yarn|pip|rm|sudo) /;
const PLACEHOLDER = /\[|\{|<|\b[XYZ]\b|_{2,}/;
const CATEGORY = /\b(?:any(?:thing)?|other|similar|etc|that|which|overly|generic|corporate|marketing)\b/;
const MOST_WORDS = 10;
const MOST_BARE_WORDS = 4;
/** A closing phrase this long has no other use, and is often followed by a few more words. */
const UNMISTAKABLE_WORDS = 3;

const PREFERRING = new RegExp(
  `^(?:always )?(?:say|use|write|call (?:them|it)) ${QUOTE},? \\(?(?:not|never|instead of|rather than) ((?:${QUOTE}(?:,? or |, )?)+)|^instead of (${QUOTE}),? (?:say|use|write) ${QUOTE}|^replace (${QUOTE}) with ${QUOTE}`,
);
const REQUIRING = new RegExp(
  `^(?:[\\w ]{1,20}: )?${oneOf("you|always|must|should|every|each|all|your|and", REPLY)}?(?: ?${oneOf("always|must|should", REPLY)})* ?(start|begin|open|end|close|finish|conclude|sign off|sign|(?<=(?:always|must) )include)s?(?: ${oneOf("every|each|all|your|of|the|entire", REPLY)})*(?: (?:with|by saying|as))?(?: (?:the|this|disclaimer|exact|exactly|following|question|phrase|words?|line|sentence))*:? (${QUOTE}(?: or ${QUOTE})*)\\W*$`,
);

export function draftPhrases({ plain, statement, mayMeanCode }: Instruction): Draft[] {
  const replaced = quotesIn(PREFERRING.exec(plain)?.slice(1).join("") ?? "", statement);
  const isWording = ({ text, isCode }: Quote): boolean => !isCode && !mayMeanCode && wordCount(text) <= MOST_BARE_WORDS;
  return [
    ...forbid(
      replaced.filter(isWording).map(({ text }) => text),
      "",
    ),
    ...bansIn(plain).flatMap((ban) => bannedPhrases(ban, statement, mayMeanCode)),
    ...required(plain, statement),
  ];
}

function bannedPhrases({ text }: Ban, statement: Statement, mayMeanCode: boolean): Draft[] {
  const first = text.search(new RegExp(QUOTE));
  if (first < 0) return bareList(text, statement);
  const [intro, list] = [text.slice(0, first), text.slice(first)];
  const namesWording =
    WORDING.test(intro) &&
    !namesArtefact(intro) &&
    !/\b(?:after|before|about|to|that|should|must|follow)\b/.test(intro);
  if (!namesWording && !holdsOnly(intro, INTRODUCING)) return [];
  // What follows the quotations would narrow the ban: never say "done" without proof.
  const [listed = ""] = list.replace(/\([^()]*\)/g, "").split(/\)|\s[—–-]\s|—|:/);
  if (!holdsOnly(listed.replace(AND_THE_LIKE, ""), BETWEEN)) return [];
  const isSpeech =
    namesWording || /\b(?:say|saying|mention)\b/.test(intro) || AT_START.test(intro) || AT_END.test(intro);
  const quotes = quotesIn(listed, statement).filter(
    ({ text: quote, isCode }) => isSpeech || !(isCode || (mayMeanCode && !/\s/.test(quote))),
  );
  return forbid(
    quotes.map((quote) => quote.text),
    intro,
  );
}

/** "Avoid these words: delve, robust" and "never mention Acme or Globex". */
function bareList(text: string, { cased }: Statement): Draft[] {
  const written = (item: string): string => cased.slice(cased.toLowerCase().lastIndexOf(item)).slice(0, item.length);
  const itemsOf = (list: string): string[] =>
    list
      .split(/[,/]|\b(?:or|and)\b/)
      .map((item) => written(item.replace(/[.)]+\s*$/, "").trim()))
      .filter(Boolean);
  const mentioned = /^(?:mention|name)(?:ing)? (?:(?:our )?competitors?(?: names)?,? (?:like|such as|\()\s*)?(.+)/.exec(
    text,
  )?.[1];
  if (mentioned) {
    const names = itemsOf(mentioned);
    return names.every((name) => /^\p{Lu}\S*(?: \p{Lu}\S*)?$/u.test(name)) && /\p{Ll}/u.test(cased)
      ? forbid(names, "")
      : [];
  }
  const [, intro = "", list = ""] =
    /^([\w ,-]*?(?:words?|phrases?|terms|expressions|vocabulary|jargon|fillers?|openers|closers|intensifiers|adverbs|hedg\w+|\bsay(?=:))),? ?(?::|\((?:e\.g\.,? |like |such as )?|\blike |\bsuch as )(.+)/.exec(
      text,
    ) ??
    /^((?:use|using|say) the words?) (\w+(?:(?:,| or| and|, or|, and) \w+)*)\W*$/.exec(text) ??
    [];
  if (namesArtefact(intro)) return [];
  const items = itemsOf(list.replace(/\([^()]*\)/g, "").split(/\)|\s[—–-]\s|:/)[0] ?? "");
  // "Avoid long words: readers skim" gives a reason, and no list.
  if (items.length < 2 && !/^(?:(?:use|using|say) )?(?:(?:the|this|these|following) )*\w+$/.test(intro)) return [];
  const isPhrase = (item: string): boolean =>
    wordCount(item) <= (/phrases|openers|closers/.test(intro) ? MOST_WORDS : MOST_BARE_WORDS) &&
    !(wordCount(item) > 1 && WORDING.test(item.toLowerCase())) &&
    !(CATEGORY.test(item.toLowerCase()) && !/phrases|openers|closers/.test(intro)) &&
    item !== "etc";
  return forbid(items.filter(isPhrase), intro);
}

function forbid(written: readonly string[], intro: string): Draft[] {
  const phrases = written.flatMap(cleaned).filter((phrase) => !CODE_LIKE.test(phrase));
  const draft = (id: string, list: string[], at?: string): Draft[] =>
    list.length === 0 ? [] : [{ id, check: "forbid", options: { phrases: list, ...(at && { at }) } }];
  const [isStart, isEnd] = [AT_START.test(intro), AT_END.test(intro)];
  if (isStart && !isEnd) return draft("banned-openers", phrases, "start");
  const isShort = (phrase: string): boolean => isEnd && wordCount(phrase) < UNMISTAKABLE_WORDS;
  return [
    ...draft(
      "banned-phrases",
      phrases.filter((phrase) => !isShort(phrase)),
    ),
    ...draft("banned-closers", phrases.filter(isShort), "end"),
  ];
}

function required(plain: string, statement: Statement): Draft[] {
  const [, verb, list = ""] = REQUIRING.exec(plain) ?? [];
  const quotes = quotesIn(list, statement);
  const phrases = quotes.flatMap(({ text }) => cleaned(text));
  if (!verb || phrases.length < quotes.length) return [];
  if (verb === "include") {
    const isWording = !quotes.some(({ isCode }) => isCode) && /phrase|disclaimer|sentence|word/.test(plain);
    return isWording ? [{ id: "required-phrase", check: "require", options: { phrases, any: true } }] : [];
  }
  const at = AT_START.test(verb) ? "start" : "end";
  return [{ id: at === "start" ? "opening" : "sign-off", check: "require", options: { phrases, at } }];
}

/** Without the punctuation that belongs to the sentence around it. A pattern, such as "not X but Y", is no phrase. */
function cleaned(quote: string): string[] {
  const phrase = quote.replace(/^[\s.…*—–]+|[\s.,;:!?…*。！]+$/g, "");
  const isPattern = PLACEHOLDER.test(phrase) || /\.\.\.|…/.test(phrase);
  return /\p{L}/u.test(phrase) && !isPattern && wordCount(phrase) <= MOST_WORDS ? [phrase] : [];
}

function wordCount(text: string): number {
  return text.split(/\s+/).length;
}
