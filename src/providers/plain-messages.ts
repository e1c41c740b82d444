import type { ChatRequest } from "./types.js";

export interface PlainMessage {
  role: string;
  content: string;
}

/** One list of text messages, for a model without tools. A `clear` message is gone once the user has spoken again. */
export function plainMessages({ system, messages }: ChatRequest): PlainMessage[] {
  const lastUser = messages.findLastIndex(({ role }) => role === "user");
  const shown = messages
    .filter((message, index) => !(message.role === "system" && message.clear && index < lastUser))
    .map(({ role, content }) => ({ role, content }));
  return system ? [{ role: "system", content: system }, ...shown] : shown;
}
