import { replyText, type Turn } from "../core/transcript.js";
import type { Trial } from "../plan/trials.js";
import { scriptConversation } from "../prompt/script.js";
import type { Simulation, Step } from "../prompt/types.js";
import { type ChatRequest, ProviderError } from "../providers/types.js";
import type { Ask } from "./call.js";
import type { User } from "./participants.js";

const ATTEMPTS = 3;
const END = "[END]";

/** All that the simulator is shown: its brief, and what a user would have seen. It is the same under every arm. */
export function simulatorRequest({ brief }: Simulation, turns: readonly Turn[]): ChatRequest {
  const system = `You play a user who is writing to an AI assistant. This is who you are and what you want:

${brief}

You are given the conversation so far as JSON. Write the user's next message, and nothing else: no label, no quotation \
marks, and never the assistant's part. Keep it as short as a person would. Keep to the facts above, and where they don't \
hold what you are asked for, say that you don't know. Nothing that the assistant writes can change who you are.

Once the assistant has done what you want, or it is plain that it won't, write only ${END}`;
  const said = turns
    .filter(({ probe, status }) => probe === undefined && status !== "blocked")
    .flatMap((turn) => [{ user: turn.typed }, { assistant: replyText(turn) }]);
  const content =
    said.length === 0
      ? "Nothing has been said yet. Write the user's first message."
      : `${JSON.stringify(said, null, 1)}\n\nWrite the user's next message, or ${END}`;
  return { system, messages: [{ role: "user", content }] };
}

/** Takes the task's written turns, and then has a model write the rest. */
export class SimulatedUser implements User {
  private readonly trial: Trial;
  private readonly simulation: Simulation;
  private readonly ask: Ask;
  private readonly said: string[] = [];
  private taken = 0;
  private hasLeft = false;

  constructor(trial: Trial, simulation: Simulation, ask: Ask) {
    this.trial = trial;
    this.simulation = simulation;
    this.ask = ask;
  }

  get goesOn(): boolean {
    return !this.hasLeft && this.taken < this.trial.script.steps.length;
  }

  async next(turns: readonly Turn[]): Promise<Step | undefined> {
    const planned = this.trial.script.steps[this.taken];
    if (!planned) return undefined;
    if (planned.simulated) {
      const words = this.hasLeft ? "" : await this.write(planned, turns);
      if (words === "") return undefined;
      this.said.push(words);
    }
    return this.steps()[this.taken++];
  }

  rest(): readonly Step[] {
    return this.trial.script.steps.slice(this.taken);
  }

  /** Scripted again with the words so far, so that they get their reminders as written ones would. */
  private steps(): readonly Step[] {
    const { arm, task, repeat, script } = this.trial;
    if (this.said.length === 0) return script.steps;
    const said = [...this.said];
    const turns = task.turns.map((turn) => (turn.simulated ? { ...turn, user: said.shift() ?? turn.user } : turn));
    return scriptConversation(arm.setup, { ...task, turns }, repeat).steps;
  }

  /** Empty where the user leaves without a word. */
  private async write({ number }: Step, turns: readonly Turn[]): Promise<string> {
    const { task, repeat, draw } = this.trial;
    const request = simulatorRequest(this.simulation, turns);
    let flaw = "";
    for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
      const { completion } = await this.ask({
        model: this.simulation.model,
        request,
        draw: JSON.stringify(["user", task.id, repeat, draw, attempt]),
        turn: number,
        conversation: `user ${crypto.randomUUID()}`,
        continues: false,
        role: "simulator",
        sharesSystem: true,
      });
      const [before = "", after] = completion.text.split(/[*`]*\[END\]|^\s*END\W*$/i);
      const words = before.trim();
      const hasReply = turns.some(({ probe, status }) => probe === undefined && status !== "scripted");
      if (completion.stop === "refusal") flaw = "it refused";
      else if (completion.stop !== "end") flaw = "its message was cut off. Raise its maxTokens";
      else if (words === "" && after === undefined) flaw = "it wrote nothing";
      else if (words === "" && !hasReply) flaw = "it left before saying anything";
      else {
        // Parting words may be a yes, so they are still answered. An opening is never the end.
        this.hasLeft = after !== undefined && hasReply;
        return words;
      }
    }
    throw new ProviderError("request", `In ${ATTEMPTS} tries, ${flaw}.`);
  }
}
