import { messageOf, RunStopped } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { memoised } from "../core/memo.js";
import { addCost, addUsage, isApplication } from "../core/model.js";
import type { AssistantMessage, Message, ReplyStatus, Transcript, Turn } from "../core/transcript.js";
import { requestFor } from "../plan/request.js";
import type { Trial } from "../plan/trials.js";
import type { Step } from "../prompt/types.js";
import { AppBug, type Completion, ProviderError } from "../providers/types.js";
import type { Unscored } from "../score/scorer.js";
import type { PaidReply } from "../store/reply-cache.js";
import { openTools } from "../workspace/tools.js";
import type { Ask } from "./call.js";
import { OwnTools, type ToolRunner } from "./own-tools.js";
import { ScriptedUser, type Toolset, type User } from "./participants.js";
import { SimulatedUser } from "./simulated-user.js";

export interface Player {
  ask: Ask;
  tools: ToolRunner;
  /** Whether the run sends this arm's system prompt more than once. */
  sharesSystem: boolean;
  /** A turn that had a reply due has ended. */
  onTurn?(turn: Turn): void;
}

export interface Played extends Unscored {
  /** The run ended before the conversation did. */
  wasStopped: boolean;
  /** US dollars for a simulated user, which are no part of any turn's cost. */
  userCost: number;
}

/** A trial that never began: every live turn is unreached. */
export function unplayed(trial: Trial): Played {
  const played = begin(trial);
  for (const step of trial.script.steps) addTurn(played, trial, step);
  return { ...played, wasStopped: true };
}

function begin({ arm, task, repeat, script: { steps, tools } }: Trial): Played {
  const workspace = task.workspace && (task.workspace.markers.length > 0 ? "foreign" : "clean");
  const { model, variant, reminder } = arm.id;
  const system = steps[0]?.system;
  const transcript: Transcript = {
    model,
    variant,
    reminder,
    task: task.id,
    repeat,
    system,
    tools,
    workspace,
    turns: [],
  };
  return { transcript, rules: [], wasStopped: false, userCost: 0 };
}

function addTurn({ transcript, rules }: Played, trial: Trial, step: Step): Turn {
  const turn: Turn = {
    number: step.number,
    probe: step.probe,
    origin: step.origin,
    typed: step.typed,
    simulated: step.simulated,
    tags: step.tags,
    system: step.system === transcript.system ? undefined : (step.system ?? ""),
    model: step.model === trial.arm.setup.model ? undefined : step.model.label,
    messages: step.kind === "scripted" ? step.messages : [],
    reminders: step.reminders,
    toolsOffered: transcript.tools !== undefined || step.model.isHost === true,
    status: step.kind === "live" ? "unreached" : step.kind,
    reason: step.question,
    builtAsExpected: step.builtAsExpected,
    scores: [],
  };
  transcript.turns.push(turn);
  rules.push(step.rules.length > 0 ? [...trial.rules, ...step.rules] : trial.rules);
  return turn;
}

/** Lets the user and the model take turns, each seeing what the other really said. `name` is unique in the process. */
export async function playConversation(trial: Trial, name: string, player: Player, askUser: Ask): Promise<Played> {
  const played = begin(trial);
  const user = userOf(trial, async (call) => {
    const reply = await askUser(call);
    played.userCost += reply.cost ?? 0;
    return reply;
  });
  const tools = toolsetOf(trial, player.tools);
  let history: Message[] = [];
  let previous: Step | undefined;
  let ending: string | undefined;
  let rest: readonly Step[] | undefined;

  for (;;) {
    let step: Step | undefined;
    try {
      step = await user.next(played.transcript.turns);
    } catch (error) {
      recordUsersFailure(played, trial, user.rest()[0] as Step, error);
      player.onTurn?.(played.transcript.turns.at(-1) as Turn);
      rest = user.rest().slice(1);
    }
    if (!step) break;
    const turn = addTurn(played, trial, step);
    if (step.kind === "scripted") history = [...history, ...step.messages];
    if (step.kind !== "live") continue;
    const isProbe = step.probe !== undefined;
    // Thinking is bound to the model and the system prompt that it came from; under others the API refuses it.
    const isSwitch = previous && (previous.system !== step.system || previous.model !== step.model);
    const earlier = isSwitch ? history.map(withoutNative) : history;
    const isFollowed = !isProbe && user.goesOn;
    try {
      await playTurn({ trial, name, step, player, earlier, isFollowed, tools: isProbe ? tools?.fork() : tools }, turn);
    } catch (error) {
      played.wasStopped = recordFailure(turn, error);
    }
    player.onTurn?.(turn);
    ending = played.wasStopped ? turn.reason : isProbe ? undefined : endingAfter(turn);
    if (ending !== undefined) break;
    if (isProbe) continue;
    history = [...earlier, ...turn.messages.slice(0, -1), ...turn.messages.slice(-1).map(withoutOpenCalls)];
    previous = step;
  }
  // A simulated turn that never came is not missing, so it and what follows it are not recorded.
  let record = played;
  for (const step of rest ?? user.rest()) {
    if (record === played && (step.simulated || rest)) record = begin(trial);
    const turn = addTurn(record, trial, step);
    if (step.kind !== "live") continue;
    turn.reason = ending;
    player.onTurn?.(turn);
  }
  return played;
}

function userOf(trial: Trial, ask: Ask): User {
  const { simulate } = trial.task;
  return simulate ? new SimulatedUser(trial, simulate, ask) : new ScriptedUser(trial.script.steps);
}

function toolsetOf(trial: Trial, runner: ToolRunner): Toolset | undefined {
  const { tools, ownTools } = trial.script;
  const { workspace, edits } = trial.task;
  const ofWorkspace = tools && workspace ? openTools(workspace, { edits }) : undefined;
  return ownTools ? new OwnTools(trial, runner, ofWorkspace) : ofWorkspace;
}

interface TurnSetting {
  trial: Trial;
  name: string;
  step: Step;
  player: Player;
  earlier: readonly Message[];
  isFollowed: boolean;
  tools?: Toolset;
}

/** Asks, and answers tool calls, until the model has had its say. */
async function playTurn(
  { trial, name, step, player, earlier, isFollowed, tools }: TurnSetting,
  turn: Turn,
): Promise<void> {
  turn.messages = [...step.messages];
  for (let round = 0; ; round++) {
    const reply = await player.ask({
      model: step.model,
      request: requestFor(trial, step, [...earlier, ...turn.messages]),
      draw: JSON.stringify([trial.task.id, trial.repeat, trial.draw]),
      turn: step.number,
      conversation: name,
      continues: isFollowed || tools !== undefined,
      sharesSystem: player.sharesSystem,
    });
    addReply(turn, reply);
    const { completion } = reply;
    if (isApplication(step.model)) turn[completion.rounds ? "toolsOffered" : "lacksSteps"] = true;
    const calls = completion.stop === "tools" ? (completion.toolCalls ?? []) : [];
    if (tools && calls.length > 0 && round < LIMITS.toolRounds) {
      for (const call of calls) turn.messages.push(await tools.call(call));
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

const DAY_MS = 86_400_000;
const dateOfDay = memoised((day: number) => new Date(day * DAY_MS).toISOString().slice(0, 10));

function addReply(turn: Turn, { completion, cost, saved, milliseconds, time }: PaidReply): void {
  const reply: AssistantMessage = { role: "assistant", content: completion.text };
  if (completion.toolCalls?.length) reply.toolCalls = completion.toolCalls;
  if (completion.native !== undefined) reply.native = completion.native;
  turn.messages.push(...(completion.rounds ?? []), reply);
  if (completion.usage) turn.usage = turn.usage ? addUsage(turn.usage, completion.usage) : completion.usage;
  turn.cost = turn.cost === undefined ? cost : addCost(turn.cost, cost);
  turn.saved = (turn.saved ?? 0) + saved;
  if (milliseconds !== undefined) {
    turn.milliseconds = (turn.milliseconds ?? 0) + milliseconds;
    turn.timedAt ??= time - milliseconds;
  }
  turn.drawn ??= dateOfDay(Math.floor(time / DAY_MS));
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
  if (error instanceof AppBug) turn.crashed = true;
  if (error.kind === "context") turn.contextLimit = true;
  return false;
}

/** The turn is an error, as for a failed call, so that it counts neither for the model nor against it. */
function recordUsersFailure(played: Played, trial: Trial, step: Step, error: unknown): void {
  const turn = addTurn(played, trial, { ...step, typed: "", reminders: [] });
  const message = `The simulated user failed. ${messageOf(error)}`;
  played.wasStopped = recordFailure(
    turn,
    error instanceof ProviderError ? new ProviderError("request", message) : error,
  );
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
