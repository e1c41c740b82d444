import { Conversation } from "./conversation.js";
import { hostSections, hostWarnings, requireHost } from "./host.js";
import { materialsFor } from "./materials.js";
import { orderTurns } from "./rotate.js";
import { applyDirective, type Decision, type SavedState } from "./saved-state.js";
import type { Script, Setup, Step, Task, TaskTurn } from "./types.js";

/** All that one trial sends, but for the model's own replies. Budgets, `show`, cache keys and requests all use it. */
export function scriptConversation(setup: Setup, given: Task, repeat: number): Script {
  const task = setup.tasks?.get(given.id) ?? given;
  requireHost(setup);
  const exposure = exposureOf(setup, task);
  const conversation = new Conversation(setup, task, exposure === "inline");
  const steps = [...scriptHistory(conversation, task), ...scriptTurns(conversation, task, repeat)];
  const ofWorkspace = exposure === "tools" ? materialsFor(setup).tools(task.edits) : undefined;
  const ownTools = task.tools?.length ? task.tools : undefined;
  return {
    steps,
    hostSections: hostSections(setup, task),
    tools: ownTools ? [...(ofWorkspace ?? []), ...ownTools.map(({ spec }) => spec)] : ofWorkspace,
    ownTools,
    warnings: [...workspaceWarnings(task, exposure), ...hostWarnings(setup, task), ...conversation.warnings],
  };
}

type Exposure = "tools" | "inline" | "none";

function exposureOf(setup: Setup, task: Task): Exposure {
  if (!task.workspace) return "none";
  if (task.expose === "inline") return "inline";
  const first = task.subagent?.model ?? setup.model;
  if (first.isHost) return "none";
  return first.tools && task.turns.every(({ model }) => model?.tools !== false) ? "tools" : "inline";
}

function workspaceWarnings({ workspace, edits }: Task, exposure: Exposure): string[] {
  const warnings: string[] = [];
  if (workspace?.markers.length)
    warnings.push(
      `A workspace holds another agent's files (${workspace.markers.join(", ")}), which a model may take for its own.`,
    );
  if (edits && exposure === "inline")
    warnings.push("A workspace that is exposed inline has no tools, so edits: true does nothing there.");
  return warnings;
}

function scriptHistory(conversation: Conversation, task: Task): Step[] {
  return task.history.flatMap(({ user, steps = [], assistant }): Step[] => {
    const probes = dueProbes(conversation, task);
    const step = conversation.send({ typed: user, tags: [], rules: [] });
    step.kind = "scripted";
    step.messages.push(...steps);
    if (assistant !== "") step.messages.push({ role: "assistant", content: assistant });
    return [...probes, step];
  });
}

function scriptTurns(conversation: Conversation, task: Task, repeat: number): Step[] {
  const steps: Step[] = [];
  // A turn that only gives a directive has no step, so its `expect` is reported with the next turn, or else the last.
  let asExpected: boolean | undefined;
  let last: Step | undefined;
  for (const { turn, origin } of orderTurns(task, repeat)) {
    const { decision, typed } = hear(turn, conversation.saved);
    if (typed !== undefined) steps.push(...dueProbes(conversation, task));
    takeIn(conversation, task, turn, decision);
    asExpected = both(asExpected, meetsExpectation(turn, conversation.prompt.text, decision));
    if (typed === undefined) continue;

    const utterance = { typed, images: turn.images, tags: turn.tags, rules: turn.rules };
    last =
      decision.kind === "clarify" ? conversation.block(utterance, decision.question) : conversation.send(utterance);
    last.origin = origin;
    last.simulated = turn.simulated;
    last.builtAsExpected = asExpected;
    asExpected = undefined;
    steps.push(last);
  }
  if (last) last.builtAsExpected = both(last.builtAsExpected, asExpected);
  return [...steps, ...dueProbes(conversation, task)];
}

/** What a turn does to the saved state, and the text that is left to make a turn of the conversation, if any. */
function hear({ user, directive }: TaskTurn, state: SavedState): { decision: Decision; typed?: string } {
  const input = directive ?? (state.pending ? user : undefined);
  if (input === undefined) return { decision: { kind: "passthrough", state }, typed: user };
  const decision = applyDirective(input, state);
  if (decision.kind === "clarify") return { decision, typed: user ?? directive };
  // A plain "yes" answered the host. The model never saw the question, so it is not sent the answer.
  return { decision, typed: directive === undefined ? undefined : user };
}

function takeIn(conversation: Conversation, task: Task, turn: TaskTurn, decision: Decision): void {
  conversation.saved = decision.state;
  if (turn.model) conversation.model = turn.model;
  if (turn.state) conversation.context = { ...conversation.context, ...turn.state };
  if (turn.directive !== undefined && decision.kind === "passthrough") {
    conversation.warnings.add(
      `Task "${task.id}": ${JSON.stringify(turn.directive)} is not a directive, so it changes nothing. ` +
        'One starts at the first character, in lower case, such as "use …" or "set premise …".',
    );
  }
}

function meetsExpectation({ expect }: TaskTurn, system: string, decision: Decision): boolean | undefined {
  if (!expect) return undefined;
  const { includes = [], excludes = [], blocked = false } = expect;
  const holds = (text: string): boolean => system.includes(text);
  return includes.every(holds) && !excludes.some(holds) && blocked === (decision.kind === "clarify");
}

function both(a: boolean | undefined, b: boolean | undefined): boolean | undefined {
  return a === false ? a : (b ?? a);
}

function dueProbes(conversation: Conversation, task: Task): Step[] {
  return task.probes
    .filter(({ at }) => at.includes(conversation.depth))
    .map(({ id, user, tags, rules }) => ({ ...conversation.fork({ typed: user, tags, rules }), probe: id }));
}
