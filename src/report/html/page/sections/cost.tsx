import type { JSX } from "preact";
import type { Details } from "../../../../analysis/report.js";
import { formatCount, formatDollars, formatDuration, plural } from "../../../../core/format.js";
import { formatLatency } from "../../../../wording/measures.js";
import type { Arm } from "../arms.js";
import { signedBy } from "../format.js";
import { usePage } from "../page.js";
import type { Section } from "../parts/section.js";
import { ArmTable } from "../parts/table.js";
import { differenceColumn } from "./difference-column.js";

export const cost: Section = {
  id: "cost",
  label: "Cost",
  title: "Tokens, cost and time",
  isShown: ({ arms }) => arms.some(({ usage, perReply }) => usage ?? perReply?.latency),
  Body: Cost,
};

function Cost(): JSX.Element {
  const page = usePage();
  const { arms, details } = page;
  const latency =
    (quantile: "median" | "p95") =>
    (arm: Arm): string | undefined => {
      const milliseconds = arm.perReply?.latency?.[quantile];
      return milliseconds === undefined ? undefined : formatLatency(milliseconds);
    };
  const perThousand = (dollars: number): string => signedBy(formatDollars)(dollars * 1000);
  return (
    <>
      <p class="lede">
        {details.activity && describe(details.activity)} The table gives what the replies took when they were drawn.
      </p>
      <ArmTable
        name="Tokens, cost and time"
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
          {
            heading: "1,000 replies against the baseline",
            cell: arms.some((arm) => arm.cost) ? differenceColumn(page, "cost", perThousand) : () => undefined,
          },
          { heading: "Median time", cell: latency("median") },
          { heading: "95th percentile", cell: latency("p95") },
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
