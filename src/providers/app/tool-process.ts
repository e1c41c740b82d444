import type { ChildProcess } from "node:child_process";
import { messageOf } from "../../core/errors.js";
import type { Env } from "../../core/model.js";
import { compiled } from "../../core/modules/compile.js";
import type { ToolFunction } from "../../prompt/types.js";
import { forkChild, type ToChild } from "./process.js";
import { type ToolAnswer, type ToolPlace, type ToolsStart, ToolUnreachable } from "./tool-calls.js";

/** Runs the tools of an earlier version in one process of their own, which starts at the first call. */
export class ToolProcess {
  readonly #ref: string;
  readonly #start: () => Omit<ToolsStart, "code"> & { env: Env };
  readonly #waiting = new Map<number, (answer: ToolAnswer) => void>();
  /** A conversation's `state` stays in that process, under a number. */
  readonly #conversations = new WeakMap<object, number>();
  #child?: ChildProcess;
  #failure?: string;
  #calls = 0;

  constructor(ref: string, start: () => Omit<ToolsStart, "code"> & { env: Env }) {
    this.#ref = ref;
    this.#start = start;
  }

  functionAt(place: ToolPlace): ToolFunction {
    return async (input, { vars, task, state, signal }) => {
      const id = ++this.#calls;
      const conversation = this.#conversations.get(state) ?? id;
      this.#conversations.set(state, conversation);
      const abort = (): void => this.#send({ abortTool: id });
      signal.addEventListener("abort", abort);
      const answer = await new Promise<ToolAnswer>((resolve) => {
        if (this.#failure) return resolve({ id, failure: this.#failure });
        this.#waiting.set(id, resolve);
        this.#send({ tool: { id, conversation, place, input, vars, task } });
      }).finally(() => signal.removeEventListener("abort", abort));
      this.#waiting.delete(id);
      if ("text" in answer) return answer.text;
      if ("failure" in answer) throw new ToolUnreachable(`at ${this.#ref} ${answer.failure}`);
      throw Object.assign(new Error(answer.threw), { stack: answer.stack });
    };
  }

  close(): void {
    this.#child?.kill("SIGKILL");
  }

  #send(message: ToChild): void {
    this.#child ??= this.#launch();
    // A failure to send is the process ending, which is reported with its cause.
    this.#child.send(message, () => {});
  }

  #launch(): ChildProcess {
    const { env, ...start } = this.#start();
    const child = forkChild(undefined, env);
    const end = (failure: string): void => {
      this.#failure ??= failure;
      for (const [id, settle] of this.#waiting) settle({ id, failure: this.#failure });
    };
    child.on("message", (answer: ToolAnswer | { failure: string }) =>
      "id" in answer ? this.#waiting.get(answer.id)?.(answer) : end(answer.failure),
    );
    child.on("error", (error) => end(`could not be reached: ${messageOf(error)}`));
    child.on("close", (code, signal) => end(signal ? `was killed by ${signal}.` : `exited with code ${code}.`));
    child.send({ tools: { ...start, code: compiled } } satisfies ToChild, () => {});
    return child;
  }
}
