import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { capitalise, formatCount, keepEnd } from "../../../../core/format.js";
import type { Arm } from "../arms.js";
import { usePage } from "../page.js";
import { useView } from "../view.js";
import type { Listing, Match } from "./listing.js";
import { type Find, PLACES, searchPattern } from "./search.js";

const PAGE_SIZE = 50;
const PREVIEW_LENGTH = 120;
const LEAD_IN = 12;
const STEPS = new Map([
  ["ArrowDown", 1],
  ["ArrowUp", -1],
]);

/** The page of the list that holds the open task. It is one tab stop; the arrow keys move within it. */
export function TaskList({ listing, open, passed }: { listing: Listing; open: Match; passed: string }): JSX.Element {
  const { matches, pair } = listing;
  const { change } = useView();
  const list = useRef<HTMLUListElement>(null);
  const wasStepped = useRef(false);
  const place = matches.indexOf(open);
  const first = place - (place % PAGE_SIZE);
  const shown = matches.slice(first, first + PAGE_SIZE);

  function choose(match: Match | undefined, run?: string): void {
    if (!match) return;
    change("conversations", { task: match.task.id, repeat: undefined }, run);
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
    choose(next, "stepping");
  }

  return (
    <div class="task-list">
      <p class="pair">
        Replies {passed}: {pair.map(({ name }) => name).join(" → ")}
      </p>
      <ul ref={list} aria-label="Tasks" onKeyDown={step}>
        {shown.map((match) => (
          <li key={match.task.id}>
            <button
              type="button"
              aria-current={match === open}
              tabIndex={match === open ? 0 : -1}
              onClick={() => choose(match)}
            >
              <Entry match={match} pair={pair} />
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

function Entry({ match, pair }: { match: Match; pair: Arm[] }): JSX.Element {
  const { library } = usePage();
  const { view } = useView();
  const { task, best, find, passes } = match;
  const { turns } = best.conversation;
  // Probes and scripted history are often the same for every task.
  const opening = turns.find(({ probe, status }) => !probe && status !== "scripted") ?? turns[0];
  const counts = passes.map((count) => count?.join("/") ?? "–");
  return (
    <>
      <b title={task.id}>{task.id}</b>
      <span class="number" title={pair.map(({ name }, index) => `${counts[index]} under ${name}`).join(", ")}>
        {counts.join(" → ")}
      </span>
      <small>{(find ? quote(find, view.search) : library.text(opening?.typed)).slice(0, PREVIEW_LENGTH)}</small>
    </>
  );
}

function quote({ place, text }: Find, search: string | undefined): string {
  const at = searchPattern(search)?.exec(text)?.index ?? 0;
  return `${capitalise(PLACES[place].one)}: ${keepEnd(text.slice(0, at), LEAD_IN)}${text.slice(at)}`;
}
