import type { Message } from "../core/transcript.js";
import type { ChatRequest } from "./types.js";

/** The system prompt and the messages as one list. A `clear` message is gone once the user has spoken again. */
export function shownMessages({ system, messages }: ChatRequest): Message[] {
  const lastUser = messages.findLastIndex(({ role }) => role === "user");
  const shown = messages.filter((message, index) => !(message.role === "system" && message.clear && index < lastUser));
  return system ? [{ role: "system", content: system }, ...shown] : shown;
}

/** For a server that can't hold a reply to a schema. */
export function withSchemaInPrompt({ outputSchema, ...request }: ChatRequest): ChatRequest {
  if (!outputSchema) return request;
  const note = `Answer with only a JSON object that fits this schema:\n${JSON.stringify(outputSchema)}`;
  return { ...request, system: request.system ? `${request.system}\n\n${note}` : note };
}
