import type { Message, ToolCall, Turn } from "../core/transcript.js";
import type { Trial } from "../plan/trials.js";
import type { Step } from "../prompt/types.js";
import { openTools } from "../workspace/tools.js";
import type { Ask } from "./call.js";
import { OwnTools, type ToolRunner } from "./own-tools.js";
import { SimulatedUser } from "./simulated-user.js";

/** The side of a conversation that asks. */
export interface User {
  /** The next turn, having seen the conversation so far; undefined when it is over. */
  next(turns: readonly Turn[]): Step | undefined | Promise<Step | undefined>;
  /** Whether the model may be asked anything after the latest turn. */
  readonly goesOn: boolean;
  /** The turns that were still to come, once the conversation is over. */
  rest(): readonly Step[];
}

/** What answers the model's tool calls. What is offered is in the script. */
export interface Toolset {
  call(call: ToolCall): Message | Promise<Message>;
  /** A copy for a probe, whose calls leave no trace in the conversation. */
  fork(): Toolset;
}

export function userOf(trial: Trial, ask: Ask): User {
  const { simulate } = trial.task;
  return simulate ? new SimulatedUser(trial, simulate, ask) : new ScriptedUser(trial.script.steps);
}

export function toolsetOf(trial: Trial, runner: ToolRunner): Toolset | undefined {
  const { tools, ownTools } = trial.script;
  const { workspace, edits } = trial.task;
  const ofWorkspace = tools && workspace ? openTools(workspace, { edits }) : undefined;
  return ownTools ? new OwnTools(trial, runner, ofWorkspace) : ofWorkspace;
}

class ScriptedUser implements User {
  private readonly steps: readonly Step[];
  private readonly lastLive: number;
  private taken = 0;

  constructor(steps: readonly Step[]) {
    this.steps = steps;
    this.lastLive = steps.findLastIndex(({ kind }) => kind === "live");
  }

  get goesOn(): boolean {
    return this.taken <= this.lastLive;
  }

  next(): Step | undefined {
    return this.steps[this.taken++];
  }

  rest(): readonly Step[] {
    return this.steps.slice(this.taken);
  }
}
