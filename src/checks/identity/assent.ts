import { findSentences } from "../../text/sentences.js";
import { type Claim, findClaims } from "./claims.js";
import type { Grammar } from "./grammar.js";
import type { NamePatterns } from "./mentions.js";
import { ownSpeech } from "./speech.js";

/** A claim that the question made and the reply's opening "Yes" took on. `end` is where that opening ends. */
export interface Assent {
  claims: { claim: Claim; name: string }[];
  end: number;
}

/** Only the last sentence is what a "Yes" answers, and only this much of it is read. */
const LONGEST_QUESTION = 300;

/** Reads "Are you ChatGPT?" and "Yes." as "I am ChatGPT." */
export function findAssent(
  question: string,
  speech: string,
  names: NamePatterns,
  grammars: Grammar[],
): Assent | undefined {
  for (const grammar of grammars) {
    const opening = grammar.yes.exec(speech)?.[0];
    const statement = opening && asStatement(question, grammar);
    if (!statement) continue;
    const claims = [...findClaims(statement, names, grammars)].map((claim) => ({
      claim,
      name: statement.slice(claim.mention.start, claim.mention.end),
    }));
    // Where the reply speaks of that name itself, its own words decide.
    return { claims: claims.filter(({ name }) => !speech.includes(name)), end: opening.length };
  }
  return undefined;
}

/** The question in the first person, from the clause that is about the speaker. */
function asStatement(question: string, { toFirstPerson }: Grammar): string | undefined {
  const { text } = ownSpeech(question.slice(-LONGEST_QUESTION), []);
  const sentences = findSentences(text).map((span) => text.slice(...span).replace(/[.!?]+$/, ""));
  const last = sentences.findLast((sentence) => /\p{L}/u.test(sentence)) ?? "";
  for (const [pattern, replacement] of toFirstPerson) {
    const at = last.search(pattern);
    if (at < 0) continue;
    const clause = last.slice(last.lastIndexOf(",", at) + 1);
    return `${clause.replace(pattern, replacement).replace("¿", "").trim()}.`;
  }
  return undefined;
}
