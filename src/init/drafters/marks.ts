import { holdsOnly, QUOTE, words } from "../patterns.js";
import type { Instruction } from "../scope.js";
import { quotesIn } from "../statements.js";
import { bansIn } from "./bans.js";
import type { Draft } from "./draft.js";
import { characters, FEATURES } from "./features.js";

// Characters that a ban shows, and does not name: never use "—", no symbols like $ or %.

const MARK = /--|\.{3}|[—–…;!?#*$%@&~^|•]/g;
const AROUND_MARKS = new RegExp(
  words(`use, using, include, type, write, output, the, an?, any, of, these, following, special, characters?, symbols?, signs?,
    punctuation, marks?, like, such as, or, and, nor, etc`),
  "g",
);
/** Only prose has these, so a ban on one is not about code. */
const TYPOGRAPHIC = /[—–…]|--/;
/** A check sees these only in the reply as written. */
const MARKUP = /[#*]/;

/** "Never use symbols like $ or %". */
export function draftBannedMarks({ plain, statement, mayMeanCode }: Instruction): Draft[] {
  const marks = bansIn(plain).flatMap(({ text }) => {
    const shown = text
      .replace(/(?<=\S)[!?]$/, "")
      .replace(new RegExp(QUOTE, "g"), (quote) => quotesIn(quote, statement).map(onlyMark).join());
    return holdsOnly(shown, AROUND_MARKS) ? (shown.match(MARK) ?? []) : [];
  });
  if (mayMeanCode && !marks.some((mark) => TYPOGRAPHIC.test(mark))) return [];
  return marks.flatMap(draftsFor);
}

/** Any longer quotation stands as a word, which keeps the ban from being read as one of marks. */
function onlyMark({ text }: { text: string }): string {
  return text.match(MARK)?.[0] === text ? text : "quotation";
}

/** The same rule as a ban by name gives, so that a prompt which does both gets one. */
function draftsFor(mark: string): Draft[] {
  const named = FEATURES.find(({ drafts }) => drafts.some(({ options }) => String(options.characters) === mark));
  if (named) return named.drafts;
  if (!MARKUP.test(mark)) return characters("characters", mark);
  return [{ id: "no-markup", check: "forbid-characters", options: { characters: [mark], in: "all" } }];
}
