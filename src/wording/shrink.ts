import type { ShrinkConclusion } from "../analysis/conclusions.js";
import type { Shrink } from "../analysis/report.js";
import { formatBytes, formatPercent, plural } from "../core/format.js";
import { ADHERENCE } from "../core/metric.js";
import { named, quotedList } from "./figures.js";
import type { Sentence } from "./sentence.js";

export function shrinkSentence({ kind, shrink, status, complete }: ShrinkConclusion): Sentence {
  if (kind === "shrink-kept") return keptSentence(shrink);
  const { bytes, tasks, removed } = shrink;
  const searched = plural(tasks.searched, "task");
  if (removed.length === 0)
    return {
      claim: complete
        ? `No section could be cut, on the ${searched} searched`
        : "The search stopped before it found a cut",
    };
  const cut = `Cutting ${quotedList(removed.map(({ id }) => id))}`;
  const saving = `${formatBytes(bytes.before)} to ${formatBytes(bytes.after)}`;
  const unseen = `${plural(tasks.heldOut, "task")} that the search never saw`;
  if (status !== "passed") {
    return {
      claim: `${cut} ${status === "failed" ? "failed the gate" : "could not be confirmed"} on ${unseen}, so no prompt was written`,
      figures: [saving],
    };
  }
  const untested = removed.flatMap(({ id, rules }) => (rules.length > 0 ? [] : id));
  return {
    claim: `${cut} makes the prompt ${formatPercent(1 - bytes.after / bytes.before)} shorter, and passed the gate on ${unseen}`,
    figures: [saving],
    remarks: [
      "A loss that is smaller than the gate rules out, or that no rule measures, could have been missed.",
      untested.length > 0 && `No rule on those tasks names ${quotedList(untested)}.`,
    ],
  };
}

function keptSentence({ kept }: Shrink): Sentence {
  const ids = (why: Shrink["kept"][number]["why"]): string[] =>
    kept.flatMap((each) => (each.why === why ? each.id : []));
  const [needed, unsettled, untested] = [ids("needed"), ids("unsettled"), ids("untested")];
  const rules = [...new Set(kept.flatMap(({ rules = [] }) => rules))].filter((rule) => rule !== ADHERENCE);
  const fallen = rules.length > 0 ? named("rule", rules) : ADHERENCE;
  const reasons = [
    needed.length > 0 && `${quotedList(needed)}, without which ${fallen} seemed to fall`,
    unsettled.length > 0 && `${quotedList(unsettled)}, for lack of replies to tell`,
    untested.length > 0 && `${quotedList(untested)}, which no rule tests (--include-untested tries such sections too)`,
  ];
  return { claim: `Kept: ${reasons.filter(Boolean).join("; ")}` };
}
