import { messageOf, RunStopped } from "../core/errors.js";
import type { Score, Span } from "../core/rule.js";
import type { Check, CheckResult, Finding, Reply } from "./types.js";

/** How one rule went on one reply. */
export type CheckOutcome = Omit<Score, "rule" | "group">;

/** Runs a check and applies the counting rules to what it says. Only an asynchronous check makes a promise. */
export function applyCheck(
  check: Check,
  options: Record<string, unknown>,
  reply: Reply,
): CheckOutcome | Promise<CheckOutcome> {
  try {
    const result = check(reply, options);
    if (!isPromise(result)) return toOutcome(result, reply);
    return Promise.resolve(result)
      .then((settled) => toOutcome(settled, reply))
      .catch((error) => toError(error, reply));
  } catch (error) {
    return toError(error, reply);
  }
}

function isPromise(result: ReturnType<Check>): result is Promise<CheckResult> {
  return typeof (result as Partial<Promise<CheckResult>> | undefined)?.then === "function";
}

function toOutcome(result: CheckResult, reply: Reply): CheckOutcome {
  if (typeof result === "object" && result && "skip" in result && typeof result.skip === "string")
    return { outcome: "skipped", evidence: result.skip };
  const { pass, value, evidence, span, moreSpans, final } = toFinding(result);
  if (reply.status !== "ok" && (pass || !final)) return unfinished(reply);

  const outcome: CheckOutcome = { outcome: pass ? "pass" : "fail" };
  if (value !== undefined) outcome.value = Number.isFinite(value) ? value : String(value);
  if (evidence !== undefined) outcome.evidence = String(evidence);
  if (!pass) outcome.span = clamped(span, reply.text.length);
  if (!pass && moreSpans?.length) outcome.moreSpans = moreSpans.map((more) => clamped(more, reply.text.length));
  return outcome;
}

/** A user's check may return anything, and what isn't a verdict must not be taken for one. */
function toFinding(result: unknown): Finding {
  if (typeof result === "boolean")
    return result ? { pass: true } : { pass: false, evidence: "the check returned false" };
  if (typeof (result as Partial<Finding> | undefined)?.pass === "boolean") return result as Finding;
  const kind = result === undefined || result === null ? "nothing" : `a value of type ${typeof result}`;
  throw new Error(`the check returned ${kind}. Return true, false, { pass: true or false } or { skip: "why" }.`);
}

/** A failure with no place of its own, such as something missing, has the whole reply as its span. */
function clamped(span: Span | undefined, length: number): Span {
  if (!span || !Number.isInteger(span[0]) || !Number.isInteger(span[1])) return [0, length];
  const start = Math.min(Math.max(span[0], 0), length);
  return [start, Math.min(Math.max(span[1], start), length)];
}

function toError(error: unknown, reply: Reply): CheckOutcome {
  // A judge's call ended the whole run, which is not this rule's outcome.
  if (error instanceof RunStopped) throw error;
  return reply.status === "ok" ? { outcome: "error", evidence: messageOf(error) } : unfinished(reply);
}

function unfinished(reply: Reply): CheckOutcome {
  return { outcome: "skipped", evidence: `the reply is ${reply.status}` };
}
