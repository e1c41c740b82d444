import type { Message, ToolCall, Turn } from "../core/transcript.js";
import type { Step } from "../prompt/types.js";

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

export class ScriptedUser implements User {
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
