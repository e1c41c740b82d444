import { isLowSurrogate } from "./characters.js";

/** `Intl.Segmenter` takes quadratic time on Node 20, so it is only ever given this much. */
const PIECE = 200;

const segmenters: Partial<Record<"word" | "grapheme", Intl.Segmenter>> = {};

/** Visits the words, or the characters as a reader sees them, of a range of the text. */
export function forEachSegment(
  granularity: "word" | "grapheme",
  text: string,
  [start, end]: readonly [number, number],
  visit: (start: number, end: number) => void,
): void {
  // A fixed locale, so that counts don't depend on the machine's.
  segmenters[granularity] ??= new Intl.Segmenter("en", { granularity });
  for (let from = start; from < end; ) {
    let to = Math.min(end, from + PIECE);
    if (to < end && isLowSurrogate(text.charCodeAt(to))) to++;
    let next = to;
    for (const { index, segment } of segmenters[granularity].segment(text.slice(from, to))) {
      const stop = from + index + segment.length;
      // The piece may have cut its last segment short, so that one is read again with the next.
      if (stop === to && to < end && index > PIECE / 2) next = from + index;
      else visit(from + index, stop);
    }
    from = next;
  }
}
