import type { Usage } from "./model.js";
import type { Score } from "./rule.js";

export interface ToolSpec {
  name: string;
  description: string;
  /** A JSON Schema. */
  input: Record<string, unknown>;
}

export interface ToolCall {
  id: string;
  name: string;
  input: unknown;
}

export interface AssistantMessage {
  role: "assistant";
  /** Visible text only, without thinking. */
  content: string;
  toolCalls?: ToolCall[];
  /** The provider's own form, kept only when it holds more (thinking) and must go back as received. */
  native?: unknown;
}

export interface Picture {
  /** Its path from the working directory. */
  file: string;
  /** Such as `image/png`. */
  mediaType: string;
  /** Of `data`. */
  digest: string;
  /** Base64. A stored transcript leaves it out. */
  data?: string;
}

export type Message =
  | { role: "user"; content: string; images?: readonly Picture[] }
  /** In the middle of a conversation. With `clear`, it is shown until the next user message. `source` names the hook or skill that added it. */
  | { role: "system"; content: string; clear?: boolean; source?: string }
  | AssistantMessage
  | { role: "tool"; toolCallId: string; content: string; isError?: boolean };

export type ReplyStatus = "ok" | "truncated" | "refused" | "empty" | "blocked" | "error";

/** `scripted` is history that the suite wrote; `unreached` was planned but never sent. Neither is scored. */
export type TurnStatus = ReplyStatus | "scripted" | "unreached";

export interface Turn {
  /** The depth, from 1, scripted turns included. A probe asked after 5 turns has the number 6. */
  number: number;
  /** The probe's id, on a turn that was asked on a fork and never entered the history. */
  probe?: string;
  /** Under `rotate`, this question's place in the task as written, from 1. */
  origin?: number;
  /** The user's words, without anything that was added to them. */
  typed: string;
  /** A model wrote `typed`. */
  simulated?: boolean;
  /** The turn's and its task's, with `policy:KEY` for each policy in use. */
  tags: readonly string[];
  /** Only where it differs from the conversation's. Empty means none. */
  system?: string;
  /** Only where the turn switched model. */
  model?: string;
  /** This turn's part of the conversation, as sent and received. */
  messages: Message[];
  /** The body of each reminder that this turn carried. */
  reminders: readonly string[];
  toolsOffered: boolean;
  /** @internal An application did not say which tools it called. A stored transcript leaves it out. */
  lacksSteps?: boolean;
  status: TurnStatus;
  /** Why it is an error, blocked or unreached. */
  reason?: string;
  /** @internal The error is of an application's own code. */
  crashed?: boolean;
  /** The conversation outgrew the model's context here. */
  contextLimit?: boolean;
  /** Whether the prompt met the turn's `expect`, whatever the model then did. */
  builtAsExpected?: boolean;
  usage?: Usage;
  /** US dollars when the reply was drawn; null when the model's price is unknown. */
  cost?: number | null;
  /** What prompt caching and batching took off the list price. */
  saved?: number;
  milliseconds?: number;
  /** @internal When the timed call began, in milliseconds since 1970. A stored transcript leaves it out. */
  timedAt?: number;
  /** The UTC day of the draw, as YYYY-MM-DD. */
  drawn?: string;
  scores: Score[];
  /** Words of prose in the reply; set with the scores. */
  words?: number;
  /** Words in its code, if there are any. */
  codeWords?: number;
  /** How it fared against other arms' replies; set with the scores. */
  picks?: JudgedPick[];
}

/** A reply against another arm's, on one preference. */
export interface JudgedPick {
  id: string;
  against: ArmId;
  /** A win or a loss held in both orders. A `tie` needed no judge. */
  outcome: "win" | "loss" | "split" | "tie" | "error";
  /** Of a split: the place that the judge chose both times. */
  place?: "first" | "second";
  /** Where the judge chose between replies of unequal length. */
  shorterWon?: boolean;
  /** The judge's own is from the order in which this reply came first. */
  reason?: string;
}

export interface ArmId {
  model: string;
  variant: string;
  reminder: string;
}

/** One trial. */
export interface Transcript extends ArmId {
  task: string;
  /** From 1. */
  repeat: number;
  system?: string;
  tools?: readonly ToolSpec[];
  /** Whether the task's workspace holds another agent's files. */
  workspace?: "clean" | "foreign";
  turns: Turn[];
}

/** What tells whether two trials of a task can be compared. */
export interface TrialHashes {
  taskHash: string;
  rulesHash: string;
  requestHash?: string;
}

export interface ScoredTrial {
  /** Its place in its round, which is also its order in the output files. */
  index: number;
  transcript: Transcript;
  hashes: TrialHashes;
}

export function armKey({ model, variant, reminder }: ArmId): string {
  return JSON.stringify([model, variant, reminder]);
}

/** The name of the one variant, or the one reminder, of a suite that gives none. */
export const NONE = "none";

export function setupName({ variant, reminder }: ArmId): string {
  return reminder === NONE ? variant : `${variant} + ${reminder}`;
}

/** A question and its reply that come from outside any conversation, ready to be scored. */
export function loneTurn(typed: string, reply: string, tags: readonly string[]): Turn {
  return {
    number: 1,
    typed,
    tags,
    messages: [{ role: "assistant", content: reply }],
    reminders: [],
    toolsOffered: false,
    status: reply.trim() === "" ? "empty" : "ok",
    scores: [],
  };
}

export function toolCallsIn(messages: readonly Message[]): ToolCall[] {
  const calls: ToolCall[] = [];
  for (const message of messages)
    if (message.role === "assistant" && message.toolCalls) for (const call of message.toolCalls) calls.push(call);
  return calls;
}

export function picturesIn(messages: readonly Message[]): Picture[] {
  const pictures: Picture[] = [];
  for (const message of messages) if (message.role === "user" && message.images) pictures.push(...message.images);
  return pictures;
}

/** A turn as its user and its tools knew it: the words as typed, no reminder and no thinking. Nothing tells the arm. */
export function exchangeOf({ typed, messages }: Pick<Turn, "typed" | "messages">): Message[] {
  const images = picturesIn(messages);
  const exchange: Message[] = [{ role: "user", content: typed, ...(images.length > 0 && { images }) }];
  for (const message of messages) {
    if (message.role === "tool") exchange.push(message);
    if (message.role !== "assistant") continue;
    exchange.push(message.native === undefined ? message : visiblePart(message));
  }
  return exchange;
}

function visiblePart({ native: _native, ...visible }: AssistantMessage): Message {
  return visible;
}

/** All that the user saw of a turn's reply. Spans point into this text. */
export function replyText(turn: Pick<Turn, "messages">): string {
  let text = "";
  for (const message of turn.messages) {
    if (message.role === "assistant" && message.content !== "")
      text += text ? `\n\n${message.content}` : message.content;
  }
  return text;
}

/** Empty when no tool was called. */
export function textBeforeCalls(messages: readonly Message[]): string {
  const firstCall = messages.findIndex((message) => message.role === "assistant" && message.toolCalls?.length);
  return replyText({ messages: messages.slice(0, firstCall + 1) });
}

export interface FailingReply extends ArmId {
  task: string;
  repeat: number;
  turn: number;
  probe?: string;
  question: string;
  reply: string;
  toolCalls: ToolCall[];
  /** The rules that it broke. A span is within `reply`. */
  broke: Score[];
}
