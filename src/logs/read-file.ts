import { describeProblem, InputError, type Problem } from "../core/errors.js";
import { isObject } from "../core/json.js";
import { type ClaudeCodeLog, isClaudeCodeEntry, openClaudeCodeLog } from "./claude-code.js";
import type { LogFile } from "./files.js";
import { type JsonValue, jsonValues } from "./json-values.js";
import { isMessage, readMessage } from "./messages.js";
import { isQuestion, type Questions } from "./mt-bench.js";
import { isOwnLine, OtherVersion, readOwnLine } from "./own.js";
import { readForeign, UnknownRecord } from "./shapes.js";
import { BadRecord, type Conversation, type Found } from "./types.js";

export interface FileContext {
  reminderTags: readonly string[];
  seenPrompts: Set<string>;
  questionsFor(file: string): Promise<Questions>;
  onWarning(message: string): void;
  /** Gathered over all files. */
  problems: Problem[];
}

/** A file that is no log at all would otherwise give a problem for each of its lines. */
const MOST_PROBLEMS = 200;

/** The conversations in one file, of whatever forms. Its problems go to the context. */
export async function* readLogFile({ path: file, isNamed }: LogFile, context: FileContext): AsyncGenerator<Found> {
  const { reminderTags, problems } = context;
  const warn = (message: string, line?: number): void =>
    context.onWarning(describeProblem({ place: { file, line }, message }));
  const shapes = { reminderTags, questions: () => context.questionsFor(file) };
  const loose: JsonValue[] = [];
  let claudeCode: ClaudeCodeLog | undefined;
  let isLog = false;

  /** A message or an entry is only part of a conversation, which ends with the file. */
  async function read(value: unknown, line: number): Promise<Conversation[]> {
    if (isClaudeCodeEntry(value) || (claudeCode && isObject(value) && "type" in value && !("messages" in value))) {
      claudeCode ??= openClaudeCodeLog({ ...context, onWarning: warn });
      claudeCode.add(value, line);
    } else if (isMessage(value)) {
      readMessage(value);
      loose.push({ value, line });
    } else if (isObject(value) && "messages" in value && isOwnLine(value)) return [readOwnLine(value)];
    else if (!isQuestion(value)) return readForeign(value, shapes);
    return [];
  }

  for await (const { value, line, problem, torn } of records(file)) {
    try {
      if (torn && (claudeCode || (isLog && torn === "unended")))
        warn("is cut short, as by a program still writing it, and was left out.", line);
      else if (problem) throw file.endsWith(".json") && !isLog ? new UnknownRecord(problem) : new BadRecord(problem);
      else for (const conversation of await read(value, line)) yield { conversation, line };
    } catch (error) {
      if (!(error instanceof BadRecord)) throw error;
      if (error instanceof UnknownRecord && !isNamed && !isLog)
        return warn("is not a conversation log, and was left out.");
      if (problems.push({ place: { file, line }, message: error.message }) >= MOST_PROBLEMS)
        throw new InputError(problems);
      if (error instanceof OtherVersion) return;
    }
    isLog = true;
  }
  yield* claudeCode?.finish() ?? [];
  yield* await gather(loose);

  async function gather([first, ...rest]: readonly JsonValue[]): Promise<Found[]> {
    if (!first) return [];
    try {
      const conversations = await readForeign(
        [first, ...rest].map(({ value }) => value),
        shapes,
      );
      return conversations.map((conversation) => ({ conversation, line: first.line }));
    } catch (error) {
      throw error instanceof BadRecord ? new InputError(error.message, { file, line: first.line }) : error;
    }
  }
}

async function* records(file: string): AsyncGenerator<JsonValue> {
  for await (const record of jsonValues(file)) {
    const list = conversationsIn(record.value);
    if (list) yield* list.map((value) => ({ value, line: record.line }));
    else yield record;
  }
}

/** A record may be a whole list of conversations, bare or under a key. A list of messages is one conversation. */
function conversationsIn(value: unknown): unknown[] | undefined {
  if (Array.isArray(value)) return value.some(isMessage) ? undefined : value;
  if (!isObject(value) || "messages" in value || isClaudeCodeEntry(value)) return undefined;
  return Object.values(value)
    .filter(Array.isArray)
    .find(([first]) => isObject(first) && Array.isArray(first.messages));
}
