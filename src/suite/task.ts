import * as z from "zod";
import { memoised } from "../core/memo.js";
import type { Model } from "../core/model.js";
import type { Rule } from "../core/rule.js";
import type { OwnTool, Probe, Task, TaskTurn } from "../prompt/types.js";
import { loadWorkspace } from "../workspace/load.js";
import { toolNames } from "../workspace/tool-specs.js";
import type { Workspace } from "../workspace/types.js";
import { readHistory } from "./history.js";
import { readModel } from "./models.js";
import { type PictureReader, refuseTooManyPictures } from "./pictures.js";
import { loadPromptFile } from "./prompt-file.js";
import { readRules, toList, valuesAsWritten } from "./rules.js";
import { taskDefaultsSchema, taskSchema } from "./schema.js";
import type { Source } from "./source.js";
import { readState } from "./state.js";
import { fingerprintOfTools, type ToolReader, withResults } from "./tools.js";

/** What the tasks of one suite share while they are read. */
export interface TaskContext {
  rules: readonly Rule[];
  models: readonly Model[];
  /** Whether a variant or a model of the suite is given the tasks' `vars`. */
  readsVars: boolean;
  workspaces: Map<string, Workspace | undefined>;
  tools: readonly OwnTool[];
  toolReader: ToolReader;
  pictures: PictureReader;
  /** One that is named and has no model has been reported already. */
  simulator: { model?: Model; isNamed: boolean };
}

export type TaskSettings = Partial<Omit<Task, "id" | "turns" | "rules">>;

type WrittenTask = z.infer<typeof taskSchema>;

const NOTHING: readonly never[] = [];
const DEFAULT_MAX_TURNS = 8;
const SIMULATED_TURN: TaskTurn = {
  user: "[the simulated user's message]",
  simulated: true,
  tags: NOTHING,
  rules: NOTHING,
};

export function readDefaults(source: Source, context: TaskContext): TaskSettings {
  const written = source.value === undefined ? undefined : source.parse(taskDefaultsSchema.nullable());
  return {
    ...(written && readSettings(source, written, context.rules, context)),
    tools: readTools(source, context.tools, context),
  };
}

/** A task without an id gets an empty one. */
export function readTask(source: Source, defaults: TaskSettings, context: TaskContext): Task | undefined {
  const written = parseTask(source);
  const rules = readRules(source.at("rules"), context.rules);
  const taken = rules.length > 0 ? [...context.rules, ...rules] : context.rules;
  const turnRules = source
    .at("turns")
    .items()
    .map((turn) => (typeof turn.value === "string" ? NOTHING : readRules(turn.at("rules"), taken)));
  if (!written) return undefined;
  if (written.prompt === undefined ? !written.turns && !written.simulate : written.turns) {
    return source.problem("a task has either `prompt`, for one turn, or `turns`.");
  }
  if (written.images && written.prompt === undefined)
    source.at("images").problem("these go with `prompt`. Under `turns`, give them to a turn: { user, images }.");
  const images = written.images ? context.pictures.read(source.at("images")) : undefined;
  const own = readSettings(source, written, taken, context);
  const task: Task = {
    id: written.id ?? "",
    rules: rules.length > 0 ? rules : NOTHING,
    turns: (written.turns ?? toList(written.prompt)).map((turn, index) =>
      typeof turn === "string"
        ? { user: turn, images, tags: NOTHING, rules: NOTHING }
        : readTurn(source.at("turns", index), turn, turnRules[index] ?? NOTHING, context),
    ),
    tags: defaults.tags ? [...new Set([...defaults.tags, ...(own.tags ?? [])])] : (own.tags ?? NOTHING),
    vars: own.vars && defaults.vars ? { ...defaults.vars, ...own.vars } : (own.vars ?? defaults.vars),
    history: own.history ?? defaults.history ?? NOTHING,
    probes: own.probes ?? defaults.probes ?? NOTHING,
    rotate: own.rotate ?? defaults.rotate ?? false,
    state: own.state && defaults.state ? { ...defaults.state, ...own.state } : (own.state ?? defaults.state),
    workspace: own.workspace ?? defaults.workspace,
    expose: own.expose ?? defaults.expose ?? "tools",
    edits: own.edits ?? defaults.edits ?? false,
    subagent: own.subagent ?? defaults.subagent,
    tools: written.tools || written.toolResults ? readTools(source, defaults.tools, context) : defaults.tools,
    addedTools: undefined,
  };
  const isShared = ({ spec, code }: OwnTool): boolean =>
    context.tools.some((tool) => tool.spec === spec && (!code || tool.code === code));
  task.addedTools = task.tools && fingerprintOfTools(task.tools.filter((tool) => !isShared(tool)));
  if (written.simulate) addSimulation(source.at("simulate"), task, written.simulate, context);
  refuseTooManyPictures(source, task);
  refuseContradictions(source, task, written);
  return task;
}

/** Zod visits every key of a schema, where a table's thousands of tasks have the same few. */
const schemaWithOnly = memoised((keys: string): z.ZodType<WrittenTask> => {
  const shape = Object.entries(taskSchema.shape).filter(([key]) => keys.split(",").includes(key));
  return z.strictObject(Object.fromEntries(shape));
}, 100);

function parseTask(source: Source): WrittenTask | undefined {
  const quick = schemaWithOnly(Object.keys(source.value ?? {}).join()).safeParse(source.value);
  return quick.data ?? source.parse(taskSchema);
}

function readTools(source: Source, base: Task["tools"], { toolReader }: TaskContext): Task["tools"] {
  const tools = withResults(source.at("toolResults"), toolReader.read(source.at("tools"), base));
  return tools.length > 0 ? tools : undefined;
}

/** Every turn that may come is planned, so that budgets, estimates and the cap see the longest conversation. */
function addSimulation(
  source: Source,
  task: Task,
  { user: brief, maxTurns = DEFAULT_MAX_TURNS }: NonNullable<WrittenTask["simulate"]>,
  { simulator: { model, isNamed } }: TaskContext,
): void {
  if (!isNamed) source.problem("no model plays this user. Add `simulator: MODEL` to the suite.");
  if (task.rotate || task.turns.some(({ directive }) => directive !== undefined))
    source.problem("a simulated user can't go with `rotate` or a directive. Remove one.");
  const room = maxTurns - task.turns.length;
  if (room < 1) source.at("maxTurns").problem("the written turns leave the simulated user none. Raise `maxTurns`.");
  task.turns = [...task.turns, ...Array.from({ length: Math.max(room, 1) }, () => SIMULATED_TURN)];
  task.simulate = model && { brief, model };
}

function refuseContradictions(source: Source, task: Task, written: WrittenTask): void {
  const taken: readonly string[] = task.workspace && task.expose === "tools" ? toolNames(task.edits) : NOTHING;
  const twice = task.tools?.find(({ spec }) => taken.includes(spec.name));
  if (twice)
    source.problem(`the workspace has a tool "${twice.spec.name}" too. Rename yours, or set \`expose: inline\`.`);
  if (!task.workspace && written.workspace === undefined && (written.edits || written.expose)) {
    source.at(written.edits ? "edits" : "expose").problem("this needs a `workspace`. Name its folder.");
  }
  if (task.rotate && task.turns.some((turn) => turn.directive !== undefined || turn.state || turn.model)) {
    source.problem(
      "`rotate` is for independent turns, but one here has a directive, state or model. Set `rotate: false`.",
    );
  }
  if (task.turns.every(({ user }) => user === undefined) && task.probes.length === 0) {
    source.at("turns").problem("no turn says anything to the model. Give one a `user`.");
  }
  const depth = task.history.length + task.turns.length;
  for (const [index, probe] of (written.probes ?? []).entries()) {
    const tooDeep = toList(probe.at).find((at) => at > depth);
    if (tooDeep !== undefined)
      source.at("probes", index, "at").warn(`depth ${tooDeep} is past this task's ${depth} turns, so it is left out.`);
  }
}

function readTurn(
  source: Source,
  written: Exclude<NonNullable<WrittenTask["turns"]>[number], string>,
  rules: readonly Rule[],
  context: TaskContext,
): TaskTurn {
  const { user, directive, expect } = written;
  if (user === undefined && directive === undefined) source.problem("a turn needs `user`, `directive` or both.");
  if (written.images && user === undefined) source.at("images").problem("pictures go with words. Add `user`.");
  return {
    user,
    images: written.images ? context.pictures.read(source.at("images")) : undefined,
    directive,
    rules,
    tags: toList(written.tags),
    model: readModel(source.at("model"), context.models),
    state: readState(source.at("state"), written.state),
    expect: expect && { includes: toList(expect.includes), excludes: toList(expect.excludes), blocked: expect.blocked },
  };
}

function readSettings(
  source: Source,
  written: z.infer<typeof taskDefaultsSchema>,
  taken: readonly Rule[],
  context: TaskContext,
): TaskSettings {
  const { history, probes, workspace, subagent, tags, state } = written;
  return {
    rotate: written.rotate,
    expose: written.expose,
    edits: written.edits,
    tags: tags ? toList(tags) : undefined,
    vars: written.vars && valuesAsWritten(source.at("vars")),
    state: state && readState(source.at("state"), state),
    history: history === undefined ? undefined : readHistory(source.at("history")),
    probes: probes && readProbes(source.at("probes"), probes, taken),
    workspace: workspace === undefined ? undefined : readWorkspace(source.at("workspace"), workspace, context),
    subagent: subagent && readSubagent(source.at("subagent"), subagent.prompt, context),
  };
}

function readProbes(source: Source, written: NonNullable<WrittenTask["probes"]>, taken: readonly Rule[]): Probe[] {
  const ids = written.map(({ id }, index) => id ?? (written.length === 1 ? "probe" : `probe-${index + 1}`));
  return written.map(({ user, at, tags }, index) => {
    const id = ids[index] ?? "";
    if (ids.indexOf(id) < index) source.at(index, "id").problem(`two probes have the id "${id}". Rename one.`);
    return {
      id,
      user,
      at: [...new Set(toList(at))],
      tags: toList(tags),
      rules: readRules(source.at(index, "rules"), taken),
    };
  });
}

function readWorkspace(source: Source, path: string, { workspaces }: TaskContext): Workspace | undefined {
  const folder = source.resolve(path);
  if (!workspaces.has(folder))
    workspaces.set(
      folder,
      source.attempt(() => loadWorkspace(folder)),
    );
  return workspaces.get(folder);
}

function readSubagent(source: Source, path: string, context: TaskContext): Task["subagent"] {
  const file = source.at("prompt").attempt(() => loadPromptFile(source.resolve(path)));
  source.diagnostics.warnings.push(...(file?.warnings ?? []));
  return file && { prompt: file.text, fileModel: file.model, model: readModel(source.at("model"), context.models) };
}
