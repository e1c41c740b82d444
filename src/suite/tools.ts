import type { z } from "zod";
import { findCheck } from "../checks/catalog.js";
import { describeProblem, InputError } from "../core/errors.js";
import { fingerprint } from "../core/hash.js";
import { isObject, type JsonObject } from "../core/json.js";
import { LIMITS } from "../core/limits.js";
import { remembered } from "../core/memo.js";
import { type ModuleFiles, traceModule } from "../core/modules/imports.js";
import { InlineCode } from "../core/modules/inline.js";
import type { ModuleLoader, Wanted } from "../core/modules/load.js";
import type { Rule } from "../core/rule.js";
import { suggest } from "../core/suggest.js";
import { readTextFile } from "../core/text-file.js";
import type { ToolSpec } from "../core/transcript.js";
import type { OwnTool, Task, ToolFunction } from "../prompt/types.js";
import { toolNames } from "../workspace/tool-specs.js";
import { resultsSchema, toolSchema } from "./schema.js";
import { parseDocument, type Source, sourceOf } from "./source.js";

type WrittenTool = z.infer<typeof toolSchema>;

const FUNCTION: Wanted = {
  kind: "function",
  example: '(input) => ({ status: "shipped" })',
  fits: (value) => typeof value === "function",
};

/** Where other formats keep the schema of the arguments: OpenAI, Anthropic and MCP. */
const SCHEMA_KEYS = ["parameters", "input_schema", "inputSchema"];
/** Their keys that change nothing that the model is shown. */
const HARMLESS_KEYS = ["type", "cache_control", "title", "annotations", "outputSchema"];

/** Reads the tools of one suite. Many tasks may name the same file, which is then read once. */
export class ToolReader {
  readonly #modules: ModuleLoader;
  readonly #files = new Map<string, Source[]>();
  readonly #traces = new Map<string, ModuleFiles>();

  constructor(modules: ModuleLoader) {
    this.#modules = modules;
  }

  /** These tools on top of `base`. An entry with only a name and its results keeps the definition given before. */
  read(source: Source, base: readonly OwnTool[] = []): readonly OwnTool[] {
    if (source.items().length === 0) return Array.isArray(source.value) ? [] : base;
    const tools = new Map(base.map((tool) => [tool.spec.name, tool]));
    const defined = new Set<string>();
    for (const entry of source.items().flatMap((item) => this.#expand(item))) {
      const written = inOwnForm(entry)?.parse(toolSchema);
      if (!written) continue;
      const { name, description, input, result, results = [], module } = written;
      const known = tools.get(name);
      const defines = description !== undefined || input !== undefined;
      if (defines && defined.has(name)) entry.problem(`two tools are named "${name}". Rename one.`);
      if (defines) defined.add(name);
      checkTool(entry, written);

      const spec =
        known && !defines
          ? known.spec
          : { name, description: description ?? "", input: { type: "object", properties: {}, ...input } };
      checkResults(entry.at("results"), results, spec);
      const code = module && entry.at("module").attempt(() => this.#code(entry, module, written));
      const own = result === undefined ? results : [...results, { result }];
      tools.set(
        name,
        known && own.length === 0 && !module ? { ...known, spec } : { spec, results: own, code: code || undefined },
      );
    }
    return [...tools.values()];
  }

  #expand(item: Source): Source[] {
    if (typeof item.value !== "string") return [item];
    const file = item.resolve(item.value);
    return remembered(this.#files, file, () => {
      const document = item.attempt(() => parseDocument(readTextFile(file, LIMITS.yamlBytes), file));
      if (!document) return [];
      const root = sourceOf(document, item.diagnostics);
      const entries = (root.at("tools").value === undefined ? root : root.at("tools")).items();
      if (entries.length === 0) item.problem(`${item.value} holds no tool. Add one.`);
      return entries;
    });
  }

  #code(entry: Source, module: string | ToolFunction, { name, export: named, watch }: WrittenTool): OwnTool["code"] {
    const watched = watch?.map((path) => entry.resolve(path));
    const file = typeof module === "string" ? entry.resolve(module) : undefined;
    const run = file ? this.#exported(file, named, name) : (module as ToolFunction);
    const traced = remembered(this.#traces, JSON.stringify([file, watched]), () =>
      traceModule(file, watched, entry.resolve(".")),
    );
    const inline = file ? undefined : new InlineCode(run).print;
    const isUntraced = (inline ?? traced).untraced.length > 0 && !watch;
    if (isUntraced)
      entry.warn(
        `${file ? module : name} runs a program or reads files by a name that it works out, so an edit to one would not be noticed, and ` +
          "its old results would be reused. List them in `watch`, or write `watch: []`.",
      );
    const fingerprint = `${traced.fingerprint} ${inline?.fingerprint ?? named ?? ""}`;
    const entries = inline?.files ?? [file as string];
    return {
      run: this.#modules.relocate?.(run) ?? run,
      fingerprint,
      entries,
      isInline: !file,
      watch: watched,
      isUntraced,
      fromCwd: (inline ?? traced).fromCwd,
    };
  }

  #exported(file: string, named: string | undefined, toolName: string): ToolFunction {
    try {
      return this.#modules.read(file, named ?? toolName, FUNCTION) as ToolFunction;
    } catch (error) {
      if (named !== undefined || !(error instanceof InputError)) throw error;
      return this.#modules.read(file, "default", FUNCTION) as ToolFunction;
    }
  }
}

function checkTool(entry: Source, { name, input = {}, result, module, export: named, watch }: WrittenTool): void {
  if (input.type !== undefined && input.type !== "object")
    entry.problem(`the input of "${name}" must have \`type: object\`, with its arguments under \`properties\`.`);
  else if (Object.keys(input).length > 0 && !["type", "properties", "$ref"].some((key) => key in input))
    entry.problem(
      `the input of "${name}" must be a JSON Schema, as in { type: object, properties: { id: { type: string } } }.`,
    );
  if (result !== undefined && module)
    entry.problem("`result` answers every call, so `module` would never run. Remove one.");
  const idle = named && typeof module !== "string" ? "export" : watch && !module && "watch";
  if (idle) entry.at(idle).problem(`\`${idle}\` needs a \`module\`. Name its file.`);
}

function inOwnForm(entry: Source): Source | undefined {
  if (!isObject(entry.value)) return entry.problem("a tool is a map, such as { name: ping, result: pong }.");
  const { function: inner, ...outer } = entry.value;
  const { strict, ...flat }: JsonObject = isObject(inner) ? { ...outer, ...inner } : entry.value;
  if (flat.type != null && flat.type !== "function" && flat.type !== "custom")
    return entry.problem(
      `a tool of the type ${JSON.stringify(flat.type)} is its provider's own, and can't be offered. Remove it.`,
    );
  if (strict) entry.warn(`\`strict\` is not sent, so the arguments of "${flat.name}" may not fit its schema.`);
  const kept = Object.entries(flat).filter(
    ([key, value]) => !HARMLESS_KEYS.includes(key) && (value !== null || key === "result"),
  );
  return entry.with(Object.fromEntries(kept.map(([key, value]) => [SCHEMA_KEYS.includes(key) ? "input" : key, value])));
}

function checkResults(source: Source, results: OwnTool["results"], spec: ToolSpec): void {
  for (const [index, { when = {} }] of results.entries()) {
    const unknown = unknownArgument(spec, Object.keys(when));
    if (unknown) source.at(index, "when").problem(`no call can fit this, since ${unknown}`);
    if (Object.keys(when).length === 0 && index < results.length - 1)
      source.at(index).problem("this has no `when`, so those after it are never used. Put it last.");
  }
}

function unknownArgument({ name, input }: ToolSpec, names: readonly string[]): string | undefined {
  const known = isObject(input.properties) && !input.additionalProperties ? Object.keys(input.properties) : [];
  const unknown = known.length > 0 ? names.find((each) => !known.includes(each)) : undefined;
  return unknown && `"${name}" has no argument "${unknown}". ${suggest(unknown, known)}`;
}

/** A task's `toolResults`: by tool, the result of every call, or `{ results }` to be tried before the tool's own. */
export function withResults(source: Source, tools: readonly OwnTool[]): readonly OwnTool[] {
  if (source.entries().length === 0) return tools;
  const names = tools.map(({ spec }) => spec.name);
  for (const entry of source.entries().filter(({ key }) => !names.includes(key))) {
    const wayOut = names.length > 0 ? suggest(entry.key, names) : "Add it to the suite's `tools`.";
    entry.problem(`there is no tool "${entry.key}". ${wayOut}`);
  }
  return tools.map((tool) => {
    const entry = source.at(tool.spec.name);
    if (entry.value === undefined) return tool;
    if (
      Array.isArray(entry.value) &&
      entry.items().some((item) => isObject(item.at("when").value) && item.at("result").value !== undefined)
    )
      entry.problem("this list would be sent as the result. To choose by `when`, write { results: [...] }.");
    if (!isResultList(entry)) return { spec: tool.spec, results: [{ result: entry.value }] };
    const results = entry.at("results").parse(resultsSchema) ?? [];
    checkResults(entry.at("results"), results, tool.spec);
    return { ...tool, results: [...results, ...tool.results] };
  });
}

/** A search tool's own result may be `{ results: [...] }` too. */
function isResultList(entry: Source): boolean {
  const items = entry.at("results").items();
  const isOurs = ({ value }: Source): boolean =>
    isObject(value) &&
    (isObject(value.when) || ("result" in value && ("when" in value || Object.keys(value).length === 1)));
  return entry.entries().length === 1 && items.some(isOurs);
}

/** Of their definitions and code, and not their canned results. */
export function fingerprintOfTools(tools: readonly OwnTool[]): string | undefined {
  return tools.length > 0 ? fingerprint(tools.map(({ spec, code }) => [spec, code?.fingerprint])) : undefined;
}

/**
 * Turns a task's tools into those of an earlier suite, or is undefined where nothing differs. Definitions and code are
 * the earlier ones. Canned results, and tools that a task defines, belong to the task and stay today's.
 */
export function earlierTools(
  before: readonly OwnTool[],
  today: readonly OwnTool[],
): ((tools: readonly OwnTool[]) => readonly OwnTool[]) | undefined {
  if (fingerprintOfTools(before) === fingerprintOfTools(today)) return undefined;
  const named = (tools: readonly OwnTool[], name: string): OwnTool | undefined =>
    tools.find(({ spec }) => spec.name === name);
  return (tools) => {
    if (tools.length === 0 && today.length > 0) return tools;
    const old = before.map((was) => {
      const [own, shared] = [named(tools, was.spec.name), named(today, was.spec.name)];
      if (!own || own.spec !== shared?.spec) return own ?? was;
      return { ...own, spec: was.spec, code: own.code === shared.code ? (was.code ?? own.code) : own.code };
    });
    const ofTask = tools.filter(({ spec }) => !named(before, spec.name) && spec !== named(today, spec.name)?.spec);
    return [...old, ...ofTask];
  };
}

/** A rule that forbids a misspelt tool would pass for ever. */
export function misnamedTools(rules: readonly Rule[], tasks: readonly Task[]): string[] {
  const specs = [...new Set(tasks.flatMap(({ tools = [] }) => tools.map(({ spec }) => spec)))];
  if (specs.length === 0) return [];
  const ofWorkspaces = tasks.flatMap(({ workspace, edits }) => (workspace ? toolNames(edits) : []));
  const offered = [...new Set([...specs.map(({ name }) => name), ...ofWorkspaces])];
  return rules.flatMap(({ id, check, options, place }) =>
    (findCheck(check)?.toolsNamed?.(options) ?? []).flatMap(({ name, args }) => {
      const doubts = specs.filter((spec) => spec.name === name).map((spec) => unknownArgument(spec, args));
      const doubt = offered.includes(name)
        ? doubts.every(Boolean) && doubts[0]
        : `no task offers a tool "${name}". ${suggest(name, offered)}`;
      return doubt ? [describeProblem({ place, message: `rule "${id}": ${doubt}` })] : [];
    }),
  );
}
