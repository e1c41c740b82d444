import type { Model } from "../../core/model.js";
import type { Delivery } from "../../prompt/types.js";
import type { ChatRequest, HostRequest } from "../types.js";

/** What Claude Code is started with, apart from the model. */
export interface Arrangement extends HostRequest {
  prompt?: string;
  deliver: Delivery;
  hasTools: boolean;
}

/** A request for JSON is a judge's, which wants the model without the host's prompt or tools. */
export function arrange(model: Model, { system, host, outputSchema }: ChatRequest): Arrangement {
  if (outputSchema) {
    const demand = `Answer with one JSON value that fits this schema, and nothing else: ${JSON.stringify(outputSchema)}`;
    return { prompt: [system, demand].filter(Boolean).join("\n\n"), deliver: "replace", hasTools: false };
  }
  return { ...host, prompt: system, deliver: host?.deliver ?? "output-style", hasTools: model.tools };
}

export function lastMessage({ messages }: ChatRequest): string {
  return messages.findLast(({ role }) => role === "user")?.content ?? "Hello.";
}

/** Whether a message starts with one of the variant's own commands or skills. Any other is plain text. */
export function isOwnCommand({ bundle }: Arrangement, message: string): boolean {
  const typed = /^\/(\S+)/.exec(message)?.[1];
  const names = typed ? [typed, `${bundle?.name}:${typed}`] : [];
  return bundle?.abilities.some(({ kind, name }) => kind === "skill" && names.includes(name)) ?? false;
}
