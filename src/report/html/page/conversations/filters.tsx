import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { capitalise } from "../../../../core/format.js";
import { GROUPS } from "../../../../core/rule.js";
import { distinct } from "../../../document.js";
import { type Page, usePage } from "../page.js";
import { type Option, Select } from "../parts/select.js";
import { useView, type View } from "../view.js";
import { PLACE_ORDER, PLACES } from "./search.js";

interface Filter {
  key: keyof View;
  label: string;
  blank: string;
  options: Option[];
}

const OUTCOMES: Option[] = [
  ["fail", "Failed"],
  ["pass", "Passed"],
  ["error", "Not scored"],
];

const ASKED: Option[] = [
  ["probes", "A probe"],
  ["turns", "A turn"],
];

const SEARCHED = PLACE_ORDER.map((place): Option => [place, capitalise(PLACES[place].many)]);

function filtersFor({ arms, library, report }: Page): Filter[] {
  const asOptions = (values: string[]): Option[] => distinct(values).map((value) => [value, value]);
  const conversations = library.tasks.flatMap(({ byArm }) => [...byArm.values()].flat());
  const turns = conversations.flatMap((conversation) => conversation.turns);
  const numbers = distinct(turns.map(({ number }) => number)).sort((a, b) => a - b);
  const tags = distinct(turns.map((turn) => turn.tags)).flatMap(library.list);
  const groups = GROUPS.filter((group) => report.rules.some((rule) => rule.group === group));
  const ifChoice = (options: Option[]): Option[] => (options.length > 1 ? options : []);
  return [
    { key: "arm", label: "Setup", blank: "Any", options: ifChoice(asOptions(library.arms.map(({ name }) => name))) },
    {
      key: "beside",
      label: "Beside",
      blank: "Its counterpart",
      options: arms.length > 2 ? asOptions(arms.map(({ name }) => name)) : [],
    },
    {
      key: "rule",
      label: "Rule",
      blank: "Any",
      options: asOptions(arms.flatMap(({ rules }) => rules.map(({ id }) => id))),
    },
    {
      key: "group",
      label: "Group",
      blank: "Any",
      options: ifChoice(groups.map((group) => [group, capitalise(group)])),
    },
    { key: "outcome", label: "Outcome", blank: "Any", options: OUTCOMES },
    { key: "turn", label: "Turn", blank: "Any", options: ifChoice(asOptions(numbers.map(String))) },
    { key: "probe", label: "Probe", blank: "Any", options: asOptions(turns.flatMap(({ probe }) => probe ?? [])) },
    { key: "asked", label: "Asked as", blank: "Any", options: turns.some(({ probe }) => probe) ? ASKED : [] },
    { key: "tag", label: "Tag", blank: "Any", options: asOptions(tags.sort()) },
    {
      key: "workspace",
      label: "Workspace",
      blank: "Any",
      options: asOptions(conversations.flatMap(({ workspace }) => workspace ?? [])),
    },
    // Only a bar of the lengths sets it.
    { key: "words", label: "Words", blank: "Any", options: [] },
  ];
}

export function Filters(): JSX.Element {
  const page = usePage();
  const { view, change } = useView();
  const filters = useMemo(() => filtersFor(page), [page]);
  const set = (changes: View, run?: string): void =>
    change("conversations", { task: undefined, repeat: undefined, ...changes }, run);
  const choose = (key: keyof View, value: string): void =>
    set({ ...(key === "rule" && { group: undefined }), ...(key === "group" && { rule: undefined }), [key]: value });
  const keys: (keyof View)[] = [...filters.map(({ key }) => key), "search", "in", "flipped"];
  return (
    <search class="filters" aria-label="Conversations">
      {filters
        .filter(({ key, options }) => options.length > 0 || (key !== "beside" && view[key]))
        .map(({ key, ...filter }) => (
          <Select key={key} {...filter} value={view[key]} onChange={(value) => choose(key, value)} />
        ))}
      <label class="field wide">
        <span>Search</span>
        <input
          type="search"
          value={view.search ?? ""}
          placeholder="Text, tool or task"
          onInput={(event) => set({ search: event.currentTarget.value }, "typing")}
        />
      </label>
      {view.search && (
        <Select
          label="Search in"
          blank="Everything"
          value={view.in}
          options={SEARCHED}
          onChange={(value) => set({ in: value })}
        />
      )}
      {page.arms.length > 1 && (
        <label class="toggle">
          <input
            type="checkbox"
            checked={Boolean(view.flipped)}
            onChange={(event) => set({ flipped: event.currentTarget.checked ? "1" : undefined })}
          />
          Only tasks that flipped
        </label>
      )}
      <button
        type="button"
        disabled={!keys.some((key) => view[key])}
        onClick={() => set(Object.fromEntries(keys.map((key) => [key, undefined])))}
      >
        Clear filters
      </button>
    </search>
  );
}
