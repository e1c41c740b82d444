import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { StoredConversation, StoredMessage, StoredTurn } from "../../page-data.js";
import { showControls } from "../format.js";
import { usePage } from "../page.js";
import type { Library } from "./library.js";

interface Props {
  turn: StoredTurn;
  conversation: StoredConversation;
}

export function Request({ turn, conversation }: Props): JSX.Element {
  const { library } = usePage();
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="request" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Exact request</summary>
      {isOpen && conversation.shortened && (
        <p class="quiet">Very long text in this conversation is shortened here; transcripts.jsonl has it whole.</p>
      )}
      {isOpen &&
        partsOf({ turn, conversation }, library).map(([role, text], index) => (
          <div key={index}>
            <span class="role">{role}</span>
            <pre>{showControls(text)}</pre>
          </div>
        ))}
    </details>
  );
}

/** The turn's last request: the one that its final reply answered. */
function partsOf({ turn, conversation }: Props, library: Library): [role: string, text: string][] {
  const history = conversation.turns.filter(
    ({ number, probe, status }) => number < turn.number && probe === undefined && status !== "blocked",
  );
  const own = turn.messages.at(-1)?.role === "assistant" ? turn.messages.slice(0, -1) : turn.messages;
  const system = library.text(turn.system ?? conversation.system);
  const tools = turn.toolsOffered ? library.text(conversation.tools) : "";
  const parts: [string, string][] = [
    ["system", system],
    ["tools", tools && JSON.stringify(JSON.parse(tools), null, 2)],
    ...[...history.flatMap(({ messages }) => messages), ...own].flatMap((message) => messageParts(message, library)),
  ];
  return parts.filter(([, text]) => text !== "");
}

function messageParts(
  { role, content, clear, source, toolCalls = [] }: StoredMessage,
  library: Library,
): [string, string][] {
  return [
    [source ?? (clear ? "system, shown until the next user message" : role), library.text(content)],
    ...toolCalls.map(({ name, input }): [string, string] => [`assistant calls ${name}`, library.text(input)]),
  ];
}
