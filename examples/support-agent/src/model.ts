import type { Message, ToolCall, ToolSpec } from "promptstat";

const MODEL = "gpt-4o-mini";

interface WireCall {
  id: string;
  function: { name: string; arguments: string };
}

/** One call to OpenAI, or to any compatible server at OPENAI_BASE_URL. */
export async function chat(messages: Message[], tools: ToolSpec[], signal?: AbortSignal) {
  const { OPENAI_BASE_URL = "https://api.openai.com/v1", OPENAI_API_KEY = "none" } = process.env;
  const response = await fetch(`${OPENAI_BASE_URL}/chat/completions`, {
    method: "POST",
    headers: { "content-type": "application/json", authorization: `Bearer ${OPENAI_API_KEY}` },
    signal,
    body: JSON.stringify({
      model: MODEL,
      max_completion_tokens: 200,
      messages: messages.map(toWire),
      tools: tools.map(({ name, description, input }) => ({
        type: "function",
        function: { name, description, parameters: input },
      })),
    }),
  });
  if (!response.ok) throw new Error(`The model's server answered ${response.status}.`);
  const { choices, usage } = await response.json();
  const { content, tool_calls } = choices[0].message;
  const toolCalls: ToolCall[] = (tool_calls ?? []).map(({ id, function: call }: WireCall) => ({
    id,
    name: call.name,
    input: JSON.parse(call.arguments),
  }));
  return { content: content ?? "", toolCalls, input: usage.prompt_tokens, output: usage.completion_tokens };
}

function toWire(message: Message): object {
  const { role, content } = message;
  if (role === "tool") return { role, content, tool_call_id: message.toolCallId };
  if (role !== "assistant" || !message.toolCalls?.length) return { role, content };
  const calls = message.toolCalls.map(({ id, name, input }) => ({
    id,
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  }));
  return { role, content, tool_calls: calls };
}
