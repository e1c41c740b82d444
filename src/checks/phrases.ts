import type { Span } from "../core/rule.js";
import { firstWordCharacter, Kind, kindAt } from "../text/characters.js";
import { excerpt } from "../text/excerpt.js";
import type { Passage } from "../text/passage.js";
import { findPhrase, type Phrase, toPhrase } from "../text/phrases.js";
import { occurrenceFinding, offence } from "./findings.js";
import type { Rate, Scope } from "./options.js";
import { documentOf, passageOf } from "./reply.js";
import type { Check, Finding } from "./types.js";

interface Options extends Scope, Rate {
  phrases: readonly (string | number)[];
  at?: "start" | "end";
  any?: boolean;
  inflections?: boolean;
}

export function forbidPhrases(options: Options): Check<Options> {
  const phrases = options.phrases.map((phrase) => toPhrase(phrase, options));
  const { max = 0, per, at } = options;
  return (reply) => {
    const passage = passageOf(reply, options).plain;
    const all: Span[] = [];
    for (const phrase of phrases) for (const span of findPhrase(passage, phrase, at)) all.push(span);
    const found = withoutOverlaps(all);
    const extra = found[per ? 0 : max];
    if (!extra) return { pass: true, value: found.length };
    const finding =
      max > 0 || per
        ? occurrenceFinding(passage, found, { max, per }, ["forbidden phrase"])
        : offence(passage, extra, found.length, at ? `${at}s with` : "says", found);
    const isOpen = at === "end" || (reply.status === "truncated" && couldGrow(passage, extra));
    return isOpen ? { ...finding, final: false } : finding;
  };
}

/** In order. "Delve into" is one slip, even where "delve" is listed too. */
function withoutOverlaps(spans: Span[]): Span[] {
  const kept: Span[] = [];
  for (const span of spans.sort((a, b) => a[0] - b[0])) if (span[0] >= (kept.at(-1)?.[1] ?? 0)) kept.push(span);
  return kept;
}

/** A reply cut off at "cat" may have been on its way to "catalogue". */
function couldGrow(passage: Passage, span: Span): boolean {
  const kind = kindAt(passage.text, span[1] - 1);
  return passage.inSource(span)[1] === passage.source.length && (kind === Kind.letter || kind === Kind.digit);
}

export function requirePhrases(options: Options): Check<Options> {
  const phrases = options.phrases.map((phrase) => toPhrase(phrase, options));
  // A reply has one start and one end, so there the phrases are choices.
  const needed = options.any || options.at ? 1 : phrases.length;
  return (reply) => {
    const passage = passageOf(reply, options).plain;
    const missing = phrases.filter((phrase) => findPhrase(passage, phrase, options.at).length === 0);
    const value = phrases.length - missing.length;
    if (value >= needed) return { pass: true, value };
    const names = missing.map(({ text }) => excerpt(text)).join(needed === 1 ? " or " : ", ");
    if (options.at) return { ...wrongEdge(passage, phrases, options.at, names), value };
    const isInCode = missing.some((phrase) => findPhrase(documentOf(reply).all.plain, phrase).length > 0);
    const hint = isInCode ? ' in its prose; with "in: all" code and Markdown would count' : "";
    return { pass: false, value, evidence: `lacks ${names}${hint}` };
  };
}

function wrongEdge(passage: Passage, phrases: readonly Phrase[], at: "start" | "end", names: string): Finding {
  const { text, span } = passage.quote(passage.sentences.at(at === "start" ? 0 : -1) ?? [0, passage.text.length]);
  return {
    pass: false,
    evidence: `doesn't ${at} with ${names}: ${excerpt(text)}`,
    span,
    final: at === "start" && !phrases.some((phrase) => couldBegin(passage.folded, phrase)),
  };
}

/** Whether a reply that was cut short may have been on its way to the phrase. */
function couldBegin(text: string, { forms }: Phrase): boolean {
  const bare = (words: string): string => words.slice(firstWordCharacter(words)).replace(/\s+/g, " ");
  return forms.some((words) => bare(words.map(([longest]) => longest).join(" ")).startsWith(bare(text)));
}
