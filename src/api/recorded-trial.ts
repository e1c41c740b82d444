import type { TaskHashes } from "../analysis/arm-tally.js";
import type { Rule } from "../core/rule.js";
import type { Transcript, Turn } from "../core/transcript.js";
import type { Recorded } from "../logs/read.js";
import { hashTask, hashWords, questionsOf, rulesHasher } from "../plan/hashes.js";
import { scriptConversation } from "../prompt/script.js";
import type { Setup, Step, Task } from "../prompt/types.js";
import { ANY_MODEL } from "../suite/models.js";
import type { Suite } from "../suite/types.js";

/** Tags and rules don't depend on the arm, so any setup scripts them. */
const BARE_SETUP: Setup = { model: ANY_MODEL, variant: {}, reminders: [], texts: {} };

export interface RecordedTrial {
  transcript: Transcript;
  /** For each turn. */
  rules: (readonly Rule[])[];
  hashes: TaskHashes;
}

export function taskFinder({ tasks }: Suite): (questions: readonly string[]) => string | undefined {
  const byWords = new Map(tasks.toReversed().map((task) => [hashWords(questionsOf(task).map(tidy)), task.id]));
  return (questions) => byWords.get(hashWords(questions.map(tidy)));
}

/** Gives each recorded conversation the tags and rules of the suite's task with the same id. */
export function recordingMatcher(suite: Suite): (recorded: Recorded) => RecordedTrial {
  const byId = new Map(suite.tasks.map((task) => [task.id, task]));
  const hashRules = rulesHasher(suite);

  return ({ transcript, hashes }) => {
    const typed = transcript.turns.filter(({ probe }) => probe === undefined).map((turn) => turn.typed);
    const task = byId.get(transcript.task);
    const steps = task ? scriptConversation(BARE_SETUP, task, transcript.repeat).steps : [];
    const rules = transcript.turns.map((turn) => {
      const step = stepOf(turn, steps);
      if (task) turn.tags = [...new Set([...(step ?? task).tags, ...(hashes ? [] : turn.tags)])];
      return [...suite.rules, ...((step ?? task)?.rules ?? [])];
    });
    const taskHash = hashes?.taskHash ?? (task && follows(typed, task) ? hashTask(task) : hashWords(typed));
    return {
      transcript,
      rules,
      hashes: { taskHash, rulesHash: hashRules(task), requestHash: hashes?.requestHash },
    };
  };
}

function tidy(text: string): string {
  return text.replaceAll("\r\n", "\n").trim();
}

function stepOf(turn: Turn, steps: readonly Step[]): Step | undefined {
  const sameKind = steps.filter(({ probe }) => probe === turn.probe);
  const sameWords = sameKind.filter(({ typed }) => tidy(typed) === tidy(turn.typed));
  return (sameWords.length > 0 ? sameWords : sameKind).find(({ number }) => number === turn.number) ?? sameWords[0];
}

/** A recording may end early, or leave the questions out, and still be of this task. */
function follows(typed: readonly string[], task: Task): boolean {
  const words = new Set(["", ...questionsOf(task).map(tidy)]);
  return typed.every((text) => words.has(tidy(text)));
}
