import { InputError } from "../core/errors.js";
import { plural, shortList } from "../core/format.js";
import { fingerprint } from "../core/hash.js";
import { remembered } from "../core/memo.js";
import { isApplication } from "../core/model.js";
import type { Task } from "../prompt/types.js";
import { readsVars } from "../prompt/vars.js";
import type { Suite } from "../suite/types.js";
import { shuffleTasks } from "./trials.js";

/** Enough orders for each question to be asked early, late and between. */
const DEFAULT_ORDERS = 5;
/** With fewer, even a change in every one of them has a p-value over 0.05. */
const FEWEST_FOR_A_VERDICT = 6;

/**
 * The suite with its one-turn tasks chained into rotated conversations. No task is in two, since the statistics take
 * conversations to be independent.
 */
export function chainTasks(suite: Suite, depth: number, askedRepeats?: number): Suite {
  if (!Number.isSafeInteger(depth) || depth < 2)
    throw new InputError(`--depth must be a whole number of at least 2, not ${depth}.`);
  if (suite.gate.mustPass?.tasks?.length)
    throw new InputError("--depth joins tasks into conversations, so `gate.mustPass.tasks` can't hold. Remove one.");
  const groups = groupsOf(suite);
  const chains = groups.flatMap((group) =>
    Array.from({ length: Math.floor(group.length / depth) }, (_, index) =>
      group.slice(index * depth, (index + 1) * depth),
    ),
  );
  if (chains.length === 0) {
    const most = Math.max(0, ...groups.map(({ length }) => length));
    const alike = groups.length > 1 ? " with the same workspace, tools and vars" : "";
    throw new InputError(
      `--depth ${depth} needs ${depth} one-turn tasks${alike}, and there ${most === 1 ? "is" : "are"} ${most}. Add tasks, or lower it.`,
    );
  }
  const used = new Set(chains.flat());
  const leftOut = suite.tasks.flatMap((task) => (used.has(task) ? [] : task.id));
  const repeats = askedRepeats ?? Math.max(suite.repeats, Math.min(depth, DEFAULT_ORDERS));
  const warnings = [
    leftOut.length > 0 &&
      `--depth leaves out ${plural(leftOut.length, "task")} (${shortList(leftOut, 5)}): it takes only one-turn tasks, ${depth} at a time.`,
    chains.length < FEWEST_FOR_A_VERDICT &&
      `--depth ${depth} makes ${plural(chains.length, "conversation")}, too few for a verdict. That takes at least ${FEWEST_FOR_A_VERDICT * depth} tasks.`,
    repeats === 1 &&
      "With one repeat each question is asked at one depth only, so drift can't be told from a hard question.",
  ].filter((warning) => warning !== false);
  return { ...suite, tasks: chains.map(join), repeats, warnings: [...suite.warnings, ...warnings] };
}

/** Tasks that can share a conversation, in an order that owes nothing to the file's. */
function groupsOf({ tasks, variants, models }: Suite): Task[][] {
  const needsVars = [...variants.values()].some(readsVars) || models.some(isApplication);
  const groups = new Map<string, Task[]>();
  for (const task of shuffleTasks(tasks.filter(isOneQuestion))) {
    const own = { id: 0, tags: 0, rules: 0, turns: 0, rotate: 0 };
    const setting = {
      ...task,
      ...own,
      workspace: task.workspace?.digest,
      vars: needsVars || task.tools?.some(({ code }) => code) ? task.vars : undefined,
    };
    remembered(groups, fingerprint(setting), () => []).push(task);
  }
  return [...groups.values()];
}

/** A directive, a state or a switch of model would carry over to the questions after it. */
function isOneQuestion({ turns: [turn, ...more], simulate }: Task): boolean {
  if (simulate) return false;
  return more.length === 0 && turn?.user !== undefined && turn.directive === undefined && !turn.state && !turn.model;
}

function join(chain: readonly Task[]): Task {
  const [first] = chain as [Task];
  const tags = first.tags.filter((tag) => chain.every((task) => task.tags.includes(tag)));
  const turns = chain.flatMap((task) =>
    task.turns.map((turn) => ({
      ...turn,
      tags: [...task.tags.filter((tag) => !tags.includes(tag)), ...turn.tags],
      rules: [...task.rules, ...turn.rules],
    })),
  );
  return { ...first, id: `${first.id}+${chain.length - 1}`, tags, rules: [], turns, rotate: true };
}
