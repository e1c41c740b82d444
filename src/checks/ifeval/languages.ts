import { lacksScriptOf, readLanguage } from "../../text/language.js";
import { languageName } from "../../text/scripts.js";
import type { Finding } from "../types.js";
import { absent, type LanguageInstruction, type Tests } from "./instructions.js";

export const LANGUAGE_TESTS: Tests<LanguageInstruction> = {
  "change_case:english_capital": (text) => englishWithout(text, /\p{Ll}+/gu),
  "change_case:english_lowercase": (text) => englishWithout(text, /[\p{Lu}\p{Lt}]+/gu),
  "language:response_language": (text, { language }) => inLanguage(text, language),
};

function englishWithout(text: string, wrongLetters: RegExp): Finding {
  if (!/\p{LC}/u.test(text)) return { pass: false, value: 0, evidence: "has no letters that have a case" };
  const letters = absent(text, wrongLetters);
  return letters.pass ? inLanguage(text, "en") : letters;
}

/** IFEval has no "skipped": it passes a text whose language can't be told. */
function inLanguage(text: string, language: string): Finding {
  const { found, matches } = readLanguage(text, language);
  if (found === undefined && lacksScriptOf(text, language))
    return { pass: false, value: "unknown", evidence: `not in the script of ${languageName(language)}` };
  if (found === undefined || matches) return { pass: true, value: found };
  return { pass: false, value: found, evidence: `in ${languageName(found)}, not ${languageName(language)}` };
}
