import type { Gate, Report } from "../analysis/report.js";
import type { Details } from "../analysis/report-details.js";
import { formatCount } from "../core/format.js";
import { gateTitle } from "../wording/figures.js";
import { nextSteps } from "../wording/next-steps.js";
import { type Styled, tabulate } from "./document.js";
import { outline } from "./outline.js";
import { activityLine, scopeLine } from "./sections/overview.js";
import { drawBlocks, drawSection, forProse, joinParts, usable } from "./terminal-blocks.js";
import { paragraph, type TerminalOptions } from "./terminal-text.js";

/** The findings and the next step come last, where the eye is when the command ends. `folder` is the report's. */
export function renderTerminal(report: Report, details: Details, requested: TerminalOptions, folder?: string): string {
  const options = usable(requested);
  const prose = forProse(options);
  const { arms, detail, results, gate } = outline(report, details, "brief");
  const [table, ...errors] = arms;
  const activity = activityLine(details, report);
  const [main, ...others] = report.findings;
  return joinParts([
    paragraph(
      [
        { text: report.suite, tone: "strong" },
        { text: ` · ${scopeLine(report)}` },
        { text: activity ? ` · ${activity}` : "", tone: "dim" },
      ],
      prose,
    ),
    (report.cautions ?? []).flatMap((text) => paragraph([{ text: `! ${text}`, tone: "warn" }], prose)),
    drawBlocks(table?.blocks ?? [], options),
    ...[...errors, ...detail, ...results].map((section) => drawSection(section, options)),
    report.gate ? [...paragraph([statusLine(report.gate)], prose), ...drawBlocks(gate[0]?.blocks ?? [], options)] : [],
    [
      ...(main ? paragraph([{ text: main, tone: "strong" }], prose) : []),
      ...drawBlocks(
        others.map((text) => ({ kind: "item", text })),
        options,
      ),
      ...nextSteps(report, folder).flatMap(({ text, command }) =>
        paragraph(
          command ? [{ text: `${text} ` }, { text: command, tone: "strong" }] : [{ text: `${text}.` }],
          prose,
          "→ ",
          "  ",
        ),
      ),
    ],
  ]);
}

function statusLine(gate: Gate): Styled {
  const [sign, tone] = ({ passed: ["✓ ", "good"], failed: ["", "strong"], undecided: ["", "warn"] } as const)[
    gate.status
  ];
  return { text: sign + gateTitle(gate), tone };
}

/** What an ablation would remove. */
export function renderSectionSizes(
  sections: readonly { id: string; bytes: number }[],
  options: TerminalOptions,
): string {
  const table = tabulate(sections, [
    { title: "section", isText: true, cell: ({ id }) => id },
    { title: "bytes", cell: ({ bytes }) => formatCount(bytes) },
  ]);
  return joinParts([drawBlocks(table, usable(options))]);
}
