import { isObject } from "../core/json.js";
import { type Message, type ToolCall, type Turn, toolCallsIn } from "../core/transcript.js";
import type { PastTurn } from "../prompt/types.js";
import { hasAttachment } from "./content.js";

type ToolMessage = Extract<Message, { role: "tool" }>;

/** What a turn has that can't be sent to a model again. */
export type Loss = keyof typeof LOSSES;

export const LOSSES = {
  question: "a reply to no question",
  reply: "a question with no reply",
  result: "a tool call with no result",
  call: "a tool's result with no call",
  attachment: "a picture or file",
};

/** The ids that every API takes. */
const CALL_ID = /^[\w-]{1,40}$/;

/** Rewrites one conversation's turns, in order, as history that the APIs accept: each call has an id and a result. */
export class HistoryWriter {
  private readonly ids = new Set<string>();
  private readonly onLoss: (loss: Loss, turn: Turn) => void;

  constructor(onLoss: (loss: Loss, turn: Turn) => void) {
    this.onLoss = onLoss;
  }

  /** Undefined for a turn that is left out whole. */
  add(turn: Turn): PastTurn | undefined {
    if (turn.probe !== undefined || turn.status === "blocked") return undefined;
    const lose = (loss: Loss): undefined => void this.onLoss(loss, turn);
    if (turn.typed.trim() === "") return lose("question");
    if (hasAttachment(turn.typed)) lose("attachment");
    const { answered, unasked } = pairCalls(turn.messages);
    if (unasked > 0) lose("call");
    const steps = turn.messages.flatMap((message): Message[] => {
      if (message.role !== "assistant") return [];
      const pairs = toolCallsIn([message]).flatMap((call) => {
        const result = answered.get(call) ?? lose("result");
        return result ? [this.renamed(call, result)] : [];
      });
      const { content } = message;
      if (pairs.length === 0) return content.trim() === "" ? [] : [{ role: "assistant", content }];
      return [
        { role: "assistant", content, toolCalls: pairs.map(([call]) => call) },
        ...pairs.map(([, result]) => result),
      ];
    });
    if (steps.length === 0) return lose("reply");
    const closing = steps.splice(steps.findLastIndex(({ role }) => role === "tool") + 1);
    const assistant = closing.map(({ content }) => content).join("\n\n");
    return { user: turn.typed, assistant, ...(steps.length > 0 && { steps }) };
  }

  private renamed({ id: written, name, input }: ToolCall, { content, isError }: ToolMessage): [ToolCall, ToolMessage] {
    let id = written;
    for (let number = this.ids.size + 1; !CALL_ID.test(id) || this.ids.has(id); number++) id = `call_${number}`;
    this.ids.add(id);
    return [
      { id, name, input: isObject(input) ? input : { input } },
      { role: "tool", toolCallId: id, content, ...(isError && { isError }) },
    ];
  }
}

/** A result answers the open call with its id, else the one with its tool's name, else the first that has no id. */
export function pairCalls(messages: readonly Message[]): { answered: Map<ToolCall, ToolMessage>; unasked: number } {
  const answered = new Map<ToolCall, ToolMessage>();
  const open: ToolCall[] = [];
  let unasked = 0;
  for (const message of messages) {
    open.push(...toolCallsIn([message]));
    if (message.role !== "tool") continue;
    const { toolCallId } = message;
    const call =
      open.find(({ id }) => id === toolCallId) ??
      open.find(({ name }) => name === toolCallId) ??
      open.find(({ id }) => id === "" || toolCallId === "");
    if (call) answered.set(open.splice(open.indexOf(call), 1)[0] ?? call, message);
    else unasked++;
  }
  return { answered, unasked };
}
