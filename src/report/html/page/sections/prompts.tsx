import { type Change, diffLines, diffWordsWithSpace } from "diff";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { ArmRef } from "../../../../analysis/report.js";
import { plural } from "../../../../core/format.js";
import { distinct, groupBy } from "../../../document.js";
import type { Arm } from "../arms.js";
import { type Page, type Section, usePage } from "../page.js";
import { type Option, Select } from "../parts/select.js";
import { useView, type View } from "../view.js";

export const prompts: Section = {
  id: "prompts",
  label: "Prompts",
  title: "How the prompts differ",
  isShown: (page) => distinct(promptsOf(page).map(({ text }) => text)).length > 1,
  Body: Prompts,
};

interface Prompt {
  name: string;
  text: string;
  arms: Arm[];
}

/** Bounds the work on texts that have little in common; they are then shown as wholly replaced. */
const EFFORT = { maxEditLength: 600 };
const CONTEXT_LINES = 2;

/** Each variant's system prompt, once. Where it differs between models, each is named by the first arm that sent it. */
function promptsOf({ library }: Page): Prompt[] {
  // A workspace adds to the prompt, so all are read from one task where that is possible.
  const common = library.tasks.find(({ byArm }) => byArm.size === library.arms.length);
  const sent = library.arms.map((arm) => {
    const [first] = (common ?? library.tasks.find(({ byArm }) => byArm.has(arm)))?.byArm.get(arm) ?? [];
    return { arm, text: library.text(first?.system) };
  });
  const byVariant = groupBy(sent, ({ arm: { variant, source } }) => (source ? `${variant} (${source})` : variant));
  return [...byVariant].flatMap(([variant, uses]) => {
    const byText = groupBy(uses, ({ text }) => text);
    return [...byText].map(([text, alike]) => {
      const arms = alike.map(({ arm }) => arm);
      return { name: byText.size > 1 ? (arms[0]?.name ?? variant) : variant, text, arms };
    });
  });
}

function Prompts(): JSX.Element {
  const page = usePage();
  const { view, change } = useView();
  const all = useMemo(() => promptsOf(page), [page]);
  const sentBy = (ref: ArmRef | undefined): Prompt | undefined =>
    ref && all.find(({ arms }) => arms.some((arm) => arm === page.armOf(ref)));
  const from = all.find(({ name }) => name === view.from) ?? sentBy(page.pairs[0]?.baseline) ?? all[0];
  const others = all.filter(({ text }) => text !== from?.text);
  const likely = [...page.pairs.map(({ candidate }) => sentBy(candidate)), ...others];
  const to =
    all.find(({ name }) => name === view.to) ?? likely.find((each) => each?.text && others.includes(each)) ?? others[0];
  const options = all.map(({ name }): Option => [name, name]);
  const [before, after] = [from?.text ?? "", to?.text ?? ""];
  const choose = (changes: View): void => change("prompts", { from: from?.name, to: to?.name, ...changes });
  const lines = useMemo(() => drawDiff(before, after), [before, after]);
  return (
    <>
      <div class="filters">
        <Select label="From" value={from?.name} options={options} onChange={(name) => choose({ from: name })} />
        <Select label="To" value={to?.name} options={options} onChange={(name) => choose({ to: name })} />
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
