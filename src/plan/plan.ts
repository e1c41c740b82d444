import type { Budget } from "../core/budget.js";
import { describeProblem, InputError } from "../core/errors.js";
import { digest } from "../core/hash.js";
import { remembered } from "../core/memo.js";
import { isApplication, type Model } from "../core/model.js";
import { type Rule, ruleApplies, tagsForRules } from "../core/rule.js";
import { picturesIn, type TrialHashes } from "../core/transcript.js";
import { measureScripts } from "../prompt/budget.js";
import { promptWarnings } from "../prompt/lint.js";
import { scriptConversation } from "../prompt/script.js";
import type { Script, Task } from "../prompt/types.js";
import { varsOf } from "../prompt/vars.js";
import { kindOf } from "../providers/catalog.js";
import type { ChatRequest, Provider } from "../providers/types.js";
import { allRules } from "../suite/rules.js";
import type { Suite } from "../suite/types.js";
import type { Arm } from "./arms.js";
import { hashTask, rulesHasher } from "./hashes.js";
import { plannedRequests, requestIdentity } from "./request.js";
import { refuseTooManyTrials, type Trial } from "./trials.js";

/** Which trials to make. What it leaves out is the whole plan's. */
export interface Round {
  arms?: readonly Arm[];
  tasks?: readonly Task[];
  /** The first and last repeat, which may lie past the suite's own. */
  repeats?: readonly [first: number, last: number];
  /** In place of each arm's `draw`: replies under another name are new ones, and are cached apart. */
  draw?: string;
  /** Ask no preference, as where only a rule is in doubt. */
  rulesOnly?: boolean;
}

interface Reach {
  clientOf(model: Model): { provider: Provider; identity: string };
}

interface PlannedArm {
  tasks: Map<Task, TrialHashes>;
  budget: Budget;
}

/** A larger plan scripts its tasks again as they come up, and holds only the latest. */
const MOST_KEPT_SCRIPTS = 10_000;
const LATEST_SCRIPTS = 500;

/** Past this many messages, a request is hashed by what it adds, or planning would take the square of the turns. */
const MOST_REHASHED = 64;

const HOST_OBJECTION =
  "a host keeps its own history, so it can't take `history` or a switch of model. Use another model for those tasks.";

/** Arms over a suite's tasks. Making one scripts every conversation, and refuses what can't work before it is paid for. */
export class Plan {
  readonly suite: Suite;
  readonly arms: readonly Arm[];
  readonly warnings = new Set<string>();
  /** Set by `setRivals`. */
  rivalsOf?: (trial: Trial, round: Round) => Trial["rivals"];
  private readonly reach: Reach;
  /** By the hashes of one arm's task. */
  private readonly jointDraws = new Map<TrialHashes, string>();
  private readonly planned = new Map<Arm, PlannedArm>();
  /** By the hashes of one arm's task, a script for each order of its turns that has been needed. */
  private readonly scripts = new Map<TrialHashes, Script[]>();
  private readonly keepsScripts: boolean;
  private readonly objections = new Set<string>();
  private readonly idleRules: Set<Rule>;

  constructor(suite: Suite, arms: readonly Arm[], reach: Reach) {
    refuseTooManyTrials(arms.length, suite.tasks.length, suite.repeats);
    this.suite = suite;
    this.arms = arms;
    this.reach = reach;
    this.keepsScripts = arms.length * suite.tasks.length <= MOST_KEPT_SCRIPTS;
    this.idleRules = new Set(allRules(suite));
    this.warn([...suite.warnings, ...arms.flatMap(({ setup }) => promptWarnings(setup, suite.tasks))]);
    const hashRules = rulesHasher(suite);
    const hashed = suite.tasks.map((task) => ({ task, taskHash: hashTask(task), rulesHash: hashRules(task) }));
    for (const arm of arms) {
      const remarks = new Set<string>();
      const tasks = new Map<Task, TrialHashes>();
      const firstScripts: Script[] = [];
      for (const { task, taskHash, rulesHash } of hashed) {
        const { scripts, requestHash } = this.planTask(arm, task, remarks);
        const hashes = { taskHash, rulesHash, requestHash };
        tasks.set(task, hashes);
        if (this.keepsScripts) this.scripts.set(hashes, scripts);
        firstScripts.push(scripts[0] as Script);
      }
      const budget = measureScripts(arm.setup, firstScripts, suite.budget, suite.tasks);
      this.planned.set(arm, { tasks, budget: { ...budget, remarks: [...budget.remarks, ...remarks] } });
    }
    if (this.objections.size > 0) throw new InputError([...this.objections].map((message) => ({ message })));
    this.warn(this.idleForTags.map((rule) => idleRuleWarning(rule, "turn")));
  }

  /** A rule with no tags to look for is idle only on a turn that is blocked on purpose. */
  get idleForTags(): Rule[] {
    return [...this.idleRules].filter(({ when, unless }) => when.length + unless.length > 0);
  }

  requireSomeRule(): this {
    if (this.idleRules.size < allRules(this.suite).length || this.suite.preferences.length > 0) return this;
    throw new InputError(
      "no rule applies to any turn, so there is nothing to measure. Add a rule, or check `when` against the tags.",
      { file: this.suite.file },
    );
  }

  /** Every arm takes a task before any takes the next, so that a service which changes over time favours none. */
  trials(round: Round = {}): Trial[] {
    const { arms = this.arms, tasks = this.suite.tasks, repeats = [1, this.suite.repeats], draw } = round;
    const trials: Trial[] = [];
    for (const task of tasks) {
      for (let repeat = repeats[0]; repeat <= repeats[1]; repeat++) {
        for (const arm of arms) {
          const trial = this.trial(arm, task, repeat, draw);
          if (this.rivalsOf) trial.rivals = this.rivalsOf(trial, round);
          trials.push(trial);
        }
      }
    }
    return trials;
  }

  /**
   * Names the draws of these arms after all their requests, so that no reply is set against one that was timed on
   * another day, and a rerun still finds them in the cache.
   */
  drawTogether(arms: readonly Arm[], earlier?: { plan: Plan; arm: Arm }): void {
    const sides = [...arms.map((arm) => ({ plan: this, arm })), ...(earlier ? [earlier] : [])];
    for (const task of this.suite.tasks) {
      const requests = [...new Set(sides.map(({ plan, arm }) => plan.hashesOf(arm, task).requestHash))].sort();
      if (requests.length < 2) continue;
      for (const { plan, arm } of sides) plan.jointDraws.set(plan.hashesOf(arm, task), `with ${requests.join()}`);
    }
  }

  /** Without its rivals. */
  trial(arm: Arm, task: Task, repeat: number, draw = arm.draw): Trial {
    return new PlannedTrial(this, arm, task, repeat, draw ?? this.jointDraws.get(this.hashesOf(arm, task)));
  }

  scriptOf({ arm, task, repeat, hashes }: Trial): Script {
    if (!this.keepsScripts && this.scripts.size > LATEST_SCRIPTS) this.scripts.clear();
    const scripts = remembered(this.scripts, hashes, (): Script[] => []);
    const order = task.rotate ? (repeat - 1) % task.turns.length : 0;
    scripts[order] ??= scriptConversation(arm.setup, task, repeat);
    return scripts[order];
  }

  budgetOf(arm: Arm): Budget {
    return this.plannedArm(arm).budget;
  }

  hashesOf(arm: Arm, task: Task): TrialHashes {
    return remembered(this.plannedArm(arm).tasks, task, notPlanned);
  }

  /** Names all that would be sent, so that an unfinished `--fresh` run, or a sibling shard, can be recognised. */
  identity(tasks = this.suite.tasks): string[] {
    return this.arms.map(
      (arm) => `${arm.draw ?? ""} ${tasks.map((task) => `${task.id} ${this.hashesOf(arm, task).requestHash}`).join()}`,
    );
  }

  private planTask(arm: Arm, task: Task, remarks: Set<string>): { scripts: Script[]; requestHash: string } {
    const { repeats, rules } = this.suite;
    const scripts = [scriptConversation(arm.setup, task, 1)];
    const orders = task.rotate ? Math.min(repeats, task.turns.length) : 1;
    for (let order = 2; order <= orders; order++) scripts.push(scriptConversation(arm.setup, task, order));
    const sent: unknown[] = [repeats];
    for (const script of scripts) {
      this.warn(script.warnings);
      for (const { code } of script.ownTools ?? []) if (code) sent.push(code.fingerprint, varsOf(arm.setup, task));
      let hashed = 0;
      for (const { step, request } of plannedRequests({ arm, task, script })) {
        const { provider, identity } = this.reach.clientOf(step.model);
        const isHandedOver = task.history.length > 0 || step.model !== arm.setup.model;
        this.noteObjection(
          step.model,
          provider.ownsHistory && isHandedOver
            ? HOST_OBJECTION
            : (inputObjection(step.model, script, request) ?? provider.objection?.(request)),
        );
        const warning = provider.warning?.(request);
        if (warning) this.warnings.add(warning);
        const remark = provider.remark?.(request);
        if (remark) remarks.add(remark);
        for (const rule of this.idleRules.size > 0 ? [...rules, ...step.rules] : [])
          if (ruleApplies(rule, tagsForRules(step, script.steps))) this.idleRules.delete(rule);
        sent.push(
          identity,
          requestIdentity(hashed ? { ...request, messages: request.messages.slice(hashed) } : request),
        );
        if (request.messages.length > MOST_REHASHED && step.probe === undefined) hashed = request.messages.length;
      }
    }
    return { scripts, requestHash: digest(JSON.stringify(sent)).slice(0, 12) };
  }

  private noteObjection(model: Model, objection: string | undefined): void {
    if (objection) this.objections.add(objection.includes(model.name) ? objection : `${model.label}: ${objection}`);
  }

  private warn(warnings: readonly string[]): void {
    for (const warning of warnings) this.warnings.add(warning);
  }

  private plannedArm(arm: Arm): PlannedArm {
    return remembered(this.planned, arm, notPlanned);
  }
}

class PlannedTrial implements Trial {
  readonly arm: Arm;
  readonly task: Task;
  readonly repeat: number;
  readonly draw?: string;
  readonly hashes: TrialHashes;
  private readonly plan: Plan;

  constructor(plan: Plan, arm: Arm, task: Task, repeat: number, draw: string | undefined) {
    this.plan = plan;
    this.arm = arm;
    this.task = task;
    this.repeat = repeat;
    this.draw = draw;
    this.hashes = plan.hashesOf(arm, task);
  }

  get script(): Script {
    return this.plan.scriptOf(this);
  }

  get rules(): readonly Rule[] {
    return this.plan.suite.rules;
  }
}

/** Why a model can't be given the suite's own tools, or a picture. */
function inputObjection(model: Model, { ownTools }: Script, { messages }: ChatRequest): string | undefined {
  const { pictureTokens, runsLocally } = kindOf(model);
  if (!pictureTokens && picturesIn(messages).length > 0)
    return "it takes no pictures. Use an Anthropic, openai: or app: model for the tasks with `images`.";
  if (!ownTools || (model.tools && !model.isHost)) return undefined;
  const cause = model.isHost || isApplication(model) ? "it has tools of its own" : "it is offered no tools";
  const wayOut = runsLocally ? "Use a model whose template has tools, with `tools: true`" : "Use another model";
  return `${cause}, so it can't be given the suite's. ${wayOut}, or remove the suite's \`tools\`.`;
}

function notPlanned(): never {
  throw new Error("The arm or the task is no part of this plan.");
}

export function idleRuleWarning({ id, place }: Rule, turn: "turn" | "recorded turn"): string {
  const message = `rule "${id}" applies to no ${turn}. Check its \`when\` and \`unless\` against the tags.`;
  return describeProblem({ place, message });
}

export function requireRunnable(suite: Suite): void {
  const lacking = [
    suite.tasks.length === 0 && "has no task to run. Add `tasks`.",
    allRules(suite).length + suite.preferences.length === 0 &&
      "has no rule, so there is nothing to measure. Add `rules`, such as { id: short, check: words, max: 60 }.",
    suite.models.length === 0 && "names no model. Add `models`, or pass one: --model local needs no key.",
  ];
  const problems = lacking.flatMap((message) => (message ? [{ place: { file: suite.file }, message }] : []));
  if (problems.length > 0) throw new InputError(problems);
}

/** @internal What a session must be opened with to run a suite: every model that may be reached, and every rule. */
export function needsOf(suite: Suite): Pick<Suite, "models" | "rules" | "preferences" | "prices"> {
  const models = new Set(suite.models);
  for (const { turns, subagent, simulate } of suite.tasks)
    for (const part of [subagent, simulate, ...turns]) if (part?.model) models.add(part.model);
  return {
    models: [...models],
    rules: allRules(suite),
    preferences: suite.preferences,
    prices: suite.prices,
  };
}
