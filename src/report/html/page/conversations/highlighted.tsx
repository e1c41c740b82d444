import type { JSX } from "preact";
import { distinct } from "../../../document.js";
import type { Mark } from "../../page-data.js";
import { showControls } from "../format.js";
import { useView } from "../view.js";
import { searchPattern } from "./search.js";

const MOST_FINDS = 200;

interface Props {
  text: string;
  marks?: Mark[];
  isInline?: boolean;
}

/** Text as it was written, with what broke a rule and what was searched for marked. Marks may overlap. */
export function Highlighted({ text, marks = [], isInline }: Props): JSX.Element {
  const { view } = useView();
  const pattern = searchPattern(view.search, "g");
  const finds = (pattern ? [...text.matchAll(pattern)] : [])
    .slice(0, MOST_FINDS)
    .map(({ index, 0: found }) => [index, index + found.length] as const);
  // Under a rule filter, a long span of another rule would drown the one that was asked for.
  const shown = marks.filter(([, , rule]) => !view.rule || rule === view.rule);
  const ends = shown.flatMap((mark) => [mark[0], mark[1]]);
  const cuts = distinct([0, text.length, ...finds.flat(), ...ends]).sort((a, b) => a - b);
  return (
    <span class={isInline ? undefined : "text"} dir="auto">
      {cuts.slice(0, -1).map((start, index) => {
        const covers = ([from, to]: readonly [number, number, ...unknown[]]): boolean => from <= start && start < to;
        const piece = showControls(text.slice(start, cuts[index + 1]));
        const content = finds.some(covers) ? <span class="found">{piece}</span> : piece;
        const rules = distinct(shown.filter(covers).map(([, , rule]) => rule));
        if (rules.length === 0) return content;
        return (
          <mark key={start} class={rules.length > 1 ? "several" : undefined} title={`Breaks ${rules.join(", ")}`}>
            {content}
          </mark>
        );
      })}
    </span>
  );
}
