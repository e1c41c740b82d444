import { LABEL, oneOf, QUOTE, words } from "../patterns.js";
import { type Instruction, namesArtefact, REPLY } from "../scope.js";
import type { Statement } from "../statements.js";
import { type Ban, bansIn } from "./bans.js";
import type { Draft } from "./draft.js";
import { FEATURES, type Feature, MARKDOWN } from "./features.js";

const ANY_MARKDOWN = /^(?:markdown(?: formatting| syntax)?|(?:rich |special |text )?formatting)$/;
const ORDERING = words(
  "you, always, must, should, only, use, write, respond, reply, answer, output, responses?, replies, be, in, with, all, your",
);
const CLAUSE_ENDS = oneOf("$", "[,.:(]", " [—–-]", " with(?:out| no)\\b", " and\\b");
const PLAIN_TEXT = new RegExp(`(?:^${LABEL}|, so )(?:${ORDERING} )*plain[- ]?text(?: only)?${CLAUSE_ENDS}`);
/** In 'no filler ("just", "really")' the author says what filler is. */
const DEFINED_FILLER = new RegExp(`\\b(?:filler|fluff)(?=[ (:,]*(?:like|such as|e\\.g\\.,?)? ?${QUOTE})`);
/** "Write in prose, not bullets" and "use commas instead of dashes" ban the second thing. */
const INSTEAD =
  /(?<=^(?!prefer).*\b(?:prose|paragraphs|sentences)|^(?:always )?use [\w ,-]*\w),? (?:not|rather than|instead of)\b/;

/** What follows "em dashes:" is a gloss, but what follows "Markdown:" is more that is banned. */
const GLOSS =
  /(?<!^|markdown|formatting|following|these|of|use) ?(?:\([^)]*\)|:.*)(?<!(?:markdown|formatting|following) ?[:(].*)/g;
const LIST_BREAK = /[,:/()&]|\s[—–-]\s|\b(?:or|and|nor|like|such as|including|e\.g\.)(?=\s|$)/;
const PADDING = new RegExp(
  oneOf(
    words(`any, all, at the (?:end|start), the, an?, your, other, kind of, of any (?:kind|sort), etc, either, entirely,
      completely, altogether, (?:character|symbol)s?(?=\\W*$)`),
    `(?<!^ ?)${REPLY}`,
    `(?<=\\w) ${QUOTE}`,
    "(?<=\\w) (?:use|usage)$",
    "[.!]",
  ),
  "g",
);
const USING = new RegExp(
  `^${words(`uses?, includes?, adds?, want, put, insert, output, send, contain, have, write(?: with| in)?, produce, emit,
    employ, using, including, adding, (?:respond|reply|answer|format|start|begin|open|end|close) (?:with|in|using|as|by)`)}(?: of\\b)? ?`,
);
/** Features whose names are verbs, and need no "use". */
const ACT =
  /^(?:apologi|restat|repeat|echo|rephras|offer|ask|say(?:ing)? sorry|(?:end|clos|finish)\w* \w+ [\w -]*question)/;
const NEGATION = /\b(?:no|not|never|avoid|without|instead|rather|only|skip|banned)\b|n't\b/;

/** What comes before the thing that a sentence is about. */
const TOPIC = `(?:^|${words("love, like, hate, dislike, stand, render, display, support")} )`;

const BY_NAME = FEATURES.map((feature) => ({ feature, name: new RegExp(`^(?:markdown )?(?:${feature.names})$`) }));

/** "No emoji or tables", "Plain text only", "Skip the preamble". */
export function draftBannedFeatures({ plain, statement, mayMeanCode }: Instruction): Draft[] {
  const items = bansIn(plain.replace(DEFINED_FILLER, "words").replace(INSTEAD, ", no")).flatMap(itemsOf);
  const named = items.flatMap((item) => (item === "them" ? lastMentioned(statement) : featuresNamed(item)));
  // Beside "emoji", "semicolons" is about prose too.
  const isProse = !mayMeanCode || named.some(({ isAlsoCode }) => !isAlsoCode);
  const bansMarkdown = isProse && (PLAIN_TEXT.test(plain) || items.some((item) => ANY_MARKDOWN.test(item)));
  const features = [...(bansMarkdown ? MARKDOWN : []), ...(isProse ? named : [])];
  return features.flatMap((feature) =>
    feature.drafts.map((draft) => ({ ...draft, isContradictedBy: (other: Statement) => asksFor(feature, other) })),
  );
}

function featuresNamed(item: string): Feature[] {
  return BY_NAME.filter(({ name }) => name.test(item)).map(({ feature }) => feature);
}

/** What "them" stands for in "Emoji break the display, so never use them", where only one thing can be meant. */
function lastMentioned({ plain, previous }: Statement): Feature[] {
  const before = plain.slice(0, plain.lastIndexOf("them"));
  const text = /[,;]|\bso\b/.test(before) ? before : (previous?.plain ?? "");
  const mentioned = FEATURES.filter(({ names }) => new RegExp(`${TOPIC}(?:${names})\\b`).test(text));
  return mentioned.length === 1 && !namesArtefact(text) ? mentioned : [];
}

/** The things that a ban lists. In "never edit tables or links", the verb keeps both from being features. */
function itemsOf({ text, hasVerb }: Ban): string[] {
  const items = text
    .replace(GLOSS, "")
    .split(LIST_BREAK)
    .map((item) => item.replace(PADDING, " ").replace(/-?\s+/g, " ").trim().replace(/-$/, ""));
  let isUsing = !hasVerb && !/^(?!closing|opening|flattering)\w+ing \w/.test(items[0] ?? "");
  return items.flatMap((item) => {
    if (ACT.test(item)) return [item];
    isUsing ||= USING.test(item);
    return isUsing ? [item.replace(USING, "")] : [];
  });
}

/** "No Markdown. Put commands in code blocks." bans less than all of Markdown. */
function asksFor({ names, askedFor }: Feature, { plain }: Statement): boolean {
  const asking = oneOf(
    `${words("use, add, include, put, wrap, format, present, give, write, prefer")}(?: [\\w-]+){0,4} (?:${names})\\b`,
    `\\b(?:${names})(?: \\w+)? (?:is|are) ${words("fine, ok, okay, allowed, welcome, encouraged")}`,
    ...(askedFor ? [askedFor] : []),
  );
  const found = new RegExp(asking).exec(plain);
  if (!found || /\bonly\b.*\b(?:if|when)\b/.test(plain)) return false;
  return !NEGATION.test(plain.slice(0, found.index + found[0].length).replace(/^(?:if|when)\b[^,]*,/, ""));
}
