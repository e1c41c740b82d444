import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { formatCount } from "../../../../core/format.js";
import { usePage } from "../page.js";
import { useView } from "../view.js";
import { armsInOrder, type Match } from "./search.js";

const PAGE_SIZE = 50;
const PREVIEW_LENGTH = 120;
const STEPS = new Map([
  ["ArrowDown", 1],
  ["ArrowUp", -1],
]);

/** The page of the list that holds the open task. It is one tab stop; the arrow keys move within it. */
export function TaskList({ matches, open }: { matches: Match[]; open: Match }): JSX.Element {
  const { change } = useView();
  const list = useRef<HTMLUListElement>(null);
  const wasStepped = useRef(false);
  const place = matches.indexOf(open);
  const first = place - (place % PAGE_SIZE);
  const shown = matches.slice(first, first + PAGE_SIZE);

  function choose(match: Match | undefined): void {
    if (!match) return;
    change("conversations", { task: match.task.id, repeat: undefined });
    // The list stays in view far down a long conversation, but the next one is read from its start.
    const reader = list.current?.closest(".reader");
    if (reader && reader.getBoundingClientRect().top < 0) reader.scrollIntoView();
  }

  useLayoutEffect(() => {
    const current = list.current?.querySelector<HTMLElement>("[aria-current=true]");
    if (!list.current || !current) return;
    if (wasStepped.current) current.focus({ preventScroll: true });
    wasStepped.current = false;
    // Not scrollIntoView, which would move the page as well as the list.
    const { scrollTop, clientHeight } = list.current;
    const least = current.offsetTop + current.offsetHeight - clientHeight;
    list.current.scrollTop = Math.min(current.offsetTop, Math.max(scrollTop, least));
  }, [open]);

  function step(event: KeyboardEvent): void {
    const next = matches[place + (STEPS.get(event.key) ?? Number.NaN)];
    if (!next) return;
    event.preventDefault();
    wasStepped.current = true;
    choose(next);
  }

  return (
    <div class="task-list">
      <ul ref={list} aria-label="Tasks" onKeyDown={step}>
        {shown.map((match) => (
          <li key={match.task.id}>
            <button
              type="button"
              aria-current={match === open}
              tabIndex={match === open ? 0 : -1}
              onClick={() => choose(match)}
            >
              <Entry match={match} />
            </button>
          </li>
        ))}
      </ul>
      {matches.length > PAGE_SIZE && (
        <div class="pager">
          <button
            type="button"
            aria-label="Earlier tasks"
            disabled={first === 0}
            onClick={() => choose(matches[first - PAGE_SIZE])}
          >
            ←
          </button>
          {formatCount(first + 1)} to {formatCount(first + shown.length)}
          <button
            type="button"
            aria-label="Later tasks"
            disabled={!matches[first + PAGE_SIZE]}
            onClick={() => choose(matches[first + PAGE_SIZE])}
          >
            →
          </button>
        </div>
      )}
    </div>
  );
}

function Entry({ match }: { match: Match }): JSX.Element {
  const page = usePage();
  const { task, conversation } = match;
  // Probes and scripted history are often the same for every task.
  const opening =
    conversation.turns.find(({ probe, status }) => !probe && status !== "scripted") ?? conversation.turns[0];
  const counts = armsInOrder(match, page).map(({ name, index }) => ({
    name,
    count: task.counts[index]?.join("/") ?? "–",
  }));
  return (
    <>
      <b title={task.id}>{task.id}</b>
      <span
        class="number"
        title={`Replies passed: ${counts.map(({ name, count }) => `${count} under ${name}`).join(", ")}`}
      >
        {counts.map(({ count }) => count).join(" → ")}
      </span>
      <small>{page.library.text(opening?.typed).slice(0, PREVIEW_LENGTH)}</small>
    </>
  );
}
