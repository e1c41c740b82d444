// The floor: the SDK and p-limit, with no scoring, storing or reports.
import { readFileSync } from "node:fs";
import Anthropic from "@anthropic-ai/sdk";
import pLimit from "p-limit";

const { model, system, concurrency, conversations } = JSON.parse(readFileSync("bare.json", "utf8"));
const client = new Anthropic();
await pLimit(concurrency).map(conversations, async (turns) => {
  const messages = [];
  for (const content of turns) {
    messages.push({ role: "user", content });
    const reply = await client.messages.create({ model, system, messages, max_tokens: 1024 });
    messages.push({ role: "assistant", content: reply.content });
  }
});
