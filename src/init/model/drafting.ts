import type { CheckEnvironment } from "../../checks/definition.js";
import { finishAll } from "../../core/concurrency.js";
import { InputError } from "../../core/errors.js";
import { plural } from "../../core/format.js";
import { ADHERENCE } from "../../core/metric.js";
import { COMPLETE_RULE, GROUPS, ruleApplies } from "../../core/rule.js";
import { excerpt } from "../../text/excerpt.js";
import { coverageOf, type LineCoverage } from "../coverage.js";
import { type InitRule, ruleSourcer, type SuiteDraft } from "../draft-suite.js";
import type { LocatedPrompt } from "../located-prompt.js";
import { namer, toName } from "../names.js";
import { PromptWords } from "../prompt-words.js";
import { readAnswer } from "./answer.js";
import { offeredChecks } from "./offered-checks.js";
import { draftQuestion, FEWEST_TASKS, MOST_RULES, MOST_TASKS } from "./request.js";
import { type Bench, type ProvenRule, proveRule, type WrittenRule } from "./rules.js";
import { CONTENT_RULE, contentCheck, TaskList } from "./tasks.js";

export interface ModelDraft extends SuiteDraft {
  /** As a task file holds them. */
  tasks: object[];
  /** What each tag that a rule looks for means. */
  conditions: Record<string, string>;
  dropped: { id: string; why: string }[];
  /** The judge's calls that one reply to each task takes. */
  judgeCalls: number;
  warnings: string[];
}

/** `draft` asks for rules and tasks, and `judge` decides a judged rule's examples. */
export type Askers = Record<"draft" | "judge", CheckEnvironment["ask"]>;

const RESERVED_IDS = [COMPLETE_RULE, CONTENT_RULE, ADHERENCE, ...GROUPS];
/** The second request may add tasks for rules that have none, even to a full list. */
const MORE_TASKS = 20;
const LONGEST_NOTE = 160;
const WAY_OUT = "Try a more capable model, or --fresh for new answers; without --draft-with, init needs no model.";

/** One request, and a second only if the first left something to mend or to add. */
export async function draftByModel(prompt: LocatedPrompt, ask: Askers): Promise<ModelDraft> {
  const drafting = new Drafting(prompt, ask);
  await drafting.request("", MOST_TASKS);
  const more = drafting.whatIsMissing();
  if (more) await drafting.request(more, MOST_TASKS + MORE_TASKS);
  return drafting.finish();
}

class Drafting {
  private readonly prompt: LocatedPrompt;
  private readonly ask: Askers["draft"];
  private readonly bench: Bench;
  /** Both by the id that the model gave, which its tasks use. */
  private readonly rules = new Map<string, ProvenRule>();
  private readonly refused = new Map<string, { written: WrittenRule; why: string }>();
  private readonly tasks = new TaskList();
  private readonly conditions = new Map<string, string>();
  private readonly excuses = { background: new Set<number>(), untestable: new Map<number, string>() };
  private malformed = 0;
  private last = { text: "", complete: true };

  constructor(prompt: LocatedPrompt, { draft, judge }: Askers) {
    this.prompt = prompt;
    this.ask = draft;
    this.bench = { words: new PromptWords(prompt.text), checks: offeredChecks(), ask: judge };
  }

  async request(more: string, mostTasks: number): Promise<void> {
    this.last = await this.ask(draftQuestion(this.prompt.text, this.bench.checks.values(), more));
    const { conditions, rules, tasks, untestable, background, malformed } = readAnswer(this.last.text);
    this.malformed += malformed;
    for (const { tag, meaning } of conditions) this.conditions.set(toName(tag), noteOf(meaning));
    for (const { line, why } of untestable) this.excuses.untestable.set(line - 1, noteOf(why));
    for (const line of background) this.excuses.background.add(line - 1);
    await this.tasks.addAll(tasks, mostTasks);

    const room = MOST_RULES - this.rules.size;
    const proofs = rules.map((rule, index) =>
      index < room
        ? proveRule(rule, this.bench)
        : Promise.resolve(`a suite is drafted with ${MOST_RULES} rules at most`),
    );
    await finishAll(proofs);
    for (const [index, written] of rules.entries()) this.keep(written, await (proofs[index] ?? ""));
  }

  private keep(written: WrittenRule, proof: ProvenRule | string): void {
    const id = toName(written.id) || "rule";
    if (typeof proof === "string") return void this.refused.set(id, { written, why: proof });
    this.refused.delete(id);
    const essence = ({ check, options, when, unless }: ProvenRule): string =>
      JSON.stringify([check, options, when, unless]);
    const twin = [...this.rules.values()].find((rule) => essence(rule) === essence(proof));
    if (twin) twin.quotes.push(...proof.quotes.filter(({ line }) => !twin.quotes.some((quote) => quote.line === line)));
    else this.rules.set(namer(this.rules.keys())(id), proof);
  }

  /** The second request's own words; empty where none is needed. */
  whatIsMissing(): string {
    const { kept } = this.tasks;
    const section = (title: string, items: readonly string[]): string[] =>
      items.length > 0 ? [[title, ...items].join("\n")] : [];
    const rules = [...this.rules];
    const passedOver = [...this.coverage(rules)].filter(([, { status, why }]) => status === "untested" && !why);
    const wanted = [
      ...section(
        "These rules were refused. Mend the rule or its examples, whichever is wrong, and keep its id; or leave it out.",
        [...this.refused.values()].map(({ written, why }) => `${JSON.stringify(written)}\nRefused, since ${why}`),
      ),
      ...section(
        "No task both tempts these rules and meets their conditions. Write tasks for them.",
        rules.filter(([id, rule]) => !this.isTempted(id, rule)).map(([id]) => id),
      ),
      ...section(
        "No rule that was kept quotes these lines. Test each, or list it as untestable or background.",
        passedOver.length > 0 ? [passedOver.map(([line]) => line + 1).join(", ")] : [],
      ),
      ...(kept.length < FEWEST_TASKS / 2 ? [`Write at least ${FEWEST_TASKS - kept.length} more tasks.`] : []),
    ];
    if (wanted.length === 0) return "";
    return [
      "The prompt ends above. You have answered once. Now give only what is asked for below, in the same form, and nothing that was kept.",
      ...section(
        "Conditions kept:",
        [...this.conditions].map(([tag, meaning]) => `${tag}: ${meaning}`),
      ),
      ...section(
        "Rules kept:",
        rules.map(([id, { check, options, when, unless }]) => JSON.stringify({ id, check, options, when, unless })),
      ),
      ...section(
        "Tasks kept:",
        kept.map(({ id, prompt, tags }) => `${id} [${tags.join(", ")}]: ${excerpt(prompt)}`),
      ),
      ...wanted,
    ].join("\n\n");
  }

  finish(): ModelDraft {
    const { kept } = this.tasks;
    const dropped = [...this.refused].map(([id, { why }]) => ({ id, why }));
    const rename = namer([...RESERVED_IDS, ...this.rules.keys()]);
    const tagsOf = new Map(kept.map((task) => [task, [...task.tags]]));
    const rules: [string, ProvenRule][] = [];
    for (const [given, rule] of this.rules) {
      const id = RESERVED_IDS.includes(given) ? rename(given) : given;
      const applying = kept.filter(({ tags }) => ruleApplies(rule, tags));
      const tempting = applying.filter(({ tempts }) => tempts.includes(given));
      // A judge costs a call for each reply, so one with no condition is asked only where its rule is tempted.
      const isNarrowed = rule.isJudged && rule.when.length === 0;
      const tag = `tempts:${id}`;
      if (isNarrowed) for (const task of tempting) tagsOf.get(task)?.push(tag);
      if ((isNarrowed ? tempting : applying).length === 0) dropped.push({ id, why: "no task puts it to the test" });
      else rules.push([id, isNarrowed ? { ...rule, when: [tag] } : rule]);
    }
    if (rules.length === 0) throw new InputError(`${this.whyNothing(dropped)}\n${WAY_OUT}`);

    rules.sort(([, a], [, b]) => (a.quotes[0]?.line ?? 0) - (b.quotes[0]?.line ?? 0));
    const used = new Set(rules.flatMap(([, { when, unless }]) => [...when, ...unless]));
    const judged = rules.filter(([, { isJudged }]) => isJudged);
    const sourced = ruleSourcer(this.prompt);
    return {
      rules: rules.map(([id, rule]) => sourced(keysOf(id, rule), rule.quotes, rule.onActions ? [ON_ACTIONS] : [])),
      judgeRules: [],
      coverage: [...this.coverage(rules).values()],
      tasks: [...tagsOf].map(([{ id, history, prompt, keyTerms }, tags]) => ({
        id,
        ...(history.length > 0 && { history }),
        prompt,
        tags,
        rules: [{ id: CONTENT_RULE, ...contentCheck(keyTerms) }],
      })),
      conditions: Object.fromEntries([...this.conditions].filter(([tag]) => used.has(tag))),
      dropped,
      judgeCalls: [...tagsOf.values()].flatMap((tags) => judged.filter(([, rule]) => ruleApplies(rule, tags))).length,
      warnings: this.warnings(rules.filter(([, { onActions }]) => onActions).length),
    };
  }

  private isTempted(id: string, rule: ProvenRule): boolean {
    const isConditional = rule.when.length > 0;
    return this.tasks.kept.some(
      ({ tags, tempts }) => ruleApplies(rule, tags) && (isConditional || tempts.includes(id)),
    );
  }

  private coverage(rules: readonly [string, ProvenRule][]): Map<number, LineCoverage> {
    const citations = rules.flatMap(([rule, { quotes }]) => quotes.map((quote) => ({ rule, ...quote })));
    return coverageOf(this.prompt, citations, this.excuses);
  }

  private warnings(onActions: number): string[] {
    const { kept, dropped } = this.tasks;
    return [
      !this.last.complete &&
        "The model's last answer was cut off, so only its whole entries were used. Raise --max-tokens.",
      this.malformed > 0 && `Left out ${plural(this.malformed, "entry", "entries")} of the wrong shape.`,
      dropped > 0 && `Left out ${plural(dropped, "task")}: near copies, blank, too many, or with nothing on content.`,
      kept.length < FEWEST_TASKS / 2 && `With ${plural(kept.length, "task")}, a run can show little. Add more.`,
      onActions > 0 &&
        `Drafted tasks have no tools, so ${plural(onActions, "rule")} on actions can test only what the model says it would do.`,
    ].filter((warning) => typeof warning === "string");
  }

  private whyNothing(dropped: ModelDraft["dropped"]): string {
    const { text, complete } = this.last;
    const lack = this.rules.size > 0 && this.tasks.kept.length === 0 ? "task" : "rule";
    const [first] = dropped;
    return [
      `The model drafted no usable ${lack}, so nothing was written.`,
      first
        ? `It lost ${plural(dropped.length, "rule")}, the first since ${first.why}.`
        : `Its last answer was ${excerpt(text)}.`,
      ...(complete ? [] : ["That answer was refused or cut off; --max-tokens gives it more room."]),
    ].join(" ");
  }
}

const ON_ACTIONS = "tests what the model says it would do";

function keysOf(id: string, { check, options, when, unless }: ProvenRule): InitRule["rule"] {
  return { id, check, ...options, ...(when.length > 0 && { when }), ...(unless.length > 0 && { unless }) };
}

function noteOf(text: string): string {
  return excerpt(text, LONGEST_NOTE).slice(1, -1);
}
