import { plural } from "../../core/format.js";
import type { Span } from "../../core/rule.js";
import type { Element } from "../../text/markdown/types.js";
import { occurrenceFinding, offence } from "../findings.js";
import type { Rate, Scope } from "../options.js";
import { documentOf, passageOf } from "../reply.js";
import type { Finding, Reply } from "../types.js";

const UNITS: Partial<Record<Element, string>> = {
  bold: "bold phrase",
  italic: "italic phrase",
  "code-block": "code block",
  "inline-code": "code span",
  quote: "block quote",
};

export function markdown(reply: Reply, options: Rate & { element: Element }): Finding {
  const { all, prose, outline } = documentOf(reply);
  const { element } = options;
  return occurrenceFinding(all, outline.elements[element], options, [UNITS[element] ?? element], prose);
}

export function listItems(reply: Reply, options: Rate): Finding {
  const { all, prose, outline } = documentOf(reply);
  const { list: lists, "list-item": items } = outline.elements;
  const groups = options.per === "list" && lists.length > 0 ? within(lists, items) : [items];
  const findings = groups.map((group) => occurrenceFinding(all, group, options, ["list item"], prose));
  const longest = findings.reduce((a, b) => (Number(b.value) > Number(a.value) ? b : a));
  const worst = longest.pass ? (findings.find(({ pass }) => !pass) ?? longest) : longest;
  const moreSpans = findings
    .flatMap(({ span, moreSpans: more = [] }) => (span ? [span, ...more] : []))
    .filter((span) => span !== worst.span);
  return moreSpans.length > 0 ? { ...worst, moreSpans } : worst;
}

export function sentenceLength(reply: Reply, options: Scope & { max: number }): Finding {
  const passage = passageOf(reply, options);
  const lengths = within(passage.sentences, passage.words).map((words) => words.length);
  const most = lengths.reduce((a, b) => Math.max(a, b), 0);
  const longest = passage.sentences[lengths.indexOf(most)];
  if (!longest || most <= options.max) return { pass: true, value: most };
  const tooLong = passage.sentences.filter((_, index) => (lengths[index] ?? 0) > options.max);
  const cause = `${plural(most, "word")} in one sentence, over the limit of ${options.max}:`;
  return offence(passage, longest, most, cause, tooLong);
}

/** The parts that start in each whole. Both lists are in order. */
function within(wholes: readonly Span[], parts: readonly Span[]): Span[][] {
  let next = 0;
  return wholes.map(([, end]) => {
    const first = next;
    while ((parts[next]?.[0] ?? end) < end) next++;
    return parts.slice(first, next);
  });
}
