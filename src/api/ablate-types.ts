import type { CutSelection } from "../plan/cuts.js";
import type { Selection } from "../plan/select.js";
import type { SessionOptions } from "../run/models.js";
import type { ExperimentOptions, PreparedRun } from "./experiment.js";
import type { Result } from "./result.js";

export interface AblateOptions
  extends CutSelection,
    Selection,
    SessionOptions,
    Omit<ExperimentOptions, "shard" | "stopEarly"> {
  /** Search for the shortest prompt that does as well, and confirm it on other tasks. */
  shrink?: boolean;
  /** Let `shrink` also try the sections that no rule names. */
  includeUntested?: boolean;
  /** A new file for the shorter prompt of `cut` or `shrink`. By default, `<variant>.cut.md` in the report folder. */
  to?: string;
}

export interface AblateResult extends Result {
  /** Where the shorter prompt of `cut` or `shrink` was written. One that `shrink` could not confirm is not. */
  promptFile?: string;
}

export interface PreparedAblation extends PreparedRun {
  sections: { id: string; bytes: number }[];
  execute(): Promise<AblateResult>;
}
