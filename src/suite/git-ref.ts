import { copyFileSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isMainThread } from "node:worker_threads";
import { describeProblem, InputError } from "../core/errors.js";
import { isObject } from "../core/json.js";
import { isCodeFile } from "../core/modules/compile.js";
import { ModuleLoader } from "../core/modules/load.js";
import { StateApart } from "../core/modules/shared-state.js";
import type { Setup, Task, Variant } from "../prompt/types.js";
import { ToolProcess } from "../providers/app/tool-process.js";
import { isInside } from "../workspace/folder.js";
import { type EarlierParts, earlierTasks, keptTasks, succession } from "./changes.js";
import { readSuiteFile } from "./code-document.js";
import type { Document } from "./document.js";
import { type FilesAtRef, filesAtRef, realParents } from "./git-files.js";
import { type ModelsAtRef, modelsAtRef } from "./git-models.js";
import { checkOut, type Tree } from "./git-tree.js";
import { readSuite } from "./load.js";
import { parseDocument, rootOf, type Source } from "./source.js";
import { ToolReader } from "./tools.js";
import type { Suite } from "./types.js";
import { readVariant } from "./variants.js";

/** A variant with one of these keys is read from real files, and so from a checkout. */
const KEYS_THAT_RUN = ["module", "plugin", "project"];

const BASELINE_FILE = /[/\\]reports[/\\]baselines[/\\]/;

export interface SuiteAtRef {
  /** Under today's names. New ones are left out. */
  variants: Map<string, Variant>;
  models: ModelsAtRef["earlier"];
  /** Under today's names, those that were otherwise. A new one is null. */
  reminders: Map<string, { name: string; reminders: Setup["reminders"] } | null>;
  tasks?: Setup["tasks"];
  /** By id, each earlier task that is still there. */
  kept: ReadonlyMap<string, Task>;
  gone: Record<"model" | "variant" | "reminder", string[]>;
  /** The keys with an entry whose earlier form can't be told, or can't be run. */
  unpaired: string[];
  /** The changed files other than the suite, its prompts and baselines. */
  strays: string[];
  staleReplies: ModelsAtRef["staleReplies"];
  /** As much of it as can be read. Absent where only prompts have changed. */
  suite?: Suite;
  warnings: string[];
  files: FilesAtRef;
  /** Removes any checkout, once the run is over. */
  close(): void;
}

/** What the chosen part of a `whole` suite was at a git ref. The working tree and the index are never touched. */
export async function suiteAtRef(suite: Suite, whole: Suite, ref: string): Promise<SuiteAtRef> {
  const earlier = new Earlier(suite, whole, filesAtRef(dirname(suite.file), ref));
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
  readonly #state = new StateApart();
  readonly modules = new ModuleLoader(this.#state);
  readonly #toolProcess: ToolProcess;
  readonly #suite: Suite;
  readonly #whole: Suite;
  readonly #files: FilesAtRef;
  readonly #file: string;
  /** A suite that is not in git can still compare the files that it names, if they are. */
  readonly #isNew: boolean;
  #checkout?: Tree;

  constructor(suite: Suite, whole: Suite, files: FilesAtRef) {
    this.#suite = suite;
    this.#whole = whole;
    this.#files = files;
    this.#file = files.earlierPath(suite.file);
    this.#isNew = suite.document.isObject === true || !files.isFile(this.#file);
    this.#toolProcess = new ToolProcess(files.ref, () => ({
      modules: [...this.modules.exportsRead.values()],
      cwd: this.#cwd,
      env: this.#state.env,
    }));
    this.modules.relocate = (run) => this.#relocated(run) as typeof run;
  }

  /** Both sides' tools are called at once, so they can't take turns at `process.env` and `globalThis`. */
  #relocated(run: unknown): unknown {
    const { exportsRead } = this.modules;
    const own = exportsRead.get(run);
    if (own) return this.#toolProcess.functionAt({ ...own, path: [] });
    for (const [value, place] of exportsRead) {
      const path = pathTo(run, value);
      if (path) return this.#toolProcess.functionAt({ ...place, path });
    }
    // The library was handed it, so it is today's.
    return run;
  }

  read(): SuiteAtRef {
    const { ref, changed } = this.#files;
    const document = this.#document();
    const today = rootOf(this.#suite.document);
    const prompts = [...this.#whole.variants.values()].flatMap(({ file }) =>
      file ? realParents(today.resolve(file)) : [],
    );
    const others = changed.filter((file) => !prompts.some((prompt) => isInside(prompt, file)));
    const strays = others.filter((file) => file !== realParents(this.#suite.file) && !BASELINE_FILE.test(file));
    const models = modelsAtRef(this.#suite.models, this.#whole, {
      files: this.#files,
      strays,
      isCode: this.#isCode,
      written: rootOf(document).at("models"),
      env: () => this.#state.env,
      checkout: () => ({
        pathOf: this.#tree.pathOf,
        cwd: this.#cwd,
        written: rootOf(this.#inTree(document)).at("models"),
      }),
    });
    const { warnings, staleReplies } = models;
    const at: SuiteAtRef = {
      variants: new Map(),
      models: models.earlier,
      reminders: new Map(),
      kept: new Map(),
      gone: { model: models.gone, variant: [], reminder: [] },
      unpaired: models.isUntested ? ["`models`"] : [],
      strays,
      staleReplies,
      warnings,
      files: this.#files,
      close: () => this.close(),
    };
    this.#readVariants(document, at);
    if (this.#isNew && !this.#suite.document.isObject) {
      // With no suite at all there, the files that this one names are all that there was.
      const mayReplace = this.#files.hasSuite();
      if (mayReplace) at.unpaired.push(`suite, which is not in git at ${ref}`);
      const wayOut = mayReplace
        ? " Commit a new, split or converted suite first, and change its setups after that."
        : "";
      warnings.push(
        `The suite is not in git at ${ref}, so both sides use today's. Only what it imports or names is compared.${wayOut}`,
      );
    }
    if (this.#checkout && !isMainThread)
      warnings.push(
        `A worker thread can't change folder, so a prompt's code from ${ref} that reads a file by a relative path gets today's.`,
      );
    const tools = this.#tools(document);
    // A prompt's file may be a subagent's too, or hold code that other parts use.
    const isPlain = !this.#isCode && !this.#suite.tasks.some((task) => task.subagent || task.tools);
    if (others.length > 0 || !isPlain) {
      at.suite = this.#wholeSuite(document, warnings);
      at.kept = keptTasks(at.suite.tasks, this.#whole.tasks);
      this.#readReminders(at.suite, at);
      const parts: EarlierParts = {
        kept: at.kept,
        tools: [tools, this.#suite.tools],
        roots: [rootOf(document), today],
      };
      const tasks = earlierTasks(this.#suite.tasks, parts);
      if (tasks.size > 0) at.tasks = tasks;
    }
    return at;
  }

  #wholeSuite(document: Document, warnings: string[]): Suite {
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
    this.#toolProcess.close();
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

  #readVariants(document: Document, { variants, warnings, gone: removed }: SuiteAtRef): void {
    const { ref } = this.#files;
    const today = rootOf(this.#suite.document).at("variants");
    if (today.value === undefined) {
      for (const [name, variant] of this.#suite.variants) variants.set(name, variant);
      removed.variant = rootOf(document)
        .at("variants")
        .entries()
        .map(({ key }) => key);
      return;
    }
    const gone = rootOf(document)
      .at("variants")
      .entries()
      .filter(({ key, value }) => value !== null && today.at(key).value === undefined);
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
    removed.variant = gone.map(({ key }) => key);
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

  #readReminders(before: Suite, at: SuiteAtRef): void {
    const now = this.#whole.reminders;
    const { earlier, gone, added } = succession(before.reminders, now, isDeepStrictEqual);
    for (const [name, oldName] of earlier) {
      const reminders = before.reminders.get(oldName) ?? [];
      if (!isDeepStrictEqual(reminders, now.get(name))) at.reminders.set(name, { name: oldName, reminders });
    }
    at.gone.reminder = gone.filter((name) => before.reminders.get(name)?.length);
    for (const name of added.filter((each) => this.#suite.reminders.has(each))) {
      if (gone.length > 0) at.unpaired.push("`reminders`");
      else {
        at.reminders.set(name, null);
        at.warnings.push(`Reminder "${name}" has no version at ${this.#files.ref} to compare with.`);
      }
    }
  }

  #tools(document: Document): Suite["tools"] {
    if (this.#suite.tools.length === 0 && rootOf(document).at("tools").value == null) return [];
    const source = rootOf(this.#inTree(document)).at("tools");
    const before = new ToolReader(this.modules).read(source);
    const [problem] = source.diagnostics.problems;
    if (problem)
      throw new InputError(`--against: the tools can't be read at ${this.#files.ref}. ${describeProblem(problem)}`);
    return before;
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
}

function hasPart(value: unknown, isWanted: (part: unknown) => boolean): boolean {
  return (
    isWanted(value) || (typeof value === "object" && Object.values(value ?? {}).some((part) => hasPart(part, isWanted)))
  );
}

function pathTo(wanted: unknown, value: unknown, seen = new Set<unknown>()): string[] | undefined {
  if (value === wanted) return [];
  if (typeof value !== "object" || value === null || seen.has(value)) return undefined;
  seen.add(value);
  for (const [key, part] of Object.entries(value)) {
    const rest = pathTo(wanted, part, seen);
    if (rest) return [key, ...rest];
  }
  return undefined;
}
