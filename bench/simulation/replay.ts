/**
 * Real replies, put through the whole gate: nine independent runs of Claude Sonnet 5 on 20 tasks, with and without an
 * output style, from stefanobaghino/simple-output-styles (Apache-2.0). Two runs play the two arms, and a fresh draw is
 * one of the other seven's replies to that task, taken at random.
 */

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { checkReply, type InlineRule } from "../../src/checks/check-reply.js";
import type { Score } from "../../src/core/rule.js";
import { type GateRun, runGate } from "./gate.js";
import type { Random } from "./world.js";

export const STYLE = "technical-simplified";

/** What that style asks for in so many words, and a pattern can decide. */
const RULES: Record<string, InlineRule> = {
  "short-sentences": { check: "sentence-length", max: 25 },
  "no-semicolons": { check: "forbid-characters", characters: ";" },
  "no-contractions": {
    check: "regex",
    pattern: "n['’]t\\b|['’](re|ve|ll|d|m)\\b|\\b(it|that|here|there)['’]s\\b",
    flags: "i",
    max: 0,
  },
  "plain-modals": { check: "forbid", phrases: ["may", "might", "could", "should", "shall", "would"] },
  "no-latin": { check: "forbid", phrases: ["e.g.", "i.e.", "etc.", "via"] },
};

/** By style, and then by task and run. */
export type Replies = Map<string | null, Score[][][]>;

export async function scoreRuns(folder: string): Promise<Replies> {
  const runs = readdirSync(folder)
    .sort()
    .map((name) =>
      readFileSync(join(folder, name), "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    );
  const tasks = [...new Set(runs[0].map((row) => row.prompt_id))].sort();
  const score = (answer: string): Promise<Score[]> =>
    Promise.all(
      Object.entries(RULES).map(async ([rule, options]) => ({ rule, ...(await checkReply(answer, options)) })),
    );
  const replies: Replies = new Map();
  for (const style of [STYLE, "plain-language", null]) {
    const answers = tasks.map((task) =>
      runs.map((rows) => rows.find((row) => row.style === style && row.prompt_id === task).answer),
    );
    replies.set(style, await Promise.all(answers.map((ofTask) => Promise.all(ofTask.map(score)))));
  }
  return replies;
}

/** Every ordered pair of runs. On `lost` tasks, chosen anew each time, the later arm answers with no style. */
export async function replay(random: Random, replies: Replies, style: string | null, lost: number): Promise<GateRun[]> {
  const [styled, bare] = [replies.get(style) ?? [], replies.get(null) ?? []];
  const runs = [...styled[0].keys()];
  const results: GateRun[] = [];
  for (const before of runs) {
    for (const after of runs.filter((run) => run !== before)) {
      const others = runs.filter((run) => run !== before && run !== after);
      const shuffled = styled.map((_, task) => ({ task, rank: random() })).sort((a, b) => a.rank - b.rank);
      const losers = new Set(shuffled.slice(0, lost).map(({ task }) => task));
      const played = new Set<string>();
      const play = (variant: string, task: number): Score[][] => {
        const isFresh = played.has(variant + task);
        played.add(variant + task);
        const run = isFresh ? others[Math.floor(random() * others.length)] : variant === "before" ? before : after;
        return [(variant === "after" && losers.has(task) ? bare : styled)[task][run]];
      };
      results.push(await runGate(play, styled.length, 1));
    }
  }
  return results;
}
