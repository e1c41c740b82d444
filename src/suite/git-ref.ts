import { copyFileSync, existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isMainThread } from "node:worker_threads";
import { describeProblem, InputError } from "../core/errors.js";
import { isObject } from "../core/json.js";
import type { Model } from "../core/model.js";
import { isCodeFile } from "../core/modules/compile.js";
import { ModuleLoader } from "../core/modules/load.js";
import type { Setup, Variant } from "../prompt/types.js";
import { traceApp } from "../providers/app/code.js";
import { changedKeys, type EarlierVars, earlierVars, isApp, SHARED_KEYS } from "./changes.js";
import { readSuiteFile } from "./code-document.js";
import type { Document } from "./document.js";
import { type FilesAtRef, filesAtRef, hasChanged, hasOtherChanges } from "./git-files.js";
import { checkOut, type Tree } from "./git-tree.js";
import { readSuite } from "./load.js";
import { readModel } from "./models.js";
import { parseDocument, Source } from "./source.js";
import { earlierTools, ToolReader } from "./tools.js";
import type { Suite } from "./types.js";
import { readVariant } from "./variants.js";

/** A variant with one of these keys is read from real files, and so from a checkout. */
const KEYS_THAT_RUN = ["module", "plugin", "project"];

export interface SuiteAtRef extends EarlierVars {
  /** Under today's names. New ones are left out. */
  variants: Map<string, Variant>;
  /** For each of today's applications, the one that was. Today's own, where nothing in it has changed. */
  apps: Map<Model, Model>;
  /** Absent where the suite's tools are as they were. */
  retool?: Setup["retool"];
  /** The keys that have changed, and are today's on both sides. */
  sharedKeys: string[];
  /** As much of it as can be read. Absent where only prompts have changed. */
  suite?: Suite;
  warnings: string[];
  files: FilesAtRef;
  /** Removes any checkout, once the run is over. */
  close(): void;
}

/** A suite's variants and applications as they were at a git ref. The working tree and the index are never touched. */
export async function suiteAtRef(suite: Suite, ref: string): Promise<SuiteAtRef> {
  const earlier = new Earlier(suite, filesAtRef(dirname(suite.file), ref));
  try {
    return await earlier.modules.loading(() => earlier.read());
  } catch (error) {
    const refusal =
      error instanceof InputError &&
      new InputError(error.problems.map((problem) => ({ message: earlier.relabel(describeProblem(problem)) })));
    earlier.close();
    throw refusal || error;
  }
}

class Earlier {
  readonly modules = new ModuleLoader();
  readonly #suite: Suite;
  readonly #files: FilesAtRef;
  readonly #file: string;
  /** A suite that is not in git can still compare the files that it names, if they are. */
  readonly #isNew: boolean;
  #checkout?: Tree;

  constructor(suite: Suite, files: FilesAtRef) {
    this.#suite = suite;
    this.#files = files;
    this.#file = files.earlierPath(suite.file);
    this.#isNew = suite.document.isObject === true || !files.isFile(this.#file);
  }

  read(): SuiteAtRef {
    const { ref } = this.#files;
    const document = this.#document();
    const warnings: string[] = [];
    const variants = this.#variants(document, warnings);
    const apps = new Map(
      this.#suite.models.flatMap((model) => (model.app ? [[model, this.#app(model, document)] as const] : [])),
    );
    const [before, today] = [rootOf(document), rootOf(this.#suite.document)];
    const sharedKeys = changedKeys(before, today);
    for (const key of sharedKeys)
      warnings.push(
        `\`${key}\` has changed since ${ref}, and --against compares only variants, tools and applications.${SHARED_KEYS.includes(key) ? " Use --baseline to gate that." : ""}`,
      );
    if (this.#isNew && this.#isCode)
      warnings.push(
        `The suite is not in git at ${ref}, so both sides use today's. Only what it imports or names is compared.`,
      );
    if (this.#checkout && !isMainThread)
      warnings.push(
        `A worker thread can't change folder, so a prompt's code from ${ref} that reads a file by a relative path gets today's.`,
      );
    const retool = this.#tools(document);
    const suite = this.#wholeSuite(document, warnings);
    const vars = earlierVars(before, today, suite?.tasks ?? []);
    const close = (): void => this.close();
    return { variants, apps, retool, ...vars, sharedKeys, suite, warnings, files: this.#files, close };
  }

  #wholeSuite(document: Document, warnings: string[]): Suite | undefined {
    const today = rootOf(this.#suite.document);
    const prompts = [...this.#suite.variants.values()].flatMap(({ file }) => (file ? today.resolve(file) : []));
    const hasAgents = this.#suite.tasks.some(({ subagent }) => subagent);
    if (!hasOtherChanges(this.#files, hasAgents ? [] : prompts)) return undefined;
    const root = rootOf(this.#inTree(document));
    const suite = readSuite(root, root.document.file, this.modules);
    const [problem] = root.diagnostics.problems;
    if (problem && !this.#isNew)
      warnings.push(
        `Some edits to rules and tasks may go unnamed, since the suite can't all be read at ${this.#files.ref}. ${this.relabel(describeProblem(problem))}`,
      );
    return { ...suite, document, warnings: [] };
  }

  relabel(text: string): string {
    return this.#checkout?.relabel(text) ?? text;
  }

  close(): void {
    this.#checkout?.remove();
  }

  get #tree(): Tree {
    if (this.#checkout) return this.#checkout;
    this.#checkout = checkOut(this.#files);
    if (isMainThread) this.modules.cwd = this.#cwd;
    return this.#checkout;
  }

  /** The working directory's counterpart in the checkout. */
  get #cwd(): string {
    const folder = this.#tree.pathOf(process.cwd());
    mkdirSync(folder, { recursive: true });
    return folder;
  }

  get #isCode(): boolean {
    return isCodeFile(this.#suite.file) && !this.#suite.document.isObject;
  }

  #document(): Document {
    if (!this.#isCode)
      return this.#isNew ? this.#suite.document : parseDocument(this.#files.read(this.#file), this.#file);
    const file = this.#tree.pathOf(this.#file);
    if (this.#isNew) {
      mkdirSync(dirname(file), { recursive: true });
      copyFileSync(this.#suite.file, file);
    }
    return readSuiteFile(file, this.modules);
  }

  /** So that its paths lead into the checkout. */
  #inTree(document: Document): Document {
    return this.#isCode ? document : { ...document, file: this.#tree.pathOf(document.file) };
  }

  #variants(document: Document, warnings: string[]): Map<string, Variant> {
    const { ref } = this.#files;
    const today = rootOf(this.#suite.document).at("variants");
    if (today.value === undefined) return new Map(this.#suite.variants);
    const gone = rootOf(document)
      .at("variants")
      .entries()
      .filter(({ key, value }) => value !== null && today.at(key).value === undefined);
    const variants = new Map<string, Variant>();
    const unmatched: string[] = [];
    for (const name of this.#suite.variants.keys()) {
      const isKept = rootOf(document).at("variants", name).value !== undefined;
      const renamed = isKept ? -1 : gone.findIndex((entry) => this.#isSameVariant(entry, today.at(name)));
      const oldName = isKept ? name : renamed < 0 ? undefined : gone.splice(renamed, 1)[0]?.key;
      const read = oldName === undefined ? "" : this.#variant(document, oldName);
      if (typeof read !== "string") variants.set(name, read);
      else warnings.push(`Variant "${name}" has no version at ${ref} to compare with. ${read}`.trim());
      if (oldName === undefined && today.at(name).value !== null) unmatched.push(name);
    }
    if (gone[0] && unmatched[0] !== undefined) {
      throw new InputError(
        `--against: variant "${gone[0].key}" has gone since ${ref} and "${unmatched[0]}" is new, so nothing would gate it. ` +
          "If one replaces the other, keep the old name in this change, and rename it in another.",
      );
    }
    return variants;
  }

  /** The variant, or why there is none. */
  #variant(document: Document, name: string): Variant | string {
    const { value } = rootOf(document).at("variants", name);
    const runs = this.#isCode || (isObject(value) && KEYS_THAT_RUN.some((key) => key in value));
    if (this.#suite.document.isObject && hasPart(value, (part) => typeof part === "function"))
      return "It is a function that the library was handed. Pass the path of a suite's file.";
    const isAsToday = isDeepStrictEqual(value, rootOf(this.#suite.document).at("variants", name).value);
    if (this.#isNew && isAsToday && hasPart(value, (part) => isObject(part) && "text" in part))
      return "It is written in the suite, which is not in git there.";
    const entry = rootOf(runs ? this.#inTree(document) : document).at("variants", name);
    const variant = readVariant(entry, this.modules, runs ? undefined : this.#files);
    const [problem] = entry.diagnostics.problems;
    if (!problem) return variant ?? "";
    // A prompt that was there and can't be read now must not slip past the gate.
    if (runs && !this.#isNew)
      throw new InputError(
        `--against: variant "${name}" can't be read at ${this.#files.ref}. ${describeProblem(problem)}`,
      );
    return this.relabel(problem.message);
  }

  #tools(document: Document): Setup["retool"] {
    if (this.#suite.tools.length === 0 && rootOf(document).at("tools").value == null) return undefined;
    // Tools that the library was handed have no earlier form.
    if (this.#suite.document.isObject) return undefined;
    const source = rootOf(this.#inTree(document)).at("tools");
    const before = new ToolReader(this.modules).read(source);
    const [problem] = source.diagnostics.problems;
    if (problem)
      throw new InputError(`--against: the tools can't be read at ${this.#files.ref}. ${describeProblem(problem)}`);
    return earlierTools(before, this.#suite.tools);
  }

  #isSameVariant(before: Source, now: Source): boolean {
    const [was, is] = [before, now].map(({ value }) =>
      isObject(value) ? (value.file ?? value.module ?? value.plugin ?? value.project) : value,
    );
    if (typeof was === "function" && typeof is === "function") return String(was) === String(is);
    if (typeof was !== "string" || typeof is !== "string") return isDeepStrictEqual(before.value, now.value);
    const path = this.#files.earlierPath(now.resolve(is));
    const isSameFile = before.resolve(was) === (this.#isCode ? this.#tree.pathOf(path) : path);
    return isSameFile && before.at("export").value === now.at("export").value;
  }

  #app(model: Model, document: Document): Model {
    const { ref, commit } = this.#files;
    const { inline, watch, folder = "." } = model.app ?? {};
    if (inline && !this.#isCode) {
      throw new InputError(
        `--against can't run ${model.label} as it was at ${ref}, since the library was handed it. Pass the path of a suite's file, or use \`baseline\`.`,
      );
    }
    const found = this.#findApp(model, document);
    if (!found) {
      throw new InputError(
        `--against: ${model.label} has no version at ${ref} to compare with. Commit it first, or leave it out with --model.`,
      );
    }
    const inTree = (path: string): string => this.#tree.pathOf(this.#files.earlierPath(path));
    // Today's list, so that adding to it is no change.
    const watched = watch?.map(inTree).filter(existsSync);
    const app = { ...found.app, watch: watched, folder: this.#tree.pathOf(folder), at: ref, cwd: this.#cwd };
    const old = { ...model, name: found.name, app };
    const today = traceApp(model);
    // What it reads can't be told, so the old code must be run to know.
    const salted = { ...old, app: { ...app, salt: commit } };
    if (today.untraced.length > 0 && !watch) return salted;
    // Both traces read today's working directory.
    const before = traceApp(old);
    if (before.fromCwd.some((file) => hasChanged(this.#files, file))) return salted;
    if (before.fingerprint === today.fingerprint) return model;
    return before.untraced.length > 0 && !watch ? salted : old;
  }

  /** By its label in the old suite, else by its file, else as the only application on both sides. */
  #findApp(model: Model, document: Document): Pick<Model, "name" | "app"> | undefined {
    const before = rootOf(this.#inTree(document))
      .at("models")
      .items()
      .flatMap((item) => readModel(item) ?? [])
      .filter(({ app }) => app);
    const labelled = before.find(({ label }) => label === model.label);
    if (labelled) return labelled;
    if (!model.app?.inline && this.#files.isFile(model.name))
      return { name: this.#tree.pathOf(this.#files.earlierPath(model.name)), app: {} };
    const today = rootOf(this.#suite.document).at("models").items().filter(isApp);
    return before.length === 1 && today.length === 1 ? before[0] : undefined;
  }
}

function rootOf(document: Document): Source {
  return new Source(document, { problems: [], warnings: [] });
}

function hasPart(value: unknown, isWanted: (part: unknown) => boolean): boolean {
  return (
    isWanted(value) || (typeof value === "object" && Object.values(value ?? {}).some((part) => hasPart(part, isWanted)))
  );
}
