import { InputError } from "../core/errors.js";
import { withoutPictureData } from "../core/picture.js";
import type { ArmId, Message, ToolSpec } from "../core/transcript.js";
import { chooseArm } from "../plan/arms.js";
import { requireAmong, requireCount, type Selection, select } from "../plan/select.js";
import { promptWarnings } from "../prompt/lint.js";
import { scriptConversation } from "../prompt/script.js";
import { loadSuite, type SuiteSource } from "../suite/load.js";
import { withSomeModel } from "../suite/models.js";
import { checkOptions } from "./options.js";

/** By default: the first model, the baseline's variant and reminder, the first task, and repeat 1. */
export interface ShowOptions extends Pick<Selection, "models" | "family" | "filter"> {
  variant?: string;
  reminder?: string;
  task?: string;
  repeat?: number;
}

export interface ShownTurn {
  turn: number;
  /** `scripted` history carries its own reply. A `blocked` turn sends nothing, and has the host's `question`. */
  kind: "scripted" | "live" | "blocked";
  /** A probe's id. It is asked on a fork, and stays out of the history. */
  probe?: string;
  model: string;
  system?: string;
  /** What this turn adds to the conversation. */
  messages: Message[];
  question?: string;
}

export interface ShowResult extends ArmId {
  task: string;
  repeat: number;
  tools?: readonly ToolSpec[];
  turns: ShownTurn[];
  warnings: string[];
}

/** Exactly what one trial would send, but for the model's own replies. No model is called. */
export function showTrial(source: SuiteSource, options: ShowOptions = {}): ShowResult {
  checkOptions(options, ["models", "family", "filter", "variant", "reminder", "task", "repeat", "dryRun"]);
  const suite = withSomeModel(select(loadSuite(source), options));
  const { repeat = 1 } = options;
  requireCount("repeat", repeat);
  const arm = chooseArm(suite, options);
  const tasks = new Map(suite.tasks.map((task) => [task.id, task]));
  requireAmong("task", options.task, [...tasks.keys()]);
  const task = options.task === undefined ? suite.tasks[0] : tasks.get(options.task);
  if (!task || !arm) throw new InputError("has no task to show. Add `tasks`.", { file: suite.file });

  const { steps, tools, warnings } = scriptConversation(arm.setup, task, repeat);
  const { bundle } = arm.setup.variant;
  const unshown = bundle
    ? [`What the ${bundle.kind} adds is not shown. \`budget --exact\` measures it, and a run's report shows it.`]
    : [];
  return {
    ...arm.id,
    task: task.id,
    repeat,
    tools,
    turns: steps.map(({ number, kind, probe, model, system, messages, question }) => ({
      turn: number,
      kind,
      probe,
      model: model.label,
      system,
      messages: messages.map(withoutPictureData),
      question,
    })),
    warnings: [...new Set([...unshown, ...suite.warnings, ...promptWarnings(arm.setup, [task]), ...warnings])],
  };
}
