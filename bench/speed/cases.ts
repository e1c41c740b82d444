import type { Measure, Program } from "./programs.js";
import type { Workload } from "./workload.js";

export interface Case extends Workload {
  title: string;
  programs: Program[];
  /** Those with a cache are run once beforehand. */
  cached?: boolean;
  /** Replies to other requests that the cache holds. */
  otherReplies?: number;
  delayMs?: number;
  replyBytes?: number;
}

const ALL: Program[] = ["promptstat", "bare loop", "promptfoo"];

export const CASES = {
  calls: { title: "10,000 calls, no latency", tasks: 10_000, programs: ALL },
  cached: { title: "1,000 calls, all cached", tasks: 1000, cached: true, programs: ["promptstat", "promptfoo"] },
  rerun: { title: "3,000 calls, all cached", tasks: 3000, cached: true, programs: ["promptstat", "bare loop"] },
  turns: { title: "40 five-turn conversations, 200 ms a reply", tasks: 40, turns: 5, delayMs: 200, programs: ALL },
  start: {
    title: "Starting",
    tasks: 100,
    programs: ["promptstat budget", "promptstat --version", "promptfoo --version"],
  },
  many: { title: "100,000 calls", tasks: 100_000, programs: ["promptstat"] },
  long: { title: "1,000 replies of 120 KB", tasks: 1000, replyBytes: 120 * 1024, programs: ["promptstat"] },
  longer: { title: "5,000 replies of 120 KB", tasks: 5000, replyBytes: 120 * 1024, programs: ["promptstat"] },
  tiny: { title: "5 cached calls", tasks: 5, cached: true, programs: ["promptstat"] },
  crowded: {
    title: "5 cached calls among 600,000",
    tasks: 5,
    cached: true,
    otherReplies: 600_000,
    programs: ["promptstat"],
  },
  deep: {
    title: "5 cached conversations of 200 turns",
    tasks: 5,
    turns: 200,
    replyBytes: 400,
    cached: true,
    programs: ["promptstat"],
  },
  deeper: {
    title: "5 cached conversations of 400 turns",
    tasks: 5,
    turns: 400,
    replyBytes: 400,
    cached: true,
    programs: ["promptstat"],
  },
} satisfies Record<string, Case>;
export type CaseName = keyof typeof CASES;

type Figure = [CaseName, Program];

/** `of` divided by `over`, or `of` alone, should be at most `most` or at least `least`. */
export interface Target {
  title: string;
  unit: keyof Measure;
  of: Figure;
  over?: Figure;
  most?: number;
  least?: number;
}

const overBareLoop = (name: CaseName, most: number): Target => ({
  title: `${CASES[name].title}: time over the bare loop's`,
  unit: "seconds",
  of: [name, "promptstat"],
  over: [name, "bare loop"],
  most,
});

const fasterThanPromptfoo = (title: string, of: Figure, over: Figure, least: number): Target => ({
  title: `${title}: times as fast as promptfoo`,
  unit: "seconds",
  of,
  over,
  least,
});

const growth = (title: string, unit: Target["unit"], of: CaseName, over: CaseName, most: number): Target => ({
  title,
  unit,
  of: [of, "promptstat"],
  over: [over, "promptstat"],
  most,
});

export const TARGETS: Target[] = [
  overBareLoop("calls", 1.25),
  fasterThanPromptfoo(CASES.calls.title, ["calls", "promptfoo"], ["calls", "promptstat"], 10),
  fasterThanPromptfoo(CASES.cached.title, ["cached", "promptfoo"], ["cached", "promptstat"], 10),
  overBareLoop("rerun", 0.35),
  overBareLoop("turns", 1.1),
  fasterThanPromptfoo("`budget`", ["start", "promptfoo --version"], ["start", "promptstat budget"], 8),
  fasterThanPromptfoo("`--version`", ["start", "promptfoo --version"], ["start", "promptstat --version"], 8),
  { title: "MiB at 10,000 calls", unit: "mebibytes", of: ["calls", "promptstat"], most: 300 },
  growth("100,000 calls over 10,000: memory", "mebibytes", "many", "calls", 2),
  growth("100,000 calls over 10,000: time", "seconds", "many", "calls", 11),
  growth("5,000 long replies over 1,000: memory", "mebibytes", "longer", "long", 1.25),
  growth("A tiny run on 600,000 cached replies over one on 5: time", "seconds", "crowded", "tiny", 1.5),
  growth("400 cached turns over 200: time", "seconds", "deeper", "deep", 2.2),
];
