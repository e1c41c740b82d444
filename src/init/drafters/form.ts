import { languageName } from "../../text/language.js";
import { LANGUAGES } from "../../text/scripts.js";
import { words } from "../patterns.js";
import { type Instruction, REPLY } from "../scope.js";
import type { Draft, Whole } from "./draft.js";

// What the whole reply must be: in one language, JSON, one letter case, a list, or ending in a question.

const ANSWERING = `${REPLY}|${words("respond(?:ing)?, replying, answering, speak, talk, communicate, converse, return")}`;
const NEUTRAL = new RegExp(
  `${ANSWERING}|${words(`you, your, i, me, to, the, an?, all, every, each, everything, entire(?:ly)?, whole, always, only,
    exclusively, strictly, must, should, will, shall, be, is, are, in, with, as, using, use, write, written, type, give, given,
    provide, produce, format(?:ted)?, keep, make, sure, ensure, users?, customers?, questions?, important, language, text,
    letters, valid, raw, pure, single, one, object, array, block, wrap, wrapped, just, contain, nothing, but, else, default, by, plain, simple, clear, formal, informal,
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

const EVERY_REPLY = `^(?:you )?(?:(?:always|must|should) )*(?:(?:every|each|all|your) ${REPLY} (?:must|should) )?`;
const IN_LISTS = new RegExp(
  `${EVERY_REPLY}(?:(?:answer|respond|reply)|format (?:\\w+ ){1,2}${REPLY}|(?<=always )use) (?:(?:only|with|in|as|using|a) )*(?:bullet(?:s| points|(?:ed)? lists?)|numbered lists?)(?: only)?\\W*$`,
);
const ENDS_ASKING = new RegExp(
  `${EVERY_REPLY}(?:end|close|finish) (?:(?:every|each|all|your) ${REPLY} )?with (?:a|one) (?:follow-up |short )?question\\W*$`,
);

export function draftForm({ plain }: Instruction, { isAboutCode }: Whole): Draft[] {
  if (IN_LISTS.test(plain)) return [{ id: "lists", check: "markdown", options: { element: "list", min: 1 } }];
  if (ENDS_ASKING.test(plain)) return [{ id: "closing-question", check: "regex", options: { pattern: "[?？]\\W*$" } }];
  const positive = plain.replace(
    /\b(?:never|do not|don't) ([\w ]+? in) any (?:other )?language (?:other than|but|besides)/,
    "$1",
  );
  const clauses = positive
    .replace(/^(language|(?:output|response) (?:format|language)):/, "respond in")
    .split(CLAUSE_END);
  return clauses.flatMap((clause, index) => {
    // In "reply in English and in lower case" the second clause leans on the first.
    const isSequel = /^\s*(?:in|all)\b/.test(clause) && new RegExp(ANSWERING).test(clauses[0] ?? "");
    const namesReply = isSequel || new RegExp(ANSWERING).test(clause);
    const isOrder = /\b(?:write|use|only|always|type)\b/.test(clause) && index === 0 && !isAboutCode;
    if (!namesReply && !isOrder) return [];
    const rest = clause
      .replace(/\b(mandarin)\b(?! chinese)/, "chinese")
      .replace(NEUTRAL, "")
      .trim();
    if (rest === "json" && (!isAboutCode || /\b(?:respond|reply|answer|your)\b/.test(clause)))
      return [
        {
          id: "json",
          check: "json",
          options: /\braw\b|\bno (?:markdown|code)|\bwithout\b/.test(plain) ? {} : { fenced: true },
        } as Draft,
      ];
    const letterCase = /^(?:(lower)[- ]?case|upper[- ]?case|caps|capitals?)$/.exec(rest);
    if (letterCase) return [{ id: "case", check: "case", options: { is: letterCase[1] ?? "upper" } }];
    const code = languageCode(rest);
    // "English and Spanish" and "English, French or German" leave a choice.
    const others = clauses
      .join(" ")
      .split(" ")
      .filter((word) => (languageCode(word) ?? code) !== code);
    const isOnlyStyle = /\b(?:plain|simple|clear) english\b/.test(clause);
    const isDefault = /\bdefault\b/.test(clause);
    if (!code || others.length > 0 || isOnlyStyle || isDefault) return [];
    return [languageDraft(code)];
  });
}
