import type { ArmRef, Comparison } from "../analysis/report.js";
import { armKey, setupName } from "../core/transcript.js";
import { appNamer } from "../wording/arms.js";
import { type Block, distinct, type Field, groupBy, tabulate } from "./document.js";

type Pair = Pick<Comparison, "baseline" | "candidate">;

export const refKey = (arm: ArmRef): string => `${armKey(arm)}${arm.source ?? ""}`;

export const pairKey = (pair: Pair): string => refKey(pair.baseline) + refKey(pair.candidate);

/** Names that say only what tells a report's arms apart. */
export interface ArmLabels {
  /** What the arm shares with its neighbours in a table. */
  group(arm: ArmRef): string | undefined;
  /** Its name under that heading. */
  short(arm: ArmRef): string;
  full(arm: ArmRef): string;
}

export function labelArms(arms: readonly ArmRef[]): ArmLabels {
  const app = appNamer(arms);
  const varies = (part: (arm: ArmRef) => unknown): boolean => new Set(arms.map(part)).size > 1;
  const [models, setups] = [varies((arm) => arm.model), varies(setupName)];
  // A report's name adds nothing where no other report has the model.
  const byModel = groupBy(arms, (arm) => arm.model);
  const isSoleSource = ({ model, source }: ArmRef): boolean =>
    byModel.get(model)?.every((arm) => arm.source === source) ?? false;
  const group = (arm: ArmRef): string | undefined => (models && setups ? arm.model : undefined);
  const short = (arm: ArmRef): string => {
    const own = app(arm) ?? (models && !setups ? arm.model : setupName(arm));
    // A baseline report's arm may be of a model that this report has no heading for.
    const name = models || byModel.has(arm.model) ? own : `${arm.model} / ${own}`;
    return arm.source === undefined || isSoleSource(arm) ? name : `${name} (${arm.source})`;
  };
  return {
    group,
    short,
    full: (arm) => (group(arm) === undefined || app(arm) ? short(arm) : `${arm.model} / ${short(arm)}`),
  };
}

/** A row for each arm, with those of one model together. */
export function tabulateArms<T extends ArmRef>(arms: readonly T[], names: ArmLabels, fields: Field<T>[]): Block[] {
  return tabulate(arms, [nameField<T>(names.short), ...fields], names.group);
}

/** The first column of a table. Readers are shown the word "setup", since "arm" would need explaining. */
export function nameField<T>(cell: Field<T>["cell"]): Field<T> {
  return { title: "setup", isText: true, cell };
}

/** A row for each comparison. Its baseline is named above it, or is given as `only` for the title if all share it. */
export function tabulatePairs<T extends Pair>(
  pairs: readonly T[],
  names: ArmLabels,
  fields: Field<T>[],
): { table: Block[]; only?: string } {
  const against = ({ baseline }: T): string => `against ${names.full(baseline)}`;
  const [first, second] = distinct(pairs.map(against));
  const all = [nameField<T>(({ candidate }) => names.full(candidate)), ...fields];
  return second === undefined ? { table: tabulate(pairs, all), only: first } : { table: tabulate(pairs, all, against) };
}
