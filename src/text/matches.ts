import type { Span } from "../core/rule.js";

/** `pattern` must have the `g` flag. */
export function findMatches(text: string, pattern: RegExp): Span[] {
  const spans: Span[] = [];
  for (const match of text.matchAll(pattern)) spans.push([match.index, match.index + match[0].length]);
  return spans;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

const MAY_HOLD_EMOJI = /[\u231a-\u2b55\ud83c-\ud83e]|\u20e3|\ufe0f/;
/** Signs with an emoji form that ordinary text uses too. They count only when they ask for that form. */
const TYPOGRAPHIC = String.raw`[\0-\u25ff♀♂♠♣♥♦➡\u2934-\u2b07〰〽]`;
const PICTURE = String.raw`(?:\p{Emoji_Presentation}|\p{ExtPict}\ufe0f|(?!${TYPOGRAPHIC})(?=\p{Emoji})\p{ExtPict}(?!\ufe0e))`;
const JOINED = String.raw`(?:[\ufe0f\p{EMod}\u{e0020}-\u{e007f}]|\u200d\p{ExtPict}){0,20}`;
const EMOJI = new RegExp(String.raw`\p{RI}{2}|[#*0-9]\ufe0f?\u20e3|${PICTURE}${JOINED}`, "gu");

/** A flag, a keycap, a family or a hand with a skin tone is one emoji. ©, ™, → and ✓ are none. */
export function findEmoji(text: string): Span[] {
  return MAY_HOLD_EMOJI.test(text) ? findMatches(text, EMOJI) : [];
}
