import { realpathSync, statSync } from "node:fs";
import nodeModule, { createRequire, isBuiltin } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { runInThisContext } from "node:vm";
import { codeOf, displayPath, InputError, messageOf, type Place } from "../errors.js";
import { packagePath } from "../packages.js";
import { suggest } from "../suggest.js";
import { compile, isCodeFile, isInPackage, isUsersFile, makeResolver, readSource } from "./compile.js";
import { andThen, loadingPackage, loadingProject, type StateApart } from "./shared-state.js";

/** Starts the name of the temporary folder that holds an earlier commit. */
export const CHECKOUT_PREFIX = "promptstat-ref-";

const nodeRequire = createRequire(import.meta.url);

/** Node's ways of saying that a package can only be imported. */
const NEEDS_IMPORT = ["ERR_REQUIRE_ASYNC_MODULE", "ERR_REQUIRE_ESM", "ERR_REQUIRE_CYCLE_MODULE"];

type Exports = Record<string, unknown>;

interface Loaded {
  exports: Exports;
  /** Settles when a module that awaits has run. */
  running?: Promise<unknown>;
}

/** Not an `InputError`, so that nothing on the way notes it as a problem. */
class MustAwait extends Error {
  readonly file: string;

  constructor(file: string) {
    super(`${displayPath(file)} awaits at its top level, so it can't be required. Import it.`);
    this.file = file;
  }
}

/** Runs users' modules, each once. A new loader reads the project's files afresh; packages are left to Node. */
export class ModuleLoader {
  readonly #loaded = new Map<string, Loaded>();
  readonly #resolve = makeResolver();
  /** The working directory of its modules, where that is not ours: old code that reads "prompt.md" must get the old one. */
  cwd?: string;

  /** Of an earlier version, which must not share `process.env` or `globalThis` with today's. */
  readonly apart?: StateApart;
  /** The exports that have been read, in order. */
  readonly exportsRead = new Map<unknown, { file: string; name: string }>();
  /** Gives what stands in for a tool's function, where those are run elsewhere. */
  relocate?: <Fn>(run: Fn) => Fn;

  constructor(apart?: StateApart) {
    this.apart = apart;
  }

  /** Calls code that this loaded. A promise keeps the working directory and the state apart until it settles. */
  within<T>(call: () => T): T {
    const inState = (): T => (this.apart ? this.apart.within(call) : call());
    if (this.cwd === undefined) return inState();
    const ours = process.cwd();
    process.chdir(this.cwd);
    return andThen(inState, () => process.chdir(ours));
  }

  #load<T>(load: () => T): T {
    return this.within(this.apart ? load : () => loadingProject(load));
  }

  /** One export of a file. Call it within `loading` or `loadingSync`. */
  read(file: string, name: string, wanted: Wanted): unknown {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile())
      throw new InputError(`there is no file ${displayPath(file)}. Its path is relative to the file that names it.`);
    try {
      const real = realpathSync(file);
      const exports = this.#loaded.get(real)?.exports ?? this.#load(() => this.#require(real));
      const value = pick(exports, name, wanted, file);
      this.exportsRead.set(value, { file, name });
      return value;
    } catch (error) {
      throw explain(error, file);
    }
  }

  /** Gives what `use` returns. It is started again after each module that awaits at its top level has run. */
  async loading<T>(use: () => T): Promise<T> {
    for (;;) {
      try {
        return use();
      } catch (error) {
        if (!(error instanceof MustAwait)) throw error;
        await this.#load(() => this.#import(error.file)).catch((cause) => Promise.reject(explain(cause, error.file)));
      }
    }
  }

  loadingSync<T>(use: () => T): T {
    try {
      return use();
    } catch (error) {
      if (!(error instanceof MustAwait)) throw error;
      const wayOut = "Remove the `await`, or give the suite's path to a command or a function that returns a promise.";
      throw new InputError(`awaits at its top level, and this can't wait. ${wayOut}`, { file: error.file });
    }
  }

  #require(file: string): Exports {
    const known = this.#loaded.get(file);
    if (known) return known.exports;
    const loaded: Loaded = { exports: {} };
    this.#loaded.set(file, loaded);
    try {
      if (isForNode(file)) loaded.exports = withDefault(loadingPackage(() => nodeRequire(file)));
      else if (isCodeFile(file)) this.#run(file, loaded, false);
      else loaded.exports = readData(file);
      return loaded.exports;
    } catch (error) {
      this.#loaded.delete(file);
      const awaits = error instanceof ReferenceError && error.message === "await is not defined";
      throw awaits || NEEDS_IMPORT.includes(codeOf(error) ?? "") ? new MustAwait(file) : error;
    }
  }

  async #import(file: string): Promise<void> {
    if (isForNode(file)) {
      this.#loaded.set(file, {
        exports: { __esModule: true, ...(await loadingPackage(() => import(pathToFileURL(file).href))) },
      });
      return;
    }
    const loaded: Loaded = { exports: {} };
    this.#loaded.set(file, loaded);
    loaded.running = Promise.resolve(this.#run(file, loaded, true));
    await loaded.running;
    loaded.running = undefined;
  }

  #run(file: string, loaded: Loaded, async: boolean): unknown {
    const code = compile(file, readSource(file), { async });
    const names = "exports, require, module, __filename, __dirname, jitiImport, jitiESMResolve";
    let body: (...args: unknown[]) => unknown;
    try {
      body = runInThisContext(`(${async ? "async " : ""}function (${names}) { ${code}\n})`, { filename: file });
    } catch (error) {
      // The compiler accepted it, so this is an `await`.
      throw async ? error : new MustAwait(file);
    }
    const require = this.#requireFrom(file);
    const importLater = async (specifier: string): Promise<unknown> => {
      const exports = await this.loading(() => require(specifier));
      // Two modules that import each other can't both wait.
      if (!loaded.running) await this.#loaded.get(this.#resolve(String(specifier), file) ?? "")?.running;
      return exports;
    };
    const resolveUrl = (specifier: string): string => pathToFileURL(require.resolve(specifier)).href;
    return body(loaded.exports, require, loaded, file, dirname(file), importLater, resolveUrl);
  }

  #requireFrom(from: string): ((specifier: string) => unknown) & { resolve(specifier: string): string } {
    const resolve = (specifier: string): string => {
      const file = this.#resolve(String(specifier), from);
      if (file !== undefined) return file;
      const install = from.includes(CHECKOUT_PREFIX)
        ? "The earlier code runs on today's node_modules, so add its package with `npm install --no-save`, or use --baseline"
        : "Install it";
      const wayOut = /^[./]|^file:/.test(specifier) ? "Check the path" : install;
      throw Object.assign(new Error(`"${specifier}" is not found. ${wayOut}.`), { code: "MODULE_NOT_FOUND" });
    };
    const createOurs = (base: string | URL): unknown =>
      this.#requireFrom(String(base).startsWith("file:") ? fileURLToPath(base) : String(base));
    const require = (specifier: string): unknown => {
      if (specifier === "promptstat") return OURSELVES;
      if (/^(node:)?module$/.test(specifier)) return { ...nodeModule, createRequire: createOurs };
      return isBuiltin(specifier) ? nodeRequire(specifier) : this.#require(resolve(specifier));
    };
    return Object.assign(require, { resolve });
  }
}

/** What an export must be. */
export interface Wanted {
  /** Such as "function". */
  kind: string;
  example: string;
  fits(value: unknown): boolean;
  /** The user has no way to name another export. */
  onlyDefault?: boolean;
}

/** Loads a file afresh, and gives one of its functions. `example` is one, for the error where there is none. */
export function importFunction<Fn>(file: string, name: string, example: string): Promise<Fn> {
  const loader = new ModuleLoader();
  const wanted: Wanted = { kind: "function", example, fits: (value) => typeof value === "function" };
  return loader.loading(() => loader.read(file, name, wanted) as Fn);
}

function pick(exports: Exports, name: string, { kind, example, fits, onlyDefault }: Wanted, file: string): unknown {
  // CommonJS may export the thing itself.
  const all = new Map([["default", exports?.__esModule ? undefined : exports], ...Object.entries(exports ?? {})]);
  if (fits(all.get(name))) return all.get(name);
  const others = [...all.keys()].filter((key) => fits(all.get(key)));
  const wayOut =
    others.length === 0 || onlyDefault
      ? `Export one, as in: export default ${example}`
      : `Name one with "export". ${suggest(name, others)}`;
  const missing = name === "default" ? `a default ${kind}` : `a ${kind} "${name}"`;
  throw new InputError(`${displayPath(file)} doesn't export ${missing}. ${wayOut}`);
}

/** The copy that is running, so that a suite needs none installed beside it. Most want only `defineSuite`. */
const OURSELVES = new Proxy<Exports>(
  { __esModule: true, defineSuite: (suite: unknown) => suite },
  { get: (known, name: string) => known[name] ?? nodeRequire(packagePath("dist", "index.js"))[name] },
);

function isForNode(file: string): boolean {
  return file.endsWith(".node") || (isInPackage(file) && !/\.[cm]?tsx?$/.test(file));
}

/** Node gives a CommonJS package's exports as its default, even if it was compiled from an ES module. */
function withDefault(exports: Exports): Exports {
  return exports?.__esModule && !("default" in exports) ? { __esModule: true, default: exports, ...exports } : exports;
}

/** JSON as its value, and anything else as its text, as bundlers import a prompt. */
function readData(file: string): Exports {
  const text = readSource(file);
  if (!/\.json$/i.test(file)) return { __esModule: true, default: text };
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`is not valid JSON (${messageOf(error)}).`, { file, line: 1 });
  }
}

function explain(error: unknown, file: string): unknown {
  if (error instanceof MustAwait || error instanceof InputError) return error;
  const cause = messageOf(error).replace(/\s+/g, " ").trim();
  return new InputError(`can't be loaded: ${cause}`, placeOfError(error) ?? { file });
}

/** The line of the user's own code from which an error came. */
export function placeOfError(error: unknown): Required<Omit<Place, "column">> | undefined {
  const stack = error instanceof Error ? (error.stack ?? "") : "";
  for (const [, name = "", line] of stack.matchAll(
    /^ +at (?:async )?(?:.*? \()?((?:file:|\/|\w:).+?):(\d+):\d+\)?$/gm,
  )) {
    const file = name.startsWith("file:") ? fileURLToPath(name) : name;
    if (isUsersFile(file)) return { file, line: Number(line) };
  }
  return undefined;
}
