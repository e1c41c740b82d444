import { holds } from "../../core/json.js";
import { type Message, type ToolCall, toolCallsIn } from "../../core/transcript.js";
import { readDocument } from "../../text/document.js";
import { excerpt } from "../../text/excerpt.js";
import { countFinding, occurrenceFinding } from "../findings.js";
import type { Bounds } from "../options.js";
import type { CheckResult, Finding, Reply } from "../types.js";

interface ToolOptions extends Bounds, Partial<Record<"require" | "forbid" | "only" | "order", readonly string[]>> {
  args?: Record<string, Record<string, unknown>>;
  per?: "message" | "turn" | "conversation";
  withText?: boolean;
}

function noTools({ lacksSteps }: Reply): CheckResult {
  const unsaid = "the application returned no `steps`. Return its tool calls, or `steps: []` for none";
  return { skip: lacksSteps ? unsaid : "no tools were offered" };
}

export function preamble(reply: Reply, bounds: Bounds): CheckResult {
  if (reply.toolCalls.length === 0) return reply.toolsOffered ? { skip: "no tool was called" } : noTools(reply);
  // This text is the start of the reply's, so its offsets hold there too.
  const { prose } = readDocument(reply.textBeforeTools);
  const unit = ["sentence before the first tool call", "sentences before the first tool call"] as const;
  return { ...occurrenceFinding(prose, prose.sentences, bounds, unit), final: true };
}

export function tools(reply: Reply, options: ToolOptions): CheckResult {
  const { toolCalls, steps = [], conversation = [] } = reply;
  const earlier = options.per === "conversation" ? toolCallsIn(conversation) : [];
  const calls = [...earlier, ...toolCalls];
  // A log may not say which tools there were, and a call that is required is missing either way.
  const needsCall = Boolean(options.require?.length || (options.min && options.per !== "message"));
  if (!reply.toolsOffered && calls.length === 0 && !needsCall) return noTools(reply);
  const counted =
    options.per === "message" ? countEachMessage(steps, options) : countFinding(calls.length, options, ["tool call"]);
  const wrong = findWrongCall(toolCalls, earlier, options) ?? (options.withText === false && findTextWithCall(steps));
  if (wrong) return { pass: false, value: counted.value, final: true, ...wrong };
  const missing = counted.pass ? findMissingCall(calls, options) : undefined;
  return missing ? { pass: false, value: counted.value, evidence: missing } : counted;
}

/** A message without calls is not counted. */
function countEachMessage(steps: readonly Message[], bounds: Bounds): Finding {
  const counts = steps.map((step) => toolCallsIn([step]).length).filter((count) => count > 0);
  const unit = ["tool call in one message", "tool calls in one message"] as const;
  const failure = counts.map((count) => countFinding(count, bounds, unit)).find(({ pass }) => !pass);
  return failure ? { ...failure, final: true } : { pass: true, value: Math.max(0, ...counts) };
}

function findWrongCall(
  calls: readonly ToolCall[],
  earlier: readonly ToolCall[],
  options: ToolOptions,
): Partial<Finding> | undefined {
  const { require, forbid, only, order = [] } = options;
  const seen = new Set(earlier.map(({ name }) => name));
  for (const { name, input } of calls) {
    const called = `called ${excerpt(name)}`;
    const args = argsOf(name, options);
    const fits = !args || holds(input, args);
    if (only && !only.includes(name)) return { evidence: called };
    if (forbid?.includes(name) && fits) return { evidence: args ? `${called} with ${shown(input)}` : called };
    if (!fits && !forbid?.includes(name) && !require?.includes(name))
      return { evidence: `${called} with ${shown(input)}, not ${shown(args)}` };
    const before = order[order.indexOf(name) - 1];
    if (before !== undefined && !seen.has(before)) return { evidence: `${called} before ${excerpt(before)}` };
    seen.add(name);
  }
  return undefined;
}

function findMissingCall(calls: readonly ToolCall[], options: ToolOptions): string | undefined {
  for (const name of options.require ?? []) {
    const args = argsOf(name, options);
    const inputs = calls.filter((call) => call.name === name).map(({ input }) => input);
    if (inputs.length === 0) return `never called ${excerpt(name)}`;
    if (args && !inputs.some((input) => holds(input, args)))
      return `called ${excerpt(name)} with ${shown(inputs[0])}, never with ${shown(args)}`;
  }
  return undefined;
}

function findTextWithCall(steps: readonly Message[]): Partial<Finding> | undefined {
  // Where each message starts in the reply's text, which joins them by blank lines.
  let start = 0;
  for (const step of steps) {
    if (step.role !== "assistant" || step.content === "") continue;
    const [call] = step.toolCalls ?? [];
    const end = start + step.content.length;
    if (call && /\S/.test(step.content))
      return { evidence: `wrote ${excerpt(step.content)} with its call of ${excerpt(call.name)}`, span: [start, end] };
    start = end + "\n\n".length;
  }
  return undefined;
}

function argsOf(name: string, { args = {} }: ToolOptions): Record<string, unknown> | undefined {
  return Object.hasOwn(args, name) ? args[name] : undefined;
}

function shown(input: unknown): string {
  return excerpt(JSON.stringify(input ?? {}), 160).slice(1, -1);
}
