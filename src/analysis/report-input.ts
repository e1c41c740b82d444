import type { ArmId } from "../core/transcript.js";
import type { Ablation } from "./ablation.js";
import type { ArmInput } from "./arm-report.js";
import type { Look } from "./looks.js";
import type { Report, RuleInfo } from "./report.js";
import type { Tally } from "./tally.js";

export interface ReportInput {
  kind: Report["kind"];
  suite: string;
  description?: string;
  tally: Tally;
  rules: RuleInfo[];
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
  ablation?: Ablation[];
  look?: Look;
  shard?: Report["shard"];
  warnings: string[];
}
