import type { Rate } from "../../../analysis/report.js";
import { formatCount, plural } from "../../../core/format.js";
import { finePoints, percent, points as plainPoints, pValue, range } from "../../figures.js";

/** A minus as wide as a plus. */
export const withMinus = (figures: string): string => figures.replaceAll("-", "−");

/** A difference between two shares, in percentage points. */
export function points(difference: number): string {
  return withMinus(plainPoints(difference));
}

/** The same for a change with each turn, which over many turns is very small. */
export function slope(perTurn: number): string {
  return withMinus(finePoints(perTurn));
}

/** A round number of percentage points, such as a margin. */
export function pointSize(share: number): string {
  return String(Number((share * 100).toFixed(1)));
}

export function signedBy(format: (size: number) => string): (value: number) => string {
  return (value) => {
    const size = format(Math.abs(value));
    return /[1-9]/.test(size) ? `${value < 0 ? "−" : "+"}${size}` : size;
  };
}

export function interval(low: number | null, high: number | null, format: (value: number) => string): string {
  return range(low, high, format) ?? "no interval";
}

export function describeRate({ rate, low, high, failed, replies, tasks }: Rate): string {
  const average = percent(rate) === percent(1 - failed / replies) ? "" : `, as an average of ${plural(tasks, "task")}`;
  return `${percent(rate)} (${interval(low, high, percent)})${average}; ${formatCount(failed)} of ${plural(replies, "reply", "replies")} failed`;
}

export function formatP(p: number): string {
  const value = pValue(p);
  return value.startsWith("<") ? `p < ${value.slice(1)}` : `p = ${value}`;
}

/** A browser draws nothing for most control characters, such as a terminal's escape, so each becomes its symbol. */
export function showControls(text: string): string {
  return text.replace(/[^\t\n\r -\uffff]/g, (control) => String.fromCharCode(0x2400 + control.charCodeAt(0)));
}

/** A name in quotation marks is the user's own text, so each pattern here takes it whole and looks only around it. */
const PLAIN_SIGNS = /"([^"]*)"|(?<=[ (])-(?=\$?\d)|(?<=\w)'|(?<=\d) (?=K?B\b)/g;
const FINE_SIGNS: Record<string, string> = { "-": "−", "'": "’", " ": "\u00a0" };

/** A sentence that was written for a terminal, with real quotation marks and minus signs, and sizes kept whole. */
export function typeset(sentence: string): string {
  return sentence.replace(PLAIN_SIGNS, (sign, name) => FINE_SIGNS[sign] ?? `“${name}”`);
}
