import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Result } from "../api/result.js";
import { displayPath, messageOf } from "../core/errors.js";
import { formatCount, formatDollars, plural } from "../core/format.js";
import { renderTerminal } from "../report/terminal.js";
import type { Estimate } from "../run/types.js";
import { note, print, terminalOptions, warn } from "./output.js";

export function reportFile({ directory }: Result, name: string): string {
  return readFileSync(join(directory, name), "utf8");
}

/** Everything about a result that goes beside stdout. `alreadySaid` are warnings given before the run. */
export function announce(result: Result, alreadySaid: readonly string[] = []): void {
  warn(result.report.warnings.filter((warning) => !alreadySaid.includes(warning)));
  for (const stop of result.stops) note(stop);
  note(`Report: ${displayPath(join(result.directory, "report.html"))}`);
  const summary = process.env.GITHUB_STEP_SUMMARY;
  try {
    if (summary) appendFileSync(summary, `${reportFile(result, "report.md")}\n`);
  } catch (error) {
    warn([`The job summary was not written: ${messageOf(error)}`]);
  }
}

export function printReport({ report, details, directory }: Result): void {
  print(renderTerminal(report, details, terminalOptions(), displayPath(directory)));
}

/** Prints a result for a person, or `json` for a script, and sets the exit code. */
export function present(result: Result, json: false | undefined | string, alreadySaid?: readonly string[]): void {
  announce(result, alreadySaid);
  if (json) print(json);
  else printReport(result);
  process.exitCode = result.exitCode;
}

const OMITTED = {
  "host-prompt":
    "Host    Claude Code's own prompt, tools and tool rounds are not counted, so the real cost can be far higher",
  "tool-rounds":
    "Tools   each round of tool calls is one more call, and none is counted, so the real cost can be several times this",
};

export function describeEstimate(estimate: Estimate): string {
  const { calls, cached, shared, tokens, cost, omits = [], confirmation, mostRepeats } = estimate;
  const price = cost
    ? `about ${formatDollars(cost.typical)} with replies of up to 300 tokens; from ${formatDollars(cost.low)} to ${formatDollars(cost.high)} with each at its token limit`
    : "unknown; give the model's price under `prices` in the suite";
  return [
    `Calls   ${formatCount(calls)} to send, ${plural(cached, "cache hit")}${shared > 0 ? `, ${formatCount(shared)} shared between setups` : ""}`,
    `Tokens  about ${formatCount(tokens.input)} in and ${formatCount(tokens.output)} out`,
    `Cost    ${cost?.high === 0 ? "$0" : price}`,
    ...omits.map((part) => OMITTED[part]),
    ...(confirmation
      ? [
          `Gate    to confirm suspects, usually under ${plural(confirmation.calls, "more call")}${confirmation.cost ? ` (${formatDollars(confirmation.cost)})` : ""}, and up to ${formatCount(confirmation.mostForOneTask)} for a task that broke`,
        ]
      : []),
    ...(mostRepeats
      ? [`Rounds  that is the first; each further one doubles the total, up to ${mostRepeats} repeats`]
      : []),
    "Nothing was sent.",
  ].join("\n");
}
