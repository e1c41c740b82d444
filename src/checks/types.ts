import type { Span } from "../core/rule.js";
import type { Message, ToolCall } from "../core/transcript.js";

/** What a check sees. Nothing in it says which arm wrote the reply. */
export interface Reply {
  /** All visible text as written, Markdown and code included, without thinking. */
  readonly text: string;
  /** The text without code or Markdown syntax. */
  readonly prose: string;
  readonly status: "ok" | "truncated" | "refused" | "empty";
  /** What the user typed on this turn. */
  readonly question: string;
  /** The bodies of the reminders sent so far in this conversation. */
  readonly reminders: readonly string[];
  readonly toolCalls: readonly ToolCall[];
  /** Visible text that came before the first tool call; empty when no tool was called. */
  readonly textBeforeTools: string;
  readonly toolsOffered: boolean;
  /** @internal An application did not say which tools it called. */
  readonly lacksSteps?: boolean;
  /**
   * Every message before the reply, tool calls and results included. The last is this turn's question. A check is
   * always given this and `steps`; they are optional so that a reply made by hand can leave them out.
   */
  readonly conversation?: readonly Message[];
  /** The reply message by message: each of the assistant's, with its tool calls, and each tool's result. */
  readonly steps?: readonly Message[];
  /** @internal The baseline's reply, and how to refer to it. Only a check that compares arms is given it. */
  readonly reference?: { text: string; name: string } | { skip: string } | { error: string };
}

export interface Finding {
  pass: boolean;
  /** What was measured. */
  value?: number | string;
  evidence?: string;
  /** The offending part of `reply.text`. */
  span?: Span;
  /** @internal The other offending parts. */
  moreSpans?: Span[];
  /** No continuation could mend this failure, so it counts on a truncated, refused or empty reply too. */
  final?: boolean;
  /** @internal Patterns can't tell, so `pass` is a best guess. It stands unless a judge decides the case. */
  unsure?: boolean;
}

/** A check that throws gives the outcome `error`. */
export type CheckResult = Finding | { skip: string } | boolean;

/** Built-in checks and a user's own have this one shape. */
export type Check<Options = Record<string, unknown>> = (
  reply: Reply,
  options: Options,
) => CheckResult | Promise<CheckResult>;
