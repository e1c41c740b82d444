import { TOO_SHORT_TO_TELL } from "../../core/rule.js";
import { readDocument } from "../../text/document.js";
import { findForeignScript, readLanguage } from "../../text/language.js";
import type { Passage } from "../../text/passage.js";
import { LANGUAGES, languageName } from "../../text/scripts.js";
import { findWords } from "../../text/words.js";
import { offence } from "../findings.js";
import type { Scope } from "../options.js";
import { passageOf } from "../reply.js";
import type { CheckResult, Finding, Reply } from "../types.js";

/** Shorter sentences, and those made of names and terms, are too often taken for another language. */
const FEWEST_WORDS = 5;
const FORMULA = /[\\=→^{}]/;

export function language(reply: Reply, options: Scope & { is: string; throughout?: boolean }): CheckResult {
  const passage = passageOf(reply, options);
  const expected = options.is === "user" ? languageOfQuestion(reply.question, passage.text) : options.is;
  if (expected === undefined) return { skip: "the question has too little text to tell its language" };
  const slip = options.throughout && findSlip(passage, expected);
  if (slip) return slip;
  const { found, matches } = readLanguage(passage.text, expected);
  if (found === undefined) return { skip: TOO_SHORT_TO_TELL };
  if (matches) return { pass: true, value: found };
  const cause = `in ${languageName(found)}, not ${options.is === "user" ? "the user's " : ""}${languageName(expected)}:`;
  return { ...offence(passage, [0, passage.text.length], found, cause), final: false };
}

/** A question is short, and its language easily taken for a relative. So it must clearly differ from the reply's. */
function languageOfQuestion(question: string, reply: string): string | undefined {
  const { text } = readDocument(question).prose;
  const { found } = readLanguage(text, readLanguage(reply, "en").found ?? "en");
  return found !== undefined && LANGUAGES.includes(found) ? found : undefined;
}

function findSlip(passage: Passage, expected: string): Finding | undefined {
  const foreign = findForeignScript(passage.text, expected);
  if (foreign) return offence(passage, foreign.span, foreign.script, `slips into ${languageName(foreign.script)}:`);
  for (const span of passage.sentences) {
    const sentence = passage.slice(span);
    const ordinary = findWords(sentence).filter(([start]) => !/[\p{Lu}\d]/u.test(sentence[start] ?? ""));
    if (ordinary.length < FEWEST_WORDS || FORMULA.test(sentence)) continue;
    const { found, matches } = readLanguage(sentence, expected);
    if (found && !matches) return offence(passage, span, found, `slips into ${languageName(found)}:`);
  }
  return undefined;
}
