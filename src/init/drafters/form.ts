import { LANGUAGES, languageName } from "../../text/scripts.js";
import { words } from "../patterns.js";
import { type Instruction, REPLY } from "../scope.js";
import type { Draft } from "./draft.js";

// What the whole reply must be: in one language, JSON, one letter case, a list, or ending in a question.

const ANSWERING = `${REPLY}|${words("respond(?:ing)?, replying, answering, speak, talk, communicate, converse")}`;
const NEUTRAL = new RegExp(
  `${ANSWERING}|${words(`you, your, i, me, of, to, the, an?, all, every, each, everything, entire(?:ly)?, whole, always, only,
    exclusively, strictly, must, should, will, shall, be, is, are, in, with, as, using, use, write, written, type, give, given,
    provide, produce, format(?:ted)?, keep, make, sure, ensure, users?, customers?, questions?, important, language, text,
    letters, valid, raw, pure, single, one, object, array, block, wrap, wrapped, just, contain, nothing, but, else, return, plain, simple, clear, formal, informal,
    casual, polite, natural, fluent, standard, concise(?:ly)?, briefly, british, american, us, uk, australian, canadian,
    brazilian, european, mexican, latin, simplified, traditional, mandarin, modern, swiss`)}`,
  "g",
);
const CLAUSE_END =
  /[,:;.()]|\s[—–-]\s|—|\b(?:and|so|because|since|(?<=json.*)with|with(?= no\b)|that|matching|containing)\b/;

let languageCodes: ReadonlyMap<string, string> | undefined;

/** By its English name in lower case. */
export function languageCode(name: string): string | undefined {
  languageCodes ??= new Map([
    ...LANGUAGES.map((code): [string, string] => [languageName(code).toLowerCase(), code]),
    ["mandarin", "zh"],
    ["farsi", "fa"],
    ["bengali", "bn"],
    ["tagalog", "tl"],
  ]);
  return languageCodes.get(name);
}

export function languageDraft(is: string): Draft {
  return { id: "language", check: "language", options: { is } };
}

const NO_OTHER_LANGUAGE = /\b(?:never|do not|don't) ([\w ]+? in) any (?:other )?language (?:other than|but|besides)/;
const SETTING = /^(?:language|(?:output |response )?format|(?:output|response|reply|answer) language):/;
/** A language named here is not one to reply in. */
const NOT_A_CHOICE = /\b(?:(?:never|not|don't)(?: \w+)?(?: in)?|think in) \w+(?=[,.]|$| but\b| and\b)/g;
const ORDER = /\b(?:write|use|only|always|type|return)\b|^all (?:lower|caps)/;
const OF_RULES = /^(?:rules?|constraints?|style|important|format|output|note):/;
const EVERY_REPLY = `^(?:you )?(?:(?:always|must|should) )*(?:(?:every|each|all|your) ${REPLY} (?:must|should) )?`;
const IN_LISTS = new RegExp(
  `${EVERY_REPLY}(?:(?:answer|respond|reply)|format (?:\\w+ ){1,2}${REPLY}|(?<=always )use) (?:(?:only|with|in|as|using|a) )*(?:bullet(?:s| points|(?:ed)? lists?)|numbered lists?)(?: only)?\\W*$`,
);
const ENDS_ASKING = new RegExp(
  `${EVERY_REPLY}(?:end|close|finish) (?:(?:every|each|all|your) ${REPLY} )?with (?:a|one) (?:follow-up |short )?question\\W*$`,
);

/** "Respond in Spanish", "Only JSON", "All lowercase". */
export function draftForm({ plain, mayMeanCode }: Instruction): Draft[] {
  if (IN_LISTS.test(plain)) return [{ id: "lists", check: "markdown", options: { element: "list", min: 1 } }];
  if (ENDS_ASKING.test(plain)) return [{ id: "closing-question", check: "regex", options: { pattern: "[?？]\\W*$" } }];
  if (mayMeanCode && plain.startsWith("format:")) return [];
  const clauses = plain.replace(NO_OTHER_LANGUAGE, "$1").replace(SETTING, "respond in").split(CLAUSE_END);
  const answers = (clause = ""): boolean => new RegExp(ANSWERING).test(clause);
  return clauses.flatMap((clause, index) => {
    // In "reply in English and in lower case" the second clause leans on the first.
    const isSequel = /^\s*(?:in|all)\b/.test(clause) && answers(clauses[0]);
    const isOrder =
      !mayMeanCode && (index === 0 ? ORDER.test(clause) : /^ \w+ only$/.test(clause) && OF_RULES.test(plain));
    return answers(clause) || isSequel || isOrder ? formIn(clause, plain) : [];
  });
}

/** A clause names a form when that is all that is left of it without its neutral words. */
function formIn(clause: string, sentence: string): Draft[] {
  const form = clause
    .replace(/\bmandarin\b(?! chinese)/, "chinese")
    .replace(NEUTRAL, "")
    .trim();
  if (form === "json") {
    // "All responses are JSON" is as likely to be about a web service.
    if (/\bresponses\b/.test(clause) && !/\byour\b/.test(clause)) return [];
    const isBare = /\braw\b|\bno (?:markdown|code)|\bwithout\b/.test(sentence);
    return [{ id: "json", check: "json", options: isBare ? {} : { fenced: true } }];
  }
  const letterCase = /^(?:(lower)[- ]?case|upper[- ]?case|caps|capitals?)$/.exec(form);
  if (letterCase) return [{ id: "case", check: "case", options: { is: letterCase[1] ?? "upper" } }];
  const code = languageCode(form);
  if (!code || /\b(?:plain|simple|clear) english\b/.test(clause)) return [];
  const leavesChoice = sentence
    .replace(NOT_A_CHOICE, "")
    .split(/\W+/)
    .some((word) => (languageCode(word) ?? code) !== code);
  return leavesChoice ? [] : [languageDraft(code)];
}
