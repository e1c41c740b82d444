import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { dirname, parse } from "node:path";
import { pathToFileURL } from "node:url";
import { types } from "node:util";
import { remembered } from "../memo.js";
import { isUsersFile } from "./compile.js";
import { traceModule } from "./imports.js";
import { inspect, type Scope } from "./inspect.js";

// A function's text does not say what it does: `(reply) => reply.text.length < LIMIT` changes with LIMIT. So each
// variable that it names is followed to its value, and each function among those to its own variables.

const MOST_VALUES = 200_000;
const MOST_FUNCTIONS = 3000;
const NAME = /(?<![\p{ID_Continue}$]|[^.]\.)[\p{ID_Start}_$][\p{ID_Continue}$]*/gu;
const MEMBER = /^\??\.([\p{ID_Start}_$][\p{ID_Continue}$]*)/u;
const LOADS_FILES =
  /\b(?:_?require\d*|import|jitiImport|__vi\w+_dynamic_import__|(?:(?:readFile|execFile|spawn)(?:Sync)?|execSync|execa|loadEnvFile)\)?)\(/;
/** The loader's own variables. */
const NOT_THE_USERS = ["require", "module", "jitiImport", "jitiESMResolve"];

export interface ClosurePrint {
  /** Changes with the value's code and with all that it can reach. Random where that could not be followed. */
  fingerprint: string;
  /** False if the fingerprint is random. */
  followed: boolean;
  /** The project's files in which its functions are written. */
  files: string[];
  /** See `ModuleFiles.untraced`. */
  untraced: string[];
  fromCwd: string[];
}

export function traceClosure(value: unknown): ClosurePrint {
  try {
    const walk = new Walk();
    walk.visit(value);
    return {
      fingerprint: walk.hash.digest("hex").slice(0, 12),
      followed: true,
      files: [...walk.files],
      untraced: walk.untraced,
      fromCwd: walk.fromCwd,
    };
  } catch {
    // Too much to follow, or a build of Node with no inspector. It must then never pass for unchanged.
    return { fingerprint: randomUUID(), followed: false, files: [], untraced: [], fromCwd: [] };
  }
}

class Walk {
  readonly hash = createHash("sha256");
  readonly files = new Set<string>();
  readonly untraced: string[] = [];
  readonly fromCwd: string[] = [];
  readonly #seen = new Map<unknown, number>();
  readonly #traced = new Set<string>();
  /** Left out of any text, so that the result is the same wherever the project is checked out. */
  readonly #folders = new Set<string>();
  #functions = 0;

  visit(value: unknown): void {
    if (Object(value) !== value) this.#note(`${typeof value} ${String(value)}`);
    else if (this.#seen.has(value)) this.#note(`again ${this.#seen.get(value)}`);
    else if (this.#seen.set(value, this.#seen.size).size > MOST_VALUES) throw new RangeError("Too many values.");
    else if (value === globalThis || value === process || value === process.env) this.#note("the process");
    else if (typeof value === "function") this.#visitFunction(value);
    else this.#visitObject(value as object);
  }

  #note(text: string): void {
    const placeless = [...this.#folders].reduce((rest, folder) => rest.replaceAll(folder, ""), text);
    this.hash.update(`${placeless.length}:${placeless}`);
  }

  #visitFunction(fn: object): void {
    if (++this.#functions > MOST_FUNCTIONS) throw new RangeError("Too many functions.");
    const text = Function.prototype.toString.call(fn);
    const { file, scopes, hidden } = inspect(fn);
    const isOwn = file !== undefined && isUsersFile(file);
    if (isOwn && existsSync(file)) this.#addFile(file, text);
    this.#note(text);
    this.visit(hidden);
    if (file === undefined) return;
    // What a package was handed is in its inner scopes. The outermost is only more of the package.
    this.#visitVariables(text, isOwn ? scopes : scopes.slice(0, -1));
    if (isOwn) this.#visitMembers(fn);
  }

  #addFile(file: string, text: string): void {
    this.files.add(file);
    if (dirname(file) !== parse(file).root) this.#folders.add(pathToFileURL(dirname(file)).href).add(dirname(file));
    if (!LOADS_FILES.test(text) || this.#traced.has(file)) return;
    this.#traced.add(file);
    const { fingerprint, untraced, fromCwd } = traceModule(file);
    this.#note(fingerprint);
    this.untraced.push(...untraced);
    this.fromCwd.push(...fromCwd);
  }

  #visitVariables(text: string, scopes: readonly Scope[]): void {
    const uses = new Map<string, { value: unknown; members: Set<string | undefined> }>();
    for (const { 0: name, index } of text.matchAll(NAME)) {
      const after = text.slice(index + name.length, index + name.length + 200);
      const scope = scopes.find((variables) => name in variables);
      if (!scope || NOT_THE_USERS.includes(name) || isTally(scope[name], after)) continue;
      remembered(uses, name, () => ({ value: scope[name], members: new Set<string>() })).members.add(
        MEMBER.exec(after)?.[1],
      );
    }
    for (const [name, { value, members }] of uses) {
      this.#note(name);
      // Of a module, only the exports that are used count, so that editing a prompt leaves the check beside it alone.
      if (isModule(value) && !members.has(undefined)) for (const key of members) this.visit(value[key ?? ""]);
      else this.visit(value);
    }
  }

  #visitObject(value: object): void {
    if (types.isRegExp(value) || value instanceof URL) this.#note(String(value));
    else if (types.isDate(value)) this.visit(value.getTime());
    else if (ArrayBuffer.isView(value))
      this.hash.update(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    else if (types.isMap(value) || types.isSet(value)) this.visit([...value]);
    else if (types.isProxy(value)) this.visit(inspect(value).hidden);
    else this.#visitMembers(value);
  }

  #visitMembers(value: object): void {
    for (const [key, { value: member, get }] of Object.entries(Object.getOwnPropertyDescriptors(value))) {
      this.#note(key);
      this.visit(get ?? member);
    }
    const parent = Object.getPrototypeOf(value);
    if ([null, Object.prototype, Array.prototype, Function.prototype].includes(parent)) return;
    if (typeof value === "function") return void (typeof parent === "function" && this.visit(parent));
    this.visit(inspect(value).hidden);
    // A class of the user's own leads on to its methods.
    this.visit(Object.hasOwn(parent, "constructor") ? parent.constructor : parent);
  }
}

/** `calls++` or `seen.push(…)`: a record that the function keeps of its calls is not something that it depends on. */
function isTally(value: unknown, after: string): boolean {
  if (typeof value === "number") return /^(?:\+\+|\s*\+=[^;\n]*)\s*[;\n]/.test(after);
  return (Array.isArray(value) && after.startsWith(".push(")) || (types.isSet(value) && after.startsWith(".add("));
}

function isModule(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  return Object.hasOwn(value, "__esModule") || (value as Record<symbol, unknown>)[Symbol.toStringTag] === "Module";
}
