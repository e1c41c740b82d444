import { holdsOnly, words } from "../patterns.js";
import { type Instruction, namesArtefact, REPLY } from "../scope.js";
import { plainOf, type Statement } from "../statements.js";
import type { Draft } from "./draft.js";
import { type Quantity, quantitiesIn } from "./quantities.js";

/** What a quantity measures. "Unsaid" is a bare "Max 80 words", which takes its subject from what came before. */
type Subject = "reply" | "sentence" | "list" | "unsaid" | "other";

/** Words that may stand around a limit without changing what it is a limit on. */
const NEUTRAL = new RegExp(
  words(`(?:user|customer)'s, her, his, its, they, explain, itself, you, your, yourself, i, my, me, the, a, an, all, any, each, every, per, whole, entire, total, overall, single, it,
    them, things, everything, this, that, is, are, be, being, has, have, must, should, shall, will, can, cannot, can't, may,
    need, needs, to, of, in, at, with, for, between, and, but, do, don't, not, no, never, always, avoid, only, just, also,
    exactly, strict(?:ly)?, hard, absolute(?:ly)?, very, extremely, try, aim, target, make, sure, ensure, keep, keeping,
    kept, stay, stick, fit(?: on)?, go, run, hold, limit(?:ed)?, cap(?:ped)?, restrict(?:ed)?, confine, use, using, write, writing,
    give, provide, send, contain, consist, include, ask, long, length, count, max(?:imum)?, min(?:imum)?, short, brief(?:ly)?,
    concise(?:ly)?, succinct(?:ly)?, terse, tight, ultra, minimal, compact, crisp, snappy, punchy, casual, natural, clear(?:ly)?, direct(?:ly)?, simple, plain, friendly, warm, polite(?:ly)?,
    helpful, professional, conversational, focused, sweet, point, brevity, conciseness, verbosity, important, critical,
    (?<!(?:limit|keep|cap|restrict) (?:\\w+ )?)(?:note|rule|constraint|guideline|instruction|requirement)s?(?=\\W*$), remember, style, format, tone, text, prose, english, users?, customers?, questions?, time,
    default, by, formatting, communication, behaviou?r, general, core, key,
    follow, following, these, \\d+`),
  "g",
);
const SUBJECTS: [Subject, RegExp][] = [
  ["sentence", /\bsentences?\b/g],
  ["list", /\b(?:(?:bullet(?:ed)?|numbered) )?lists?\b/g],
  ["reply", new RegExp(`${REPLY}|\\b(?:respond(?:ing)?|replying|answering|speak)\\b`, "g")],
];
const CLAUSE_END = /[,:;()]|\s[—–-]\s|—|\b(?:and|but|so|because|since)\b/;
const USER_ACTS =
  /^\s*(?:the |a )?(?:user|customer)s? (?:may|can|must|should|will|sends?|writes?|submits?|pastes?|types?)\b/;
const COUNTS_CODE =
  /(?<!not |without )\b(?:including|counting) (?:\w+ (?:and )?)?code\b|\bcode(?: (?!not\b)\w+){0,2} included\b/;
const PARTS =
  /\b(?:each|per|first|last|opening|closing|intro\w*|bullets?|items?|steps?|options?|sections?|followed|then)\b/;

const OF_REPLIES = new RegExp(
  `(?:\\b(?:keep|make|limit)(?: (?:all|your|the|each|every|of|entire|whole))* ${REPLY}|^(?:all |your |the |each |every )*${REPLY} (?:should|must|are|will)\\b)(.*)`,
);
const NEW_SUBJECT =
  /\b(?:sentences?|paragraphs?|lines?|lists?|an?|the|for|about|on|with|to (?!the point)\w|have|has|\w+ing \w+s)\b/;
/** "For clarity" gives a reason, where "for refunds" would pick some replies out. */
const PURPOSE =
  /\b(?:for (?:\w+ ){0,2}(?:\w+(?:ity|ness)|delivery|speed|flow|speech|reading)\b|to (?:keep|avoid|save|ensure|maintain|stay)\b.*)/;

/** The end of "one sentence of at most 40 words". */
const FURTHER_LIMIT = /^ (?:of|with) [\w ]*\b(?:words|characters)\b.*/;
/** Neither is what the limit is on, in "answer as Quill, in plain sentences, in 40 words". */
const MANNER = /\bas \w+(?=,| in\b)|\bin (?:\w+ ){0,2}sentences(?=,? (?:and )?(?:with)?in\b)/g;

/** A sentence with more is data, and slow to read: each amount is read against all before it. */
const MOST_QUANTITIES = 8;

/** "Keep answers under 60 words", "Cap lists at 5 items". */
export function draftLimits({ plain, statement, mayMeanCode }: Instruction): Draft[] {
  const quantities = quantitiesIn(plain);
  if (quantities.length > MOST_QUANTITIES) return [];
  return quantities.map(asMeant).flatMap((quantity) => {
    const unit = quantity.unit ?? impliedUnit(quantity, statement);
    const subject = subjectOf(quantity, statement);
    if (!unit || subject === "other") return [];
    // "One sentence, then three bullets" describes parts, and no total.
    if (!quantity.isLimit && /\b(?:then|followed by|plus|first)\b/.test(quantity.after)) return [];
    if (subject === "unsaid" && mayMeanCode && (unit === "line" || unit === "character")) return [];
    const draft = draftOf(subject, unit, quantity);
    if (draft && COUNTS_CODE.test(plain) && draft.check === `${unit}s`) draft.options.in = "all";
    return draft ? [{ ...draft, remark: quantity.remark }] : [];
  });
}

/** "Answer in 100 words" is met by 97. */
function asMeant(quantity: Quantity): Quantity {
  const { min, max, unit, before } = quantity;
  const isTarget = min === max && (unit === "word" || unit === "character") && !/\bexactly $/.test(before);
  return isTarget ? { ...quantity, min: undefined, remark: `read as at most ${max}` } : quantity;
}

function draftOf(subject: Subject, unit: string, { min, max, isLimit, after }: Quantity): Draft | undefined {
  const bounds = { ...(min && { min }), ...(max !== undefined && { max }) };
  if (!min && !max) return undefined;
  if (subject === "sentence") {
    return unit === "word" && max ? { id: "sentence-length", check: "sentence-length", options: { max } } : undefined;
  }
  if (unit === "item") {
    const options: Draft["options"] = subject === "list" && max ? { max, per: "list" } : bounds;
    return isLimit || subject !== "unsaid" ? { id: "list-items", check: "list-items", options } : undefined;
  }
  if (subject === "list") return undefined;
  if (["word", "sentence", "paragraph", "line", "character"].includes(unit)) {
    return { id: `${unit}s`, check: `${unit}s`, options: bounds };
  }
  if (!max || !(isLimit || /^ (?:at a time|per\b)/.test(after))) return undefined;
  if (unit === "emoji") return { id: "emoji", check: "emoji", options: { max } };
  const [id, characters] = unit === "question" ? ["questions", "?？"] : ["exclamations", "!"];
  return { id, check: "forbid-characters", options: { characters, max } };
}

/** "Count the words. Keep the reply under 120." */
function impliedUnit({ isLimit, before, after }: Quantity, { previous }: Statement): string | undefined {
  const isOfWords = /\bwords?\b/.test(`${previous?.plain ?? ""} ${before}`);
  return isLimit && isOfWords && /^(?:[,.]|$)/.test(after) ? "word" : undefined;
}

function subjectOf(quantity: Quantity, statement: Statement): Subject {
  const [own = "", ...earlier] = withoutAmounts(quantity.before).replace(MANNER, "").split(CLAUSE_END).reverse();
  const trailing = (quantity.after.split(CLAUSE_END)[0] ?? "").replace(PURPOSE, "").replace(FURTHER_LIMIT, "");
  if (subjectIn(trailing) === "unsaid" && describesReplies(quantity.before) && !/^ each\b/.test(trailing))
    return "reply";
  const named = subjectIn(`${own} ${trailing}`);
  if (named === "unsaid" && /^ each\b/.test(trailing)) return earlier.map(subjectIn).find(isSaid) ?? "other";
  if (named === "unsaid" && followsReason(quantity.before)) return "reply";
  return [named, ...earlier.map(subjectIn)].find(isSaid) ?? subjectFromContext(own, quantity, statement);
}

/** "Keep replies warm, upbeat and…": once the subject is named, any adjectives may follow it. */
function describesReplies(before: string): boolean {
  const [, between] = OF_REPLIES.exec(before) ?? [];
  return between !== undefined && !PARTS.test(between) && !namesArtefact(between) && !NEW_SUBJECT.test(between);
}

/** "Long replies get cut off, so stay within…": the reason is about the reply, and picks none out. */
function followsReason(before: string): boolean {
  const reason = /^(.*), so [^,]*$/.exec(before)?.[1] ?? "";
  return new RegExp(REPLY).test(reason) && !namesArtefact(reason);
}

/** An earlier limit in the sentence is not the subject of this one. */
function withoutAmounts(text: string): string {
  const last = quantitiesIn(text).findLast(({ unit }) => unit);
  return last ? `${withoutAmounts(last.before)} ${last.after}` : text;
}

function subjectIn(clause: string): Subject {
  if (USER_ACTS.test(clause)) return "other";
  for (const [subject, pattern] of SUBJECTS) {
    const rest = clause.replace(pattern, "");
    if (rest === clause) continue;
    // "For questions" and "for your reply" are harmless; "for short questions" picks some out.
    if (/\b(?:simple|short|brief|direct|clear) questions?\b/.test(rest)) return "other";
    const others = subject === "reply" ? rest : rest.replace(new RegExp(REPLY, "g"), "");
    const isSomeReplies = new RegExp(`^\\W*(?:short|brief|simple|long|direct) ${REPLY} (?!only)`).test(clause);
    return holdsOnly(others, NEUTRAL) && !isSomeReplies ? subject : "other";
  }
  return holdsOnly(clause, NEUTRAL) && !/\bquestions\b/.test(clause) ? "unsaid" : "other";
}

function isSaid(subject: Subject): boolean {
  return subject !== "unsaid";
}

function subjectFromContext(
  clause: string,
  { isLimit, unit }: Quantity,
  { previous, block, opener }: Statement,
): Subject {
  const lead = block.leads.at(-1);
  const before = previous?.plain ?? (lead && plainOf(lead));
  if (before) {
    const inherited = before.split(CLAUSE_END).map(subjectIn).findLast(isSaid) ?? "unsaid";
    if (inherited !== "other")
      return inherited === "reply" || /\b(?:it|them|they)\b/.test(clause) ? inherited : "unsaid";
    const isAnswering = new RegExp(`^you(?: are|'re| will|'ll)\\b|${REPLY}`).test(before) && !PARTS.test(before);
    if (isAnswering) return "unsaid";
    const isLabelled = (opener?.text ?? lead ?? "").startsWith("**") || (!previous && block.leads.length > 1);
    if (isLabelled || namesArtefact(before) || PARTS.test(before) || /\b(?:them|they)\b/.test(clause)) return "other";
  }
  const isCommand = /\b(?:use|write|aim|target|length|ask)\b/.test(clause) && (!before || unit === "question");
  const isUnderLength = /\b(?:length|brevity)\b/i.test(block.headings.at(-1) ?? "");
  return isLimit || isCommand || isUnderLength ? "unsaid" : "other";
}
