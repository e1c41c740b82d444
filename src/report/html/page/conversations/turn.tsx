import type { JSX } from "preact";
import { plural } from "../../../../core/format.js";
import type { JudgedPick, Turn } from "../../../../core/transcript.js";
import type { StoredCall, StoredConversation, StoredMessage, StoredTurn } from "../../page-data.js";
import { usePage } from "../page.js";
import { useView } from "../view.js";
import { Highlighted } from "./highlighted.js";
import { Request } from "./request.js";
import { searchPattern } from "./search.js";
import { outcomeOf } from "./selection.js";

const OUTCOMES = { pass: "✓ Passed", fail: "✕ Failed", error: "! Not scored" };
const STATUSES: Partial<Record<Turn["status"], string>> = {
  truncated: "cut off at the token limit",
  refused: "refused",
  empty: "empty",
  blocked: "blocked",
  error: "the call failed",
  unreached: "never reached",
};
/** Characters. A longer aside starts folded, so that the replies stay in view. */
const SHORT_ASIDE = 300;

export function OutcomeLabel({ turn }: { turn: StoredTurn }): JSX.Element {
  const outcome = outcomeOf(turn, usePage().library);
  return <span class={`outcome ${outcome ?? ""}`}>{outcome ? OUTCOMES[outcome] : "Scripted"}</span>;
}

/** One arm's part of a turn. The verdict comes first, so that it is seen without reading to the end of a long reply. */
export function TurnView({ turn, conversation }: { turn: StoredTurn; conversation: StoredConversation }): JSX.Element {
  const { library } = usePage();
  const isUnjudged = !turn.status && !turn.problems && outcomeOf(turn, library) === "error";
  const wasAnswered = turn.status !== "error";
  const facts = [
    turn.status && STATUSES[turn.status],
    turn.cutOff && "counts as a failure",
    isUnjudged && "no rule applied",
    turn.words !== undefined && plural(turn.words, "word"),
    turn.model,
    turn.reason,
  ];
  return (
    <>
      <p class="outcome-line">
        <OutcomeLabel turn={turn} /> <span class="quiet">{facts.filter(Boolean).join(" · ")}</span>
      </p>
      {turn.problems && wasAnswered && (
        <ul class="problems">
          {turn.problems.map(({ rule, outcome, evidence }, index) => (
            <li key={index}>
              <b>{rule}</b> {outcome === "error" && "could not be checked: "}
              {evidence}
            </li>
          ))}
        </ul>
      )}
      {turn.picks?.map((pick, index) => (
        <PickView key={index} pick={pick} />
      ))}
      {turn.messages.map((message, index) => (
        <MessageView key={index} message={message} turn={turn} />
      ))}
      {turn.status !== "scripted" && turn.status !== "unreached" && turn.status !== "blocked" && (
        <Request turn={turn} conversation={conversation} />
      )}
    </>
  );
}

const PICKS = { win: "won", loss: "lost", split: "split", tie: "tied", error: "could not be judged" };

function PickView({ pick }: { pick: JudgedPick }): JSX.Element {
  const { id, against, outcome, place, shorterWon, reason } = pick;
  const why = place ? `the judge chose the ${place} reply in both orders` : reason;
  const isShownFirst = shorterWon !== undefined && reason !== undefined;
  return (
    <p class="outcome-line quiet">
      <b>{id}</b> {PICKS[outcome]} against {usePage().nameOf(against)}
      {isShownFirst && " (this reply is “first”)"}
      {why && `: ${why}`}
    </p>
  );
}

function MessageView({ message, turn }: { message: StoredMessage; turn: StoredTurn }): JSX.Element | null {
  const { library } = usePage();
  const content = library.text(message.content);
  switch (message.role) {
    case "user":
      return <Additions content={content} turn={turn} />;
    case "system":
      return (
        <Aside
          label={message.source ?? (message.clear ? "System message, for this turn only" : "System message")}
          text={content}
        />
      );
    case "tool":
      return callOf(message, turn) ? null : <ToolResult message={message} />;
    case "assistant":
      return (
        <>
          {content && (
            <div class="reply">
              <Highlighted text={content} marks={message.marks} />
            </div>
          )}
          {message.toolCalls?.map((call, index) => (
            <div key={index} class="exchange">
              <Aside label={`Tool call: ${call.name}`} text={library.toolText(call.input)} isTool />
              {turn.messages
                .filter((other) => callOf(other, turn) === call)
                .map((result, place) => (
                  <ToolResult key={place} message={result} />
                ))}
            </div>
          ))}
        </>
      );
  }
}

/** The latest call with its id, since some servers number each message's calls anew. */
function callOf(result: StoredMessage, { messages }: StoredTurn): StoredCall | undefined {
  if (result.role !== "tool") return undefined;
  const calls = messages.slice(0, messages.indexOf(result)).flatMap(({ toolCalls = [] }) => toolCalls);
  return calls.findLast(({ id }) => id === result.toolCallId);
}

function ToolResult({ message: { isError, content } }: { message: StoredMessage }): JSX.Element {
  return <Aside label={isError ? "Tool error" : "Tool result"} text={usePage().library.toolText(content)} isTool />;
}

/** What was sent in the user's message that the user did not type. */
function Additions({ content, turn }: { content: string; turn: StoredTurn }): JSX.Element {
  const { library } = usePage();
  const typed = library.text(turn.typed);
  const start = startOfTyped(content, typed);
  if (start < 0) return <Aside label="Sent as" text={content} />;
  const parts = { before: content.slice(0, start).trim(), after: content.slice(start + typed.length).trim() };
  const isReminder = (text: string): boolean =>
    turn.reminders?.some((body) => text.includes(library.text(body))) ?? false;
  return (
    <>
      {Object.entries(parts).map(
        ([place, text]) =>
          text && (
            <Aside
              key={place}
              label={`${isReminder(text) ? "Reminder" : "Added"} ${place} the user’s words`}
              text={text}
            />
          ),
      )}
    </>
  );
}

/** A reminder may quote the user's words, so a place where they stand apart is preferred to the first mention. */
function startOfTyped(content: string, typed: string): number {
  const apart = `\n\n${content}\n\n`.lastIndexOf(`\n\n${typed}\n\n`);
  return apart >= 0 ? apart : content.indexOf(typed);
}

function Aside({ label, text, isTool }: { label: string; text: string; isTool?: boolean }): JSX.Element {
  const isFound = searchPattern(useView().view.search)?.test(text);
  return (
    <details class={isTool ? "aside tool" : "aside"} open={text.length <= SHORT_ASIDE || isFound}>
      <summary>{isTool ? <Highlighted text={label} isInline /> : label}</summary>
      <Highlighted text={text} />
    </details>
  );
}
