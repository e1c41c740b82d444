import { describeProblem, type Problem } from "../core/errors.js";
import { isObject } from "../core/json.js";
import { isClaudeCodeEntry, openClaudeCodeLog } from "./claude-code.js";
import { isCodexLine, openCodexLog } from "./codex.js";
import type { LogFile } from "./files.js";
import { headerWarning, type InspectSamples, isInspectLog, isInspectSample, withHeader } from "./inspect.js";
import type { JsonValue } from "./json-values.js";
import { type LangfuseRows, langfuseRows } from "./langfuse.js";
import { isMessage } from "./messages.js";
import { isMtBench, isQuestion, type Questions, readMtBench } from "./mt-bench.js";
import { isOwnLine, OtherVersion, openOwnLines } from "./own.js";
import { unwrapped } from "./responses.js";
import { holdsReply, readForeign, type ShapeContext } from "./shapes.js";
import { hasConversationId, SplitConversations } from "./split-conversations.js";
import {
  BadRecord,
  type Conversation,
  type Found,
  type SessionContext,
  type SessionLog,
  UnknownRecord,
} from "./types.js";

/** What the files of one reading share. */
export interface FileContext extends ShapeContext, SessionContext {
  questionsFor(file: string): Questions;
  inspect: InspectSamples;
  langfuse: LangfuseRows;
  problems: Problem[];
}

/** A file that is no log at all would otherwise give a problem for each of its lines. */
const MOST_PROBLEMS = 200;

/** Finds the conversations in one file's records, of whatever forms. Its problems go to the context. */
export class FileReader {
  /** The rest of the file need not be read. */
  isDone = false;
  private isLog = false;
  private session?: SessionLog;
  private readonly log: LogFile;
  private readonly context: FileContext;
  private readonly split: SplitConversations;
  private readonly readOwnLine = openOwnLines((message) => this.warn(message));

  constructor(log: LogFile, context: FileContext) {
    this.log = log;
    this.context = context;
    this.split = new SplitConversations(context);
  }

  *add({ value, line, problem, torn }: JsonValue): Generator<Found> {
    if (torn && (this.session || (this.isLog && torn === "unended")))
      return this.warn("is cut short, as by a program still writing it, and was left out.", line);
    const record = unwrapped(value, () => true);
    for (const source of this.recordsIn(record) ?? [record]) {
      try {
        if (problem)
          throw this.log.path.endsWith(".json") && !this.isLog ? new UnknownRecord(problem) : new BadRecord(problem);
        for (const conversation of this.read(source, line)) yield { conversation, line, source };
      } catch (error) {
        if (!(error instanceof BadRecord)) throw error;
        const isOtherFile = error instanceof UnknownRecord && !this.log.isNamed && !this.isLog;
        if (isOtherFile) this.warn("is not a conversation log, and was left out.");
        else this.refuse(error.message, line);
        this.isDone ||= isOtherFile || error instanceof OtherVersion;
        if (this.isDone) return;
      }
      this.isLog = true;
    }
  }

  *finish(): Generator<Found> {
    yield* this.session?.finish() ?? [];
    yield* this.split.finish((message, line) => this.refuse(message, line));
  }

  warn(message: string, line?: number): void {
    this.context.onWarning(describeProblem({ place: { file: this.log.path, line }, message }));
  }

  private refuse(message: string, line: number): void {
    const count = this.context.problems.push({ place: { file: this.log.path, line }, message });
    this.isDone ||= count >= MOST_PROBLEMS;
  }

  /** Nothing for a message or an entry, which is only part of a conversation. */
  private read(value: unknown, line: number): Conversation[] {
    const { context } = this;
    const rows = langfuseRows(value);
    for (const row of rows ?? []) context.langfuse.add(row, this.log.path, line);
    if (rows || isQuestion(value)) return [];
    if (isObject(value) && "messages" in value && isOwnLine(value)) return [this.readOwnLine(value)];
    if (isInspectSample(value)) return [context.inspect.read(value, context)];
    if (isMtBench(value)) return readMtBench(value, context.questionsFor(this.log.path), context);
    return this.addToSession(value, line) || this.split.add(value, line) ? [] : readForeign(value, context);
  }

  private addToSession(value: unknown, line: number): boolean {
    if (!isObject(value) || this.context.fields.has("messages", "prompt", "role", "content")) return false;
    const open = isCodexLine(value) ? openCodexLog : isClaudeCodeEntry(value) ? openClaudeCodeLog : undefined;
    this.session ??= open?.({ ...this.context, onWarning: (message) => this.warn(message) });
    if (!this.session || !(open || this.session.accepts(value))) return false;
    this.session.add(value, line);
    return true;
  }

  /** A record may be a whole list of conversations, bare or under a key. A list of messages is one conversation. */
  private recordsIn(value: unknown): unknown[] | undefined {
    const { fields } = this.context;
    if (Array.isArray(value))
      return value.some(isMessage) && !value.some(hasConversationId) && !fields.has("conversation") ? undefined : value;
    if (isInspectLog(value)) {
      const samples: unknown[] = Array.isArray(value.samples) ? value.samples : [];
      const warning = headerWarning(value, samples.length);
      if (warning) this.warn(warning);
      return samples.map((sample) => withHeader(sample, value));
    }
    if (!isObject(value) || "messages" in value || holdsReply(value) || this.session || isClaudeCodeEntry(value))
      return undefined;
    const isRecord = (item: unknown): boolean =>
      isObject(item) &&
      (Array.isArray(item.messages) ||
        holdsReply(item) ||
        (fields.get("messages", item) ?? fields.get("prompt", item)) !== undefined);
    if (isRecord(value) || langfuseRows(value)) return undefined;
    return Object.values(value)
      .filter(Array.isArray)
      .find(([first]) => isRecord(first));
  }
}
