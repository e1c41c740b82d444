import type { JSX } from "preact";
import type { Mover } from "../../../../analysis/report.js";
import { scopeOfMeans } from "../../../../wording/figures.js";
import { pairKey } from "../../../arm-labels.js";
import { groupBy } from "../../../document.js";
import { percent } from "../../../figures.js";
import { type Page, usePage } from "../page.js";
import { RepliesLink, repliesBehindChange } from "../parts/replies-link.js";
import { type Option, Select } from "../parts/select.js";
import { useView } from "../view.js";

const KINDS: [Mover["kind"], string][] = [
  ["rule", "Rules"],
  ["task", "Tasks"],
];

export function Movers(): JSX.Element | null {
  const page = usePage();
  const { view, change } = useView();
  const pairs = pairsThatMoved(page);
  const pair = pairs.find(({ name }) => name === view.pair) ?? pairs[0];
  if (!pair) return null;
  return (
    <div class="movers">
      <div class="intro">
        <h3>What moved most</h3>
        {pairs.length > 1 && (
          <Select
            label="Pair"
            value={pair.name}
            options={pairs.map(({ name }): Option => [name, name])}
            onChange={(value) => change("differences", { pair: value })}
          />
        )}
      </div>
      {KINDS.map(([kind, title]) => {
        const movers = pair.movers.filter((mover) => mover.kind === kind);
        return (
          movers.length > 0 && (
            <div key={kind}>
              <h4>{title}</h4>
              <ul aria-label={`${title} that moved most`}>
                {movers.map((mover) => (
                  <Move key={mover.id} mover={mover} />
                ))}
              </ul>
            </div>
          )
        );
      })}
    </div>
  );
}

function pairsThatMoved({ report, pairs, nameOf }: Page): { name: string; movers: Mover[] }[] {
  const byPair = groupBy(report.movers, pairKey);
  return pairs.flatMap((pair) => {
    const movers = byPair.get(pairKey(pair));
    return movers ? { name: `${nameOf(pair.candidate)} against ${nameOf(pair.baseline)}`, movers } : [];
  });
}

function Move({ mover }: { mover: Mover }): JSX.Element {
  const { kind, id, baselineRate, candidateRate, sharedTasks } = mover;
  const isGain = mover.difference > 0;
  return (
    <li>
      <span>
        <RepliesLink {...repliesBehindChange(mover, [baselineRate, candidateRate], { [kind]: id }, usePage())}>
          {id}
        </RepliesLink>
        {sharedTasks && <small>{scopeOfMeans({ meansDiffer: "shared-tasks", tasks: sharedTasks })}</small>}
      </span>
      <span class="number">
        {percent(baselineRate)} → {percent(candidateRate)}{" "}
        <span class={isGain ? "better" : "worse"} aria-hidden="true">
          {isGain ? "▲" : "▼"}
        </span>
      </span>
    </li>
  );
}
