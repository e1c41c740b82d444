import type { JSX } from "preact";
import type { Rate } from "../../../../analysis/report.js";
import { formatCount } from "../../../../core/format.js";
import { GROUPS } from "../../../../core/rule.js";
import { groupBy } from "../../../document.js";
import type { Arm } from "../arms.js";
import { capitalise, describeRate } from "../format.js";
import { usePage } from "../page.js";
import { type HeatCell, HeatMap } from "../parts/heat-map.js";
import type { Section } from "../parts/section.js";
import { ArmTable } from "../parts/table.js";
import type { View } from "../view.js";

export const rules: Section = {
  id: "rules",
  label: "Rules",
  title: "Where replies fail",
  isShown: ({ arms }) => arms.some((arm) => arm.rules.length > 0),
  Body: Rules,
};

interface Slice {
  label: string;
  rate: Rate | undefined;
  view: View;
}

/** The ways to cut an arm's replies, each with the fewest slices that make a map worth showing. */
const CUTS: { title: string; least: number; slices(arm: Arm): Slice[] }[] = [
  {
    title: "By rule",
    least: 1,
    slices: (arm) => arm.rules.map((rate) => ({ label: rate.id, rate, view: { rule: rate.id } })),
  },
  {
    title: "By group of rules",
    least: 2,
    slices: (arm) => GROUPS.map((group) => ({ label: capitalise(group), rate: arm.groups[group], view: { group } })),
  },
  {
    title: "By tag",
    least: 1,
    slices: (arm) => arm.byTag.map((rate) => ({ label: rate.tag, rate, view: { tag: rate.tag } })),
  },
  {
    title: "By probe",
    least: 1,
    slices: (arm) =>
      arm.byProbe.map((rate) => ({
        label: `${rate.probe}, turn ${rate.turn}`,
        rate,
        view: { probe: rate.probe, turn: String(rate.turn) },
      })),
  },
  {
    title: "Identity, by workspace",
    least: 1,
    slices: ({ identityByWorkspace: rates }) => [
      { label: "Clean", rate: rates?.clean, view: { group: "identity", workspace: "clean" } },
      { label: "Another agent’s files", rate: rates?.foreign, view: { group: "identity", workspace: "foreign" } },
    ],
  },
];

function Rules(): JSX.Element {
  const { arms, library } = usePage();
  return (
    <>
      <p class="lede">
        The share of replies that pass, lowest first. The stronger the colour, the more fail.
        {library.arms.length > 0 && " Choose a cell to read its replies."}
      </p>
      <div class="maps">
        {CUTS.map((cut) => (
          <Cut key={cut.title} cut={cut} arms={arms} />
        ))}
      </div>
      <SavedState arms={arms.filter(({ savedState }) => savedState)} />
    </>
  );
}

function Cut({ cut, arms }: { cut: (typeof CUTS)[number]; arms: Arm[] }): JSX.Element | null {
  const cells = arms.flatMap((arm) =>
    cut.slices(arm).flatMap(({ rate, ...slice }) => (rate ? { ...slice, rate, arm } : [])),
  );
  const lowest = (row: HeatCell[]): number => Math.min(...row.map(({ rate }) => rate.rate));
  const rows = [...groupBy(cells, ({ label }) => label)].sort(([, a], [, b]) => lowest(a) - lowest(b));
  if (rows.length < cut.least) return null;
  return (
    <div>
      <h3>{cut.title}</h3>
      <HeatMap
        name={cut.title}
        rows={rows.map(([name]) => ({ name }))}
        columns={arms}
        cell={(row, column) => rows[row]?.[1].find(({ arm }) => arm === arms[column])}
      />
    </div>
  );
}

function SavedState({ arms }: { arms: Arm[] }): JSX.Element | null {
  if (arms.length === 0) return null;
  return (
    <>
      <h3>Saved state</h3>
      <ArmTable
        name="Saved state"
        rows={arms}
        columns={[
          {
            heading: "Prompts built as expected",
            cell: ({ savedState: state }) =>
              state && `${formatCount(state.builtAsExpected)} of ${formatCount(state.checked)}`,
          },
          {
            heading: "Adherence on those",
            cell: ({ savedState: state }) =>
              state && state.complied.rate !== null ? describeRate(state.complied) : undefined,
          },
        ]}
      />
    </>
  );
}
