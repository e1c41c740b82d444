import { expect } from "vitest";
import { type BudgetOptions, measureBudget } from "../api/budget.js";
import type { Result } from "../api/result.js";
import { runSuite } from "../api/run.js";
import type { RunOptions } from "../api/types.js";
import { checkReply, type InlineRule, type PartialReply } from "../checks/check-reply.js";
import { displayPath, EXIT, InputError } from "../core/errors.js";
import { keepStart } from "../core/format.js";
import { isObject } from "../core/json.js";
import { forTerminal } from "../report/escape.js";
import { renderTerminal } from "../report/terminal.js";
import { renderBudget } from "../report/terminal-budget.js";
import type { SuiteSource } from "../suite/load.js";

declare module "vitest" {
  // biome-ignore lint/suspicious/noExplicitAny: an augmentation must repeat Vitest's own type parameter
  interface Matchers<T = any> {
    /** No arm of the suite is over its byte budget. No model is called. */
    toFitBudget(options?: BudgetOptions): Promise<void>;
    /** The reply passes a rule, written as in a suite but without an `id`. */
    toFollowRule(rule: InlineRule): Promise<void>;
    /** Runs the suite, or takes a result, and expects its gate to pass. */
    toPassGate(options?: RunOptions): Promise<void>;
  }
}

interface Match {
  pass: boolean;
  message(): string;
}

const PLAIN = { colour: false, width: 100 };
const LONGEST_REPLY_SHOWN = 600;

// What could not be checked throws, since a mere `pass: false` would satisfy `.not`.
expect.extend({ toFitBudget, toFollowRule, toPassGate });

async function toFitBudget(suite: SuiteSource, options?: BudgetOptions): Promise<Match> {
  const { arms, bounds, passed } = await measureBudget(asSuite(suite, "toFitBudget"), options);
  if (!passed && arms.every(({ status }) => status !== "over"))
    throw new Error("The budget of a plugin or a project can't be checked from its files. Pass { exact: true }.");
  const headline = passed
    ? "Expected an arm to be over the byte budget."
    : "Expected every arm to fit the byte budget.";
  return { pass: passed, message: () => `${headline}\n\n${renderBudget(arms, bounds, PLAIN)}` };
}

async function toFollowRule(reply: string | PartialReply, rule: InlineRule): Promise<Match> {
  const { outcome, evidence } = await checkReply(reply, rule);
  const text = keepStart(typeof reply === "string" ? reply : reply.text, LONGEST_REPLY_SHOWN);
  const explain = (opening: string): string =>
    forTerminal(
      `${opening} ${JSON.stringify(rule, (_, value) => (typeof value === "function" ? String(value) : value))}${evidence ? `: ${evidence}` : "."}\n\n${text}`,
    );
  if (outcome === "skipped" || outcome === "error") throw new Error(explain("The reply could not be checked against"));
  return {
    pass: outcome === "pass",
    message: () => explain(`Expected the reply to ${outcome === "pass" ? "break" : "follow"}`),
  };
}

async function toPassGate(subject: SuiteSource | Result, options?: RunOptions): Promise<Match> {
  if (isResult(subject) && options)
    throw new InputError("toPassGate got a finished result, so it can't use options. Pass them to the run.");
  const { report, details, directory, exitCode, stops } = isResult(subject)
    ? subject
    : await runSuite(asSuite(subject, "toPassGate"), options);
  const explain = (...opening: string[]): string =>
    `${forTerminal(opening.join("\n"))}\n\n${renderTerminal(report, details, PLAIN)}\nReport: ${displayPath(directory)}`;
  if (exitCode !== EXIT.ok && exitCode !== EXIT.gateFailed) {
    const opening = report.complete ? "The gate is undecided." : "The run is incomplete, so the gate is not decided.";
    throw new Error(
      explain(opening, ...stops, ...(report.gate?.failures ?? []).slice(0, 1).map(({ message }) => message)),
    );
  }
  if (!report.gate)
    throw new InputError(
      "Nothing was gated. Pass `baseline` or `against`, or give the suite `gate.floors`, `gate.mustPass` or `budget`.",
    );
  const { passed, failures } = report.gate;
  return {
    pass: passed,
    message: () =>
      explain(
        `Expected the gate to ${passed ? "fail" : "pass"}.`,
        ...failures.slice(0, 1).map(({ message }) => message),
      ),
  };
}

function isResult(subject: unknown): subject is Result {
  return isObject(subject) && "report" in subject;
}

function asSuite(subject: SuiteSource, matcher: string): SuiteSource {
  if (typeof subject === "string" || (isObject(subject) && !(subject instanceof Promise))) return subject;
  const hint = subject instanceof Promise ? " Await the promise first." : "";
  throw new InputError(`${matcher} expects a suite's path, its keys, or what loadSuite returns.${hint}`);
}
