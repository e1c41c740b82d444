import type { Span } from "../../core/rule.js";
import { documentOf } from "../reply.js";
import type { Finding, Reply } from "../types.js";

interface Options {
  is: number;
  tolerance?: number;
  at?: "start" | "end";
}

/** Not the digits of a name such as `utf8` or `GPT-4`, nor a part of a version or an address such as `1.2.3`. */
const NUMERAL =
  /(?<![A-Za-z\d_.]|[A-Za-z]-)(?:(?<![)%])[-−][$£€¥]?)?(?:(?:\d{1,3}(?:(?:,|\{,\}|[\u202f\u2009])\d{3}){1,9}(?!\d)|\d{1,30})(?:\.\d{1,30})?|\.\d{1,30})(?:e[-+]?\d{1,3})?(?!\.?\d)/;
const SMALL =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const SPELT = `\\b(?:(?:${TENS.join("|")})(?:[- ](?:${SMALL.slice(1, 10).join("|")}))?|${SMALL.join("|")})\\b`;
const NUMBER = new RegExp(`${NUMERAL.source}|(${SPELT})(?![- ](?:hundred|thousand|million|billion))`, "gi");
const MOST_SHOWN = 5;

export function number(reply: Reply, { is, tolerance = 0, at }: Options): Finding {
  const all = findNumbers(reply);
  // "One" is seldom an answer where there are digits to choose from.
  const numerals = all.filter(({ isSpelt }) => !isSpelt);
  const pool = numerals.length > 0 ? numerals : all;
  const candidates = at ? (at === "start" ? pool.slice(0, 1) : pool.slice(-1)) : is === 1 ? pool : all;
  const slack = tolerance + Math.abs(is) * Number.EPSILON * 4;
  const right = candidates.find(({ value }) => Math.abs(value - is) <= slack);
  if (right) return { pass: true, value: right.value };

  const last = candidates.at(-1);
  if (!last) return { pass: false, value: "none", evidence: `gives no number, where ${is} was expected` };
  const given = [...new Set(candidates.map(({ value }) => value))];
  const shown = `${given.length > MOST_SHOWN ? "…" : ""}${given.slice(-MOST_SHOWN).join(", ")}`;
  const final = at === "start" && !last.isSpelt && last.span[1] < reply.text.length - 1;
  return { pass: false, value: last.value, evidence: `gives ${shown}, not ${is}`, span: last.span, final };
}

/** In code too, but not the numbers of list items. */
function findNumbers(reply: Reply): { value: number; span: Span; isSpelt: boolean }[] {
  const markers = new Set(documentOf(reply).outline.elements["list-item"].map(([start]) => start));
  const text = reply.text.replace(/[０-９]/g, (digit) => digit.normalize("NFKC"));
  return [...text.matchAll(NUMBER)]
    .filter(({ index }) => !markers.has(index))
    .map(({ 0: found, 1: spelt, index }) => ({
      value: spelt ? spelledValue(spelt) : Number(found.replace("−", "-").replace(/[^-+.\de]/gi, "")),
      span: [index, index + found.length],
      isSpelt: spelt !== undefined,
    }));
}

function spelledValue(words: string): number {
  const wordValue = (word: string): number =>
    TENS.includes(word) ? 20 + 10 * TENS.indexOf(word) : SMALL.indexOf(word);
  return words
    .toLowerCase()
    .split(/[- ]/)
    .reduce((sum, word) => sum + wordValue(word), 0);
}
