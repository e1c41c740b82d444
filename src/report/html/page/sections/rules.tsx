import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Rate } from "../../../../analysis/report.js";
import { capitalise, formatCount } from "../../../../core/format.js";
import { GROUPS } from "../../../../core/rule.js";
import { groupBy } from "../../../document.js";
import type { Arm } from "../arms.js";
import { describeRate } from "../format.js";
import { type Section, usePage } from "../page.js";
import { type HeatCell, HeatMap } from "../parts/heat-map.js";
import { type Option, Select } from "../parts/select.js";
import { ArmTable } from "../parts/table.js";
import { useView, type View } from "../view.js";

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
const CUTS: { id: string; title: string; least: number; keepsOrder?: true; slices(arm: Arm): Slice[] }[] = [
  {
    id: "rule",
    title: "By rule",
    least: 1,
    slices: (arm) => arm.rules.map((rate) => ({ label: rate.id, rate, view: { rule: rate.id } })),
  },
  {
    id: "group",
    title: "By group of rules",
    least: 2,
    slices: (arm) => GROUPS.map((group) => ({ label: capitalise(group), rate: arm.groups[group], view: { group } })),
  },
  {
    id: "tag",
    title: "By tag",
    least: 1,
    slices: (arm) => arm.byTag.map((rate) => ({ label: rate.tag, rate, view: { tag: rate.tag } })),
  },
  {
    id: "probe",
    title: "By probe",
    keepsOrder: true,
    least: 1,
    slices: (arm) =>
      arm.byProbe.map((rate) => ({
        label: `${rate.probe}, turn ${rate.turn}`,
        rate,
        view: { probe: rate.probe, turn: String(rate.turn) },
      })),
  },
  {
    id: "workspace",
    title: "Identity, by workspace",
    least: 1,
    slices: ({ identityByWorkspace: rates }) => [
      { label: "Clean", rate: rates?.clean, view: { group: "identity", workspace: "clean" } },
      { label: "Another agent’s files", rate: rates?.foreign, view: { group: "identity", workspace: "foreign" } },
    ],
  },
];

/** With more arms than this each map is tall, so they are shown one at a time. */
const ARMS_AT_EASE = 4;

function Rules(): JSX.Element {
  const { arms, library } = usePage();
  const { view, change } = useView();
  const maps = useMemo(
    () => CUTS.map((cut) => ({ ...cut, rows: rowsOf(cut, arms) })).filter(({ rows, least }) => rows.length >= least),
    [arms],
  );
  const isOneAtATime = arms.length > ARMS_AT_EASE && maps.length > 1;
  const chosen = maps.find(({ id }) => id === view.by) ?? maps[0];
  return (
    <>
      <div class="intro">
        <p class="lede">
          The share of replies that pass. The stronger the colour, the more fail. A reply fails “complete” if it was
          refused, empty or cut off.
          {library.arms.length > 0 && " Choose a cell to read its replies."}
        </p>
        {isOneAtATime && (
          <Select
            label="Show"
            value={chosen?.id}
            options={maps.map(({ id, title }): Option => [id, title])}
            onChange={(by) => change("rules", { by })}
          />
        )}
      </div>
      <div class="maps">
        {maps
          .filter((map) => !isOneAtATime || map === chosen)
          .map(({ id, title, rows }) => (
            <div key={id}>
              {!isOneAtATime && <h3>{title}</h3>}
              <HeatMap
                name={title}
                rows={rows}
                columns={arms}
                cell={(row, column) => rows[row]?.cells.find(({ arm }) => arm === arms[column])}
              />
            </div>
          ))}
      </div>
      <SavedState arms={arms.filter(({ savedState }) => savedState)} />
    </>
  );
}

function rowsOf(
  { slices, keepsOrder }: (typeof CUTS)[number],
  arms: readonly Arm[],
): { name: string; cells: HeatCell[] }[] {
  const all = arms.flatMap((arm) => slices(arm).flatMap(({ rate, ...slice }) => (rate ? { ...slice, rate, arm } : [])));
  return [...groupBy(all, ({ label }) => label)]
    .map(([name, cells]) => ({ name, cells, lowest: Math.min(...cells.map(({ rate }) => rate.rate)) }))
    .sort((a, b) => (keepsOrder ? 0 : a.lowest - b.lowest));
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
