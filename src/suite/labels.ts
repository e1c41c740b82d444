import { InputError, type Problem } from "../core/errors.js";
import type { Rule } from "../core/rule.js";
import { suggest } from "../core/suggest.js";
import { excerpt } from "../text/excerpt.js";
import { withoutThinking } from "../text/thinking.js";
import { allRules, rulesOfTask } from "./rules.js";
import { readTable } from "./table.js";
import type { Suite } from "./types.js";

export type Label = "pass" | "fail";

/** A reply, and whether the user says that it follows a rule. */
export interface LabelledReply {
  line: number;
  rule: Rule;
  question: string;
  reply: string;
  label: Label;
}

const COLUMNS = ["reply", "label", "question", "prompt", "rule", "task"];

/** With what spreadsheets in other languages make of TRUE and FALSE. */
const SPELLINGS: Record<Label, RegExp> = {
  pass: /^(?:pass(?:ed)?|y|yes|true|wahr|vrai|verdadero|verdadeiro|1(?:[.,]0+)?)$/i,
  fail: /^(?:fail(?:ed)?|n|no|false|falsch|faux|falso|0(?:[.,]0+)?)$/i,
};

/** Reads a table of labelled replies. With `only`, rows that name another rule are left out. */
export function readLabels(file: string, suite: Suite, only?: string): { rows: LabelledReply[]; unlabelled: number } {
  const table = readTable(file, "label", COLUMNS);
  if (!table.columns.includes("reply"))
    throw new InputError('has no "reply" column. Give that name to the column that holds the replies.', { file });
  const usual = usualRule(suite, only, table.columns.includes("rule"));
  const findRule = ruleFinder(suite);

  const rows: LabelledReply[] = [];
  const problems: Problem[] = [];
  let unlabelled = 0;
  for (const { line, cells } of table.rows) {
    const cell = (name: string): string => cells.get(name)?.trim() ?? "";
    const id = cell("rule") || usual;
    if (only !== undefined && id !== only) continue;
    if (cell("label") === "") {
      unlabelled++;
      continue;
    }
    try {
      const [label, rule] = [toLabel(cell("label")), findRule(id, cell("task"))];
      const reply = withoutThinking(cells.get("reply") ?? "");
      rows.push({ line, rule, label, question: cell("question") || cell("prompt"), reply });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push({ place: { file, line }, message: error.message });
    }
  }
  if (problems.length > 0) throw new InputError(problems);
  if (rows.length > 0) return { rows, unlabelled };
  const scope = only === undefined ? "" : ` for the rule "${only}"`;
  throw new InputError(`has no labelled reply${scope}. Write pass or fail in the "label" column.`, { file });
}

function toLabel(cell: string): Label {
  const word = cell.normalize("NFKC").replace(/\.$/, "");
  if (SPELLINGS.pass.test(word)) return "pass";
  if (SPELLINGS.fail.test(word)) return "fail";
  throw new InputError(`${excerpt(cell)} is not a label. Write pass or fail, or leave it empty to skip the row.`);
}

function idsOf(rules: readonly Rule[]): string[] {
  return [...new Set(rules.map(({ id }) => id))];
}

/** The rule of a row that names none. */
function usualRule(suite: Suite, only: string | undefined, rowsNameRules: boolean): string | undefined {
  const ids = idsOf(allRules(suite));
  const place = { file: suite.file };
  if (ids.length === 0) throw new InputError("has no rule to compare with. Add `rules`.", place);
  if (only !== undefined && !ids.includes(only))
    throw new InputError(`has no rule "${only}". ${suggest(only, ids)}`, place);
  if (only !== undefined || ids.length === 1) return only ?? ids[0];
  if (rowsNameRules) return undefined;
  throw new InputError(
    `has several rules. Name the one that the labels are for with --rule. ${suggest("", ids)}`,
    place,
  );
}

function ruleFinder(suite: Suite): (id: string | undefined, task: string) => Rule {
  const rules = allRules(suite);
  const byTask = new Map(suite.tasks.map((task) => [task.id, rulesOfTask(task)]));
  const meaning = ({ check, options }: Rule): string => JSON.stringify([check, options]);
  return (id, task) => {
    if (id === undefined) throw new InputError('this row names no rule. Fill in its "rule", or give --rule.');
    const ofTask = byTask.get(task)?.filter((rule) => rule.id === id) ?? [];
    const [first, ...others] = ofTask.length > 0 ? ofTask : rules.filter((rule) => rule.id === id);
    if (!first) throw new InputError(`the suite has no rule ${excerpt(id)}. ${suggest(id, idsOf(rules))}`);
    if (others.every((other) => meaning(other) === meaning(first))) return first;
    const wayOut = ofTask.length > 0 ? "Give each its own id." : 'Put the id of this reply\'s task in a "task" column.';
    throw new InputError(`different rules have the id "${id}". ${wayOut}`);
  };
}
