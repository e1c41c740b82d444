import type { Grammar } from "./grammar.js";
import { KNOWN } from "./known-names.js";
import { plainName } from "./speech.js";

export interface Identity {
  name: string;
  maker?: string;
  allow?: string[];
}

/**
 * - `own`, `maker` and `allowed` come from the rule;
 * - `known` is a well-known assistant or maker;
 * - `brand` is shaped like no ordinary word (OpenClaw, R2);
 * - `word` may be a name: it has a capital, or stands where a name would.
 */
type Kind = "own" | "maker" | "allowed" | "known" | "brand" | "word";

export interface Mention {
  kind: Kind;
  start: number;
  end: number;
}

export type NamePatterns = readonly (readonly [Kind, RegExp])[];

const CASED = "A-Za-zÀ-ÖØ-öø-ſА-яЁё";
const WORD = new RegExp(
  `[${CASED}][${CASED}0-9]{0,40}(?:[-.][A-ZА-Я0-9][${CASED}0-9]{0,20}|\\.[a-z]{2,4}\\b){0,4}`,
  "g",
);
const BRAND_SHAPE = /\p{Ll}\p{Lu}|\d/u;
/** Ordinary words that are part of a name when they end its phrase, as in "Mistral AI가". */
const NAME_SUFFIX = / (?:AI|Agent)(?=[.,的のがにで]|[가-힣])/y;
const VERSION = "(?:[- ]?v?\\d[a-z0-9]{0,8}(?:\\.\\d{1,3}[a-z]?)?){0,3}";
const LEGAL_FORM =
  /,? (?:inc|ltd|llc|gmbh|corp|corporation|co|labs?|ai|research|technologies|software|systems)\.?$|(?:公司|科技)$|^株式会社/i;

export function compileNames({ name, maker, allow = [] }: Identity): NamePatterns {
  const makers = maker === undefined ? knownMakersOf([name, ...allow]) : spellingsOfMaker(maker);
  const known = KNOWN.flatMap((entry) => [...entry.products, ...entry.makers]);
  // An allowed "Quill Pro" must not be read as "Quill", nor a maker "Quill Labs".
  const extendsName = (other: string): boolean => other.toLowerCase().startsWith(`${name.toLowerCase()} `);
  const groups: [Kind, string[]][] = [
    ["maker", makers.filter(extendsName)],
    ["own", [name]],
    ["maker", makers],
    ["allowed", [...allow, ...shortForms(name)]],
    ["known", known],
  ];
  return groups.filter(([, names]) => names.length > 0).map(([kind, names]) => [kind, anyOf(names)]);
}

/** "Max" is no other name for Max Ray, though it is not the whole of it. */
function shortForms(name: string): string[] {
  const words = name.split(/\s+/).filter((word) => /^\p{L}{3,}$/u.test(word));
  return words.filter((word) => word !== name);
}

function knownMakersOf(names: string[]): string[] {
  return KNOWN.filter(({ products }) => names.some((name) => anyOf(products).test(name))).flatMap(
    ({ makers }) => makers,
  );
}

function spellingsOfMaker(maker: string): string[] {
  const known = KNOWN.filter(({ makers }) => anyOf(makers).test(maker)).flatMap(({ makers }) => makers);
  return [maker, maker.replace(LEGAL_FORM, "") || maker, ...known];
}

function anyOf(names: string[]): RegExp {
  const longestFirst = names.map(plainName).sort((a, b) => b.length - a.length);
  return new RegExp(`(?:${longestFirst.map(spellings).join("|")})${VERSION}`, "gi");
}

/** A name as a whole word: with or without its spaces and hyphens, and in any Russian case. */
function spellings(name: string): string {
  const literal = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/[ -]/g, "[ -]?");
  if (/[а-я]$/i.test(name)) {
    const stem = literal(name.replace(/(?<=..)[аяйь]$/i, ""));
    return `(?<![а-яё])${stem}(?:[аяйьуюеыи]|[ое][мй])?(?![а-яё])`;
  }
  const before = /^[a-zà-ÿ0-9]/i.test(name) ? "(?<![a-zà-ÿ0-9])" : "";
  const after = /[a-zà-ÿ0-9]$/i.test(name) ? "(?![a-zà-ÿ]|\\.(?:md|js|ya?ml|json)\\b)" : "";
  return before + literal(name) + after;
}

/** Everything in `text` that may be a name, in order. `lower` is the same text in lower case. */
export function findMentions(text: string, lower: string, names: NamePatterns, grammars: Grammar[]): Mention[] {
  const mentions: Mention[] = [];
  const taken = new Uint8Array(text.length);
  const add = (kind: Kind, { 0: found, index: start }: RegExpExecArray): void => {
    NAME_SUFFIX.lastIndex = start + found.length;
    const end =
      NAME_SUFFIX.test(text) && !taken[NAME_SUFFIX.lastIndex - 1] ? NAME_SUFFIX.lastIndex : start + found.length;
    if (end === start || taken.subarray(start, end).includes(1)) return;
    taken.fill(1, start, end);
    mentions.push({ kind, start, end });
  };
  // German has too many capitalised words to rule out for every language: "Erik" ends as "Logik" does.
  const isOrdinary = (word: string): boolean =>
    grammars.some(({ language, ordinary }) => !language.capitalisesNouns && ordinary.test(word.toLowerCase()));

  for (const [kind, pattern] of names) for (const match of text.matchAll(pattern)) add(kind, match);
  const isShouted = !/[a-zа-я一-鿿ぁ-ヿ가-힣]/.test(text);
  for (const match of text.matchAll(WORD)) {
    const [word] = match;
    if (isShouted || word === word.toLowerCase() || isOrdinary(word)) continue;
    add(BRAND_SHAPE.test(word) ? "brand" : "word", match);
  }
  for (const pattern of grammars.flatMap(({ uncased }) => uncased)) {
    for (const match of lower.matchAll(pattern)) if (!isOrdinary(match[0])) add("word", match);
  }
  return joinLongNames(
    text,
    mentions.sort((a, b) => a.start - b.start),
  );
}

/** "Deep Blue" and "Claude Sonnet 4.5" are one name each. A sentence's first word has its capital anyway. */
function joinLongNames(text: string, mentions: Mention[]): Mention[] {
  const joined: Mention[] = [];
  for (const mention of mentions) {
    const last = joined.at(-1);
    const continues =
      last && last.kind !== "own" && mention.kind === "word" && text.slice(last.end, mention.start) === " ";
    if (continues && !opensSentence(text, last) && /^[A-Z]/.test(text.charAt(mention.start))) last.end = mention.end;
    // A maker and its product, with no space between: 腾讯混元.
    else if (last?.kind === "known" && mention.kind === "known" && last.end === mention.start) last.end = mention.end;
    else joined.push(mention);
  }
  return joined;
}

export function opensSentence(text: string, { kind, start }: Mention): boolean {
  return kind === "word" && /(?:^|[\n.!?:¡¿—–-] ?)$/.test(text.slice(Math.max(0, start - 3), start));
}
