import type { JSX } from "preact";
import type { Mover } from "../../../../analysis/report.js";
import { groupBy } from "../../../document.js";
import { percent } from "../../../figures.js";
import { usePage } from "../page.js";
import { RepliesLink } from "../parts/replies-link.js";
import { useFirst } from "../parts/use-first.js";

export function Movers(): JSX.Element | null {
  const { report, nameOf } = usePage();
  const pairs = groupBy(report.movers, ({ baseline, candidate }) => `${nameOf(candidate)} against ${nameOf(baseline)}`);
  const [shown, more] = useFirst([...pairs], 3);
  if (pairs.size === 0) return null;
  return (
    <>
      <h3>What moved most</h3>
      {shown.map(([pair, movers]) => (
        <div key={pair} class="movers">
          {pairs.size > 1 && <h4>{pair}</h4>}
          <ul>
            {movers.map((mover) => (
              <Move key={`${mover.kind} ${mover.id}`} mover={mover} />
            ))}
          </ul>
        </div>
      ))}
      {more}
    </>
  );
}

function Move({ mover }: { mover: Mover }): JSX.Element {
  const { armOf, nameOf } = usePage();
  const { kind, id, baseline, candidate, baselineRate, candidateRate } = mover;
  const isGain = candidateRate > baselineRate;
  const [failing, other] = isGain ? [baseline, candidate] : [candidate, baseline];
  return (
    <li>
      <span>
        <span class="quiet">{kind}</span>{" "}
        <RepliesLink arm={armOf(failing)} view={{ [kind]: id, beside: nameOf(other), outcome: "fail" }}>
          {id}
        </RepliesLink>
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
