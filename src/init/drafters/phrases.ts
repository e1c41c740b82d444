import { holdsOnly, LABEL, oneOf, QUOTE, words } from "../patterns.js";
import { type Instruction, namesArtefact, REPLY } from "../scope.js";
import { type Quote, quotesIn, type Statement } from "../statements.js";
import { type Ban, bansIn } from "./bans.js";
import { type Draft, MOST_BARE_WORDS, MOST_WORDS, WORDING, wordCount } from "./draft.js";
import { listedWords } from "./word-lists.js";

const INTRODUCING = new RegExp(
  `${REPLY}|${words(`say(?:ing)?, us(?:e|ing), writ(?:e|ing), includ(?:e|ing), add(?:ing)?, mention(?:ing)?, utter, ask, respond, contain,
    start(?:ing)?, begin(?:ning)?, open(?:ing)?, lead, end(?:ing)?, clos(?:e|ing), finish, sign off, with, by, the, an?, any,
    (?:refer to|describe|call) (?:yourself|our \\w+)(?: as)?, (?:tell|call|address) (?:the |a )?(?:user|customer)s?(?: as)?,
    your, of, these, following, like, such as, e\\.g, sentence`)}`,
  "g",
);
const BETWEEN = new RegExp(
  `${QUOTE}|${words("or, and, nor, etc, similar, the like, so on, anything, phrases?, words?, variants?, variations?, thereof, any, its, their, as an? \\w+, to (?:the |an? )?(?:user|customer|guest|me)s?")}`,
  "g",
);
/** Words after the quotations that widen or explain the ban. */
const AND_THE_LIKE = new RegExp(
  oneOf(
    `(?:,| or| and) (?:[\\w-]+ ){0,4}${WORDING.source}\\W*$`,
    ` (?:or|and) ${words("similar, other, any of (?:its|their), anything (?:like|similar)")}[\\w -]*\\W*$`,
    ` that ${words("sound, add, signal, weaken")}[\\w -]*\\W*$`,
  ),
);
/** As in 'utilize (say "use"), commence (say "start")'. */
const REPLACEMENT = / ?\((?:use|say|write|try|prefer|→)[^()]*\)/g;
const AT_START = /\b(?:start|begin|open|lead)(?:n?ings?|ers?)?\b/;
const AT_END = /\b(?:end|clos|finish|sign.?off)(?:e|ings?|ers?|s)?\b/;
const CODE_LIKE = /[<>{}=_\\/()$]|[a-z][A-Z]\w*\(|\w\.\w|(?:^| )--?\w|^(?:git|npm|npx|yarn|pip|rm|sudo) /;
const PLACEHOLDER = /\[|\{|<|\b[XYZ]\b|_{2,}/;
/** A closing phrase this long has no other use, and is often followed by a few more words. */
const UNMISTAKABLE_WORDS = 3;

const QUOTES = `${QUOTE}(?:(?:,? or |, )${QUOTE})*`;
const PREFERRING = new RegExp(
  oneOf(
    `^(?:always )?(?:say|use|write|call (?:them|it)) ${QUOTE},? \\(?(?:not|never|instead of|rather than) (${QUOTES})`,
    `^instead of (${QUOTE}),? (?:say|use|write) ${QUOTE}`,
    `^replace (${QUOTE}) with ${QUOTE}`,
  ),
);
const EVERY_REPLY = oneOf(words("you, always, must, should, and, every, each, all, your, of, the, entire"), REPLY);
const PLACING = words(
  "starts?, begins?, opens?, ends?, closes?, finish, concludes?, sign off, sign, (?<=(?:always|must) )include",
);
const THE_PHRASE = words("the, this, disclaimer, exact, exactly, following, question, phrase, words?, line, sentence");
const REQUIRING = new RegExp(
  `^${LABEL}(?:${EVERY_REPLY} )*(${PLACING})(?: ${EVERY_REPLY})*(?: (?:with|by saying|as))?(?: ${THE_PHRASE})*:? (${QUOTE}(?: or ${QUOTE})*)\\W*$`,
);

/** 'Never say "sadly"', 'Say "use" instead of "utilize"', 'End every reply with "Cheers"'. */
export function draftPhrases({ plain, statement, mayMeanCode }: Instruction): Draft[] {
  const replaced = quotesIn(PREFERRING.exec(plain)?.slice(1).join("") ?? "", statement);
  // After a wider rule it only illustrates: 'Use the active voice. Write "it failed", not "it was failed".'
  const mostWords = statement.previous ? Number(statement.block.kind !== "item") : MOST_BARE_WORDS;
  const isWording = ({ text, isCode }: Quote): boolean => !isCode && !mayMeanCode && wordCount(text) <= mostWords;
  const disliked = replaced.filter(isWording).map(({ text }) => text);
  return [
    ...forbid(disliked, ""),
    ...bansIn(plain.replace(REPLACEMENT, "")).flatMap((ban) => bannedPhrases(ban, statement, mayMeanCode)),
    ...required(plain, statement),
  ];
}

function bannedPhrases({ text }: Ban, statement: Statement, mayMeanCode: boolean): Draft[] {
  const first = text.search(new RegExp(QUOTE));
  if (first < 0) {
    const { intro, items } = listedWords(text, statement);
    return forbid(items, intro);
  }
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
  const phrases = quotesIn(listed, statement).flatMap(({ text: quote, isCode }) =>
    isSpeech || !(isCode || (mayMeanCode && !/\s/.test(quote))) ? quote : [],
  );
  return forbid(phrases, intro);
}

function forbid(written: readonly string[], intro: string): Draft[] {
  const phrases = written.flatMap(cleaned).filter((phrase) => !CODE_LIKE.test(phrase));
  const draft = (id: string, list: string[], at?: string): Draft[] =>
    list.length === 0 ? [] : [{ id, check: "forbid", options: { phrases: list, ...(at && { at }) } }];
  const [isStart, isEnd] = [AT_START.test(intro), AT_END.test(intro)];
  if (isStart && !isEnd) return draft("banned-openers", phrases, "start");
  const isShort = (phrase: string): boolean => isEnd && wordCount(phrase) < UNMISTAKABLE_WORDS;
  const anywhere = phrases.filter((phrase) => !isShort(phrase));
  return [...draft("banned-phrases", anywhere), ...draft("banned-closers", phrases.filter(isShort), "end")];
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
  const at = /^(?:start|begin|open)/.test(verb) ? "start" : "end";
  return [{ id: at === "start" ? "opening" : "sign-off", check: "require", options: { phrases, at } }];
}

/** Without the punctuation that belongs to the sentence around it. A pattern, such as "not X but Y", is no phrase. */
function cleaned(quote: string): string[] {
  const phrase = quote.replace(/^[\s.…*—–]+|[\s.,;:!?…*。！]+$/g, "");
  const isPattern = PLACEHOLDER.test(phrase) || /\.\.\.|…/.test(phrase);
  return /\p{L}/u.test(phrase) && !isPattern && wordCount(phrase) <= MOST_WORDS ? [phrase] : [];
}
