import type { JsonObject } from "../core/json.js";
import type { Usage } from "../core/model.js";
import type { Message, Transcript, Turn } from "../core/transcript.js";

export const TRANSCRIPT_FORMAT_VERSION = 2;

export interface TrialHashes {
  taskHash: string;
  rulesHash: string;
  requestHash?: string;
}

/** A message in our form, with what the log says about it. */
export interface Logged {
  message: Message;
  stop?: "truncated" | "refused" | "error";
  /** The text of an error that stands in place of a reply. */
  reason?: string;
  /** What in it was not understood, which keeps its turn from being scored. */
  unread?: string;
  usage?: Usage;
  milliseconds?: number;
  model?: string;
  /** Another record has already given it, so here it is only history. */
  isRepeated?: boolean;
  /** A tool call that is logged apart from the rest of its reply. */
  isCallItem?: boolean;
}

/** A conversation as a log gives it, before the names that it lacks are filled in. */
export interface Conversation extends Partial<Omit<Transcript, "turns">> {
  turns: Turn[];
  hashes?: TrialHashes;
  /** For each turn that was not understood, what it had. */
  unread?: string[];
  /** It is one request and its response, so another record may take its last turn further. */
  isOneCall?: boolean;
  /** It had a system prompt, which is not to be found. */
  lacksPrompt?: boolean;
}

export interface Found {
  conversation: Conversation;
  line: number;
  /** The record in which the log's own names for its task and arm are looked up. */
  source: unknown;
}

export interface FoundInFile extends Found {
  file: string;
}

/** A file whose lines are only parts of conversations. */
export interface SessionLog {
  /** Whether a line is one of its own, once the file is known to be of this kind. */
  accepts(entry: JsonObject): boolean;
  add(entry: JsonObject, line: number): void;
  finish(): Found[];
}

export interface SessionContext {
  reminderTags: readonly string[];
  /** The prompts of earlier files. A forked session's file repeats its past, which must be scored once. */
  seenPrompts: Set<string>;
  onWarning(message: string): void;
}

export function textOrNothing(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** The value of the first of these keys that the record has. */
export function firstOf(record: JsonObject, keys: readonly string[]): unknown {
  const key = keys.find((name) => record[name] !== undefined);
  return key === undefined ? undefined : record[key];
}

/** A name from a log, short enough for a message. */
export function quoted(name: unknown): string {
  return JSON.stringify((typeof name === "string" ? name : (JSON.stringify(name) ?? "")).slice(0, 40));
}

/** A record that can't be read. The reader adds its file and line. */
export class BadRecord extends Error {}

/** A record that is no conversation of any known form, as against a faulty one. */
export class UnknownRecord extends BadRecord {}
