import { findCheck } from "../checks/catalog.js";
import type { Rule } from "../core/rule.js";
import { loneTurn } from "../core/transcript.js";
import { Scorer } from "./scorer.js";

/** One in each case, since a rule may ask for either. */
const WORDS = ["k", "OK"];

/** Whether saying next to nothing would break none of these rules. It asks no judge, and runs no code of the user's. */
export async function passesWithOneWord(rules: readonly Rule[]): Promise<boolean> {
  if (rules.length === 0 || rules.some(({ check }) => findCheck(check)?.mayCallOut)) return false;
  // A rule that needs its judge then gives an error, which is no pass.
  const scorer = new Scorer(() => Promise.reject(new Error("No judge is asked.")));
  const distinct = new Map(rules.map((rule) => [JSON.stringify([rule.check, rule.options]), rule]));
  const words = new Set(WORDS);
  for (const rule of distinct.values()) {
    if (findCheck(rule.check)?.comparesArms) return false;
    const always = [{ ...rule, when: [], unless: [] }];
    await scorer.load(always);
    for (const word of words) {
      const turn = loneTurn("What should I do?", word, []);
      await scorer.score(turn, always);
      if (turn.scores.some(({ outcome }) => outcome === "fail" || outcome === "error")) words.delete(word);
    }
    if (words.size === 0) return false;
  }
  return true;
}
