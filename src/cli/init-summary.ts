import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { DraftEstimate } from "../api/draft-with.js";
import type { InitResult } from "../api/init.js";
import { displayPath } from "../core/errors.js";
import { formatDollars, plural } from "../core/format.js";
import { describeCoverage } from "../init/coverage.js";
import { excerpt } from "../text/excerpt.js";

type Rule = InitResult["rules"][number];

export function costLine({ model, typical, cap }: DraftEstimate): string {
  const calls = `Drafting with ${model} takes one or two long calls, and two short ones for each judged rule.`;
  if (typical === 0) return `${calls} It is free.`;
  if (typical === null) return `${calls} Its price is unknown, so no spending cap can hold.`;
  const cost = `Roughly ${formatDollars(typical)}, less what is cached`;
  return cap === null
    ? `${calls} ${cost}, at list prices; its host decides what it sends, so no spending cap can hold.`
    : `${calls} ${cost}, and never over ${formatDollars(cap)} (--max-cost).`;
}

export function conversionLines({ promptFile, written, conversion, next }: InitResult): string[] {
  const section = (title: string, lines: readonly string[] = []): string[] =>
    lines.length > 0 ? ["", title, ...lines.map((line) => `  ${line}`)] : [];
  return [
    `Wrote ${written.toReversed().map(displayPath).join(", ")} from ${displayPath(promptFile)}.`,
    ...section("Not converted, and so not tested:", conversion?.lost),
    ...section("Changed:", conversion?.changed),
    ...section("Next, the cost and then the run:", next),
  ];
}

export function summaryOf({
  suiteFile,
  promptFile,
  tasksFile,
  written,
  rules,
  judgeRules,
  next,
  folder,
  coverage,
  drafting,
}: InitResult): string[] {
  const prompt = displayPath(promptFile);
  return [
    ...(written.includes(promptFile) ? [`Found no prompt file here, so wrote a starter: ${prompt}`] : []),
    folder
      ? `Wrote ${displayPath(suiteFile)}: Claude Code with and without ${basename(folder)}.`
      : `Wrote ${displayPath(suiteFile)}: ${prompt} against no prompt, with and without a reminder.`,
    `Its tasks are in ${displayPath(tasksFile)}. Its rules:`,
    "",
    ...rules.flatMap((rule, index) => ruleLines(rule, rules[index - 1], promptFile)),
    "",
    ...(drafting?.dropped ?? []).map(({ id, why }) => `Dropped ${id}, since ${why}`),
    ...coverageLines(coverage, promptFile),
    ...(judgeRules.length > 0
      ? [
          `No rule was drafted from ${plural(judgeRules.length, "instruction")}. Add your own, or have a model draft them: --draft-with MODEL`,
        ]
      : []),
    ...(drafting ? draftingLines(drafting) : []),
    "",
    "Next, a short first run (leave out --limit for the whole answer):",
    ...next.map((line) => `  ${line}`),
  ];
}

function coverageLines(coverage: InitResult["coverage"], promptFile: string): string[] {
  const listed = (title: string, wanted: string): string[] => {
    const runs: (typeof coverage)[] = [];
    for (const [index, line] of coverage.entries()) {
      const before = coverage[index - 1];
      if (line.status !== wanted) continue;
      if (before?.status === wanted && before.place.file === line.place.file) runs.at(-1)?.push(line);
      else runs.push([line]);
    }
    const ranges = runs.flatMap(([first, ...rest]) =>
      first
        ? `${lineOf(first.place, promptFile).replace(/^line /, "")}${rest.length > 0 ? `-${rest.at(-1)?.place.line}` : ""}`
        : [],
    );
    return ranges.length > 0 ? [`  ${title}: ${excerpt(ranges.join(", "), 400).slice(1, -1)}`] : [];
  };
  return coverage.length > 0
    ? [
        describeCoverage(coverage),
        ...listed("In part", "partly"),
        ...listed("Untested", "untested"),
        ...listed("Background", "background"),
      ]
    : [];
}

function draftingLines({
  tasks,
  judgeCalls,
  activity: { calls, cached, spent },
}: NonNullable<InitResult["drafting"]>): string[] {
  return [
    `A model wrote these rules and the ${plural(tasks, "task")}, so read them before you trust the numbers.`,
    `Drafting took ${plural(calls, "call")} and ${plural(cached, "cached answer")}; cost: ${formatDollars(spent)}.`,
    ...(judgeCalls > 0 ? [`A whole run asks the judge ${plural(judgeCalls, "time")} for each setup.`] : []),
  ];
}

/** A rule and its values, under the words that it came from, which rules from one sentence share. */
function ruleLines(
  { rule, sources: [source], remarks }: Rule,
  previous: Rule | undefined,
  promptFile: string,
): string[] {
  const { id, check, section, when, element, ...options } = rule;
  const condition = check === "identity" || String(when).startsWith("tempts:") ? undefined : when;
  const values = Object.entries({ ...(condition && { when: condition }), ...options }).map(
    ([key, value]) => `${key === "rule" ? check : key}: ${[value].flat().join(", ")}`,
  );
  const stated = `    ${id}${values.length > 0 ? ` (${clipped(values.join("; "))})` : ""}`;
  if (!source) return [`  ${remarks.join(" ")}`, stated];
  if (isDeepStrictEqual(source, previous?.sources[0])) return [stated];
  return [`  ${lineOf(source.place, promptFile)}: ${clipped(source.text)}`, stated];
}

function clipped(text: string): string {
  return excerpt(text, 80).slice(1, -1);
}

function lineOf({ file, line }: { file: string; line?: number }, promptFile: string): string {
  return file === promptFile ? `line ${line}` : `${displayPath(file)}:${line}`;
}
