import type { Message } from "../core/transcript.js";
import type { Script, Setup, Step, Task } from "../prompt/types.js";
import type { ChatRequest } from "../providers/types.js";

export interface Scene {
  setup: Setup;
  task: Task;
  script: Script;
}

export function requestFor({ setup, task, script }: Scene, step: Step, messages: readonly Message[]): ChatRequest {
  const request: ChatRequest = { system: step.system, messages, tools: script.tools };
  if (step.model.isHost) {
    request.host = {
      deliver: setup.variant.deliver,
      frontMatter: setup.variant.frontMatter,
      workspace: task.workspace,
    };
  }
  return request;
}

const UNKNOWN_REPLY = "[the model's reply]";

/** Each request of a conversation before any is sent, with a stand-in for each reply. */
export function plannedRequests(scene: Scene): { step: Step; request: ChatRequest }[] {
  let history: Message[] = [];
  return scene.script.steps.flatMap((step) => {
    const messages = [...history, ...step.messages];
    if (step.kind === "scripted") history = messages;
    if (step.kind !== "live") return [];
    if (step.probe === undefined) history = [...messages, { role: "assistant", content: UNKNOWN_REPLY }];
    return [{ step, request: requestFor(scene, step, messages) }];
  });
}
