import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { formatCount, plural } from "../../../../core/format.js";
import { usePage } from "../page.js";
import type { Section } from "../parts/section.js";
import { useView } from "../view.js";
import { Filters } from "./filters.js";
import { findMatches, turnTest } from "./search.js";
import { SideBySide } from "./side-by-side.js";
import { TaskList } from "./task-list.js";

export const conversations: Section = {
  id: "conversations",
  label: "Conversations",
  title: "Conversations",
  isShown: ({ library }) => library.seen.all > 0,
  Body: Conversations,
};

function Conversations(): JSX.Element {
  const page = usePage();
  const { view } = useView();
  const filters = JSON.stringify({ ...view, task: undefined, repeat: undefined });
  const test = useMemo(() => turnTest(view, page), [filters]);
  const matches = useMemo(() => findMatches(view, test, page), [test]);
  const asked = matches.find(({ task }) => task.id === view.task);
  const open = asked ?? matches[0];
  return (
    <>
      <LeftOut />
      <Filters />
      <p class="count" role="status">
        {matches.length === 0
          ? "No task matches these filters."
          : `${formatCount(matches.length)} of ${plural(page.library.tasks.length, "task")}`}
        {view.task && !asked && ` (${view.task} is not among them)`}
      </p>
      {open && (
        <div class="reader">
          <TaskList matches={matches} open={open} />
          <SideBySide key={`${filters} ${open.task.id}`} match={open} test={test} />
        </div>
      )}
    </>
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
      {failures} The figures count them all, and transcripts.jsonl holds them all.
    </p>
  );
}
