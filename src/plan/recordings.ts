import { InputError } from "../core/errors.js";
import type { Rivals } from "../core/rule.js";
import { type Rule, ruleApplies, tagsForRules } from "../core/rule.js";
import type { Transcript, TrialHashes, Turn } from "../core/transcript.js";
import type { LogFields } from "../logs/fields.js";
import { type Recorded, readRecorded } from "../logs/read.js";
import { scriptConversation } from "../prompt/script.js";
import { DEFAULT_TAG } from "../prompt/strip.js";
import type { Setup, Step, Task } from "../prompt/types.js";
import { ANY_MODEL } from "../suite/models.js";
import type { Suite } from "../suite/types.js";
import { hashTask, hashWords, questionsOf, rulesHasher } from "./hashes.js";
import { idleRuleWarning } from "./plan.js";
import { RecordedArms } from "./recorded-arms.js";

/** Tags and rules don't depend on the arm, so any setup scripts them. */
const BARE_SETUP: Setup = { model: ANY_MODEL, variant: {}, reminders: [], texts: {} };

export interface Recording {
  transcript: Transcript;
  /** For each turn. */
  rules: (readonly Rule[])[];
  hashes: TrialHashes;
  rivals?: Rivals<Transcript>;
}

/** Reads logs as trials of a suite, and learns their arms on the way. */
export class Recordings {
  readonly arms = new RecordedArms();
  /** Known once all are read. */
  idleRules: Rule[] = [];
  readonly warnings = new Set<string>();
  readonly suite: Suite;
  readonly fields?: LogFields;

  constructor(suite: Suite, fields?: LogFields) {
    this.suite = suite;
    this.fields = fields;
  }

  async *read(paths: readonly string[]): AsyncGenerator<Recording> {
    const { suite, fields } = this;
    const match = recordingMatcher(suite);
    const applied = new Set<Rule>();
    const reminderTags = [...new Set([...suite.reminders.values()].flat().map(({ tag }) => tag ?? DEFAULT_TAG))];
    const onWarning = (message: string): void => void this.warnings.add(message);
    for await (const recorded of readRecorded(paths, {
      reminderTags,
      fields,
      findTask: taskFinder(suite),
      onWarning,
    })) {
      const recording = match(recorded);
      for (const [index, turn] of recording.transcript.turns.entries())
        for (const rule of recording.rules[index] ?? [])
          if (ruleApplies(rule, tagsForRules(turn, recording.transcript.turns))) applied.add(rule);
      this.arms.add(recording.transcript, recorded.own);
      yield recording;
    }
    // Logs seldom have tags, so a rule with `when` is easily never tried.
    if (applied.size === 0 && suite.preferences.length === 0) {
      const wayOut = "Check that the task ids match, and `when` against the tags.";
      throw new InputError(`no rule applies to any recorded turn. ${wayOut}`, { file: suite.file });
    }
    this.idleRules = suite.rules.filter((rule) => !applied.has(rule));
    for (const rule of this.idleRules) onWarning(idleRuleWarning(rule, "recorded turn"));
  }
}

function taskFinder({ tasks }: Suite): (questions: readonly string[]) => string | undefined {
  const byWords = new Map(tasks.toReversed().map((task) => [hashWords(questionsOf(task).map(tidy)), task.id]));
  return (questions) => byWords.get(hashWords(questions.map(tidy)));
}

/** Gives each recorded conversation the tags and rules of the suite's task with the same id. */
function recordingMatcher(suite: Suite): (recorded: Recorded) => Recording {
  const byId = new Map(suite.tasks.map((task) => [task.id, task]));
  const hashRules = rulesHasher(suite);

  return ({ transcript, hashes }) => {
    const typed = transcript.turns.filter(({ probe }) => probe === undefined).map((turn) => turn.typed);
    const task = byId.get(transcript.task);
    const steps = task ? scriptConversation(BARE_SETUP, task, transcript.repeat).steps : [];
    const rules = transcript.turns.map((turn) => {
      const step = stepOf(turn, steps);
      // Those of an earlier run were for its own preferences.
      turn.picks = undefined;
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
  if (task.simulate) return true;
  const words = new Set(["", ...questionsOf(task).map(tidy)]);
  return typed.every((text) => words.has(tidy(text)));
}
