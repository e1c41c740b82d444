import { pooledRate } from "../../analysis/metrics.js";
import type { ArmReport, Rate } from "../../analysis/report.js";
import { formatCount } from "../../core/format.js";
import { type ArmLabels, tabulateArms } from "../arm-labels.js";
import { type Depth, type Field, groupBy, noteIf, type Section } from "../document.js";
import { finePoints, percent, percentOf, range, rateWithInterval } from "../figures.js";

const MOST_TURN_COLUMNS = 8;
const MOST_TAGS = 10;
const MOST_PROBES = 3;

type Arms = readonly ArmReport[];
type AtTurn = Rate & { turn: number };

/** In brief, only those that a suite asks for: by rotating its turns, or with probes, workspaces or saved state. */
export function breakdownSections(arms: Arms, names: ArmLabels, intervalTitle: string, depth: Depth): Section[] {
  const isRotated = arms.some(({ drift }) => drift?.basis === "rotated");
  return [
    ...(depth === "full" || isRotated ? [byTurn(arms, names, intervalTitle)] : []),
    ...byProbe(arms, names, intervalTitle),
    ...(depth === "full" ? [byTag(arms, names)] : []),
    byWorkspace(arms, names),
    bySavedState(arms, names),
  ];
}

function byTurn(arms: Arms, names: ArmLabels, intervalTitle: string): Section {
  const turns = turnFields(arms, (arm) => arm.byTurn);
  const drifting = (arm: ArmReport): boolean => arm.drift !== undefined && arm.drift.basis !== "probes";
  const confounded = arms.some((arm) => arm.drift?.basis === "turns");
  return {
    title: "Adherence by turn",
    blocks:
      turns.length < 2
        ? []
        : [
            ...tabulateArms(arms, names, [...turns, ...driftFields(intervalTitle, drifting)]),
            ...noteIf(confounded, "Later turns ask other questions, so drift may be difficulty and not depth."),
          ],
  };
}

function byProbe(arms: Arms, names: ArmLabels, intervalTitle: string): Section[] {
  const probes = [...new Set(arms.flatMap((arm) => arm.byProbe.map(({ probe }) => probe)))];
  const shown = probes.slice(0, MOST_PROBES);
  const more = probes.length - shown.length;
  const drift = driftFields(intervalTitle, (arm) => arm.drift?.basis === "probes");
  const sections = shown.map((id) => ({
    title: `Probe "${id}" by turn`,
    blocks: tabulateArms(arms, names, [
      ...turnFields(arms, (arm) => arm.byProbe.filter(({ probe }) => probe === id)),
      ...(probes.length === 1 ? drift : []),
    ]),
  }));
  sections.at(-1)?.blocks.push(...noteIf(more > 0, `…and ${more} more probes, in summary.csv.`));
  // An arm has one slope for all its probes, so it belongs to none of several.
  return probes.length > 1
    ? [...sections, { title: "Drift over all probes", blocks: tabulateArms(arms, names, drift) }]
    : sections;
}

/** A column for each turn, or for each run of turns where there are many. */
function turnFields(arms: Arms, ratesOf: (arm: ArmReport) => readonly AtTurn[]): Field<ArmReport>[] {
  const turns = [...new Set(arms.flatMap((arm) => ratesOf(arm).map(({ turn }) => turn)))].sort((a, b) => a - b);
  const size = Math.ceil(turns.length / MOST_TURN_COLUMNS);
  const fields: Field<ArmReport>[] = [];
  for (let index = 0; index < turns.length; index += size) {
    const run = turns.slice(index, index + size);
    const [first = 0, last = first] = [run[0], run.at(-1)];
    fields.push({
      title: first === last ? `${first}` : `${first}–${last}`,
      cell: (arm) => {
        const rates = ratesOf(arm).filter(({ turn }) => turn >= first && turn <= last);
        return rates.length > 0 ? percent(pooledRate(rates)) : undefined;
      },
    });
  }
  return fields;
}

function driftFields(intervalTitle: string, applies: (arm: ArmReport) => boolean): Field<ArmReport>[] {
  const driftOf = (arm: ArmReport): ArmReport["drift"] => (applies(arm) ? arm.drift : undefined);
  const field = (
    title: string,
    show: (drift: NonNullable<ArmReport["drift"]>) => string | undefined,
  ): Field<ArmReport> => ({
    title,
    cell: (arm) => {
      const drift = driftOf(arm);
      return drift && show(drift);
    },
  });
  return [
    { ...field("drift a turn", (drift) => `${finePoints(drift.perTurn)} pts`), breaksBefore: true },
    field(intervalTitle, (drift) => range(drift.low, drift.high, finePoints)),
  ];
}

function byTag(arms: Arms, names: ArmLabels): Section {
  const tags = [
    ...groupBy(
      arms.flatMap((arm) => arm.byTag),
      ({ tag }) => tag,
    ),
  ]
    .sort(([, a], [, b]) => pooledRate(a) - pooledRate(b))
    .map(([tag]) => tag);
  const fields = tags.slice(0, MOST_TAGS).map((title) => ({
    title,
    cell: (arm: ArmReport) => percentOf(arm.byTag.find(({ tag }) => tag === title)),
  }));
  const more = tags.length - fields.length;
  return {
    title: "Adherence by tag",
    blocks: [
      ...tabulateArms(arms, names, fields),
      ...noteIf(more > 0, `…and ${more} more tags with higher adherence, in summary.csv.`),
    ],
  };
}

function byWorkspace(arms: Arms, names: ArmLabels): Section {
  return {
    title: "Identity by workspace",
    blocks: tabulateArms(arms, names, [
      { title: "clean", cell: (arm) => rateWithInterval(arm.identityByWorkspace?.clean) },
      { title: "foreign", cell: (arm) => rateWithInterval(arm.identityByWorkspace?.foreign) },
    ]),
  };
}

function bySavedState(arms: Arms, names: ArmLabels): Section {
  return {
    title: "Saved state",
    blocks: tabulateArms(arms, names, [
      {
        title: "built as expected",
        cell: ({ savedState: state }) =>
          state && `${formatCount(state.builtAsExpected)} of ${formatCount(state.checked)}`,
      },
      { title: "then complied", cell: (arm) => rateWithInterval(arm.savedState?.complied) },
    ]),
  };
}
