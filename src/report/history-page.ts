import type { ArmHistory, HistoryPoint } from "../analysis/history.js";
import { formatCount, formatDollars } from "../core/format.js";
import { styled } from "./document.js";
import { forXml } from "./escape.js";
import { percent } from "./figures.js";
import { commitLabel, HISTORY_FIELDS, HISTORY_KEY, historyTitle } from "./history.js";

interface Chart {
  title: string;
  value(point: HistoryPoint): number | null;
  range?(point: HistoryPoint): [number, number] | undefined;
  top?: number;
  format(value: number): string;
}

const CHARTS: Chart[] = [
  {
    title: "Adherence",
    value: ({ adherence }) => adherence.rate,
    range: ({ adherence: { low, high } }) => (low === null ? undefined : [low, high]),
    top: 1,
    format: percent,
  },
  { title: "Bytes of the first request", value: ({ bytes }) => bytes, format: formatCount },
  { title: "Cost of 1,000 replies", value: ({ cost }) => cost, format: formatDollars },
];

const PLOT = { left: 56, right: 330, top: 10, bottom: 150 };
const MOST_LABELS = 4;

const STYLE = `:root{color-scheme:light dark;--line:light-dark(#1f5fa8,#82b4f0);--grid:light-dark(#dedbd3,#363a43)}
body{font:15px/1.5 system-ui,sans-serif;max-width:1160px;margin:2rem auto;padding:0 1rem}
.charts{display:grid;grid-template-columns:repeat(auto-fit,minmax(280px,1fr));gap:1rem}figure{margin:0}
svg text{font-size:11px;fill:currentColor}.grid{stroke:var(--grid)}.mark{stroke:var(--line);fill:var(--line)}
.step{stroke:var(--line);stroke-width:2}.range{stroke:var(--line);opacity:.3;stroke-width:5}.partial{fill:Canvas}
.table{overflow-x:auto}table{border-collapse:collapse}td,th{padding:.2rem .7rem;text-align:right;border-top:1px solid var(--grid)}.text{text-align:left}`;

/** One page with no script. */
export function renderHistoryPage(suite: string, arms: readonly ArmHistory[]): string {
  const sections = arms.map(
    (arm) =>
      `<h2>${forXml(historyTitle(arm))}</h2><div class="charts">${CHARTS.map((chart) => figure(chart, arm.points)).join("")}</div>${table(arm.points)}`,
  );
  return `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>${forXml(suite)}: history</title><style>${STYLE}</style><h1>${forXml(suite)}, by commit</h1>
<p>${HISTORY_KEY} A line breaks where the tasks or rules changed, and a hollow point is a partial run.</p>
${sections.join("\n")}</html>\n`;
}

function figure({ title, value, range, top: fixedTop, format }: Chart, points: readonly HistoryPoint[]): string {
  if (points.every((point) => value(point) === null)) return "";
  const top = fixedTop ?? (Math.max(...points.map((point) => value(point) ?? 0)) || 1);
  const x = (index: number): number => PLOT.left + ((index + 0.5) / points.length) * (PLOT.right - PLOT.left);
  const y = (amount: number): number => PLOT.bottom - (amount / top) * (PLOT.bottom - PLOT.top);
  const line = (kind: string, x1: number, y1: number, x2: number, y2: number): string =>
    `<line class="${kind}" x1="${x1.toFixed(1)}" y1="${y1.toFixed(1)}" x2="${x2.toFixed(1)}" y2="${y2.toFixed(1)}"/>`;
  const grid = [0, top / 2, top].map(
    (at) =>
      `${line("grid", PLOT.left, y(at), PLOT.right, y(at))}<text x="${PLOT.left - 6}" y="${y(at) + 4}" text-anchor="end">${forXml(format(at))}</text>`,
  );
  const marks = points.flatMap((point, index) => {
    const [amount, ends, previous] = [value(point), range?.(point), points[index - 1]];
    const before = previous && !point.measuresOtherwise ? value(previous) : null;
    const label = forXml(commitLabel(point));
    const isLabelled = (points.length - 1 - index) % Math.ceil(points.length / MOST_LABELS) === 0;
    return [
      isLabelled && `<text x="${x(index).toFixed(1)}" y="${PLOT.bottom + 18}" text-anchor="middle">${label}</text>`,
      ends && line("range", x(index), y(ends[0]), x(index), y(ends[1])),
      amount !== null && before !== null && line("step", x(index - 1), y(before), x(index), y(amount)),
      amount !== null &&
        `<circle class="mark${point.partial ? " partial" : ""}" cx="${x(index).toFixed(1)}" cy="${y(amount).toFixed(1)}" r="3.5"><title>${label}: ${forXml(format(amount))}</title></circle>`,
    ].filter(Boolean);
  });
  return `<figure><figcaption>${title}</figcaption><svg viewBox="0 0 350 175" role="img" aria-label="${title}, by commit">${grid.join("")}${marks.join("")}</svg></figure>`;
}

function table(points: readonly HistoryPoint[]): string {
  const row = (tag: string, textOf: (field: (typeof HISTORY_FIELDS)[number]) => string): string =>
    `<tr>${HISTORY_FIELDS.map((field) => `<${tag}${field.isText ? ' class="text"' : ""}>${forXml(textOf(field))}</${tag}>`).join("")}</tr>`;
  const rows = points.map((point) => row("td", ({ cell }) => styled(cell(point) ?? "").text));
  return `<div class="table"><table>${row("th", ({ title }) => title)}${rows.join("")}</table></div>`;
}
