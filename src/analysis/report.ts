import type { Budget, BudgetBounds } from "../core/budget.js";
import type { GateSettings } from "../core/gate.js";
import type { Usage } from "../core/model.js";
import type { Group } from "../core/rule.js";
import type { ArmId } from "../core/transcript.js";
import type { Setup } from "../prompt/types.js";

export const REPORT_FORMAT_VERSION = 1;

/** The `source` of an arm of the report that a run is gated against. */
export const BASELINE_SOURCE = "baseline";

/** A share from 0 to 1, averaged within each task and then over tasks, with its 95% interval. */
export interface Rate {
  rate: number;
  low: number;
  high: number;
  tasks: number;
  replies: number;
  failed: number;
}

/** A rate over no scored reply: missing, not zero. */
export interface NoRate {
  rate: null;
  low: null;
  high: null;
  tasks: 0;
  replies: 0;
  failed: 0;
}

export interface ArmRef extends ArmId {
  /** Which report the arm is from, where more than one is involved. */
  source?: string;
}

/** Turns, apart from `trials`. Scripted turns are in none. */
export interface Counts {
  trials: number;
  passed: number;
  failed: number;
  /** Not scored: a failed call, a blocked turn, a turn never reached, or a rule that errored while none failed. */
  error: number;
  blocked: number;
  unreached: number;
  ruleError: number;
  /** Replies on which no rule of the suite's was decided. They count toward `complete` alone. */
  unjudged?: number;
  /** Among the failed. */
  truncated: number;
  refused: number;
  empty: number;
  /** Conversations that ended at the model's context limit. */
  contextLimit: number;
}

export interface Drift {
  /** The change in adherence for each turn deeper. */
  perTurn: number;
  low: number;
  high: number;
  p: number;
  tasks: number;
  /** With `turns`, later turns ask other questions, so a slope may be difficulty and not depth. */
  basis: "probes" | "rotated" | "turns";
}

/** @internal How a rate goes with depth. */
export type Course = Pick<ArmReport, "byTurn" | "probesByTurn" | "drift">;

export interface ArmReport extends ArmRef {
  /** The model's full id, where it is known. */
  modelId?: string;
  /** @internal The variant's file, by which it is known after a change of name. */
  file?: string;
  /** @internal All that decides what the arm sends, where that is plain data, so that a later run can run it again. */
  setup?: StoredSetup;
  isBaseline: boolean;
  /** Same requests and rules as in the baseline report, whose figures these are. */
  unchanged?: boolean;
  /** The arm of the same model whose every call this one shares, and so its figures. */
  sameAs?: Pick<ArmId, "variant" | "reminder">;
  /** Run only to be set against one of the suite's arms: its version at a git ref, or fresh draws of it. */
  extra?: boolean;
  /** Null for recorded conversations that show no system prompt. */
  firstRequestBytes: number | null;
  budget?: Omit<Budget, "firstRequestBytes">;
  adherence: Rate | NoRate;
  groups: Partial<Record<Group, Rate>>;
  /** `skipped` counts the replies that a rule applied to and could not decide. `mean` is of what it counted. */
  rules: (Rate & { id: string; skipped?: number; mean?: number })[];
  /** @internal Rules that applied to some reply, and were skipped on every one. */
  skippedRules?: string[];
  byTurn: (Rate & { turn: number })[];
  byTag: (Rate & { tag: string })[];
  byProbe: (Rate & { probe: string; turn: number })[];
  /** @internal All the probes together, and the course of single rules. They are for the page. */
  probesByTurn?: (Rate & { turn: number })[];
  /** @internal */
  courses?: (Course & { rule: string })[];
  identityByWorkspace?: { clean?: Rate; foreign?: Rate };
  /** Turns with an `expect`: how many prompts were built as expected, and adherence on those alone. */
  savedState?: { checked: number; builtAsExpected: number; complied: Rate | NoRate };
  drift?: Drift;
  /** No other arm of its model has both fewer bytes and higher adherence. */
  unbeaten: boolean;
  /** Of replies. Each bin counts those with `from` ≤ words < `to`. */
  words: {
    mean: number;
    median: number;
    p10: number;
    p25: number;
    p75: number;
    p90: number;
    max: number;
    bins: { from: number; to: number; replies: number }[];
  } | null;
  /** Means, with no batch discount, and milliseconds when the replies were drawn. Each is absent where it is not known. */
  perReply?: { outputTokens?: number; cost?: number; latency?: { median: number; p95: number } };
  /** It gave one reply to so many different questions, of those sampled, or ones that say next to nothing. Such an arm is never ranked. */
  sameReply?: { questions: number; of: number; nearEmpty?: boolean };
  /** @internal Most questions got a reply of their own. */
  isVaried?: boolean;
  counts: Counts;
  /** @internal By tool, the calls that gave no error, and all calls. */
  toolCalls?: Record<string, Passes>;
  usage: Usage | null;
  /** US dollars that these replies cost when they were drawn; null when unknown. */
  cost: number | null;
  /** What prompt caching and batching took off the list price. */
  saved: number;
  /** The UTC day of the oldest reply. */
  drawn?: string;
  tasks: TaskTally[];
}

/** @internal `access` is a digest of the model's settings that are not stored, and `tools` one of the suite's tools. */
export type StoredSetup = Setup & { access?: string; tools?: string };

/** All that a later comparison needs of one task under one arm. */
export interface TaskTally {
  id: string;
  /** Digests: of the task's own words, of the rules that scored it, and of all that the arm sent for it. */
  taskHash: string;
  rulesHash: string;
  requestHash?: string;
  /** Passed and scored replies. */
  adherence: Passes;
  /** The same for each group and `rule:ID` that was scored. */
  rates: Record<string, Passes>;
  /** @internal */
  trials?: number;
  /** @internal Where a conversation has several replies, for each `rule:ID`: those in which all passed, most did, and any was scored. */
  conversations?: Record<string, readonly [all: number, most: number, scored: number]>;
  /** @internal For each rate, the turns that it lacks because a reply was refused, empty or cut off. */
  unfinished?: Record<string, number>;
  /** @internal For each rate, the replies on which a rule could not tell: those that it took for passes, and those that it lacks. */
  unsure?: Record<string, readonly [passed: number, unscored: number]>;
  /** @internal Conversations with no reply at all. */
  unanswered?: number;
  /** @internal Turns on which an application's own code failed. */
  crashed?: number;
  /** For one reply, on average: words, tokens, US dollars with no batch discount, and milliseconds. */
  words?: number;
  /** @internal Beside `words`, which are of prose. Absent where there are none. */
  codeWords?: number;
  outputTokens?: number;
  cost?: number;
  latency?: number;
  /** @internal By rule that has a `mean` in this arm: the mean of what it counted, unless that is 0. */
  values?: Record<string, number>;
  /** The change in adherence for each turn deeper, and the steepest that these turns could show. */
  drift?: [perTurn: number, steepest: number];
}

export type Passes = readonly [passed: number, scored: number];

export type Verdict = "better" | "worse" | "equivalent" | "inconclusive";

export interface Comparison {
  baseline: ArmRef;
  candidate: ArmRef;
  /**
   * `adherence`, a group, `rule:ID`, `prefer:ID`, `drift` (adherence for each turn); or for one reply,
   * `words`, `outputTokens`, `cost`, `latency` or `value:ID` (what a rule counted).
   */
  metric: string;
  tasks: number;
  /** Over the tasks that both arms have. */
  baselineMean: number;
  candidateMean: number;
  /** @internal Why the means are not the arms' own rates: not every task is shared, or turns that were cut off count as failures. */
  meansDiffer?: "shared-tasks" | "cut-off-turns";
  /** Candidate minus baseline, with a two-sided 95% interval; the ends are null where too few tasks give none. */
  difference: number;
  low: number | null;
  high: number | null;
  p: number;
  /** Rates only. */
  verdict?: Verdict;
  /** Its verdict can fail the gate. The others are not corrected for their number, as a rule is before it fails the gate. */
  gated: boolean;
  /** After Holm's correction, on gated comparisons. */
  adjustedP?: number;
  /** The interval's level where it is above 0.95: after Holm's correction, or at a planned look. */
  confidence?: number;
  /** Rates only: the smallest true change that this run had an 80% chance to see. */
  detectable?: number;
  /** On an inconclusive rate: what would give an 80% chance to see a change of `toSee`. */
  needed?: { toSee: number; tasks: number; repeats: number | null };
  /** On `prefer:ID`, whose means are the shares of pairs that each side won. */
  picks?: Picks;
  /** Of words, tokens, cost and latency, unless the baseline's mean is 0. */
  ratio?: Ratio;
}

/** Candidate over baseline. The ends are null where too few tasks give none. */
export interface Ratio {
  value: number;
  low: number | null;
  high: number | null;
  /** @internal Of words where much is code, which promptstat 0.1 did not count; of latency that was not measured side by side. */
  caveat?: "code included" | "prose only" | "timed apart";
}

/** An arm among those of several models, by adherence, cost and median latency. One that lacks a figure is neither. */
export interface Choice {
  arm: ArmRef;
  unbeaten: boolean;
  beatenBy?: ArmRef;
}

/** Pairs of replies, from the candidate's side. */
export interface Picks {
  /** The judge chose the same reply in both orders, or only one of the two was whole. */
  wins: number;
  losses: number;
  /** It chose the same place in both orders. */
  splits: number;
  /** The replies were the same, or neither was whole. */
  ties: number;
  /** It gave no pick. These are in no share. */
  errors: number;
  /** Of the judge's own wins and losses, by words. */
  shorterWon: number;
  longerWon: number;
}

export interface GateFailure {
  /** `unchecked` leaves the gate undecided. Any other fails it. */
  kind: "worse" | "broken" | "strict" | "floor" | "must-pass" | "budget" | "growth" | "rise" | "unchecked";
  arm: ArmRef;
  baseline?: ArmRef;
  message: string;
  /** @internal The rate that fell, if one did. */
  metric?: string;
  /** The rules and tasks to blame, worst first, from which a failing reply is chosen. */
  rules?: string[];
  tasks?: string[];
}

/** A task that mostly passed a rule, and now mostly does not. */
export interface Suspect {
  baseline: ArmRef;
  arm: ArmRef;
  task: string;
  rule: string;
  /** Conversations of the run itself, and then of the draws that were made to confirm it. */
  before: Passes;
  after: Passes;
  fresh?: { before: Passes; after: Passes };
  status: "broken" | "unconfirmed" | "cleared";
}

export interface Gate {
  status: "passed" | "failed" | "undecided";
  /** True only where the status is `passed`. */
  passed: boolean;
  strict: boolean;
  failures: GateFailure[];
  /** What was ruled out, and what was not. */
  notes: string[];
  /** The broken first, and 200 at most. */
  suspects: Suspect[];
}

export interface RuleInfo {
  id: string;
  check: string;
  group?: Group;
  section?: string;
  /** The limit of a `words` rule. */
  maxWords?: number;
  /** The unit of a rule that counts something: `a reply`, or such as `per 100 words`. */
  counts?: string;
  /** @internal A digest of every rule with this id, as it is written. */
  hash?: string;
  /** @internal A digest of the judge that decides it. */
  judge?: string;
  /** @internal Of a built-in check that decides some reply otherwise than it first did. */
  revision?: number;
  /** @internal It sets a reply against the baseline arm's. */
  comparesArms?: boolean;
}

export interface Mover {
  baseline: ArmRef;
  candidate: ArmRef;
  kind: "rule" | "task";
  id: string;
  baselineRate: number;
  candidateRate: number;
  difference: number;
  /** @internal Of a rule, where its rates are over only so many tasks as both arms have. */
  sharedTasks?: number;
}

export interface SectionEffect {
  id: string;
  model: string;
  /** What removing it takes off the first request. */
  bytes: number;
  /** Of removing the section. The interval and verdict allow for the number of sections. */
  difference: number | null;
  low: number | null;
  high: number | null;
  p: number | null;
  verdict: Verdict;
  /** Rules that got worse without it. */
  holdsUp: string[];
  /** No rule names this section. */
  untested: boolean;
  /** US dollars at the model's list price for input; null when unknown. */
  costPerThousand: number | null;
  /** The arm that ran without it. */
  arm: ArmRef;
}

/** The content of `report.json`: stable in order, with no reply text and nothing that a cached rerun would change. */
export interface Report {
  formatVersion: number;
  kind: "run" | "score" | "compare" | "ablate";
  suite: string;
  description?: string;
  /** What was checked out around the suite, and whether any tracked file differed from it. */
  commit?: { id: string; modified: boolean };
  /** The finding in plain words, the main sentence first. */
  findings: string[];
  /** What to know before reading them, such as that an arm gave one reply to every question. */
  cautions?: string[];
  /** Null when nothing was gated. */
  gate: Gate | null;
  settings: { gate: GateSettings; budget: BudgetBounds; repeats?: number };
  /** Every planned trial finished. */
  complete: boolean;
  stoppedEarly?: { tasks: number; of: number };
  /** `--limit` or `--filter` left out some of the suite's tasks. */
  selected?: { tasks: number; of: number };
  /** Why `--until-clear` drew no more: every verdict was in, the cap was near, only more tasks could help, it had no rounds left, or calls failed. */
  untilClear?: { rounds: number; ended: "clear" | "cap" | "tasks" | "rounds" | "errors" };
  /** The level of every interval, where planned looks put it above 0.95. */
  confidence?: number;
  shard?: { index: number; count: number };
  rules: RuleInfo[];
  preferences?: { id: string; ask: string; judge: string }[];
  arms: ArmReport[];
  comparisons: Comparison[];
  movers: Mover[];
  /** For each model with several arms, the one with the highest adherence, and whether it is shown to beat the next. None where all are at 0. */
  best: { arm: ArmRef; clear: boolean; tiedWith?: ArmRef[] }[];
  choices?: Choice[];
  /** Tasks that a comparison between reports left out. */
  leftOut: { task: string; reason: string }[];
  sections?: SectionEffect[];
  /** From `ablate --shrink`. The cut stands only if the gate passed. */
  shrink?: Shrink;
  warnings: string[];
}

export interface Shrink {
  /** Of the first request. */
  bytes: { before: number; after: number };
  tasks: { searched: number; heldOut: number };
  /** Each with the rules that name it and apply to a held-out task. */
  removed: { id: string; bytes: number; rules: string[] }[];
  /** `rules` are those that seemed to fall without it. */
  kept: { id: string; why: "needed" | "unsettled" | "untested"; rules?: string[] }[];
}
