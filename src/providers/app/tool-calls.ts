/** The child's side of `ToolProcess`. */

import { messageOf } from "../../core/errors.js";
import { remembered } from "../../core/memo.js";
import { compiled } from "../../core/modules/compile.js";
import { ModuleLoader, type Wanted } from "../../core/modules/load.js";
import type { ToolFunction, Vars } from "../../prompt/types.js";
import { ProviderError } from "../types.js";

const ANY: Wanted = { kind: "export", example: "() => {}", fits: Boolean };

/** An export, and the way from it to the function. */
export interface ToolPlace {
  file: string;
  name: string;
  path: readonly string[];
}

export interface ToolsStart {
  /** All that was loaded to read the suite, which may set up what a tool uses. */
  modules: readonly Omit<ToolPlace, "path">[];
  /** The working directory while they load. */
  cwd?: string;
  code: ReadonlyMap<string, string>;
}

export interface ToolRequest {
  id: number;
  conversation: number;
  place: ToolPlace;
  input: Vars;
  vars: Vars;
  task: string;
}

export type ToolAnswer = { id: number } & ({ text: string } | { threw: string; stack?: string } | { failure: string });

/** Not the tool's own failure, so the model is not told of it, and the turn has no result. */
export class ToolUnreachable extends ProviderError {
  constructor(cause: string) {
    super("request", cause);
  }
}

export class ToolCalls {
  readonly #loader = new ModuleLoader();
  readonly #loaded: Promise<unknown>;
  readonly #states = new Map<number, Vars>();
  readonly #running = new Map<number, AbortController>();

  constructor({ modules, cwd, code }: ToolsStart) {
    for (const [key, text] of code) compiled.set(key, text);
    const loader = this.#loader;
    loader.cwd = cwd;
    this.#loaded = loader
      .loading(() => modules.map(({ file, name }) => loader.read(file, name, ANY)))
      .finally(() => {
        loader.cwd = undefined;
      });
    // Each call reports it.
    this.#loaded.catch(() => {});
  }

  abort(id: number): void {
    this.#running.get(id)?.abort();
  }

  async answer({ id, conversation, place, input, vars, task }: ToolRequest): Promise<ToolAnswer> {
    const { signal } = remembered(this.#running, id, () => new AbortController());
    let run: ToolFunction;
    let result: unknown;
    try {
      await this.#loaded;
      const exported = this.#loader.read(place.file, place.name, ANY);
      run = place.path.reduce((value, key) => Object(value)[key], exported) as ToolFunction;
      if (typeof run !== "function") throw new Error("its function is not where it was.");
    } catch (error) {
      return { id, failure: `can't start: ${messageOf(error)}` };
    }
    try {
      result = await run(input, { vars, task, state: remembered(this.#states, conversation, () => ({})), signal });
    } catch (error) {
      return { id, threw: messageOf(error), stack: error instanceof Error ? error.stack : undefined };
    } finally {
      this.#running.delete(id);
    }
    try {
      return { id, text: typeof result === "string" ? result : (JSON.stringify(result) ?? "") };
    } catch {
      return { id, failure: "returned a value that is not JSON." };
    }
  }
}
