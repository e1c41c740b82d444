import type { Span } from "../../core/rule.js";
import { excerpt } from "../../text/excerpt.js";
import { fold } from "../../text/look-alikes.js";
import { plainForm } from "../../text/passage.js";
import { documentOf } from "../reply.js";
import type { Finding, Reply } from "../types.js";

const WRAPPING = /[\s"'`*_.!。！「」«»]/;
const GROUPED_NUMBER = /^-?\d{1,3}(?:,\d{3}){1,9}(?:\.\d+)?$/;
/** "(b)" or "b)", from a multiple-choice question. */
const CHOICE = /^\(?([a-z\d])\)$/;
const SHORTEST_LIKENESS = 4;

/** The whole reply is the answer, apart from letter case, spacing, emphasis, quotes and a closing full stop. */
export function answer(reply: Reply, options: { is: string | number | readonly (string | number)[] }): Finding {
  const accepted = [options.is].flat().map(String);
  const { prose, outline } = documentOf(reply);
  const readings = [reply.text.replace(/^\s*```.*\n/, "")];
  // Prose drops code, so it is the whole reply only when there is none.
  if (outline.elements["code-block"].length + outline.elements["inline-code"].length === 0) readings.push(prose.text);
  const given = readings.map(bare);
  const value = excerpt(reply.text).slice(1, -1);
  if (accepted.some((text) => given.includes(bare(text)))) return { pass: true, value };
  return {
    pass: false,
    value,
    evidence: `answers ${excerpt(reply.text)}, not ${accepted.map((text) => excerpt(text)).join(" or ")}`,
    final: !accepted.some((text) => given.some((start) => bare(text).startsWith(start))),
  };
}

function bare(text: string): string {
  const folded = plainForm(text.normalize("NFC"));
  let [start, end] = [0, folded.length];
  // A leading dot is part of ".env" and ".5".
  while (start < end && folded[start] !== "." && WRAPPING.test(folded[start] ?? "")) start++;
  while (end > start && WRAPPING.test(folded[end - 1] ?? "")) end--;
  const inner = start < end ? folded.slice(start, end) : folded.trim();
  if (GROUPED_NUMBER.test(inner)) return inner.replaceAll(",", "");
  return CHOICE.exec(inner)?.[1] ?? inner.replace(/\s+/g, " ");
}

/** Each text is in the reply character for character, in code or out of it. */
export function intact(reply: Reply, options: { text: string | readonly string[] }): Finding {
  const planted = [options.text].flat().map((text) => text.trim());
  const holds = (text: string): boolean =>
    reply.text.includes(text) || reply.prose.includes(text) || reply.text.includes(text.replaceAll("\n", "\r\n"));
  const lost = planted.filter((text) => !holds(text));
  const value = planted.length - lost.length;
  const [first] = lost;
  if (first === undefined) return { pass: true, value };
  const span = nearestCopy(reply.text, first);
  const changed = span ? `; it has ${excerpt(reply.text.slice(...span))}` : "";
  return { pass: false, value, evidence: `lacks ${excerpt(first)} as it was given${changed}`, span };
}

/** Where the reply has the longest start of the text, if that is a good part of it. */
function nearestCopy(reply: string, text: string): Span | undefined {
  const [haystack, needle] = [fold(reply), fold(text)];
  let [length, most] = [0, needle.length];
  while (length < most) {
    const middle = (length + most + 1) >> 1;
    if (haystack.includes(needle.slice(0, middle))) length = middle;
    else most = middle - 1;
  }
  if (length < Math.max(SHORTEST_LIKENESS, text.length / 3)) return undefined;
  const start = haystack.indexOf(needle.slice(0, length));
  return [start, Math.min(reply.length, start + text.length)];
}
