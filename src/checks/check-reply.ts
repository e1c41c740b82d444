import { InputError } from "../core/errors.js";
import { suggest } from "../core/suggest.js";
import { type Message, type ToolCall, textBeforeCalls, toolCallsIn } from "../core/transcript.js";
import { withoutThinking } from "../text/thinking.js";
import { CHECKS, findCheck } from "./catalog.js";
import { applyCheck, type CheckOutcome } from "./outcome.js";
import { makeReply } from "./reply.js";
import type { Check, Reply } from "./types.js";

/** A reply's text, with whatever else its check needs. */
export type PartialReply = Pick<Reply, "text"> & Partial<Omit<Reply, "prose">>;

/** A rule as a suite writes it, but with only its check and that check's options. */
export interface InlineRule {
  check: string | Check;
  [option: string]: unknown;
}

const NO_JUDGE = "a judge needs a model. Put the rule in a suite, and score with that.";

/**
 * Applies one check to one reply, as a rule in a suite would. Paths are relative to the working directory.
 * Throws `InputError` when the rule is not valid.
 */
export async function checkReply(
  reply: string | PartialReply,
  { check: name, ...given }: InlineRule,
): Promise<CheckOutcome> {
  if (typeof name === "function") return checkReply(reply, { ...given, check: "custom", file: name });
  const definition = findCheck(name);
  if (!definition) {
    const names = CHECKS.map((check) => check.name);
    throw new InputError(`unknown check "${name}". ${suggest(String(name), names)}`);
  }
  const { data: options, error } = definition.options.safeParse(given);
  if (error) {
    throw new InputError(
      error.issues.map(({ path, message }) => ({ message: `${[name, ...path].join(".")}: ${message}` })),
    );
  }
  if (definition.asks?.(options)) throw new InputError(NO_JUDGE);
  const ask = (): Promise<never> => Promise.reject(new Error(NO_JUDGE));
  const check = await definition.load(options, { directory: process.cwd(), ask });
  return applyCheck(check, options, withDefaults(typeof reply === "string" ? { text: reply } : reply));
}

export function withDefaults(reply: PartialReply): Reply {
  if (typeof reply?.text !== "string") throw new InputError("the reply must be a string, or an object with a text.");
  const text = withoutThinking(reply.text);
  const toolCalls = reply.toolCalls ?? toolCallsIn(reply.steps ?? []);
  const textBeforeTools = reply.textBeforeTools ?? textBeforeCalls(reply.steps ?? []);
  const question = reply.question ?? reply.conversation?.findLast(({ role }) => role === "user")?.content ?? "";
  return makeReply({
    text,
    status: reply.status ?? (text.trim() === "" && toolCalls.length === 0 ? "empty" : "ok"),
    question,
    reminders: reply.reminders ?? [],
    toolCalls,
    textBeforeTools,
    conversation: reply.conversation ?? [{ role: "user", content: question }],
    steps: reply.steps ?? stepsOf(text, textBeforeTools, toolCalls),
    toolsOffered: reply.toolsOffered ?? toolCalls.length > 0,
  });
}

/** Without `steps`, the calls are taken to be in one message. */
function stepsOf(text: string, before: string, toolCalls: readonly ToolCall[]): Message[] {
  const calling: Message[] =
    toolCalls.length > 0 ? [{ role: "assistant", content: before, toolCalls: [...toolCalls] }] : [];
  const rest = calling.length > 0 && text.startsWith(before) ? text.slice(before.length).trimStart() : text;
  return rest === "" ? calling : [...calling, { role: "assistant", content: rest }];
}
