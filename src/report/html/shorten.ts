import { plural } from "../../core/format.js";
import type { Mark } from "./page-data.js";

const AROUND_MARK = 400;
const MOST_WINDOWS = 8;

type Range = [start: number, end: number];

/** A copy of its own: a slice, or a string built from one, keeps alive the whole of what it was cut from. */
export function detach(text: string): string {
  return ` ${text}`.slice(1);
}

/** Keeps a long text's start, its end and the words around each mark, and says in place what is missing. */
export function shorten(text: string, limit: number, marks: readonly Mark[] = []): { text: string; marks: Mark[] } {
  const pieces: { range: Range; at: number }[] = [];
  let short = "";
  let reached = 0;
  for (const range of keptRanges(text, limit, marks)) {
    if (range[0] > reached) short += `\n[... ${plural(range[0] - reached, "character")} left out of this page ...]\n`;
    pieces.push({ range, at: short.length });
    short += text.slice(...range);
    reached = range[1];
  }
  const move = (offset: number): number => {
    const piece = pieces.findLast(({ range }) => range[0] <= offset);
    return piece ? piece.at + Math.min(offset, piece.range[1]) - piece.range[0] : 0;
  };
  return { text: short, marks: marks.map(([start, end, rule]) => [move(start), move(end), rule]) };
}

function keptRanges(text: string, limit: number, marks: readonly Mark[]): Range[] {
  const wanted: Range[] = [
    [0, Math.floor(limit / 2)],
    ...marks.slice(0, MOST_WINDOWS).map(([start]): Range => [start - AROUND_MARK, start + AROUND_MARK]),
    [text.length - 2 * AROUND_MARK, text.length],
  ];
  const merged: Range[] = [];
  for (const [from, to] of wanted.sort((a, b) => a[0] - b[0])) {
    const [start, end] = [betweenCharacters(text, from), betweenCharacters(text, to)];
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}

/** The nearest offset within the text that does not split a surrogate pair. */
function betweenCharacters(text: string, offset: number): number {
  const within = Math.max(0, Math.min(text.length, offset));
  return (text.codePointAt(within - 1) ?? 0) > 0xffff ? within - 1 : within;
}
