import { oneOf, words } from "../patterns.js";
import { type Instruction, REPLY, speaksOfProse } from "../scope.js";
import { QUOTE, quotesIn, type Statement } from "../statements.js";
import { type Ban, bansIn } from "./bans.js";
import type { Draft, Whole } from "./draft.js";

/** Something that a prompt can ban by name. */
interface Feature {
  names: string;
  drafts: Draft[];
  /** Code has these too. */
  isAlsoCode?: boolean;
  /** A prompt that asks for this somewhere doesn't ban the feature outright. */
  askedFor?: string;
}

const characters = (id: string, ...list: string[]): Draft[] => [
  { id: `no-${id}`, check: "forbid-characters", options: { characters: list } },
];
const element = (name: string, id: string): Draft[] => [
  { id: `no-${id}`, check: "markdown", options: { element: name, max: 0 } },
];
const pattern = (id: string, source: string): Draft[] => [{ id, check: "regex", options: { pattern: source, max: 0 } }];
const OPENER: Draft = { id: "no-stock-opener", check: "stock-opener", options: {} };
const CLOSER: Draft = { id: "no-closing-offer", check: "closing-offer", options: {} };
export const NO_EMOJI: Draft = { id: "no-emoji", check: "emoji", options: {} };

const MARKDOWN: Feature[] = [
  { names: "(?:section )?head(?:ing|er)s?", drafts: element("heading", "headings"), isAlsoCode: true },
  { names: "bold(?:ed|ing|face)?(?: text)?", drafts: element("bold", "bold") },
  {
    names: "bullets?(?:[- ]points?)?|(?:bullet(?:ed)? )?lists?",
    drafts: element("list", "lists"),
    askedFor: "bullets?|lists?|numbered|number (?:the |each |your )?steps?",
  },
  { names: "tables?", drafts: element("table", "tables"), isAlsoCode: true },
  { names: "code (?:blocks?|fences?)", drafts: element("code-block", "code-blocks") },
];
const ANY_MARKDOWN = /^(?:markdown|md|(?:rich|special|text) formatting|formatting)$/;
const PLAIN_TEXT =
  /^(?:[\w ]{1,20}: )?(?:(?:you|always|must|should|only|use|write|respond|reply|answer|output|responses?|replies|be|in|with|all|your) )*plain[- ]?text(?: only)?(?:$|[,.:(]| [—–-]| with(?:out| no)\b| and\b)/;
const CHEER =
  "(?:(?:sycophantic|flattering|cheerful|filler|stock|generic|canned|empty|conversational|polite|unnecessary|needless) )";

const FEATURES: Feature[] = [
  ...MARKDOWN,
  { names: "emojis?|emoticons?", drafts: [NO_EMOJI] },
  { names: "em[- ]?dash(?:es)?|long dash(?:es)?|em", drafts: characters("em-dashes", "—") },
  { names: "en[- ]?dash(?:es)?", drafts: characters("en-dashes", "–") },
  { names: "dashes", drafts: characters("dashes", "—", "–"), isAlsoCode: true },
  { names: "semi-?colons?", drafts: characters("semicolons", ";"), isAlsoCode: true },
  { names: "commas?", drafts: characters("commas", ","), isAlsoCode: true },
  { names: "parenthes[ei]s", drafts: characters("parentheses", "("), isAlsoCode: true },
  { names: "exclamations?(?: (?:marks?|points?))?", drafts: characters("exclamations", "!") },
  { names: "ellips[ei]s", drafts: characters("ellipses", "…", "...") },
  { names: "(?:curly|smart) quotes", drafts: characters("curly-quotes", "“", "”", "‘", "’") },
  {
    names: "asterisks?",
    drafts: [{ id: "no-asterisks", check: "forbid-characters", options: { characters: ["*"], in: "all" } }],
    isAlsoCode: true,
  },
  {
    names: "capital letters|capitals|upper-?case letters",
    drafts: [{ id: "case", check: "case", options: { is: "lower" } }],
    isAlsoCode: true,
  },
  { names: "hashtags?", drafts: pattern("no-hashtags", String.raw`(?<!\S)#[A-Za-z]`) },
  { names: "italics?(?: text)?", drafts: element("italic", "italics") },
  { names: "(?:hyper)?links|urls", drafts: element("link", "links"), isAlsoCode: true },
  {
    names: "apologi[sz](?:e|ing)|apolog(?:y|ies)|(?:say(?:ing)? )?sorry",
    drafts: [
      {
        id: "no-apologies",
        check: "forbid",
        options: { phrases: ["sorry", "I apologize", "I apologise", "apologies"] },
      },
    ],
    askedFor: "apologi[sz]e",
  },
  {
    names: `${CHEER}*(?:preambles?|openers?|opening (?:pleasantries|fluff|filler)|flattery|sycophancy|compliments?|affirmations?)`,
    drafts: [OPENER],
  },
  {
    names: `${CHEER}*(?:postambles?|closers?|sign-?offs?|closing (?:fluff|filler|pleasantries|offers?|remarks)|(?:offers? (?:of|to)|offer(?:ing)?) (?:more |further |additional )?(?:help|assistance)(?: further)?|follow-up offers?)`,
    drafts: [CLOSER],
  },
  { names: `${CHEER}*(?:pleasantries|fluff|filler(?: text)?)`, drafts: [OPENER, CLOSER] },
  {
    names:
      "(?:restat(?:e|ing)|repeat(?:ing)?|echo(?:ing)?|rephras(?:e|ing)) (?:my |their |user's )?(?:question|request|prompt)(?: back)?",
    drafts: [{ id: "no-restating", check: "restates-question", options: {} }],
  },
  {
    names: "(?:end|close|finish)(?:ing)? (?:with|on) (?:follow-up )?questions?|(?:ask(?:ing)? )?follow-up questions?",
    drafts: pattern("no-closing-question", String.raw`[?？]\s*$`),
  },
];

const USE = new RegExp(
  `^${oneOf("(?:uses?|includes?|adds?|want|put|insert|output|send|contain|have|write|produce|emit|employ|using|including|adding|(?:the )?use of)", "(?:respond|reply|answer|format|write|start|begin|open|end|close) (?:with|in|using|as)")}\\b ?`,
);
const PADDING = new RegExp(
  `${words("any, all, the, at the (?:end|start), an?, your, other, kind of, of any kind, of any sort, etc, either, entirely, completely, altogether, (?:character|symbol)s?(?=\\W*$)")}|(?<!^ ?)${REPLY}|[.!]`,
  "g",
);
const DEFINED_FILLER = new RegExp(`\\b(?:filler|fluff)(?=[ (:,]*(?:like|such as|e\\.g\\.,?)? ?${QUOTE})`);
const PROSE_INSTEAD = /(?<=^(?!prefer).*\b(?:prose|paragraphs|sentences)),? (?:not|rather than|instead of)\b/;
const LIST_BREAK = /[,:/()&]|\s[—–-]\s|\b(?:or|and|nor|like|such as|including|e\.g\.)(?=\s|$)/;

export function draftFeatures({ plain, statement }: Instruction, whole: Whole): Draft[] {
  // In 'no filler ("just", "really")' the author says what filler is.
  const items = bansIn(plain.replace(DEFINED_FILLER, "words").replace(PROSE_INSTEAD, ", no")).flatMap(itemsOf);
  const named = items.flatMap((item) =>
    FEATURES.filter(({ names }) => new RegExp(`^(?:markdown )?(?:${names})$`).test(item)),
  );
  // "No Markdown headings or tables" and "no Markdown, such as bold" name what they mean.
  const isMarkdownBanned =
    PLAIN_TEXT.test(plain) ||
    items.some((item) =>
      ANY_MARKDOWN.test(item.replace(/^(markdown) \w+$/, (all, one) => (/formatting|syntax/.test(all) ? one : all))),
    );
  const isProse = !whole.isAboutCode || speaksOfProse(statement) || named.some(({ isAlsoCode }) => !isAlsoCode);
  const features = [
    ...(isMarkdownBanned && isProse ? MARKDOWN : []),
    ...named.filter(({ isAlsoCode }) => isProse || !isAlsoCode),
  ];
  const marks = items
    .filter((item) => new RegExp(`^${QUOTE}$`).test(item))
    .flatMap((item) => quotesIn(item, statement));
  const banned = marks.filter(({ text }) => /^(?:[—–…]|--)$/.test(text) || (isProse && /^[;!]$/.test(text)));
  return [
    ...features.filter((feature) => !isAskedFor(feature, whole.statements)).flatMap(({ drafts }) => drafts),
    ...(named.length === 0 && banned.length > 0 ? characters("characters", ...banned.map(({ text }) => text)) : []),
  ];
}

/** The things that a ban lists. In "never edit tables or links", the verb keeps both from being features. */
function itemsOf({ text, hasVerb }: Ban): string[] {
  // What follows "em dashes:" is a gloss, but what follows "Markdown:" is more that is banned.
  const items = text
    .replace(
      /(?<!^|markdown|formatting|following|these|of|use) ?(?:\([^)]*\)|:.*)(?<!(?:markdown|formatting|following) ?[:(].*)/g,
      "",
    )
    .split(LIST_BREAK)
    .map((item) => item.replace(PADDING, " ").replace(/-?\s+/g, " ").trim().replace(/-$/, ""));
  const [first = ""] = items;
  let isUsing = !hasVerb && !/^\w+ing \w/.test(first.replace(/^(?:closing|opening|flattering) /, ""));
  return items.flatMap((item) => {
    if (
      /^(?:apologi|restat|repeat|echo|rephras|offer|ask|say(?:ing)? sorry|(?:end|close|finish)\w* \w+ (?:follow-up )?question)/.test(
        item,
      )
    )
      return [item];
    if (USE.test(item)) isUsing = true;
    return isUsing ? [item.replace(USE, "")] : [];
  });
}

function isAskedFor(feature: Feature, statements: readonly Statement[]): boolean {
  const { names, askedFor } = feature;
  const thing = `\\b(?:${askedFor ?? names})\\b`;
  const asking = new RegExp(
    oneOf(
      `\\b(?:use|add|include|put|wrap|format|present|give|write|prefer|with|as)\\b(?: [\\w-]+){0,4} ${thing}`,
      `${thing}(?: \\w+)? (?:is|are) (?:fine|ok|okay|allowed|welcome|encouraged)`,
      ...(askedFor ? [`(?:^|, )(?:apologi[sz]e|number)\\b(?<=${thing}|number)`] : []),
    ),
  );
  const isNegated = /\b(?:no|not|never|don't|avoid|without|instead|rather|only|skip|banned)\b|n't\b/;
  return statements.some(({ plain }) => {
    const found = asking.exec(plain);
    if (!found || feature.drafts.includes(OPENER) || feature.drafts.includes(CLOSER)) return false;
    return (
      !isNegated.test(plain.slice(0, found.index + found[0].length).replace(/^(?:if|when)\b[^,]*,/, "")) &&
      !/\bonly (?:if|when)\b/.test(plain)
    );
  });
}
