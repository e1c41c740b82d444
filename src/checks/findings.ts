import { formatCount, plural } from "../core/format.js";
import type { Span } from "../core/rule.js";
import { excerpt } from "../text/excerpt.js";
import type { Passage } from "../text/passage.js";
import type { Bounds, Rate } from "./options.js";
import type { Finding } from "./types.js";

const MOST_MARKED = 100;

/** What is counted, in the singular and, where an "s" won't do, the plural. */
export type Unit = readonly [one: string, many?: string];

/** A count against its bounds. More text can mend too few, but never too many. */
export function countFinding(count: number, { min = 0, max = Infinity }: Bounds, unit: Unit): Finding {
  if (count >= min && count <= max) return { pass: true, value: count };
  const bound = count < min ? `under the minimum of ${formatCount(min)}` : `over the limit of ${formatCount(max)}`;
  const evidence = max === 0 ? plural(count, ...unit) : `${plural(count, ...unit)}, ${bound}`;
  return { pass: false, value: count, evidence, final: count > max };
}

/** For a length: the span is all that lies past the limit. */
export function lengthFinding(passage: Passage, parts: readonly Span[], bounds: Bounds, unit: Unit): Finding {
  const finding = countFinding(parts.length, bounds, unit);
  const [first, last] = [parts[bounds.max ?? parts.length], parts.at(-1)];
  if (first && last) finding.span = passage.inSource([first[0], last[1]]);
  return finding;
}

/**
 * For things that are found: the span is the first one too many, which the evidence quotes.
 * A rate is taken over the words of `measured`.
 */
export function occurrenceFinding(
  passage: Passage,
  found: readonly Span[],
  bounds: Rate,
  unit: Unit,
  measured = passage,
): Finding {
  const size = Number.parseInt(bounds.per ?? "", 10);
  // A reply of emoji alone has no words, and must not pass for that.
  const words = size ? Math.max(1, measured.wordCount) : 0;
  const finding = size
    ? rateFinding(found.length, words, size, bounds, unit)
    : countFinding(found.length, bounds, unit);
  const allowed = bounds.max === undefined ? found.length : Math.floor(size ? (bounds.max * words) / size : bounds.max);
  const extra = found[allowed];
  if (finding.pass || !extra) return finding;
  const { text, span } = passage.quote(extra);
  return {
    ...finding,
    evidence: `${finding.evidence}: ${excerpt(text)}`,
    span,
    moreSpans: besides(passage, extra, found),
  };
}

/** More text can mend a rate, unless none at all are allowed. */
function rateFinding(
  count: number,
  words: number,
  size: number,
  { min = 0, max = Infinity }: Bounds,
  unit: Unit,
): Finding {
  const value = (count * size) / words;
  if (value >= min && value <= max) return { pass: true, value };
  const bound = value < min ? `under the minimum of ${min}` : `over the limit of ${max}`;
  const rate = `${Number(value.toFixed(2))} per ${plural(size, "word")}`;
  const evidence = `${plural(count, ...unit)} in ${plural(words, "word")} is ${rate}, ${bound}`;
  return { pass: false, value, evidence, final: max === 0 };
}

/** A failure at one place, or at the first of `all`, which no more text could mend. */
export function offence(
  passage: Passage,
  place: Span,
  value: number | string,
  cause: string,
  all: readonly Span[] = [],
): Finding {
  const { text, span } = passage.quote(place);
  return {
    pass: false,
    value,
    evidence: `${cause} ${excerpt(text)}`,
    span,
    moreSpans: besides(passage, place, all),
    final: true,
  };
}

function besides(passage: Passage, quoted: Span, all: readonly Span[]): Span[] | undefined {
  const others = all.slice(0, MOST_MARKED).filter((span) => span !== quoted);
  return others.length > 0 ? others.map((span) => passage.inSource(span)) : undefined;
}
