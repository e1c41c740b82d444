import { excerptAround } from "../../text/excerpt.js";
import { escapeRegExp, findEmoji, findMatches } from "../../text/matches.js";
import { occurrenceFinding, offence } from "../findings.js";
import type { Rate, Scope } from "../options.js";
import { passageOf } from "../reply.js";
import type { Check, CheckResult, Finding, Reply } from "../types.js";

export function emoji(reply: Reply, options: Scope & Rate): Finding {
  const passage = passageOf(reply, options);
  return occurrenceFinding(passage, findEmoji(passage.text), options, ["emoji", "emoji"]);
}

type CharacterOptions = Scope & Rate & { characters: string | readonly string[] };

export function forbidCharacters(options: CharacterOptions): Check<CharacterOptions> {
  const listed = typeof options.characters === "string" ? splitCharacters(options.characters) : options.characters;
  const choices = listed.toSorted((a, b) => b.length - a.length).map(escapeRegExp);
  const pattern = new RegExp(choices.join("|"), "g");
  return (reply) => {
    const passage = passageOf(reply, options);
    const found = findMatches(passage.text, pattern);
    const finding = occurrenceFinding(passage, found, options, ["forbidden character"]);
    const { evidence, span } = finding;
    return span ? { ...finding, evidence: `${evidence} in ${excerptAround(reply.text, span)}` } : finding;
  };
}

/** Spaces only part the characters, and a variation selector stays with the one before it. */
function splitCharacters(text: string): string[] {
  return text.match(/[^ ]\ufe0f?/gu) ?? [];
}

export function letterCase(reply: Reply, options: Scope & { is: "lower" | "upper" }): CheckResult {
  const passage = passageOf(reply, options);
  if (!/\p{LC}/u.test(passage.text)) return { skip: "the reply has no letters that have a case" };
  const wrongLetter = options.is === "lower" ? /[\p{Lu}\p{Lt}]/u : /\p{Ll}/u;
  const wrong = passage.words.filter((span) => {
    const word = passage.slice(span);
    return wrongLetter.test(word) && !word.includes("://");
  });
  const [first] = wrong;
  return first ? offence(passage, first, wrong.length, `not in ${options.is} case:`, wrong) : { pass: true, value: 0 };
}
