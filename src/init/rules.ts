import { draftBannedFeatures } from "./drafters/banned-features.js";
import type { Draft } from "./drafters/draft.js";
import { draftForm } from "./drafters/form.js";
import { draftLimits } from "./drafters/limits.js";
import { draftBannedMarks } from "./drafters/marks.js";
import { draftName } from "./drafters/name.js";
import { draftFromOtherLanguages } from "./drafters/other-languages.js";
import { draftPhrases } from "./drafters/phrases.js";
import { type Instruction, instructionsIn } from "./scope.js";
import type { Statement } from "./statements.js";

export interface DraftedRule extends Draft {
  /** The statements that it came from, and those that only say it again. */
  sources: Statement[];
  echoes: Statement[];
  /** The prompt lifts it when the user asks. */
  yieldsToUser: boolean;
}

const DRAFTERS: readonly ((instruction: Instruction) => Draft[])[] = [
  draftName,
  draftLimits,
  draftForm,
  draftBannedFeatures,
  draftBannedMarks,
  draftPhrases,
  draftFromOtherLanguages,
];

/** One rule for each thing that the prompt asks of every reply, in the prompt's order. */
export function draftRules(statements: readonly Statement[], isAboutCode: boolean): DraftedRule[] {
  const byId = new Map<string, DraftedRule>();
  const contradicted = new Set<string>();
  for (const instruction of statements.flatMap((statement) => instructionsIn(statement, isAboutCode))) {
    for (const draft of DRAFTERS.flatMap((drafter) => drafter(instruction))) {
      const rule = { ...draft, sources: [instruction.statement], echoes: [], yieldsToUser: instruction.yieldsToUser };
      const earlier = byId.get(rule.id);
      const merged = earlier ? merge(earlier, rule) : rule;
      if (merged) byId.set(rule.id, merged);
      else contradicted.add(rule.id);
    }
  }
  if (byId.has("emoji")) contradicted.add("no-emoji");
  // Most tasks are in English, and may be answered in it by a prompt that follows the user's language.
  const language = byId.get("language");
  if (language?.yieldsToUser && language.options.is !== "en") contradicted.add("language");
  if (!byId.get("name")?.options.name) contradicted.add("name");
  return [...byId.values()].filter(
    ({ id, isContradictedBy }) => !contradicted.has(id) && !(isContradictedBy && statements.some(isContradictedBy)),
  );
}

/** Undefined where the two can't both hold. */
function merge(first: DraftedRule, second: DraftedRule): DraftedRule | undefined {
  const [a, b] = [first.options, second.options];
  const yieldsToUser = first.yieldsToUser || second.yieldsToUser;
  if (JSON.stringify(a) === JSON.stringify(b))
    return { ...first, yieldsToUser, echoes: [...first.echoes, ...second.sources] };
  const both = { ...first, yieldsToUser, sources: [...new Set([...first.sources, ...second.sources])] };
  if (first.check === "identity") {
    // The first name and maker stand, and keep their place among the keys.
    const options = { ...a, ...b, ...a };
    const allow = distinct([b.name, a.allow, b.allow]).filter((name) => name !== options.name);
    return { ...both, options: { ...options, ...(allow.length > 0 && { allow }) } };
  }
  if (first.check === "forbid") return { ...both, options: { ...a, phrases: distinct([a.phrases, b.phrases]) } };
  if (first.check === "json") return a.fenced ? second : first;
  if (Array.isArray(a.characters))
    return { ...both, options: { ...a, characters: distinct([a.characters, b.characters]) } };
  if (![a.min, a.max].some(Boolean)) return undefined;
  // Of a target and a hard limit, only the looser is sure to be meant for every reply.
  const loosest = (key: string, pick: typeof Math.max): Draft["options"] => {
    const stated = [a[key], b[key]].filter((bound) => typeof bound === "number");
    return stated.length > 0 ? { [key]: pick(...stated) } : {};
  };
  const options = { ...a, ...b, ...loosest("min", Math.min), ...loosest("max", Math.max) };
  if (Number(options.min) > Number(options.max)) return undefined;
  const kept = [first, second].filter(
    ({ options: { min, max } }) => (min && min === options.min) || (max && max === options.max),
  );
  return {
    ...both,
    options,
    sources: [...new Set(kept.flatMap(({ sources }) => sources))],
    remark: (options.max === a.max ? first : second).remark,
  };
}

function distinct(lists: readonly (Draft["options"][string] | undefined)[]): string[] {
  const texts = lists.flat().filter((text) => typeof text === "string");
  const seen = new Set<string>();
  return texts.filter((text) => !seen.has(text.toLowerCase()) && seen.add(text.toLowerCase()));
}
