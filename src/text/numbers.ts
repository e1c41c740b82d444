import type { Span } from "../core/rule.js";

export interface FoundNumber {
  value: number;
  /** Its other readings: "24/7" may be two numbers, and "2 million" may answer "how many million?". */
  parts: number[];
  span: Span;
  isSpelt: boolean;
}

const SMALL = (
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen " +
  "seventeen eighteen nineteen"
).split(" ");
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const SCALES = new Map(Object.entries({ hundred: 1e2, thousand: 1e3, million: 1e6, billion: 1e9, trillion: 1e12 }));

/** Not the digits of a name such as `utf8` or `GPT-4`, nor a part of a version or an address such as `1.2.3`. */
const START = String.raw`(?<![a-z\d]|[a-z\d]_|[a-z]-|\d\.)`;
const SIGN = "(?:(?<![)%])[-−–][$£€¥]?)?";
const WHOLE = String.raw`\d{1,3}(?:(?:,|\{,\}|[\u00a0\u202f\u2009])\d{3}){1,9}(?!\d)|\d{1,30}`;
const DECIMAL = String.raw`(?:(?:${WHOLE})(?:\.\d{1,30})?|(?<!\.)\.\d{1,30})(?:e[-+]?\d{1,3})?(?!\.?\d)`;
const SCALE = `(?:${[...SCALES.keys()].join("|")})`;
const NUMERAL = String.raw`${START}(?<numeral>${SIGN}${DECIMAL})(?: (?<scale>${SCALE})\b|(?<!/\d{1,30})/(?<divisor>[1-9]\d{0,9})(?![\d/]|[.,]\d))?`;
const TEX_FRACTION = String.raw`(?<minus>-)?\\[dt]?frac\{(?<top>-?\d{1,10})\}\{(?<bottom>[1-9]\d{0,9})\}`;
const UNDER_100 = String.raw`(?:(?:${TENS.join("|")})(?:[- ](?:${SMALL.slice(1, 10).join("|")}))?|${SMALL.join("|")})\b`;
const SPELT = String.raw`\b(?<spelt>(?:${UNDER_100}|a(?= ${SCALE}\b))(?:[- ]${SCALE}\b(?: (?:and )?${UNDER_100})?){0,6})`;
const NUMBER = new RegExp(`${NUMERAL}|${TEX_FRACTION}|${SPELT}`, "gi");

/** Numerals, with a point for decimals; fractions; and whole numbers in English words. */
export function findNumbers(text: string): FoundNumber[] {
  const plain = text.replace(/[０-９]/g, (digit) => digit.normalize("NFKC"));
  return Array.from(plain.matchAll(NUMBER), ({ 0: found, index, groups = {} }) => {
    const [value = Number.NaN, ...parts] = readings(groups);
    return { value, parts, span: [index, index + found.length], isSpelt: groups.spelt !== undefined };
  });
}

function readings({
  numeral,
  scale,
  divisor,
  minus,
  top,
  bottom,
  spelt = "",
}: Partial<Record<string, string>>): number[] {
  if (top) return [((minus ? -1 : 1) * Number(top)) / Number(bottom)];
  if (!numeral) return [speltValue(spelt)];
  const value = Number(numeral.replace(/[−–]/, "-").replace(/[^-+.\de]/gi, ""));
  if (divisor) return [value / Number(divisor), value, Number(divisor)];
  return scale ? [value * (SCALES.get(scale.toLowerCase()) ?? 1), value] : [value];
}

function speltValue(words: string): number {
  let [total, group] = [0, 0];
  for (const word of words.toLowerCase().split(/[- ]/)) {
    const scale = SCALES.get(word);
    if (scale === 100) group *= scale;
    else if (scale) [total, group] = [total + group * scale, 0];
    else if (TENS.includes(word)) group += 20 + 10 * TENS.indexOf(word);
    else if (word !== "and") group += word === "a" ? 1 : SMALL.indexOf(word);
  }
  return total + group;
}
