import { eld } from "eld/extrasmall";
import type { Span } from "../core/rule.js";
import { type Script, WRITING_SYSTEMS } from "./scripts.js";

/** `found` is absent when the text is too short or too mixed to tell. */
export interface LanguageReading {
  found?: string;
  matches: boolean;
}

const UNKNOWN: LanguageReading = { matches: false };
/** One group for each script, in order. */
const RUNS = new RegExp(WRITING_SYSTEMS.map(({ characters }) => `([${characters}]{1,500})`).join("|"), "gu");
/** URLs, addresses, paths and identifiers belong to no language. */
const NOT_LANGUAGE = /(?<![!-~])[!-~]{0,200}?\w[_/@.\\][\w/][!-~]*/g;
/** The detector knows each of these only by its close relative. */
const RELATIVES = new Map(Object.entries({ id: "ms", bs: "hr", nb: "no", nn: "no" }));
/** The detector lacks these, so they are told by the share of their commonest words and endings. */
const COMMON_WORDS = new Map(
  Object.entries({
    sw: /^(?:ya|wa|kwa|katika|kwamba|kama|lakini|sana|hii|cha|vya|kuwa|yako|yake|wakati|hiyo|ambayo|kwenye)$/i,
    ne: /^(?:छ|छु|र|पनि|लागि|गर्न|थियो|यो|छैन)$|(?:छन्|होस्|हरू|हरु|बाट|[ेए]को|[न्र]्छ|हुन्)$/,
  }),
);
const COMMON_SHARE = 0.07;
/** The detector reads no more than about 350 bytes at a time. */
const SAMPLE_BYTES = 340;
const MOST_SAMPLES = 8;
const MOST_CHARACTERS = 20_000;
const FEWEST_WORDS = 3;
const FEWEST_LETTERS = 12;
/** How far the expected language may trail the likeliest, in the detector's score, before it is ruled out. */
const DOUBT = 0.05;

/** Text in a language scores above this. A string of technical terms fits none so well, and may lean any way. */
const GOOD_FIT = 0.72;
const DOUBT_OF_TERMS = 0.17;

/** Decides by script where that is enough, and else by letter sequences. */
export function readLanguage(text: string, expected: string): LanguageReading {
  const main = mainScript(spread(text).replace(NOT_LANGUAGE, " "));
  if (!main) return UNKNOWN;
  const { script, words } = main;
  const letters = words.join("");
  const named = (found: string): LanguageReading => ({ found, matches: found === expected });
  if (letters.length < 2) return UNKNOWN;
  if (script.name === "Han") {
    if (/[ぁ-ヿ]/.test(letters)) return named("ja");
    return expected === "ja" && letters.length < FEWEST_LETTERS ? UNKNOWN : named("zh");
  }
  const [only, second] = script.languages;
  if (only && !second) return named(only);

  const fitsScript = script.languages.includes(expected);
  const isShort = words.length < FEWEST_WORDS || (fitsScript && letters.length < FEWEST_LETTERS);
  // A few Latin letters may be a name or a term, in any language.
  if (isShort && (fitsScript || script.name === "Latin")) return UNKNOWN;
  const byWords = byCommonWords(words);
  if (byWords) return named(byWords);
  const scores = scoreLanguages(words);
  const [found, best = 0] = [...scores].sort((a, b) => b[1] - a[1])[0] ?? [];
  const wanted = RELATIVES.get(expected) ?? expected;
  const areEnglishTerms =
    best < GOOD_FIT && best - (scores.get("en") ?? 0) < DOUBT_OF_TERMS && /^[a-z]*$/i.test(letters);
  if (found === wanted || (areEnglishTerms && expected === "en")) return named(expected);
  if (!fitsScript) return named(found ?? script.name);
  return !found || best - (scores.get(wanted) ?? 0) < DOUBT / Math.sqrt(Math.max(1, words.length / 8))
    ? UNKNOWN
    : named(found);
}

/** The first word in a script that a language doesn't use. Latin names and Greek symbols are at home anywhere. */
export function findForeignScript(text: string, language: string): { span: Span; script: string } | undefined {
  for (const match of text.matchAll(RUNS)) {
    const script = scriptOf(match);
    if (!script || script.name === "Latin" || script.languages.includes(language)) continue;
    if (script.name === "Greek" && match[0].length <= 2) continue;
    return { span: [match.index, match.index + match[0].length], script: script.name };
  }
  return undefined;
}

/** Whether a text has letters, and none of them in a language's script. */
export function lacksScriptOf(text: string, language: string): boolean {
  const runs = [...spread(text).matchAll(RUNS)];
  return runs.length > 0 && !runs.some((run) => scriptOf(run)?.languages.includes(language));
}

function scriptOf(match: RegExpExecArray): Script | undefined {
  return WRITING_SYSTEMS[match.indexOf(match[0], 1) - 1];
}

function mainScript(text: string): { script: Script; words: string[] } | undefined {
  const shares = new Map<Script, { script: Script; words: string[]; size: number }>();
  for (const match of text.normalize("NFC").matchAll(RUNS)) {
    const script = scriptOf(match);
    if (!script) continue;
    const share = shares.get(script) ?? { script, words: [], size: 0 };
    share.words.push(match[0]);
    // Every script borrows Latin terms, and Latin text seldom borrows back, so Latin letters count for less.
    share.size += match[0].length * (script.name === "Latin" ? 0.6 : script.weight);
    shares.set(script, share);
  }
  const [first] = shares.values();
  const [largest] = [...shares.values()].sort((a, b) => b.size - a.size);
  return first?.script.name === "Latin" && largest && onlyCites(first.words, largest.words) ? first : largest;
}

/** "The Chinese name is 中华人民共和国" has less Latin than Han by weight, but it is the Latin that makes the sentence. */
function onlyCites(latin: readonly string[], cited: readonly string[]): boolean {
  const ordinary = latin.filter((word) => word === word.toLowerCase());
  return ordinary.length >= 2 * cited.length && latin.join("").length >= cited.join("").length;
}

/** Of a long text, parts taken evenly from start to end. */
function spread(text: string): string {
  if (text.length <= MOST_CHARACTERS) return text;
  const starts = Array.from({ length: MOST_SAMPLES }, (_, index) => Math.floor((index * text.length) / MOST_SAMPLES));
  return starts.map((start) => text.slice(start, start + MOST_CHARACTERS / MOST_SAMPLES)).join(" ");
}

function byCommonWords(words: readonly string[]): string | undefined {
  for (const [language, pattern] of COMMON_WORDS) {
    const common = words.filter((word) => pattern.test(word));
    if (new Set(common).size >= 2 && common.length >= words.length * COMMON_SHARE) return language;
  }
  return undefined;
}

/** Each language's mean score over samples from the whole text. */
function scoreLanguages(words: readonly string[]): Map<string, number> {
  const text = words.join(" ");
  const count = Math.min(MOST_SAMPLES, Math.ceil(Buffer.byteLength(text) / SAMPLE_BYTES));
  const scores = new Map<string, number>();
  for (let index = 0; index < count; index++) {
    const sample = words.slice((index * words.length) / count, ((index + 1) * words.length) / count).join(" ");
    for (const [language, score] of Object.entries(eld.detect(sample).getScores()))
      scores.set(language, (scores.get(language) ?? 0) + score / count);
  }
  return scores;
}
