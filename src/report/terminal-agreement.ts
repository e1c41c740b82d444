import type { ComparedReply, RuleAgreement } from "../analysis/agreement.js";
import { formatCount, keepEnd, keepStart } from "../core/format.js";
import {
  type Block,
  type Field,
  firstOf,
  groupBy,
  type Item,
  note,
  noteIf,
  type Section,
  tabulate,
} from "./document.js";
import { rateWithInterval } from "./figures.js";
import { drawBlocks, drawSection, joinParts, usable } from "./terminal-blocks.js";
import type { TerminalOptions } from "./terminal-text.js";

const MOST_LISTED = 20;
const CONTEXT = 100;

const FIELDS: Field<RuleAgreement>[] = [
  { title: "Rule", isText: true, cell: ({ rule }) => rule },
  { title: "Replies", cell: (of) => formatCount(of.bothFail + of.missed + of.falseAlarms + of.bothPass) },
  { title: "Sensitivity (95% CI)", cell: (of) => share(of.sensitivity, of.bothFail, of.missed) },
  { title: "Specificity (95% CI)", cell: (of) => share(of.specificity, of.bothPass, of.falseAlarms) },
  { title: "Kappa", cell: ({ kappa }) => kappa?.toFixed(2) ?? "–" },
  { title: "Undecided", cell: ({ undecided }) => (undecided.length > 0 ? formatCount(undecided.length) : undefined) },
];

/** The figures come last, where the eye is when the command ends. */
export function renderAgreement(rules: readonly RuleAgreement[], requested: TerminalOptions): string {
  const options = usable(requested);
  const figures: Block[] = [
    ...tabulate(rules, FIELDS),
    note("Sensitivity: of the replies that you failed, those that the rule fails. Specificity: the same for passes."),
    ...noteIf(
      rules.some(({ kappa }) => kappa === null),
      "Kappa needs replies of both kinds: label some that pass and some that fail.",
    ),
  ];
  return joinParts([
    ...rules.flatMap(listings).map((section) => drawSection(section, options)),
    drawBlocks(figures, options),
  ]);
}

function share(estimate: RuleAgreement["sensitivity"], right: number, wrong: number): string {
  return estimate ? `${right}/${right + wrong}, ${rateWithInterval(estimate)}` : "–";
}

function listings({ rule, disagreements, undecided }: RuleAgreement): Section[] {
  // A stopped run or a failing judge gives many rows the same error.
  const alike = groupBy(undecided, ({ outcome, evidence, line }) => (outcome === "error" ? `${evidence}` : `${line}`));
  const firsts = [...alike.values()].flatMap((rows) => rows.slice(0, 1));
  const more = undecided.length - firsts.length;
  const list = (rows: ComparedReply[]): Block[] => firstOf(rows, MOST_LISTED, toItem, "the output of --json");
  return [
    { title: `Disagreements on ${rule}`, blocks: list(disagreements) },
    {
      title: `Undecided by ${rule}`,
      blocks: [...list(firsts), ...noteIf(more > 0, `…and ${formatCount(more)} more with the same error.`)],
    },
  ];
}

function toItem({ line, label, outcome, value, evidence, span, reply }: ComparedReply): Item {
  const [start, end] = span ?? [0, 0];
  const verdict = { pass: "passes it", fail: "fails it", skipped: "skips it", error: "gives an error" }[outcome];
  return {
    kind: "item",
    text: `You say ${label}; the rule ${verdict}.`,
    quote: {
      source: `line ${line}`,
      evidence: evidence ?? (value === undefined ? "" : `measured ${value}`),
      before: keepEnd(reply.slice(0, start), CONTEXT),
      marked: keepStart(reply.slice(start, end), CONTEXT),
      after: keepStart(reply.slice(end), CONTEXT),
    },
  };
}
