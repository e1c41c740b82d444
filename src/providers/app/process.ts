import { type ChildProcess, fork, type StdioOptions } from "node:child_process";
import { messageOf } from "../../core/errors.js";
import type { Env } from "../../core/model.js";
import { packagePath } from "../../core/packages.js";
import type { Answer } from "./reply.js";
import type { ToolRequest, ToolsStart } from "./tool-calls.js";
import type { AppRequest } from "./types.js";

/** Time for an application to act on its signal, before it is ended. */
const GRACE_MS = 200;

export interface Start {
  file: string;
  /** The way from a suite's export to the function. Empty where the export is the function. */
  path: readonly (string | number)[];
  /** The files as they were fingerprinted, so that an edit during the run can't be cached under the old name. */
  sources: ReadonlyMap<string, string>;
  code: ReadonlyMap<string, string>;
}

export type ToChild =
  | { start: Start }
  | { request: Omit<AppRequest, "signal"> }
  | { abort: true }
  | { tools: ToolsStart }
  | { tool: ToolRequest }
  | { abortTool: number };
export type FromChild = (Answer | { isReady: true }) & { isDying?: boolean };

const running = new Set<ChildProcess>();
process.once("exit", () => {
  for (const child of running) child.kill("SIGKILL");
});

export function forkChild(cwd: string | undefined, env: Env): ChildProcess {
  // What it prints goes to standard error, and so stays out of `--json`.
  const stdio: StdioOptions = ["ignore", 2, 2, "ipc"];
  const child = fork(packagePath("dist", "app-process.js"), {
    cwd,
    env,
    stdio,
    execArgv: [],
    serialization: "advanced",
  });
  running.add(child);
  return child.on("close", () => running.delete(child));
}

/** Takes one turn at a time, so whatever ends it, or keeps it busy for ever, costs that turn alone. */
export class AppProcess {
  isUsable = true;
  readonly #child: ChildProcess;
  readonly #ended: Promise<void>;
  #settle?: (message: FromChild) => void;

  constructor(cwd: string | undefined, env: Env) {
    const child = forkChild(cwd, env);
    this.#child = child;
    child.on("message", (message: FromChild) => this.#receive(message));
    this.#ended = new Promise((resolve) => {
      const end = (failure: string): void => {
        this.#receive({ failure, isDying: true });
        resolve();
      };
      child.on("error", (error) => end(`could not be reached: ${messageOf(error)}`));
      child.on("close", (code, signal) => end(signal ? `was killed by ${signal}.` : `exited with code ${code}.`));
    });
  }

  /** Settles with `{ failure }` when the signal fires, and the process is then ended. */
  exchange(message: ToChild, signal: AbortSignal): Promise<FromChild> {
    return new Promise((resolve) => {
      const abort = (): void => {
        this.#receive({ failure: "was stopped.", isDying: true });
        this.#child.send({ abort: true }, () => {});
        setTimeout(() => this.#child.kill("SIGKILL"), GRACE_MS);
      };
      this.#settle = (answer) => {
        signal.removeEventListener("abort", abort);
        resolve(answer);
      };
      signal.addEventListener("abort", abort);
      if (signal.aborted) abort();
      // A failure to send is the process ending, which is reported with its cause.
      else this.#child.send(message, () => {});
    });
  }

  /** Resolves once the process has gone. */
  end(): Promise<void> {
    if (this.isUsable) this.#child.kill("SIGKILL");
    return this.#ended;
  }

  #receive(message: FromChild): void {
    if (message.isDying) this.isUsable = false;
    this.#settle?.(message);
    this.#settle = undefined;
  }
}
