import type { Budget, BudgetBounds, BudgetSection } from "../core/budget.js";
import type { ComposedPrompt } from "./compose.js";
import { matchFamily } from "./family.js";
import { HOOKS_NOT_COUNTED } from "./host.js";
import { materialsFor } from "./materials.js";
import { EMPTY_STATE } from "./saved-state.js";
import { scriptConversation } from "./script.js";
import type { Script, Setup, Task } from "./types.js";

/** The usual rule of thumb for English. Only a provider can give the true count. */
export const BYTES_PER_TOKEN = 4;

/** Stands in where no task sends anything, so that a variant and its reminders can be measured alone. */
export const ONE_TURN: Task = {
  id: "",
  tags: [],
  rules: [],
  history: [],
  turns: [{ user: "", tags: [], rules: [] }],
  probes: [],
  rotate: false,
  expose: "tools",
  edits: false,
};

/** For a provider, which takes no blank message. */
export const GREETING: Task = { ...ONE_TURN, turns: [{ user: "Hello", tags: [], rules: [] }] };

interface TaskBytes {
  firstRequest: readonly BudgetSection[];
  toolSchemas: number;
  remindersPerTurn: number;
  remindersInAll: number;
}

/** An arm's bytes. Each figure is the largest over the tasks. */
export function measureSetup(setup: Setup, tasks: readonly Task[], bounds: BudgetBounds): Budget {
  return measureScripts(
    setup,
    tasks.map((task) => scriptConversation(setup, task, 1)),
    bounds,
    tasks,
  );
}

export function measureScripts(
  setup: Setup,
  scripts: readonly Script[],
  bounds: BudgetBounds,
  tasks: readonly Task[],
): Budget {
  const measure = (script: Script): TaskBytes | [] => measureTask(script) ?? [];
  let measured = scripts.flatMap(measure);
  if (measured.length === 0) measured = [scriptConversation(setup, ONE_TURN, 1)].flatMap(measure);
  const most = (bytesOf: (task: TaskBytes) => number): number =>
    measured.reduce((largest, task) => Math.max(largest, bytesOf(task)), 0);

  const firstRequestBytes = most(({ firstRequest }) => totalBytes(firstRequest));
  const largest = measured.find(({ firstRequest }) => totalBytes(firstRequest) === firstRequestBytes);
  return {
    firstRequestBytes,
    sections: merged(largest?.firstRequest ?? []),
    status: statusOfSize(firstRequestBytes, bounds),
    toolSchemaBytes: most(({ toolSchemas }) => toolSchemas),
    reminderBytesPerTurn: most(({ remindersPerTurn }) => remindersPerTurn),
    reminderBytesLongestTask: most(({ remindersInAll }) => remindersInAll),
    tokens: estimateTokens(firstRequestBytes),
    remarks: remarksOn(setup, tasks),
  };
}

export function statusOfSize(bytes: number, { low, high }: BudgetBounds): Budget["status"] {
  if (bytes > high) return "over";
  return bytes < low ? "under" : "within";
}

export function estimateTokens(bytes: number): Budget["tokens"] {
  return { count: Math.ceil(bytes / BYTES_PER_TOKEN), exact: false };
}

function measureTask({ steps, tools, hostSections = [] }: Script): TaskBytes | undefined {
  const sent = steps.filter(({ kind }) => kind !== "blocked");
  const first = sent.find(({ probe }) => probe === undefined) ?? sent[0];
  if (!first) return undefined;
  const toolSchemas = tools ? Buffer.byteLength(JSON.stringify(tools)) : 0;
  const bytes = {
    firstRequest: [...first.sections, ...hostSections],
    toolSchemas,
    remindersPerTurn: 0,
    remindersInAll: 0,
  };
  for (const { sections, probe } of sent) {
    const reminders = totalBytes(sections.filter(({ kind }) => kind === "reminder"));
    bytes.remindersPerTurn = Math.max(bytes.remindersPerTurn, reminders);
    if (probe === undefined) bytes.remindersInAll += reminders;
  }
  return bytes;
}

export function totalBytes(sections: readonly BudgetSection[]): number {
  return sections.reduce((sum, { bytes }) => sum + bytes, 0);
}

/** Two reminder settings of one kind make one row. */
function merged(sections: readonly BudgetSection[]): BudgetSection[] {
  const rows = new Map<string, BudgetSection>();
  for (const section of sections) {
    const key = `${section.kind} ${section.id}`;
    rows.set(key, { ...section, bytes: section.bytes + (rows.get(key)?.bytes ?? 0) });
  }
  return [...rows.values()];
}

/** The arm's prompt for the first task that gets it. */
export function firstPrompt(setup: Setup, tasks: readonly Task[]): ComposedPrompt {
  return materialsFor(setup).prompt(setup.model, EMPTY_STATE, tasks.find(({ subagent }) => !subagent) ?? ONE_TURN);
}

function remarksOn(setup: Setup, tasks: readonly Task[]): string[] {
  const { model, variant, reminders } = setup;
  const { applied, ownText } = firstPrompt(setup, tasks);
  const remarks: string[] = [];
  if (variant.notes && matchFamily(model, Object.keys(variant.notes)) === undefined) {
    const outcome = applied ? "gets no notes" : "keeps the host's sections untouched";
    remarks.push(`No key of notes matches ${model.label}, so it ${outcome}.`);
  }
  if (ownText === "" && reminders.some(({ text, context }) => text === undefined && !context))
    remarks.push("The variant has no text, so no reminder of its style is sent.");
  if (model.isHost && setup.host?.hasBundle) remarks.push(HOOKS_NOT_COUNTED);
  return remarks;
}
