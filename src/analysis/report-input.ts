import type { ArmId } from "../core/transcript.js";
import type { Ablation } from "./ablation.js";
import type { ArmInput } from "./arm-report.js";
import type { Confirmation } from "./confirm.js";
import type { Look } from "./looks.js";
import type { Report, RuleInfo } from "./report.js";
import type { Rounds } from "./rounds.js";
import type { Tally } from "./tally.js";

export interface ReportInput {
  kind: Report["kind"];
  suite: string;
  description?: string;
  tally: Tally;
  rules: RuleInfo[];
  preferences?: Report["preferences"];
  settings: Report["settings"];
  /** In the report's order. */
  arms: ArmInput[];
  /** Where a model has no such arm, its first is the baseline. */
  baseline: Pick<ArmId, "variant" | "reminder">;
  enforceBudget: boolean;
  strict: boolean;
  complete: boolean;
  baselineReport?: Report;
  /** Gated ones set an arm against its earlier self; the others are noise checks. */
  pairs?: { baseline: ArmId; candidate: ArmId; gated: boolean }[];
  /** Arms that were run only for `pairs`. They are in no other comparison, and no floor or budget applies to them. */
  extraArms?: ArmId[];
  /** The earlier arm of each gated pair can be drawn again, so its suspects wait for `confirmations`. */
  canRedraw?: boolean;
  /** The arms of the baseline report that can be run again, and under what name. */
  reruns?: { of: ArmId; arm: ArmId }[];
  /** Where the baseline report's arm can't be run again, its suspects are drawn again under today's arm alone. */
  redrawsAlone?: boolean;
  /** No suspect was drawn again, since the baseline was given to `merge`, which makes no call. */
  isUndrawn?: boolean;
  /** Code reads files that can't be followed, so the same requests may not mean the same replies. */
  isUntraced?: boolean;
  /** What has changed and is today's on both sides, each as the subject of a sentence. */
  untested?: string[];
  /** Sentences on what may have changed unseen, which do not decide the gate. */
  unfollowed?: string[];
  /** Edits to the suite's own rules, tasks and gate, by which both sides are judged. */
  edits?: string[];
  /** Rules that applied to no recorded turn. */
  idleRules?: string[];
  /** Rules that read a reply's prose and not its code. */
  proseRules?: string[];
  confirmations?: readonly Confirmation[];
  /** Of the whole run, where a shard looks for suspects among its own. */
  taskCount?: number;
  selected?: Report["selected"];
  rounds?: Rounds;
  shrink?: Report["shrink"];
  ablation?: Ablation[];
  look?: Look;
  shard?: Report["shard"];
  warnings: string[];
}
