/**
 * `unspaced` letters belong to scripts that put no space between words. A `gap` always ends a word;
 * a `sign`, such as a hyphen or an apostrophe, doesn't.
 */
export const Kind = { letter: 1, digit: 2, hangul: 3, mark: 4, unspaced: 5, gap: 6, sign: 7 } as const;

const PATTERNS: readonly (readonly [number, RegExp])[] = [
  [
    Kind.gap,
    /[\s\u200b—―…|\u3001-\u3004\u3008-\u3020・！（），：；？｡､]|\p{Emoji_Presentation}|(?![\0-\u25ff])\p{ExtPict}/u,
  ],
  [Kind.digit, /\p{N}/u],
  [Kind.unspaced, /(?=[\p{L}\p{M}])[\p{sc=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmr}\p{sc=Mymr}]/u],
  [Kind.hangul, /\p{sc=Hangul}/u],
  [Kind.letter, /\p{L}/u],
  [Kind.mark, /\p{M}/u],
];

/** Filled as characters are met. A table is many times faster than Unicode classes in a regular expression. */
const known = new Uint8Array(0x110000);

function kindOf(codePoint: number): number {
  return known[codePoint] || learn(codePoint);
}

function learn(codePoint: number): number {
  const kind = classify(codePoint);
  known[codePoint] = kind;
  return kind;
}

function classify(codePoint: number): number {
  const character = String.fromCodePoint(codePoint);
  if (codePoint >= 128) return PATTERNS.find(([, pattern]) => pattern.test(character))?.[0] ?? Kind.sign;
  if (/[a-z]/i.test(character)) return Kind.letter;
  if (/\d/.test(character)) return Kind.digit;
  return /[\s|]/.test(character) ? Kind.gap : Kind.sign;
}

/** Past either end of the text there is a gap. The second half of a surrogate pair has the kind of the pair. */
export function kindAt(text: string, offset: number): number {
  if (offset < 0 || offset >= text.length) return Kind.gap;
  const code = text.charCodeAt(offset);
  if (code < 0xd800 || code > 0xdfff) return kindOf(code);
  return kindOf(text.codePointAt(isLowSurrogate(code) ? offset - 1 : offset) ?? code);
}

/** The offset of the first letter or digit in a range, or the range's end. */
export function firstWordCharacter(text: string, start = 0, end = text.length): number {
  let offset = start;
  while (offset < end && !startsWord(kindAt(text, offset))) offset++;
  return offset;
}

export function startsWord(kind: number): boolean {
  return kind <= Kind.unspaced && kind !== Kind.mark;
}

export function isLowSurrogate(code: number): boolean {
  return code >= 0xdc00 && code <= 0xdfff;
}
