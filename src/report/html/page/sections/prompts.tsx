import { type Change, diffLines, diffWordsWithSpace } from "diff";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { plural } from "../../../../core/format.js";
import { distinct } from "../distinct.js";
import { type Page, usePage } from "../page.js";
import type { Section } from "../parts/section.js";
import { type Option, Select } from "../parts/select.js";
import { useView } from "../view.js";

export const prompts: Section = {
  id: "prompts",
  label: "Prompts",
  title: "How the prompts differ",
  isShown: (page) => distinct(promptsOf(page).values()).length > 1,
  Body: Prompts,
};

/** Bounds the work on texts that have little in common; they are then shown as wholly replaced. */
const EFFORT = { maxEditLength: 600 };
const CONTEXT_LINES = 2;

/** Each variant's system prompt, once, by the name of the first arm that sent it. */
function promptsOf({ library }: Page): Map<string, string> {
  // A workspace adds to the prompt, so all are read from one task where that is possible.
  const task = library.tasks.find(({ byArm }) => byArm.size === library.arms.length);
  const seen = new Set<string>();
  const found = new Map<string, string>();
  for (const arm of library.arms) {
    const [first] = (task ?? library.tasks.find(({ byArm }) => byArm.has(arm)))?.byArm.get(arm) ?? [];
    const text = library.text(first?.system);
    const key = JSON.stringify([arm.source, arm.variant, first?.system]);
    if (!seen.has(key)) found.set(arm.name, text);
    seen.add(key);
  }
  return found;
}

function Prompts(): JSX.Element {
  const page = usePage();
  const { view, change } = useView();
  const texts = useMemo(() => promptsOf(page), [page]);
  const names = [...texts.keys()];
  const known = (name: string | undefined): string | undefined => names.find((other) => other === name);
  const [baseline] = [...page.baselines.values()].flat().filter(({ name }) => texts.has(name));
  const from = known(view.from) ?? baseline?.name ?? names[0] ?? "";
  const others = names.filter((name) => texts.get(name) !== texts.get(from));
  const to = known(view.to) ?? others.find((name) => texts.get(name)) ?? others[0] ?? "";
  const options = names.map((name): Option => [name, name]);
  const [before, after] = [texts.get(from) ?? "", texts.get(to) ?? ""];
  const lines = useMemo(() => drawDiff(before, after), [before, after]);
  return (
    <>
      <div class="filters">
        <Select
          label="From"
          value={from}
          options={options}
          onChange={(value) => change("prompts", { from: value, to })}
        />
        <Select label="To" value={to} options={options} onChange={(value) => change("prompts", { from, to: value })} />
      </div>
      {before === after ? <p class="lede">These system prompts are the same.</p> : <div class="diff">{lines}</div>}
    </>
  );
}

function drawDiff(before: string, after: string): JSX.Element[] {
  const [old, current] = [before && `${before}\n`, after && `${after}\n`];
  const changes: Pick<Change, "value" | "added" | "removed">[] = diffLines(old, current, EFFORT) ?? [
    { value: old, added: false, removed: true },
    { value: current, added: true, removed: false },
  ];
  return changes.map(({ value, added, removed }, index) => {
    if (!added && !removed) return <Unchanged key={index} text={value} />;
    const other = changes[added ? index - 1 : index + 1];
    const isRewrite = other && (other.added || other.removed);
    const words = isRewrite ? rewordings(added ? other.value : value, added ? value : other.value) : undefined;
    const Changed = added ? "ins" : "del";
    return (
      <div key={index} class={added ? "added" : "removed"}>
        {words ? (
          words
            .filter((word) => !(added ? word.removed : word.added))
            .map((word, place) =>
              word.added || word.removed ? <Changed key={place}>{word.value}</Changed> : word.value,
            )
        ) : (
          <Changed class="whole">{value}</Changed>
        )}
      </div>
    );
  });
}

/** Marking words helps only when most of them stayed. */
function rewordings(before: string, after: string): Change[] | undefined {
  const words = diffWordsWithSpace(before, after, EFFORT);
  const kept = words?.reduce((sum, { value, added, removed }) => sum + (added || removed ? 0 : value.trim().length), 0);
  return kept && kept > Math.min(before.length, after.length) / 3 ? words : undefined;
}

function Unchanged({ text }: { text: string }): JSX.Element {
  const lines = text.split(/(?<=\n)/);
  const hidden = lines.slice(CONTEXT_LINES, -CONTEXT_LINES);
  if (hidden.length < 3) return <div>{text}</div>;
  return (
    <>
      <div>{lines.slice(0, CONTEXT_LINES).join("")}</div>
      <details>
        <summary>{plural(hidden.length, "unchanged line")}</summary>
        <div>{hidden.join("")}</div>
      </details>
      <div>{lines.slice(-CONTEXT_LINES).join("")}</div>
    </>
  );
}
