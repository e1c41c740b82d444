import type { Span } from "../core/rule.js";

export interface FoundNumber {
  value: number;
  /** Its other readings: "24/7" may be two numbers, and "2 million" may answer "how many million?". */
  parts: number[];
  span: Span;
  isSpelt: boolean;
}

/** Each is at the index of its value. */
export const SMALL = (
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen " +
  "seventeen eighteen nineteen"
).split(" ");
export const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const SCALES = new Map(Object.entries({ hundred: 1e2, thousand: 1e3, million: 1e6, billion: 1e9, trillion: 1e12 }));

/** Not the digits of a name such as `utf8` or `GPT-4`, nor a part of a version or an address such as `1.2.3`. */
const START = String.raw`(?<![a-z\d]|[a-z\d]_|[a-z]-|\d\.)`;
const CURRENCY = String.raw`(?:(?:US)?\\?[$£€¥₹]){1,2}`;
/** A minus may stand before a currency, and TeX may brace or space it. */
const SIGN = String.raw`(?<minus>(?<![)%}])(?:[-–]|\{-\})(?:\\[,!])?(?:${CURRENCY})?|(?<!(?:\d|(?:${[...SMALL, ...TENS].join("|")})|\bor|\b[b-z]) )\b(?:minus|negative) )?`;
const SEPARATOR = String.raw`,(?:\\!)?|\{,\}|\\[,;: ]|\\thinspace ?|['’~\u00a0\u2007\u2009\u202f]`;
const WHOLE = String.raw`\d{1,3}(?:(?:${SEPARATOR})\d{3}){1,9}(?!\d)|\d{1,30}`;
const DECIMAL = String.raw`(?:(?:${WHOLE})(?:(?:\.|\{\.\})\d{1,30})?|(?<!\.)\.\d{1,30})(?:e[-+]?\d{1,3})?(?!\.?\d)`;
const SCALE = `(?:${[...SCALES.keys()].join("|")})`;
const SPACE = String.raw`[ \u00a0\u2009\u202f]`;
/** `½` or `\frac{1}{2}`. */
const FRACTION = String.raw`[¼-¾⅐-⅞]|\\[dt]?frac(?:\{-?\d{1,10}\}\{[1-9]\d{0,9}\}|\d[1-9])`;
/** What a numeral may go on with: "2 million", "3/4", "2½" or "2 1/2", and "6 × 10²³". */
const TAIL = [
  String.raw`${SPACE}(?<scale>${SCALE})\b`,
  String.raw`(?<!/\d{1,30})/(?<divisor>[1-9]\d{0,9})(?![\d/]|[.,]\d)`,
  String.raw`(?<part>${SPACE}?(?:${FRACTION})|${SPACE}(?:1/2|[12]/3|[13]/4|[1357]/8)(?![\d/]))`,
  String.raw`${SPACE}?(?:[×x*·⋅]|\\times|\\cdot)${SPACE}?10(?<power>\^[{(]?[-+]?\d{1,3}[})]?|⁻?[⁰¹²³⁴-⁹]{1,3})`,
].join("|");
const UNDER_100 = String.raw`(?:(?:${TENS.join("|")})(?:[- ](?:${SMALL.slice(1, 10).join("|")}))?|${SMALL.join("|")})\b`;
const SPELT = String.raw`\b(?<spelt>(?:${UNDER_100}|a(?= ${SCALE}\b))(?:[- ]${SCALE}\b(?: (?:and )?${UNDER_100})?){0,6})`;
const NUMBER = new RegExp(
  String.raw`(?:${START}|(?=[\\¼-¾⅐-⅞])|(?<=[a-z]-)(?=[a-z]))${SIGN}(?:(?<numeral>${DECIMAL})(?:${TAIL})?|(?<fraction>${FRACTION})|${SPELT})`,
  "gi",
);
/** The zero of each script's digits: wide, Arabic, Persian, Devanagari, Bengali and Thai. */
const ZEROS = [0xff10, 0x660, 0x6f0, 0x966, 0x9e6, 0xe50];

/** Numerals, with a point for decimals, plain or typeset; fractions; and whole numbers in English words. */
export function findNumbers(text: string): FoundNumber[] {
  return Array.from(inAscii(text).matchAll(NUMBER), ({ 0: found, index, groups = {} }) => {
    const { minus = "", spelt } = groups;
    // A dash before a word is no minus: "options -one, two".
    const isNegative = minus !== "" && (spelt === undefined || minus.endsWith(" "));
    const [size = Number.NaN, top, ...rest] = readings(groups);
    const sign = isNegative && size !== 0 ? -1 : 1;
    const parts = top === undefined ? [] : [sign * top, ...rest];
    return { value: sign * size, parts, span: [index, index + found.length], isSpelt: spelt !== undefined };
  });
}

/** Offset for offset. */
function inAscii(text: string): string {
  return text
    .replace(/[‐‑‒−﹣－]/g, "-")
    .replace(/[⁄∕]/g, "/")
    .replace(/(?![0-9])\p{Nd}/gu, (digit) => {
      const value = ZEROS.map((zero) => digit.charCodeAt(0) - zero).find((offset) => offset >= 0 && offset <= 9);
      return String(value ?? digit);
    });
}

function readings({
  numeral,
  scale,
  divisor,
  part,
  power,
  fraction,
  spelt = "",
}: Partial<Record<string, string>>): number[] {
  if (fraction) return [fractionValue(fraction)];
  if (!numeral) return [speltValue(spelt)];
  const value = Number(numeral.replace(/\\thinspace|[^-+.\de]/gi, ""));
  if (part) return [value + fractionValue(part)];
  const exponent = power?.normalize("NFKC").replace("−", "-");
  if (exponent) return [value * Number(`1e${exponent.replace(/[^-\d]/g, "")}`)];
  if (divisor) return [value / Number(divisor), value, Number(divisor)];
  return scale ? [value * (SCALES.get(scale.toLowerCase()) ?? 1), value] : [value];
}

function fractionValue(fraction: string): number {
  const [top, bottom] =
    fraction
      .normalize("NFKC")
      .replace(/frac(\d)/, "$1/")
      .match(/-?\d+/g) ?? [];
  return Number(top) / Number(bottom);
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
