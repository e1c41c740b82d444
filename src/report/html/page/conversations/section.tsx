import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { formatCount, plural } from "../../../../core/format.js";
import { distinct } from "../../../document.js";
import { type Page, type Section, usePage } from "../page.js";
import { RepliesLink } from "../parts/replies-link.js";
import { useFirst } from "../parts/use-first.js";
import { useView, type View } from "../view.js";
import { Filters } from "./filters.js";
import { type Listing, listTasks, type Match } from "./listing.js";
import { PLACE_ORDER, PLACES, type Place } from "./search.js";
import { select } from "./selection.js";
import { SideBySide } from "./side-by-side.js";
import { TaskList } from "./task-list.js";

export const conversations: Section = {
  id: "conversations",
  label: "Conversations",
  title: "Conversations",
  isShown: ({ library }) => library.seen.all > 0,
  Body: Conversations,
};

const REPLY_FILTERS = ["rule", "group", "outcome", "turn", "probe", "asked", "tag", "workspace", "words"] as const;

const choosesReplies = (view: View): boolean => REPLY_FILTERS.some((key) => view[key]);

function Conversations(): JSX.Element {
  const page = usePage();
  const { view } = useView();
  const filters = JSON.stringify({ ...view, task: undefined, repeat: undefined });
  const selection = useMemo(() => select(view, page), [filters]);
  const listing = useMemo(() => listTasks(view, selection, page), [selection]);
  const { matches, pair } = listing;
  const asked = matches.find(({ task }) => task.id === view.task);
  const open = asked ?? matches[0];
  return (
    <>
      <LeftOut />
      <Filters />
      <p class="count" role="status">
        {describe(listing, view, page)}
        {view.task && !asked && ` (${view.task} is not among them)`}
      </p>
      {(view.search || view.flipped || choosesReplies(view)) && <Elsewhere listing={listing} />}
      {open && (
        <div class="reader">
          <TaskList listing={listing} open={open} passed={selection.passed} />
          <SideBySide key={`${filters} ${open.task.id}`} match={open} pair={pair} selection={selection} />
        </div>
      )}
    </>
  );
}

function describe({ matches }: Listing, view: View, { library }: Page): string {
  if (matches.length === 0) return "No task matches these filters.";
  const tasks = plural(matches.length, "task");
  if (view.search) return `Found in ${tasks}: ${describeFinds(matches)}`;
  if (!choosesReplies(view)) return `${formatCount(matches.length)} of ${plural(library.tasks.length, "task")}`;
  const replies = matches.flatMap(({ hits }) => hits).filter(({ turn }) => turn.status !== "scripted");
  return `${plural(replies.length, "reply", "replies")} in ${tasks}`;
}

/** A question or a name is counted once, however many replies answer it. */
function describeFinds(matches: Match[]): string {
  const countIn = (place: Place, { hits }: Match): number => {
    const texts = hits.flatMap(({ finds }) => finds.filter((find) => find.place === place).map(({ text }) => text));
    return place === "reply" || place === "call" || place === "result" ? texts.length : distinct(texts).length;
  };
  return PLACE_ORDER.flatMap((place) => {
    const count = matches.reduce((sum, match) => sum + countIn(place, match), 0);
    return count > 0 ? plural(count, PLACES[place].one, PLACES[place].many) : [];
  }).join(", ");
}

function Elsewhere({ listing: { pair, elsewhere } }: { listing: Listing }): JSX.Element | null {
  const { view } = useView();
  const [shown, more] = useFirst(elsewhere, 3);
  if (elsewhere.length === 0) return null;
  return (
    <p class="count elsewhere">
      That is under {pair.map(({ name }) => name).join(" and ")}. More match under:{" "}
      {shown.map(({ arm, tasks }) => (
        <RepliesLink key={arm.index} arm={arm} view={{ ...view, arm: arm.name, repeat: undefined }}>
          {arm.name} ({plural(tasks, "task")})
        </RepliesLink>
      ))}
      {more}
    </p>
  );
}

function LeftOut(): JSX.Element | null {
  const { seen, leftOut } = usePage().library;
  if (leftOut.all === 0) return null;
  const failures =
    leftOut.failing === 0
      ? "Every conversation with a failure is here."
      : `Failures come first, but ${formatCount(leftOut.failing)} of the ${formatCount(seen.failing)} with one did not fit.`;
  return (
    <p class="notice">
      To stay under 10 MB, this page left out {formatCount(leftOut.all)} of {plural(seen.all, "conversation")}.{" "}
      {failures} The figures above count them all, the list below only those that are here, and transcripts.jsonl holds
      them all.
    </p>
  );
}
