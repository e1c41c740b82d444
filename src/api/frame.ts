import type { RuleInfo } from "../analysis/report.js";
import type { ReportInput } from "../analysis/report-input.js";
import { COMPLETE_RULE, type Rule } from "../core/rule.js";
import { allRules } from "../suite/rules.js";
import type { Suite } from "../suite/types.js";

/** All of a report that is known before any reply. It is plain data, so a shard can store it for `merge`. */
export type Frame = Omit<ReportInput, "tally" | "complete" | "look" | "shard">;

export type SuiteFrame = Pick<Frame, "suite" | "description" | "rules" | "settings" | "enforceBudget">;

export function suiteFrame(suite: Suite): SuiteFrame {
  return {
    suite: suite.name,
    description: suite.description,
    rules: describeRules(allRules(suite)),
    settings: { gate: suite.gate, budget: suite.budget },
    enforceBudget: suite.enforceBudget,
  };
}

/** Tasks may share a rule's id; a limit is given only where they all agree on it. */
function describeRules(rules: readonly Rule[]): RuleInfo[] {
  const described = new Map<string, RuleInfo>([[COMPLETE_RULE, { id: COMPLETE_RULE, check: COMPLETE_RULE }]]);
  for (const { id, check, group, section, options } of rules) {
    const maxWords = check === "words" ? (options.max as number | undefined) : undefined;
    const known = described.get(id);
    if (!known) described.set(id, { id, check, group, section, maxWords });
    else if (known.maxWords !== maxWords) known.maxWords = undefined;
  }
  return [...described.values()];
}
