import { scaleLinear } from "d3-scale";
import type { JSX } from "preact";
import { formatCount, plural } from "../../../../core/format.js";
import { distinct } from "../../../document.js";
import type { Arm } from "../arms.js";
import { signedBy } from "../format.js";
import { type Section, usePage } from "../page.js";
import { RepliesLink } from "../parts/replies-link.js";
import { at, extent, RowChart, type Scale } from "../parts/row-chart.js";
import { differenceColumn } from "./difference-column.js";

export const lengths: Section = {
  id: "lengths",
  label: "Lengths",
  title: "How long the replies are",
  isShown: ({ arms }) => arms.some(({ words }) => words),
  Body: Lengths,
};

type Words = NonNullable<Arm["words"]>;

/** A suite whose tasks have limits of their own has too many to draw. */
const MOST_LIMITS = 3;

function Lengths(): JSX.Element {
  const page = usePage();
  const measured = page.arms.flatMap((arm) => (arm.words ? { arm, words: arm.words } : []));
  const allLimits = distinct(page.report.rules.flatMap(({ maxWords }) => maxWords ?? []));
  // One runaway reply must not squeeze all the others against the axis. It is drawn at the end, past any limit.
  const longest = Math.max(10, ...measured.map(({ words }) => Math.min(words.max + 1, 2 * words.p90)));
  const limits = allLimits.length <= MOST_LIMITS ? allLimits.filter((limit) => limit <= 10 * longest) : [];
  const scale = scaleLinear([0, Math.max(1.05 * longest, ...limits.map((limit) => 1.25 * limit))], [0, 100]).clamp(
    true,
  );
  const difference = differenceColumn(
    page,
    "words",
    signedBy((size) => size.toFixed(1)),
  );
  const isCompared = measured.some(({ arm }) => difference(arm));
  return (
    <>
      <p class="lede">
        Bars count replies, and lead to them. Beneath them, the dot is the median, the thick line holds the middle half
        and the thin line the middle 80%.
      </p>
      <div class="tall">
        <RowChart
          name="Reply lengths"
          headings={[
            "Setup",
            "Words of prose in a reply",
            "Median",
            ...(isCompared ? ["Mean against the baseline"] : []),
          ]}
          rows={measured.map(({ arm, words }) => ({
            heading: arm.heading,
            label: arm.shortName,
            marks: <Spread arm={arm} words={words} scale={scale} />,
            replies: { arm },
            cells: [
              <>
                <b>{formatCount(words.median)}</b>
                <small>longest {formatCount(words.max)}</small>
              </>,
              ...(isCompared ? [difference(arm)] : []),
            ],
          }))}
          scale={scale}
          ticks={scale.ticks(6)}
          formatTick={formatCount}
          signposts={limits.map((limit) => ({
            at: limit,
            label: `${limits.length === 1 ? "limit " : ""}${formatCount(limit)}`,
          }))}
        />
      </div>
    </>
  );
}

function Spread({ arm, words, scale }: { arm: Arm; words: Words; scale: Scale }): JSX.Element {
  const density = ({ from, to, replies }: Words["bins"][number]): number => replies / (to - from);
  const tallest = Math.max(...words.bins.map(density));
  return (
    <g class="spread">
      {words.bins
        .filter(({ replies }) => replies > 0)
        .map((bin) => {
          const height = Math.max(3, (58 * density(bin)) / tallest);
          return (
            <RepliesLink key={bin.from} arm={arm} view={{ words: `${bin.from}-${bin.to - 1}` }} isEcho>
              <rect
                {...extent(scale, Math.min(bin.from, scale.invert(98)), bin.to)}
                y={`${70 - height}%`}
                height={`${height}%`}
              >
                <title>{`${plural(bin.replies, "reply", "replies")} of ${bin.from} to ${bin.to - 1} words`}</title>
              </rect>
            </RepliesLink>
          );
        })}
      <line x1={at(scale, words.p10)} x2={at(scale, words.p90)} y1="83%" y2="83%" />
      <line class="middle" x1={at(scale, words.p25)} x2={at(scale, words.p75)} y1="83%" y2="83%" />
      <circle cx={at(scale, words.median)} cy="83%" r="3.5" />
    </g>
  );
}
