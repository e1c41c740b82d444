import { basename } from "node:path";
import { setImmediate } from "node:timers/promises";
import { describeProblem, displayPath, InputError, type Place, withoutRepeats } from "../core/errors.js";
import { plural } from "../core/format.js";
import { digest, fingerprint } from "../core/hash.js";
import { remembered } from "../core/memo.js";
import { NONE, type Transcript } from "../core/transcript.js";
import { FieldMap, type LogFields } from "./fields.js";
import { findLogs, type LogFile, whyNotJson } from "./files.js";
import { InspectSamples } from "./inspect.js";
import { type JsonValue, jsonValues } from "./json-values.js";
import { LangfuseRows } from "./langfuse.js";
import { textLines } from "./lines.js";
import { createQuestionFinder } from "./mt-bench.js";
import { withNames } from "./names.js";
import { type FileContext, FileReader } from "./read-file.js";
import { ToolLoops } from "./tool-loops.js";
import { BadRecord, type Conversation, type Found, type FoundInFile, type TrialHashes } from "./types.js";

export interface Recorded {
  transcript: Transcript;
  hashes?: TrialHashes;
  /** It is a line of a `transcripts.jsonl`, so that where it has no system prompt, none was sent. */
  own: boolean;
  file: string;
  line: number;
}

interface ReadOptions {
  /** The tags of the reminders to take off what users typed. */
  reminderTags: readonly string[];
  fields?: LogFields;
  /** The id of the task that asks these questions, for a conversation that names none. */
  findTask?(questions: readonly string[]): string | undefined;
  onWarning(message: string): void;
}

/** Files are read synchronously, so signals and a judge's replies are let in after this many records. */
const RECORDS_AT_ONCE = 64;

/**
 * Streams the conversations in files and folders. After a bad line it gives no more, but reads on, so that the one
 * `InputError` at the end names every problem.
 */
export async function* readRecorded(paths: readonly string[], options: ReadOptions): AsyncGenerator<Recorded> {
  const { files, problems } = findLogs(paths);
  const reading = new Reading(files, options);
  reading.context.problems.push(...problems);
  for (const log of files) {
    try {
      const reader = reading.open(log);
      if (!reader) continue;
      let count = 0;
      for await (const record of /\.eval$/i.test(log.path) ? await archive(log.path, reader) : jsonValues(log.path)) {
        yield* reading.take(reader.add(record), log.path);
        if (reader.isDone) break;
        if (++count % RECORDS_AT_ONCE === 0) await setImmediate();
      }
      yield* reading.take(reader.finish(), log.path);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      reading.context.problems.push(...error.problems);
    }
  }
  yield* reading.finish(paths);
}

async function archive(file: string, reader: FileReader): Promise<AsyncIterable<JsonValue>> {
  // Reading a line refuses a Git LFS pointer, which would otherwise be called a broken archive.
  for (const _ of textLines(file)) break;
  const { archivedSamples } = await import("./inspect-archive.js");
  return archivedSamples(file, (message) => reader.warn(message));
}

/** All the conversations in one JSON or JSON Lines file, for a caller that can't wait. */
export function readLogSync(file: string, options: ReadOptions): Recorded[] {
  const log = { path: file, isNamed: true };
  const reading = new Reading([log], options);
  const reader = reading.open(log);
  const found = reader ? [...jsonValues(file)].flatMap((record) => [...reading.take(reader.add(record), file)]) : [];
  return [...found, ...reading.take(reader?.finish() ?? [], file), ...reading.finish([file])];
}

/** What lasts from one file to the next. */
class Reading {
  readonly context: FileContext;
  private readonly options: ReadOptions;
  private readonly loops = new ToolLoops();
  private readonly takenRepeats = new Map<string, Set<number>>();
  /** For each file and each thing to warn of, how often it was met. */
  private readonly remarks = new Map<string, { file: string; count: number; word(count: number): string }>();
  private readonly warnings: string[] = [];

  constructor(files: readonly LogFile[], options: ReadOptions) {
    this.options = options;
    this.context = {
      reminderTags: options.reminderTags,
      fields: new FieldMap(options.fields),
      seenPrompts: new Set(),
      questionsFor: createQuestionFinder(files.map(({ path }) => path)),
      inspect: new InspectSamples(),
      langfuse: new LangfuseRows(),
      problems: [],
      onWarning: (message) => {
        if (this.warnings.length < 5 && !this.warnings.includes(message)) this.warnings.push(message);
        options.onWarning(message);
      },
    };
  }

  open(log: LogFile): FileReader | undefined {
    const reader = new FileReader(log, this.context);
    const cause = whyNotJson(log.path);
    if (cause === undefined) return reader;
    if (log.isNamed) throw new InputError(cause, { file: log.path });
    reader.warn(`was left out: it ${cause}`);
    return undefined;
  }

  *take(conversations: Iterable<Found | FoundInFile>, file = ""): Generator<Recorded> {
    const { fields, problems } = this.context;
    for (const each of conversations) {
      const found = { file, ...each };
      try {
        if (fields.hasNames) withNames(found.conversation, fields.names(found.source, found.file));
      } catch (error) {
        if (!(error instanceof BadRecord)) throw error;
        problems.push({ place: { file: found.file, line: found.line }, message: `--field: ${error.message}` });
      }
      for (const whole of this.loops.add(found)) yield* this.recorded(whole);
    }
  }

  *finish(paths: readonly string[]): Generator<Recorded> {
    const { context } = this;
    const warn = (message: string, file: string): void =>
      context.onWarning(describeProblem({ place: { file }, message }));
    yield* this.take(context.langfuse.finish(context, warn));
    for (const found of this.loops.finish()) yield* this.recorded(found);
    for (const { file, count, word } of this.remarks.values()) warn(word(count), file);
    if (context.problems.length > 0) throw new InputError(withoutRepeats(context.problems));
    const unmatched = context.fields.problems();
    if (unmatched.length > 0) throw new InputError(unmatched);
    if (this.takenRepeats.size > 0) return;
    const message = `No conversation found in ${paths.map(displayPath).join(", ")}. Name JSON or JSON Lines logs, a folder of them, or a report folder.`;
    throw new InputError([...this.warnings, message].map((each) => ({ message: each })));
  }

  private *recorded({ conversation, file, line }: FoundInFile): Generator<Recorded> {
    const { hashes, unread = [], lacksPrompt } = conversation;
    const task = conversation.task ?? taskId(conversation, { file, line }, this.options);
    const transcript = toTranscript(conversation, task, this.takenRepeats);
    const remark = (word: (count: number) => string): void => {
      remembered(this.remarks, `${file} ${word(1)}`, () => ({ file, count: 0, word })).count++;
    };
    if (transcript.repeat !== (conversation.repeat ?? transcript.repeat))
      remark(
        (count) =>
          `has ${plural(count, "conversation")} with the setup, task and repeat of an earlier one, counted as further repeats.`,
      );
    for (const what of unread)
      remark((count) => `has ${plural(count, "turn")} that can't be read, counted as errors and not scored: ${what}.`);
    const own = hashes !== undefined && !lacksPrompt;
    if (this.context.problems.length === 0) yield { transcript, hashes, own, file, line };
  }
}

function toTranscript(
  { hashes, unread, isOneCall, lacksPrompt, ...conversation }: Conversation,
  task: string,
  takenRepeats: Map<string, Set<number>>,
): Transcript {
  const { model = "recorded", variant = "default", reminder = NONE } = conversation;
  const key = digest(JSON.stringify([model, variant, reminder, task]));
  const taken = takenRepeats.get(key) ?? new Set();
  let repeat =
    conversation.repeat !== undefined && !taken.has(conversation.repeat) ? conversation.repeat : taken.size + 1;
  while (taken.has(repeat)) repeat++;
  takenRepeats.set(key, taken.add(repeat));
  return Object.assign(conversation, { task, model, variant, reminder, repeat });
}

/** A digest, so that the same questions pair across arms, and none of a private log gets into `report.json`. */
function taskId({ turns }: Conversation, { file, line }: Place, { findTask }: ReadOptions): string {
  const questions = turns.map((turn) => turn.typed.replaceAll("\r\n", "\n").trim());
  // With no question to go on, nothing shows that two conversations are the same task.
  const identity = questions.some(Boolean) ? questions : [basename(file), line, turns.map((turn) => turn.messages)];
  return findTask?.(questions) ?? `task-${fingerprint(identity)}`;
}
