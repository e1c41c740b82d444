import type { Score } from "../core/rule.js";
import { type Agreement, estimateAgreement } from "../stats/agreement.js";
import type { Label, LabelledReply } from "../suite/labels.js";

/** A row of the labels, with what its rule made of it. */
export interface ComparedReply extends Omit<Score, "rule" | "group"> {
  /** Where the row starts in the file. */
  line: number;
  label: Label;
  question: string;
  reply: string;
}

export interface RuleAgreement extends Agreement {
  rule: string;
  disagreements: ComparedReply[];
  /** Rows that the rule skipped or gave an error on. They are in no figure. */
  undecided: ComparedReply[];
}

/** One entry for each rule, in the order of their first rows. */
export function compareWithLabels(scored: readonly (readonly [LabelledReply, Score])[]): RuleAgreement[] {
  const byRule = new Map<string, ComparedReply[]>();
  for (const [{ line, label, question, reply }, { rule, outcome, value, evidence, span }] of scored) {
    const rows = byRule.get(rule) ?? [];
    rows.push({ line, label, outcome, value, evidence, span, question, reply });
    byRule.set(rule, rows);
  }
  return [...byRule].map(([rule, rows]) => ruleAgreement(rule, rows));
}

function ruleAgreement(rule: string, rows: readonly ComparedReply[]): RuleAgreement {
  const count = (label: Label, outcome: Label): number =>
    rows.filter((row) => row.label === label && row.outcome === outcome).length;
  const isDecided = ({ outcome }: ComparedReply): boolean => outcome === "pass" || outcome === "fail";
  return {
    rule,
    ...estimateAgreement({
      bothFail: count("fail", "fail"),
      missed: count("fail", "pass"),
      falseAlarms: count("pass", "fail"),
      bothPass: count("pass", "pass"),
    }),
    disagreements: rows.filter((row) => isDecided(row) && row.outcome !== row.label),
    undecided: rows.filter((row) => !isDecided(row)),
  };
}
