import { type FoundNumber, findNumbers } from "../../text/numbers.js";
import { documentOf } from "../reply.js";
import type { Finding, Reply } from "../types.js";

interface Options {
  is: number;
  tolerance?: number;
  at?: "start" | "end";
}

const MOST_SHOWN = 5;

export function number(reply: Reply, { is, tolerance = 0, at }: Options): Finding {
  const all = numbersOf(reply);
  // "One" is seldom an answer where there are digits to choose from.
  const numerals = all.filter(({ isSpelt }) => !isSpelt);
  const pool = numerals.length > 0 ? numerals : all;
  const candidates = at ? (at === "start" ? pool.slice(0, 1) : pool.slice(-1)) : is === 1 ? pool : all;
  const slack = tolerance + Math.abs(is) * Number.EPSILON * 4;
  const right = candidates
    .flatMap(({ value, parts }) => (at ? [value] : [value, ...parts]))
    .find((value) => Math.abs(value - is) <= slack);
  if (right !== undefined) return { pass: true, value: right };

  const last = candidates.at(-1);
  if (!last) return { pass: false, value: "none", evidence: `gives no number, where ${is} was expected` };
  const given = [...new Set(candidates.map(({ value }) => value))];
  const shown = `${given.length > MOST_SHOWN ? "…" : ""}${given.slice(-MOST_SHOWN).join(", ")}`;
  // A reply cut just after "2" may have been about to say "2 million".
  const final = at === "start" && !last.isSpelt && !/^[.,/ ]?[a-z]{0,8}$/i.test(reply.text.slice(last.span[1]));
  return { pass: false, value: last.value, evidence: `gives ${shown}, not ${is}`, span: last.span, final };
}

/** In code too, but not the numbers of list items. */
function numbersOf(reply: Reply): FoundNumber[] {
  const { outline, all } = documentOf(reply);
  const markers = new Set(outline.elements["list-item"].map(([start]) => start));
  return findNumbers(all.plain.text)
    .map((found) => ({ ...found, span: all.plain.inSource(found.span) }))
    .filter(({ span }) => !markers.has(span[0]));
}
