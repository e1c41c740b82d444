import type { Budget, BudgetSection } from "../core/budget.js";
import { InputError } from "../core/errors.js";
import { setupName } from "../core/transcript.js";
import { type Arm, isMeasuredWhole } from "../plan/arms.js";
import { requestFor } from "../plan/request.js";
import { estimateTokens, GREETING, measureSetup, statusOfSize, totalBytes } from "../prompt/budget.js";
import { HOOKS_NOT_COUNTED } from "../prompt/host.js";
import { scriptConversation } from "../prompt/script.js";
import type { Step, Task } from "../prompt/types.js";
import { type ChatRequest, type HostTurn, ProviderError } from "../providers/types.js";
import type { Models } from "../run/models.js";
import type { Suite } from "../suite/types.js";

/** How many other tasks' first messages are shown to the hooks, in case one of them draws more text. */
const MOST_MESSAGES_TRIED = 100;

interface Opening {
  task: Task;
  request: ChatRequest;
  steps: [Step, ...Step[]];
}

interface Played {
  /** With the bytes of the suite's own reminders. */
  turns: HostTurn[];
  failure?: string;
}

interface HostBudget {
  budget: Budget;
  /** Why a later turn could not be measured. */
  failure?: string;
}

/** An arm's budget from the requests that its host really sends. This runs the variant's hooks, and costs nothing. */
async function captureBudget(suite: Suite, arm: Arm, planned: Budget, models: Models): Promise<HostBudget> {
  const openings = suite.tasks.flatMap((task) => openingOf(arm, task) ?? []);
  if (openings.length === 0) openings.push(openingOf(arm, GREETING) as Opening);
  const longest = largestBy(openings, ({ steps }) => steps.length);
  const readsMessages = arm.setup.variant.bundle?.hooks.some(({ event }) => event === "UserPromptSubmit");
  const others = readsMessages ? openings.filter((each) => each !== longest).slice(0, MOST_MESSAGES_TRIED) : [];
  // A second turn shows what each later one adds, even where no task has one.
  const own = longest.steps.length > 1 ? longest.steps : [longest.steps[0], longest.steps[0]];
  const first = await play(arm, longest, [...own, ...others.map(({ steps }) => steps[0])], models);

  const hookBytes = (turn?: HostTurn): number =>
    totalBytes(turn?.sections.filter(({ kind, id }) => kind === "hook" && !id.startsWith("SessionStart")) ?? []);
  const drawn = (opening: Opening): number =>
    hookBytes(first.turns[opening === longest ? 0 : own.length + others.indexOf(opening)]);
  const rivals = new Set([
    largestBy([longest, ...others], drawn),
    largestBy([longest, ...openings], ({ task }) => measureSetup(arm.setup, [task], suite.budget).firstRequestBytes),
  ]);
  const played = [first];
  for (const rival of rivals) if (rival !== longest) played.push(await play(arm, rival, [rival.steps[0]], models));

  const opening = largestBy(
    played.map(({ turns }) => turns[0] as HostTurn),
    ({ sections }) => totalBytes(sections),
  );
  const firstRequestBytes = totalBytes(opening.sections);
  const [start, ...later] = first.turns;
  const added = later.map(({ sections }) => totalBytes(sections));
  // On the first turn, the host's own reminder can't be told from the rest of its prompt.
  const addedAtFirst = hookBytes(start) + bytesOf(start, "reminder") + bytesOf(later[0], "host");
  const remarks = [...planned.remarks, ...played.flatMap(({ turns }) => turns.flatMap((turn) => turn.remarks))];
  const budget: Budget = {
    firstRequestBytes,
    sections: opening.sections,
    status: statusOfSize(firstRequestBytes, suite.budget),
    toolSchemaBytes: opening.toolSchemaBytes,
    reminderBytesPerTurn: Math.max(addedAtFirst, ...added),
    reminderBytesLongestTask: added
      .slice(0, longest.steps.length - 1)
      .reduce((sum, bytes) => sum + bytes, addedAtFirst),
    tokens: estimateTokens(firstRequestBytes),
    hostRequestBytes: opening.requestBytes,
    remarks: [...new Set(remarks)].filter((remark) => remark !== HOOKS_NOT_COUNTED),
  };
  return { budget, failure: first.failure && `${nameOf(arm)}: ${first.failure}` };
}

function openingOf(arm: Arm, task: Task): Opening | undefined {
  const script = scriptConversation(arm.setup, task, 1);
  const [first, ...rest] = script.steps.filter(({ kind, probe }) => kind === "live" && probe === undefined);
  return first && { task, steps: [first, ...rest], request: requestFor({ arm, task, script }, first, first.messages) };
}

async function play(arm: Arm, opening: Opening, steps: readonly Step[], models: Models): Promise<Played> {
  const { provider } = models.clientOf(arm.setup.model);
  if (!provider.capture)
    throw new InputError(`${arm.id.model} is not reached through Claude Code, so it can't run a plugin.`);
  const messages = steps.map((step) => step.messages.find(({ role }) => role === "user")?.content ?? "");
  try {
    const { turns, failure } = await provider.capture(opening.request, messages, models.halt.signal);
    const added = (index: number): BudgetSection[] =>
      steps[index]?.sections.filter(({ kind }) => kind === "reminder" || kind === "workspace") ?? [];
    return { failure, turns: turns.map((turn, index) => ({ ...turn, sections: [...turn.sections, ...added(index)] })) };
  } catch (error) {
    throw error instanceof ProviderError ? new InputError(`${nameOf(arm)}: ${error.message}`) : error;
  }
}

function bytesOf(turn: HostTurn | undefined, kind: BudgetSection["kind"]): number {
  return totalBytes(turn?.sections.filter((section) => section.kind === kind) ?? []);
}

function nameOf({ id }: Arm): string {
  return `${setupName(id)} on ${id.model}`;
}

/** The first of the largest. */
function largestBy<T>(items: readonly T[], sizeOf: (item: T) => number): T {
  const sizes = items.map(sizeOf);
  return items[sizes.indexOf(sizes.reduce((most, size) => Math.max(most, size)))] as T;
}

/** Puts each such arm's real budget in place of the planned one, and returns what went wrong on later turns. */
export async function captureBudgets(
  suite: Suite,
  planned: readonly { arm: Arm; budget: Budget }[],
  models: Models,
): Promise<string[]> {
  const failures: string[] = [];
  for (const { arm, budget } of planned.filter((each) => isMeasuredWhole(each.arm))) {
    const captured = await captureBudget(suite, arm, budget, models).catch((error: unknown) => {
      // An interrupted run ends as any other does, with nothing sent.
      if (!models.halt.reason) throw error;
    });
    if (!captured) break;
    Object.assign(budget, captured.budget);
    if (captured.failure) failures.push(captured.failure);
  }
  return failures;
}
