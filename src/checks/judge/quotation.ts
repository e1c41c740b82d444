import type { Span } from "../../core/rule.js";
import { fold } from "../../text/look-alikes.js";

/** Words, numbers and symbols. A judge that copies is careless only with what lies between: spaces, marks and Markdown. */
const KEPT = /[\p{L}\p{M}\p{N}\p{So}]+|(?<=\d)[.,](?=\d)/gu;
const ELLIPSIS = /\[?(?:\.{3}|…)\]?/;
const QUOTED = /"([^"]+)"|“([^”]+)”|«([^»]+)»|「([^」]+)」|`([^`]+)`|(?<!\w)['‘](.+?)['’](?!\w)/g;

/** A statement of what the reply lacks, as in "No greeting" or "The reply never names the port". */
const ABSENCE = new RegExp(
  [
    String.raw`^\W*(?:missing|absent|none|nothing|n/a|there (?:is|are) no|no(?! (?:problem|worries|way))(?= [\w"“']))\b`,
    String.raw`^\W*(?:(?:the )?(?:reply|response|answer|assistant) )?(?:does ?n[o'’]t|did ?n[o'’]t|never|lacks|omits|fails to|\w+s no)\b`,
    String.raw`\b(?:is|are) (?:missing|absent|omitted|not (?:given|mentioned|present|included|stated))\W*$`,
  ].join("|"),
  "i",
);

export function withoutQuoteMarks(text: string): string {
  return text.trim().replace(/^["“](.*)["”]$/s, "$1");
}

export function statesAbsence(evidence: string): boolean {
  return ABSENCE.test(evidence);
}

/** Where the text holds these words. They may skip with an ellipsis, or be set in quotation marks within a remark. */
export function findQuotation(evidence: string, text: string): Span | undefined {
  const whole = findInOrder(withoutQuoteMarks(evidence), text);
  if (whole) return whole;
  const spans = Array.from(evidence.matchAll(QUOTED), ([quoted]) => findInOrder(quoted.slice(1, -1), text));
  return spans.every(Boolean) ? spans[0] : undefined;
}

function findInOrder(quoted: string, text: string): Span | undefined {
  const exact = quoted ? text.indexOf(quoted) : -1;
  if (exact >= 0) return [exact, exact + quoted.length];
  const { letters, origins } = lettersOf(text);
  let [start, next]: [number | undefined, number] = [undefined, 0];
  for (const part of quoted.split(ELLIPSIS).map((each) => lettersOf(each).letters)) {
    if (part === "") continue;
    const at = letters.indexOf(part, next);
    if (at < 0) return undefined;
    start ??= origins[at];
    next = at + part.length;
  }
  return start === undefined ? undefined : [start, (origins[next - 1] ?? start) + 1];
}

function lettersOf(text: string): { letters: string; origins: number[] } {
  let letters = "";
  const origins: number[] = [];
  for (const { 0: run, index } of fold(text).matchAll(KEPT)) {
    letters += run;
    for (let at = 0; at < run.length; at++) origins.push(index + at);
  }
  return { letters, origins };
}
