import { digest } from "../core/hash.js";
import { memoised } from "../core/memo.js";
import { isApplication } from "../core/model.js";
import type { Message } from "../core/transcript.js";
import { hostTools, hostWorkspace } from "../prompt/host.js";
import type { Setup, Step, Task } from "../prompt/types.js";
import { varsOf } from "../prompt/vars.js";
import type { ChatRequest, HostRequest } from "../providers/types.js";
import type { Trial } from "./trials.js";

type Scripted = Pick<Trial, "arm" | "task" | "script">;

export function requestFor({ arm, task, script }: Scripted, step: Step, messages: readonly Message[]): ChatRequest {
  const request: ChatRequest = { system: step.system, messages, tools: script.tools };
  if (step.model.isHost) request.host = hostRequest(arm.setup, task, step);
  if (isApplication(step.model)) request.task = { id: task.id, vars: varsOf(arm.setup, task) };
  return request;
}

function hostRequest(setup: Setup, task: Task, { probe }: Step): HostRequest {
  const { deliver, frontMatter, bundle } = setup.variant;
  const probing = { isProbe: probe !== undefined, hasProbes: task.probes.length > 0 };
  return {
    deliver,
    frontMatter,
    bundle,
    workspace: hostWorkspace(setup, task),
    tools: hostTools(setup, task),
    ...probing,
  };
}

const UNKNOWN_REPLY = "[the model's reply]";

/** Each request of a conversation before any is sent, with a stand-in for each reply. */
export function plannedRequests(trial: Scripted): { step: Step; request: ChatRequest }[] {
  let history: Message[] = [];
  const planned = [];
  for (const step of trial.script.steps) {
    const messages = [...history, ...step.messages];
    if (step.kind === "scripted") history = messages;
    if (step.kind !== "live") continue;
    if (step.probe === undefined) history = [...messages, { role: "assistant", content: UNKNOWN_REPLY }];
    planned.push({ step, request: requestFor(trial, step, messages) });
  }
  return planned;
}

/** Thousands of calls share a few system prompts. */
const promptDigest = memoised(digest, 64);

/** All of a request that can change its reply. */
export function requestIdentity(request: ChatRequest): unknown[] {
  return [request.system && promptDigest(request.system), ...afterSystem(request)];
}

export function requestBytes(request: ChatRequest): number {
  return Buffer.byteLength(JSON.stringify([request.system, ...afterSystem(request)]));
}

function afterSystem({ messages, tools, outputSchema, host, task }: ChatRequest): unknown[] {
  return [messages.map(canonicalMessage), tools, outputSchema, host && hostIdentity(host), ...(task ? [task] : [])];
}

function hostIdentity({ deliver, frontMatter, workspace, bundle, tools = [], isProbe }: HostRequest): unknown[] {
  const added = bundle || tools.length > 0 || isProbe ? [bundle?.digest, tools, isProbe] : [];
  return [deliver, frontMatter, workspace?.digest, ...added];
}

export function canonicalMessage(message: Message): unknown[] {
  const { role, content } = message;
  switch (message.role) {
    case "assistant":
      return [role, content, message.toolCalls?.map(({ id, name, input }) => [id, name, input]), message.native];
    case "tool":
      return [role, content, message.toolCallId, message.isError ?? false];
    case "user":
      return message.images ? [role, content, message.images.map((picture) => picture.digest)] : [role, content];
    case "system":
      return message.clear ? [role, content, "clear"] : [role, content];
  }
}
