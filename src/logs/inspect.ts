import { fingerprint } from "../core/hash.js";
import { isObject, type JsonObject } from "../core/json.js";
import { remembered } from "../core/memo.js";
import { readMessage, usageOf } from "./messages.js";
import { conversationOf, type ShapeContext } from "./shapes.js";
import { describeError, failedCall, stopOf } from "./stops.js";
import { BadRecord, type Conversation, type Logged, quoted, textOrNothing } from "./types.js";

export function isInspectLog(value: unknown): value is JsonObject {
  return isObject(value) && isObject(value.eval) && "task" in value.eval && "version" in value;
}

export function isInspectSample(value: unknown): value is JsonObject & { messages: unknown[] } {
  return (
    isObject(value) &&
    "id" in value &&
    "input" in value &&
    Number.isInteger(value.epoch) &&
    Array.isArray(value.messages)
  );
}

/** A sample with what its log's header says of the run, as one record. */
export function withHeader(sample: unknown, header: JsonObject): unknown {
  return isObject(sample) ? { ...sample, eval: header.eval, plan: header.plan } : sample;
}

/** What a reader should know of a log as a whole. */
export function headerWarning({ status = "started", error }: JsonObject, samples: number): string | undefined {
  const cause = describeError(error);
  const ending = status === "success" ? "" : ` that ended as ${quoted(status)}${cause ? ` (${cause})` : ""}`;
  if (samples === 0) return `is an Inspect log${ending} with no samples in it.`;
  return ending ? `is of an Inspect run${ending}, so samples may be missing.` : undefined;
}

/** Reads the samples of any number of logs. */
export class InspectSamples {
  private readonly meanings = new Map<string, string[]>();

  read(sample: JsonObject & { messages: unknown[] }, context: ShapeContext): Conversation {
    const spec = isObject(sample.eval) ? sample.eval : {};
    const calls = [sample.events].flat().filter((event) => isObject(event) && event.event === "model") as JsonObject[];
    const name = textOrNothing(spec.task);
    const asked = [sample.input].flat().map((each) => (isObject(each) ? each.content : each));
    try {
      const record = {
        task: this.distinct("task", typeof sample.id === "object" ? "" : String(sample.id), asked),
        model: spec.model,
        variant: name && this.distinct("variant", name, [spec.task_args, isObject(sample.plan) && sample.plan.steps]),
        repeat: sample.epoch,
        tools: calls[0]?.tools ?? sample.tools,
      };
      return conversationOf(record, logOf(sample, calls), context);
    } catch (error) {
      throw error instanceof BadRecord ? new BadRecord(`sample ${quoted(sample.id)} ${error.message}`) : error;
    }
  }

  /** Every eval numbers its samples from 1, and keeps its name when its prompt is edited. Those must not be pooled. */
  private distinct(kind: string, name: string, meaning: unknown): string {
    const known = remembered(this.meanings, `${kind} ${name}`, () => []);
    const print = fingerprint(meaning);
    if (!known.includes(print)) known.push(print);
    return known[0] === print ? name : `${name}-${print.slice(0, 6)}`;
  }
}

function logOf(sample: JsonObject & { messages: unknown[] }, calls: readonly JsonObject[]): Logged[] {
  const outputs = [...calls.map(({ output }) => output), sample.output].filter(isObject);
  const outputById = new Map(outputs.map((output) => [idOfReply(output), output]));
  const last = sample.messages.findLast((raw) => isObject(raw) && raw.role === "assistant");
  const log = sample.messages.flatMap((raw) => {
    const entries = readMessage(withAttachments(raw, sample.attachments));
    const [entry] = entries;
    if (!isObject(raw) || entry?.message.role !== "assistant") return entries;
    // The dataset wrote this reply, as an example.
    if (raw.source === "input") return { ...entry, isRepeated: true };
    const output = (raw.id ? outputById.get(raw.id) : undefined) ?? (raw === last ? sample.output : undefined);
    if (!isObject(output)) return entries;
    const { stop, unread } = stopOf(choiceOf(output));
    return { ...entry, stop: stop ?? entry.stop, unread: unread ?? entry.unread, usage: usageOf(output.usage) };
  });
  const failure = describeError(sample.error);
  if (failure !== undefined) return [...log, failedCall(failure)];
  const ending = log.at(-1)?.message;
  const isCutOff = isObject(sample.limit) && ending && (ending.role !== "assistant" || ending.toolCalls);
  return isCutOff ? [...log, { ...failedCall("A limit ended the sample."), stop: "truncated" }] : log;
}

function choiceOf({ choices }: JsonObject): JsonObject {
  return Array.isArray(choices) && isObject(choices[0]) ? choices[0] : {};
}

function idOfReply(output: JsonObject): unknown {
  const { message } = choiceOf(output);
  return isObject(message) ? message.id : undefined;
}

/** A long text may be kept once, apart from the messages that hold it. */
function withAttachments(raw: unknown, attachments: unknown): unknown {
  const written = JSON.stringify(raw);
  if (!written.includes('"attachment://')) return raw;
  return JSON.parse(written, (_, value: unknown) => {
    const id = typeof value === "string" ? /^attachment:\/\/(\w+)$/.exec(value)?.[1] : undefined;
    if (id === undefined) return value;
    if (isObject(attachments) && typeof attachments[id] === "string") return attachments[id];
    throw new BadRecord("refers to an attachment that it does not hold. Score the whole log.");
  });
}
