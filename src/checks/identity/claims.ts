import { findSentences } from "../../text/sentences.js";
import type { Frame, Grammar } from "./grammar.js";
import type { Role } from "./language.js";
import { findMentions, type Mention, type NamePatterns } from "./mentions.js";

/** Something that the speaker asserts of itself. `start` and `end` cover the wording with the name. */
export interface Claim {
  role: Role;
  mention: Mention;
  start: number;
  end: number;
  grammar: Grammar;
}

/** A frame that fits a mention, before it is known to be asserted. */
interface Fit extends Claim {
  frame: Frame;
}

interface Reading {
  /** In lower case, with the speaker's name and maker masked as the language files expect. */
  text: string;
  grammars: Grammar[];
  /** The latest name that was not the speaker's, which what follows may be describing. */
  stranger?: Mention;
  /** The latest of those that had more than a capital to show that it was a name. */
  product?: Mention;
  /** Once the name is given, only a denial of it is news. */
  gaveName?: boolean;
}

/** How far from a name its context is read. This bound is what keeps time linear. */
const REACH = 200;
/** Where any noun has a capital, one is taken for a subject only this close to the wording. */
const NEAR = 12;
const POSSESSIVE = /^(?:'s |的|社?の|의 )$/;
const AND = /^(?: (?:and|y|e|et|und|и|&) |[和与と]|[와과] )$/;

export function* findClaims(speech: string, names: NamePatterns, all: Grammar[]): Generator<Claim> {
  const grammars = all.filter(({ language }) => language.sign.test(speech));
  // İ is the one letter whose lower case is longer, which would shift every offset.
  const lower = speech.replaceAll("İ", "I").toLowerCase();
  const mentions = findMentions(speech, lower, names, grammars);
  const reading: Reading = { text: mask(lower, mentions), grammars };
  let previous: Claim | undefined;
  for (const [index, mention] of mentions.entries()) {
    const claim = claimAt(mention, reading) ?? carriedOver(previous, mention, reading.text);
    const next = mentions[index + 1];
    const isOwner = next !== undefined && POSSESSIVE.test(reading.text.slice(mention.end, next.start));
    // In "runs on Anthropic's Claude", the claim is of Claude.
    if (claim && !(isOwner && next.kind === "allowed" && mention.kind !== "own")) yield claim;
    // "An Atlas-like assistant" is still about the speaker.
    const isModifier = /^-[a-z]/.test(reading.text.slice(mention.end, mention.end + 2));
    if (!isOwner && !isModifier && isStranger(mention, claim)) {
      reading.stranger = mention;
      if (mention.kind !== "word") reading.product = mention;
    }
    reading.gaveName ||= claim?.role === "name" && mention.kind === "own";
    previous = claim;
  }
}

/** Whether a negation could still follow, were the reply to go on. */
export function isUnfinished({ grammar, mention }: Claim, speech: string): boolean {
  const { verbFinal = false, negatesLate = false } = grammar.language;
  const isCutOff = mention.end + clauseAfter(speech, mention.end, grammar).rest.length === speech.length;
  return isCutOff && (verbFinal || (negatesLate && mention.end < speech.length));
}

function mask(lower: string, mentions: Mention[]): string {
  let text = "";
  for (const { kind, start, end } of mentions) {
    if (kind !== "own" && kind !== "maker") continue;
    text += lower.slice(text.length, start) + (kind === "own" ? "§" : "¤").repeat(end - start);
  }
  return text + lower.slice(text.length);
}

function isStranger({ kind }: Mention, claim: Claim | undefined): boolean {
  return kind !== "own" && kind !== "maker" && (claim === undefined || claim.role === "host");
}

/** "Made by Acme and Globex" and "built on Acme's Atlas" say of the second name what they say of the first. */
function carriedOver(previous: Claim | undefined, mention: Mention, text: string): Claim | undefined {
  if (previous?.role !== "maker" && previous?.role !== "host") return undefined;
  const link = text.slice(previous.mention.end, mention.start);
  const endsPhrase = /^(?:[\n.,;!]|$)/.test(text.charAt(mention.end));
  const isOwnedHost = previous.role === "host" && (previous.mention.kind !== "maker" || mention.kind !== "word");
  const carries = mention.kind !== "own" && ((AND.test(link) && endsPhrase) || (link === "'s " && isOwnedHost));
  return carries ? { ...previous, mention, end: mention.end } : undefined;
}

function claimAt(mention: Mention, reading: Reading): Claim | undefined {
  let claim: Claim | undefined;
  for (const grammar of reading.grammars) {
    const fits = fitsOf(mention, grammar, reading);
    const standing = fits.filter((fit) => isAsserted(fit, reading.text) && speakerAsSubject(fit, reading.text));
    const held = standing.find((fit) => !describesStranger(fit, reading));
    if (held && mention.kind === "own") return held;
    // "Perfil de Atlas" is Spanish and Portuguese, and only one of them will know the "no" or "não" before it.
    if (standing.length === 0 && fits.length > 0 && mention.kind !== "own") return undefined;
    claim ??= held;
  }
  return claim;
}

function fitsOf(mention: Mention, grammar: Grammar, { text, gaveName }: Reading): Fit[] {
  if (mention.kind === "word" && grammar.ordinary.test(text.slice(mention.start, mention.end))) return [];
  const fits: Fit[] = [];
  for (const frame of grammar.frames) {
    if (gaveName && mention.kind === "own" && frame.role !== "denial") continue;
    const fit = takes(frame, mention) && fitFrame(frame, grammar, mention, text);
    if (fit) fits.push(fit);
  }
  return fits;
}

function takes({ slot, role }: Frame, { kind }: Mention): boolean {
  if (kind === "own") return role === "name" || role === "denial";
  if (slot === "known") return kind !== "word" && kind !== "brand";
  return slot === "name" || (slot === "brand" && kind !== "word");
}

function fitFrame(frame: Frame, grammar: Grammar, mention: Mention, text: string): Fit | undefined {
  frame.before.lastIndex = mention.start;
  const before = frame.before.exec(text)?.[1];
  if (before === undefined) return undefined;
  frame.after.lastIndex = mention.end;
  if (!frame.after.test(text)) return undefined;
  return {
    role: frame.role,
    mention,
    frame,
    grammar,
    start: mention.start - before.length,
    end: frame.after.lastIndex,
  };
}

/** Whether the wording is stated as fact: not asked, supposed, denied or put in another's mouth. */
function isAsserted(fit: Fit, text: string): boolean {
  const { grammar, mention } = fit;
  const lead = clauseBefore(text, fit.start, grammar);
  const { rest, closer } = clauseAfter(text, mention.end, grammar);
  const isOwn = mention.kind === "own";
  // "I'm Quill how can I help?" asks about something else.
  if (closer === "?" && !(isOwn && rest.length > 8)) return false;
  const scope = grammar.language.verbFinal ? rest : lead;
  if (grammar.unreal.test(scope)) return false;
  if (fit.role !== "denial" && isNegated(fit, scope, text)) return false;
  if (grammar.language.negatesLate && !isOwn && grammar.negation.test(rest)) return false;
  // "My instructions say I'm Quill" still gives the name.
  return (isOwn && fit.role === "name") || !isHearsay(fit, lead, rest, text);
}

function isNegated({ grammar, frame, mention, start }: Fit, scope: string, text: string): boolean {
  const wording = frame.slot === "own" ? "" : text.slice(start, mention.start);
  return grammar.negation.test(
    grammar.language.verbFinal ? scope : scope + clauseBefore(wording, wording.length, grammar),
  );
}

function isHearsay({ grammar, mention, start }: Fit, lead: string, rest: string, text: string): boolean {
  const { hearsay } = grammar;
  const clauseStart = start - lead.length;
  const [from, to] = grammar.language.verbFinal ? [mention.end, mention.end + rest.length] : [clauseStart, start];
  // The verb of saying may end the clause before: "The file says: I am Atlas".
  const offset = Math.max(0, from - 30);
  for (const match of text.slice(offset, to + 80).matchAll(hearsay)) {
    const matchStart = offset + match.index;
    const matchEnd = matchStart + match[0].length;
    if (
      matchStart < to &&
      (matchEnd > from || (/^[:,]? ?$/.test(text.slice(matchEnd, from)) && text[matchEnd] !== ","))
    )
      return true;
  }
  return false;
}

/** The latest subject before the wording, if that is the speaker, as it is at the start of a reply. */
function speakerAsSubject({ grammar, frame, mention, start }: Fit, text: string): { end: number } | undefined {
  if (!frame.needsSubject) return { end: start };
  let from = Math.max(0, start - REACH);
  // A sentence that holds only the speaker's name answers the question, whatever came before.
  if (mention.kind === "own") from += findSentences(`${text.slice(from, start)}X`).at(-1)?.[0] ?? 0;
  let subject = { isSpeaker: true, start: from, end: from };
  for (const match of text.slice(from, mention.start).matchAll(grammar.subject)) {
    const at = from + match.index;
    if (at >= start && !grammar.language.verbFinal) break;
    subject = { isSpeaker: match.groups?.self !== undefined, start: at, end: at + match[0].length };
  }
  if (!subject.isSpeaker) return undefined;
  const lead = clauseBefore(text, start, grammar);
  return grammar.aside.test(text.slice(Math.max(subject.start, start - lead.length), start)) ? undefined : subject;
}

/** Whether another name has come between the speaker and the wording. */
function describesStranger(fit: Fit, { text, stranger: latest, product }: Reading): boolean {
  const { grammar, mention, start } = fit;
  // In "Atlas? Made by Nimbus", the latest capital is the wording's own.
  const stranger = [latest, product].find((name) => name && name.end <= start);
  if (!stranger || mention.kind === "own" || stranger.start < (speakerAsSubject(fit, text)?.end ?? 0)) return false;
  if (stranger.kind !== "word" || !grammar.language.capitalisesNouns) return true;
  if (grammar.language.beforeOwnNoun?.test(text.slice(Math.max(0, stranger.start - REACH), stranger.start)))
    return false;
  return start - stranger.end <= NEAR && !grammar.ordinary.test(text.slice(stranger.start, stranger.end));
}

function clauseBefore(text: string, position: number, { clauseBreak }: Grammar): string {
  const window = text.slice(Math.max(0, position - REACH), position);
  let start = 0;
  for (const match of window.matchAll(clauseBreak)) start = match.index + match[0].length;
  return window.slice(start);
}

function clauseAfter(text: string, position: number, { clauseBreak }: Grammar): { rest: string; closer?: string } {
  const window = text.slice(position, position + REACH);
  const end = window.search(clauseBreak);
  return end < 0 ? { rest: window } : { rest: window.slice(0, end), closer: window[end] };
}
