import { basename } from "node:path";
import { describeProblem, displayPath, InputError, type Place } from "../core/errors.js";
import { plural } from "../core/format.js";
import { digest, fingerprint } from "../core/hash.js";
import { NONE, type Transcript } from "../core/transcript.js";
import { findLogs } from "./files.js";
import { createQuestionFinder } from "./mt-bench.js";
import { type FileContext, readLogFile } from "./read-file.js";
import type { Conversation, TrialHashes } from "./types.js";

export interface Recorded {
  transcript: Transcript;
  hashes?: TrialHashes;
  /** It is a line of a `transcripts.jsonl`, with its tags, statuses and scores. */
  own: boolean;
  file: string;
  line: number;
}

interface ReadOptions {
  /** The tags of the reminders to take off what users typed. */
  reminderTags: readonly string[];
  /** The id of the task that asks these questions, for a conversation that names none. */
  findTask?(questions: readonly string[]): string | undefined;
  onWarning(message: string): void;
}

/**
 * Streams the conversations in files and folders. After a bad line it gives no more, but reads on, so that the one
 * `InputError` at the end names every problem.
 */
export async function* readRecorded(paths: readonly string[], options: ReadOptions): AsyncGenerator<Recorded> {
  const { files, problems } = findLogs(paths);
  const questionsFor = createQuestionFinder(files.map(({ path }) => path));
  const context: FileContext = { ...options, seenPrompts: new Set(), questionsFor, problems };
  const takenRepeats = new Map<string, Set<number>>();
  for (const log of files) {
    const file = log.path;
    let renumbered = 0;
    try {
      for await (const { conversation, line } of readLogFile(log, context)) {
        const { hashes } = conversation;
        const task = conversation.task ?? taskId(conversation, { file, line }, options);
        const transcript = withNames(conversation, task, takenRepeats);
        if (transcript.repeat !== (conversation.repeat ?? transcript.repeat)) renumbered++;
        if (problems.length === 0) yield { transcript, hashes, own: hashes !== undefined, file, line };
      }
    } catch (error) {
      if (!(error instanceof InputError) || error.problems === problems) throw error;
      problems.push(...error.problems.filter((problem) => !problems.includes(problem)));
    }
    const message = `has ${plural(renumbered, "conversation")} with the arm, task and repeat of an earlier one, counted as further repeats.`;
    if (renumbered > 0) options.onWarning(describeProblem({ place: { file }, message }));
  }
  if (problems.length > 0) throw new InputError(problems);
  if (takenRepeats.size === 0)
    throw new InputError(
      `No conversation found in ${paths.map(displayPath).join(", ")}. Name JSON or JSON Lines logs, a folder of them, or a report folder.`,
    );
}

function withNames(
  { hashes: _, ...conversation }: Conversation,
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
  return { ...conversation, task, model, variant, reminder, repeat };
}

/** A digest, so that the same questions pair across arms, and none of a private log gets into `report.json`. */
function taskId({ turns }: Conversation, { file, line }: Place, { findTask }: ReadOptions): string {
  const questions = turns.map((turn) => turn.typed.replaceAll("\r\n", "\n").trim());
  // With no question to go on, nothing shows that two conversations are the same task.
  const identity = questions.some(Boolean) ? questions : [basename(file), line, turns.map((turn) => turn.messages)];
  return findTask?.(questions) ?? `task-${fingerprint(identity)}`;
}
