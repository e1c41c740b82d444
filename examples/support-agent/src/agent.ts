import type { App, Message } from "promptstat";
import { chat } from "./model.js";
import { TOOLS } from "./tools.js";

const MOST_ROUNDS = 5;

/** Answers the customer's last message, calling tools until the model has what it needs. */
const answer: App = async ({ system = "", messages, signal }) => {
  const steps: Message[] = [];
  const usage = { input: 0, output: 0 };
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const reply = await chat([{ role: "system", content: system }, ...messages, ...steps], TOOLS, signal);
    usage.input += reply.input;
    usage.output += reply.output;
    if (reply.toolCalls.length === 0) return { text: reply.content, steps, usage };

    steps.push({ role: "assistant", content: reply.content, toolCalls: reply.toolCalls });
    for (const { id, name, input } of reply.toolCalls) {
      const tool = TOOLS.find((each) => each.name === name);
      const result = tool?.run(input as { id: string }) ?? { error: `There is no tool ${name}.` };
      steps.push({ role: "tool", toolCallId: id, content: JSON.stringify(result) });
    }
  }
  return { text: "I can't sort this out myself, so a colleague will write to you.", steps, usage };
};

export default answer;
