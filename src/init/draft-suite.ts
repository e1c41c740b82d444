import type { Place } from "../core/errors.js";
import { splitPrompt, WHOLE_PROMPT } from "../prompt/sections.js";
import { coverageOf, type LineCoverage } from "./coverage.js";
import type { Draft } from "./drafters/draft.js";
import type { LocatedPrompt } from "./located-prompt.js";
import { namer } from "./names.js";
import { type DraftedRule, draftRules } from "./rules.js";
import { isException } from "./scope.js";
import { readStatements, type Statement } from "./statements.js";
import { uncheckedIn } from "./unchecked.js";

/** A rule for a new suite, and where it came from. */
export interface InitRule {
  /** The rule, with the keys that a suite gives it. */
  rule: { id: string; check: string; [key: string]: Draft["options"][string] };
  /** The prompt's own words. A guess has none. */
  sources: { place: Place; text: string }[];
  remarks: string[];
}

export interface SuiteDraft {
  rules: InitRule[];
  /** A `judge` rule for each instruction that got no rule, the most useful first. */
  judgeRules: InitRule[];
  /** Each line of the prompt's text, and the rules that came from it. */
  coverage: LineCoverage[];
}

const GUESS: InitRule = {
  rule: { id: "guess-words", check: "words", max: 150 },
  sources: [],
  remarks: ["A guess: no rule could be drafted from the prompt. Replace it with what you care about."],
};
const ID_WORDS = 3;
const DULL_WORD =
  /^(?:an?|the|your?|to|of|in|on|by|for|from|with|and|or|that|what|it|them|must|should|always|is|are|be|do|like)$/;

export function draftSuite(prompt: LocatedPrompt, isAboutCode: boolean): SuiteDraft {
  const { text, places } = prompt;
  const { statements, drafted } = readRules(text, isAboutCode);
  const sourced = ruleSourcer(prompt);
  const exceptionTo = ({ sources }: DraftedRule): Place | undefined => {
    const exception = sources.flatMap((source) => statements[statements.indexOf(source) + 1] ?? []).find(isException);
    return exception && places[exception.line];
  };
  const rules = drafted.map((rule) => sourced(keysOf(rule), rule.sources, remarksOn(rule, exceptionTo(rule))));
  const name = namer(drafted.map(({ id }) => id));
  const judgeRules = uncheckedIn(statements, drafted).map(({ statement, rule }) =>
    sourced({ id: name(judgeId(statement, places)), check: "judge", rule }, [statement], []),
  );
  const citations = drafted.flatMap(({ id, sources, echoes }) =>
    [...sources, ...echoes].map(({ line, text }) => ({ rule: id, line, text })),
  );
  return {
    rules: rules.length > 0 ? rules : [GUESS],
    judgeRules,
    coverage: [...coverageOf(prompt, citations).values()],
  };
}

/** Gives a rule the places of the words that it came from, and the section of the first. Lines count from 0. */
export function ruleSourcer({
  text,
  places,
}: LocatedPrompt): (
  rule: InitRule["rule"],
  from: readonly { line: number; text: string }[],
  remarks: string[],
) => InitRule {
  const sections = splitPrompt(text).filter(({ id }) => id !== WHOLE_PROMPT);
  return (rule, from, remarks) => {
    const line = (from[0]?.line ?? 0) + 1;
    const section = sections.find(({ lines: [first, last] }) => first <= line && line <= last)?.id;
    const sources = from.map((words) => ({ place: places[words.line] as Place, text: words.text }));
    return { rule: { ...rule, ...(section && { section }) }, sources, remarks };
  };
}

/** A prompt that names the model and goes on to speak of it by that name is read a second time. */
function readRules(text: string, isAboutCode: boolean): { statements: Statement[]; drafted: DraftedRule[] } {
  const read = (name?: string): ReturnType<typeof readRules> => {
    const statements = readStatements(text, name);
    return { statements, drafted: draftRules(statements, isAboutCode) };
  };
  const first = read();
  const name = first.drafted.find(({ check }) => check === "identity")?.options.name;
  const isSpokenOf = typeof name === "string" && first.statements.some(({ cased }) => cased.startsWith(`${name} `));
  return isSpokenOf ? read(name) : first;
}

function keysOf({ id, check, options, yieldsToUser }: DraftedRule): InitRule["rule"] {
  const rule = { id, check, ...options };
  if (check === "identity") return { ...rule, when: "identity" };
  return check === "language" && yieldsToUser ? { ...rule, unless: "other-language" } : rule;
}

function remarksOn({ remark, yieldsToUser, check }: DraftedRule, exception: Place | undefined): string[] {
  return [
    remark,
    yieldsToUser && check !== "language" && "where a task asks otherwise, tag it and add `unless: TAG`",
    exception && `line ${exception.line} makes an exception: tag any task that it covers and add \`unless: TAG\``,
  ].filter((text) => typeof text === "string");
}

function judgeId({ plain, line }: Statement, places: readonly Place[]): string {
  const telling = (plain.replaceAll("'", "").match(/[a-z]+/g) ?? []).filter((word) => !DULL_WORD.test(word));
  return telling.length > 1 ? [...new Set(telling)].slice(0, ID_WORDS).join("-") : `line-${places[line]?.line}`;
}
