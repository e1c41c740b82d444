import { formatCount, plural } from "../core/format.js";
import type { Span } from "../core/rule.js";
import { excerpt } from "../text/excerpt.js";
import type { Passage } from "../text/passage.js";
import type { Bounds } from "./options.js";
import type { Finding } from "./types.js";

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

/** For things that are found: the span is the first one too many, which the evidence quotes. */
export function occurrenceFinding(passage: Passage, found: readonly Span[], bounds: Bounds, unit: Unit): Finding {
  const finding = countFinding(found.length, bounds, unit);
  const extra = found[bounds.max ?? found.length];
  if (!extra) return finding;
  finding.evidence += `: ${excerpt(passage.slice(extra))}`;
  finding.span = passage.inSource(extra);
  return finding;
}

/** A failure at one place, which no more text could mend. */
export function offence(passage: Passage, span: Span, value: number | string, cause: string): Finding {
  const evidence = `${cause} ${excerpt(passage.slice(span))}`;
  return { pass: false, value, evidence, span: passage.inSource(span), final: true };
}
