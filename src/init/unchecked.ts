import { words } from "./patterns.js";
import type { DraftedRule } from "./rules.js";
import { instructionsIn, namesArtefact, speaksOfProse } from "./scope.js";
import { plainOf, type Statement } from "./statements.js";

export interface Unchecked {
  statement: Statement;
  /** The instruction, with the words above it that it can't be understood without. */
  rule: string;
}

const VERB =
  words(`acknowledge, act, add, address, admit, adapt, aim, answer, apologi[sz]e, ask, assume, avoid, be, begin,
  break, call, check, choose, cite, close, confirm, consider, cut, decline, define, describe, direct, do, don't, drop, encourage,
  end, ensure, escalate, explain, flag, focus, follow, format, give, greet, help, highlight, include, keep, lead, limit, list,
  maintain, make, match, mention, mirror, name, no, number, offer, omit, open, point, prefer, prioriti[sz]e, provide, put,
  quote, read, recommend, redirect, refer, refuse, remind, reply, report, respond, restate, return, run, say, show, skip,
  sound, speak, start, state, stay, stick, suggest, summari[sz]e, suppress, talk, tell, thank, think, treat, use, verify, write`);
const ORDER = new RegExp(
  `(?:^\\P{L}*|[:,] |\\b(?:please|only|politely|briefly) )${VERB}(?!:)|${words("always, never, must, should")}`,
  "u",
);
/** In another language an order can't be told by its verb, so every list item counts. */
const FOREIGN = /[^\P{L}a-z]/u;
const FEWEST_CHARACTERS = 8;
const MOST_CHARACTERS = 300;

/** The instructions from which no rule was drafted. Those that a judge can tell from any reply come first. */
export function uncheckedIn(statements: readonly Statement[], rules: readonly DraftedRule[]): Unchecked[] {
  const covered = new Set(rules.flatMap(({ sources, echoes }) => [...sources, ...echoes]));
  const byRule = new Map<string, Unchecked & { rank: number }>();
  for (const statement of statements) {
    if (covered.has(statement) || statement.block.isAmongExamples || !isInstruction(statement)) continue;
    const rule = inContext(statement);
    if (!byRule.has(rule)) byRule.set(rule, { statement, rule, rank: rankOf(statement) });
  }
  return [...byRule.values()].sort((a, b) => b.rank - a.rank);
}

function isInstruction({ text, plain, block }: Statement): boolean {
  if (text.length < FEWEST_CHARACTERS || text.length > MOST_CHARACTERS || /[:：?][*_]*$/.test(text)) return false;
  if (FOREIGN.test(plain) && !ORDER.test(plain)) return block.kind !== "heading";
  return ORDER.test(plain) && (block.kind !== "heading" || /^\d/.test(text));
}

function inContext({ text, plain, block, previous, opener }: Statement): string {
  const leansBack =
    previous &&
    (/^(?:\w+ ){0,2}(?:it|them|that|this|then|otherwise)\b/.test(plain) || /^(?:if|when)\b/.test(opener?.plain ?? ""));
  const heading = block.headings.at(-1) ?? "";
  const isNarrowing =
    /^(?:if|when|never|don'?ts?|do not|avoid)\b/.test(plainOf(heading)) || namesArtefact(plainOf(heading));
  const above = (opener ? undefined : block.leads.at(-1)) ?? (isNarrowing ? `${heading}:` : "");
  const parts = [
    above.length < MOST_CHARACTERS ? above : "",
    leansBack ? previous.text : "",
    text.replace(/^\d+\. /, ""),
  ];
  return parts.join(" ").replaceAll("**", "").replace(/\s+/g, " ").trim();
}

function rankOf(statement: Statement): number {
  const { plain, opener, block } = statement;
  const isAboutWork =
    [plain, ...block.headings.map(plainOf)].some(namesArtefact) || statement.quotes.some(({ isCode }) => isCode);
  const isAboutStyle = speaksOfProse(statement) || /style|响应/i.test(block.headings.join());
  return (
    2 * Number(instructionsIn(statement).length > 0) + Number(isAboutStyle) + Number(!opener) - 2 * Number(isAboutWork)
  );
}
