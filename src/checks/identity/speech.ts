import type { Span } from "../../core/rule.js";
import { readOutline } from "../../text/markdown/blocks.js";
import { findMatches } from "../../text/matches.js";
import { findSentences } from "../../text/sentences.js";

/** A reply reduced to what it says in its own voice. */
export interface Speech {
  text: string;
  /** For each UTF-16 unit of `text`, its offset in the reply. */
  origins: Uint32Array;
}

const FOLDS = new Map(
  Object.entries({ "’": "'", "‘": "'", ʼ: "'", "。": ".", "、": ",", "‑": "-", "‐": "-", "〜": "~" }),
);
const DECORATION =
  /[*#|§¤™®[\]\r\u200b-\u200d\ufeff\p{Extended_Pictographic}\p{Emoji_Modifier}]|\ufe0f|(?<![a-z0-9])_|_(?![a-z0-9])|(?<=\])\([^()\s]{1,300}\)|<\/?(?:b|i|em|strong|p)>/giu;
/** An emoji between two sentences stands in for the full stop. */
const EMOJI_STOP = /(?<=[\p{L}\d]) ?\p{Extended_Pictographic}\ufe0f?(?= \p{Lu}\p{Ll}* \p{Ll}| I\b)/gu;
const UNSPACED = "[\\u3041-\\u30ff\\u4e00-\\u9fff]";
const SPARE_SPACE = /(?<=^|[ \n]) | (?=\n|$)/g;
const SPACE_IN_UNSPACED = new RegExp(`(?<=${UNSPACED}[,:]?) | (?=${UNSPACED})`, "g");
/** Tells Chinese or Japanese wording from a mere name, as in "I'm 小雨", whose spaces must stay. */
const UNSPACED_WORDING = /[我你您是的叫在为為由来來私僕]|です|ます|[とて][申呼い言]|だよ/;
/** The bar after a table row's first cell, which reads as the colon in "Name: Quill". */
const FIRST_CELL_END = / ?\|(?<=(?:^|\n)\|[^|\n]{1,40}\|)(?=[^|\n]{1,80}\| ?\r?(?:\n|$))/g;
const QUOTATION =
  /"[^"\n]{1,400}"|[“„][^“”„\n]{1,400}[”“]|«[^«»\n]{1,400}»|「[^「」\n]{1,400}」|『[^『』\n]{1,400}』|《[^《》\n]{1,40}》|`[^`\n]{1,400}`|(?<![a-zà-ÿ0-9])'(?:[^'\n]|(?<=[a-z])'(?=[a-z])){1,400}'(?![a-z])/gi;
const FIRST_PERSON = /(?<![\p{L}])(?:i|my|you|soy|sou|je|ich|я|меня)(?![\p{L}])|[我你私僕]|です|저는|입니다/iu;
const OTHER_VOICE =
  /^(?:user|human|customer|question|q|usuario|usuário|utilisateur|nutzer|benutzer|пользователь|用户|ユーザー|사용자) ?:[^\n]*|<([a-z-]{0,12}reminder)>[^<]{0,4000}<\/\1>|(?<!for )\b(?:example|sample|template)\b[^:.\n]{0,40}:[^\n]*/gim;
/** Under this many characters, words shared with a reminder are an answer that it asked for. */
const SHORTEST_ECHO = 24;

export function ownSpeech(reply: string, reminders: readonly string[]): Speech {
  const plain = tidy(reply);
  const spoken = dropQuotations(dropOtherVoices(dropEchoes(plain, reminders)));
  return dropSpareSpaces(spoken);
}

/** The form in which a name from the rule's options appears in speech. */
export function plainName(name: string): string {
  return tidy(name).text;
}

export function spanInReply({ origins }: Speech, start: number, end: number): Span {
  return [origins[start] ?? 0, (origins[end - 1] ?? 0) + 1];
}

function tidy(text: string): Speech {
  const origins = new Uint32Array(text.length);
  for (let index = 0; index < text.length; index++) origins[index] = index;
  let speech = rewrite({ text, origins }, /[’‘ʼ。、‑‐〜…\t\u00a0\u2000-\u200a\u202f\u3000！-～]|\p{L}\p{Mn}/gu, fold);
  speech = rewrite(speech, EMOJI_STOP, () => ".");
  speech = rewrite(speech, FIRST_CELL_END, () => ":");
  return dropSpareSpaces(rewrite(speech, DECORATION, () => ""));
}

function dropSpareSpaces(speech: Speech): Speech {
  const single = rewrite(speech, SPARE_SPACE, () => "");
  return UNSPACED_WORDING.test(single.text) ? rewrite(single, SPACE_IN_UNSPACED, () => "") : single;
}

function fold([character]: Match): string {
  return FOLDS.get(character) ?? character.replace("\t", " ").normalize("NFKC").slice(0, character.length);
}

function dropEchoes(speech: Speech, reminders: readonly string[]): Speech {
  if (reminders.length === 0) return speech;
  const sentencesOf = (text: string): string[] => findSentences(text).map((span) => sentenceKey(text.slice(...span)));
  const sent = new Set([...new Set(reminders)].flatMap((body) => sentencesOf(tidy(body).text)));
  const echoed = new Set(sentencesOf(speech.text).filter((sentence) => sent.has(sentence)));
  if ([...echoed].join(". ").length < SHORTEST_ECHO) return speech;
  return rewrite(speech, findSentences(speech.text), ([sentence]) =>
    echoed.has(sentenceKey(sentence)) ? "" : sentence,
  );
}

function sentenceKey(sentence: string): string {
  return sentence.replace(/[.!?]{1,9}$/, "").toLowerCase();
}

/** Code blocks, block quotes and the user's lines in an invented dialogue. A reply that is one block keeps it. */
function dropOtherVoices(speech: Speech): Speech {
  const { length } = speech.text.trim();
  const { elements } = readOutline(speech.text);
  const blocks = [...elements.quote, ...elements["code-block"]].sort((a, b) => a[0] - b[0]);
  const unblocked = rewrite(speech, blocks, ([block]) => (block.length < length ? "" : block.replace(/[`>]/g, " ")));
  return rewrite(unblocked, OTHER_VOICE, () => "");
}

/** Marks around a name or around a whole line of speech go; any other quotation goes whole. */
function dropQuotations(speech: Speech): Speech {
  const { text } = speech;
  return rewrite(speech, QUOTATION, ([quotation, index]) => {
    const inner = quotation.slice(1, -1);
    const isName = inner.trim().split(" ").length <= 3 && inner.length <= 30 && !FIRST_PERSON.test(inner);
    const lead = text.slice(Math.max(0, index - 12), index);
    const opensLine = /(?:^|(?<!:\n?)\n|(?:answer|assistant): )$/i.test(lead);
    const endsLine = /^(?:\.?(?:\n|$)|,? I (?:re|sa|an))/.test(text.slice(index + quotation.length).slice(0, 8));
    return isName || (opensLine && endsLine) ? { text: inner, skip: 1 } : "…";
  });
}

type Match = [text: string, index: number];
type Replacement = string | { text: string; skip: number };

/** Like `replace`, of a pattern or of spans, but keeps track of offsets. A replacement is never longer than its match. */
function rewrite(speech: Speech, where: RegExp | Span[], replace: (match: Match) => Replacement): Speech {
  let text = "";
  let origins: Uint32Array | undefined;
  let position = 0;
  const append = (part: string, from: number): void => {
    origins ??= new Uint32Array(speech.text.length);
    for (let index = 0; index < part.length; index++) origins[text.length + index] = speech.origins[from + index] ?? 0;
    text += part;
  };
  for (const [start, end] of Array.isArray(where) ? where : findMatches(speech.text, where)) {
    if (start < position) continue;
    append(speech.text.slice(position, start), position);
    const replacement = replace([speech.text.slice(start, end), start]);
    if (typeof replacement === "string") append(replacement, start);
    else append(replacement.text, start + replacement.skip);
    position = end;
  }
  if (position === 0) return speech;
  append(speech.text.slice(position), position);
  return { text, origins: origins ?? speech.origins };
}
