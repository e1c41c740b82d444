import { RunStopped } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { addCost, addUsage } from "../core/model.js";
import type { AssistantMessage, Message, ReplyStatus, Transcript, Turn } from "../core/transcript.js";
import type { Trial } from "../plan/trials.js";
import type { Script, Step } from "../prompt/types.js";
import { type Completion, ProviderError } from "../providers/types.js";
import type { Draw } from "../store/reply-cache.js";
import { openTools, type WorkspaceTools } from "../workspace/tools.js";
import type { Ask } from "./call.js";
import { requestFor } from "./request.js";

export interface Player {
  ask: Ask;
  /** Whether the run sends this arm's system prompt more than once. */
  sharesSystem: boolean;
  /** A turn that had a reply due has ended. */
  onTurn?(turn: Turn): void;
}

/** A trial before anything is sent: every live turn is unreached. */
export function blankTranscript({ arm, task, repeat }: Trial, { steps, tools }: Script): Transcript {
  const system = steps[0]?.system;
  const turns = steps.map(
    (step): Turn => ({
      number: step.number,
      probe: step.probe,
      origin: step.origin,
      typed: step.typed,
      tags: step.tags,
      system: step.system === system ? undefined : (step.system ?? ""),
      model: step.model === arm.setup.model ? undefined : step.model.label,
      messages: step.kind === "scripted" ? step.messages : [],
      reminders: step.reminders,
      toolsOffered: tools !== undefined || step.model.isHost === true,
      status: step.kind === "live" ? "unreached" : step.kind,
      reason: step.question,
      builtAsExpected: step.builtAsExpected,
      scores: [],
    }),
  );
  const workspace = task.workspace && (task.workspace.markers.length > 0 ? "foreign" : "clean");
  const { model, variant, reminder } = arm.id;
  return { model, variant, reminder, task: task.id, repeat, system, tools, workspace, turns };
}

/** Plays one trial, each turn seeing the model's own earlier replies. `wasStopped` when the run cut it short. */
export async function playConversation(
  trial: Trial,
  script: Script,
  player: Player,
): Promise<{ transcript: Transcript; wasStopped: boolean }> {
  const transcript = blankTranscript(trial, script);
  const { workspace, edits } = trial.task;
  const tools = script.tools && workspace ? openTools(workspace, { edits }) : undefined;
  let history: Message[] = [];
  let previous: Step | undefined;
  let ending: string | undefined;
  let wasStopped = false;

  for (const [index, step] of script.steps.entries()) {
    const turn = transcript.turns[index] as Turn;
    if (step.kind === "scripted") history = [...history, ...step.messages];
    if (step.kind !== "live") continue;
    if (ending !== undefined) {
      turn.reason = ending;
      player.onTurn?.(turn);
      continue;
    }
    const isProbe = step.probe !== undefined;
    // Thinking is bound to the model and the system prompt that it came from; under others the API refuses it.
    const earlier =
      previous && (previous.system !== step.system || previous.model !== step.model)
        ? history.map(withoutNative)
        : history;
    const isFollowed = !isProbe && script.steps.some((later, at) => at > index && later.kind === "live");
    try {
      await playTurn(
        { trial, script, step, player, earlier, isFollowed, tools: isProbe ? tools?.fork() : tools },
        turn,
      );
    } catch (error) {
      wasStopped = recordFailure(turn, error);
    }
    player.onTurn?.(turn);
    if (wasStopped) ending = turn.reason;
    if (wasStopped || isProbe) continue;
    ending = endingAfter(turn);
    history = [
      ...earlier,
      ...turn.messages.map((message, at) => (at === turn.messages.length - 1 ? withoutOpenCalls(message) : message)),
    ];
    previous = step;
  }
  return { transcript, wasStopped };
}

interface TurnSetting {
  trial: Trial;
  script: Script;
  step: Step;
  player: Player;
  earlier: readonly Message[];
  isFollowed: boolean;
  tools?: WorkspaceTools;
}

/** Asks, and answers tool calls, until the model has had its say. */
async function playTurn(
  { trial, script, step, player, earlier, isFollowed, tools }: TurnSetting,
  turn: Turn,
): Promise<void> {
  const { arm, task, repeat } = trial;
  turn.messages = [...step.messages];
  for (let round = 0; ; round++) {
    const draw = await player.ask({
      model: step.model,
      request: requestFor({ setup: arm.setup, task, script }, step, [...earlier, ...turn.messages]),
      draw: JSON.stringify([task.id, repeat, arm.draw]),
      turn: step.number,
      conversation: String(trial.index),
      continues: isFollowed || tools !== undefined,
      sharesSystem: player.sharesSystem,
    });
    addDraw(turn, draw);
    const { completion } = draw;
    const calls = completion.stop === "tools" ? (completion.toolCalls ?? []) : [];
    if (tools && calls.length > 0 && round < LIMITS.toolRounds) {
      turn.messages.push(...calls.map((call) => tools.call(call)));
      continue;
    }
    turn.status = statusOf(completion);
    if (calls.length > 0)
      turn.reason = tools
        ? `Still calling tools after ${LIMITS.toolRounds} rounds.`
        : "Called a tool, though none was offered.";
    if (completion.stop === "malformed-call") turn.reason = "Wrote a malformed tool call.";
    if (completion.stop === "context") turn.contextLimit = true;
    return;
  }
}

function addDraw(turn: Turn, { completion, cost, saved, milliseconds, time }: Draw): void {
  const reply: AssistantMessage = { role: "assistant", content: completion.text };
  if (completion.toolCalls?.length) reply.toolCalls = completion.toolCalls;
  if (completion.native !== undefined) reply.native = completion.native;
  turn.messages.push(...(completion.rounds ?? []), reply);
  if (completion.usage) turn.usage = turn.usage ? addUsage(turn.usage, completion.usage) : completion.usage;
  turn.cost = turn.cost === undefined ? cost : addCost(turn.cost, cost);
  turn.saved = (turn.saved ?? 0) + saved;
  if (milliseconds !== undefined) turn.milliseconds = (turn.milliseconds ?? 0) + milliseconds;
  turn.drawn ??= new Date(time).toISOString().slice(0, 10);
}

function statusOf({ stop, text, toolCalls }: Completion): ReplyStatus {
  if (stop === "refusal") return "refused";
  if (stop === "tools" ? toolCalls?.length : stop !== "end") return "truncated";
  return /\S/.test(text) ? "ok" : "empty";
}

/** True when the run was stopped, and false when this call alone failed. */
function recordFailure(turn: Turn, error: unknown): boolean {
  if (!(error instanceof RunStopped || error instanceof ProviderError)) throw error;
  turn.reason = error.message;
  if (error instanceof RunStopped) {
    turn.messages = [];
    return true;
  }
  turn.status = "error";
  if (error.kind === "context") turn.contextLimit = true;
  return false;
}

function endingAfter({ status, number, messages, contextLimit }: Turn): string | undefined {
  if (contextLimit) return `Turn ${number} reached the model's context limit.`;
  if (status === "error") return `Turn ${number} failed.`;
  if (status === "refused") return `Turn ${number} was refused.`;
  // Even when it was truncated: no API takes a blank reply back as history.
  return /\S/.test(messages.at(-1)?.content ?? "") ? undefined : `Turn ${number} had no text.`;
}

function withoutNative(message: Message): Message {
  return message.role === "assistant" ? { ...message, native: undefined } : message;
}

/** Tool calls that were never answered can't go back as history. */
function withoutOpenCalls(message: Message): Message {
  return message.role === "assistant" && message.toolCalls ? { role: "assistant", content: message.content } : message;
}
