import type { JSX } from "preact";
import type { Details } from "../../../../analysis/report-details.js";
import { formatCount, formatDollars, formatDuration, plural } from "../../../../core/format.js";
import { type Section, usePage } from "../page.js";
import { ArmTable } from "../parts/table.js";

export const cost: Section = {
  id: "cost",
  label: "Cost",
  title: "What the run cost in all",
  isShown: ({ arms }) => arms.some(({ usage }) => usage),
  Body: Cost,
};

function Cost(): JSX.Element {
  const { arms, details } = usePage();
  return (
    <>
      <p class="lede">
        {details.activity && describe(details.activity)} The table gives what the replies took when they were drawn.
      </p>
      <ArmTable
        name="What the run cost in all"
        rows={arms}
        columns={[
          { heading: "Tokens in", cell: ({ usage }) => (usage ? formatCount(usage.input) : undefined) },
          {
            heading: "Cache reads",
            cell: ({ usage }) => (usage?.cacheRead ? formatCount(usage.cacheRead) : undefined),
          },
          {
            heading: "Cache writes",
            cell: ({ usage }) => (usage?.cacheWrite ? formatCount(usage.cacheWrite) : undefined),
          },
          { heading: "Tokens out", cell: ({ usage }) => (usage ? formatCount(usage.output) : undefined) },
          { heading: "Cost", cell: (arm) => formatDollars(arm.cost) },
          { heading: "Saved", cell: ({ saved }) => (saved ? formatDollars(saved) : undefined) },
          { heading: "Drawn", cell: ({ drawn }) => drawn },
        ]}
      />
    </>
  );
}

function describe({ calls, cached, spent, judgeSpent, seconds }: NonNullable<Details["activity"]>): string {
  const made = `This run made ${plural(calls, "call")} in ${formatDuration(seconds)}`;
  const reused = cached > 0 ? ` and took ${plural(cached, "reply", "replies")} from the cache` : "";
  const judged = judgeSpent ? `, and the judge ${formatDollars(judgeSpent)}` : "";
  return `${made}${reused}. ${spent === null ? "Its cost is unknown" : `It spent ${formatDollars(spent)}${judged}`}.`;
}
