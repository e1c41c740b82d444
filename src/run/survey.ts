import { describeProblem, InputError } from "../core/errors.js";
import { digest } from "../core/hash.js";
import type { Model } from "../core/model.js";
import { type Rule, ruleApplies } from "../core/rule.js";
import type { Arm } from "../plan/arms.js";
import { promptWarnings } from "../prompt/lint.js";
import { scriptConversation } from "../prompt/script.js";
import type { Task } from "../prompt/types.js";
import { allRules } from "../suite/rules.js";
import type { Suite } from "../suite/types.js";
import { requestIdentity } from "./call.js";
import { plannedRequests } from "./request.js";
import type { Session } from "./session.js";

export interface ArmSurvey {
  /** By task id: changes when anything that the arm sends for the task does. */
  requestHashes: Map<string, string>;
  /** Replies that the arm should get, by task id. */
  replies: Map<string, number>;
  remarks: Set<string>;
}

/** Every model that a conversation may reach. */
export function modelsOf(suite: Suite): Set<Model> {
  const switched = suite.tasks.flatMap(({ turns, subagent }) =>
    [subagent, ...turns].flatMap((part) => part?.model ?? []),
  );
  return new Set([...suite.models, ...switched]);
}

/** Goes through all that would be sent, and refuses, before any money is spent, what can't work. */
export function survey(
  session: Session,
  suite: Suite,
  arms: readonly Arm[],
): { arms: Map<Arm, ArmSurvey>; warnings: string[] } {
  const warnings = new Set(arms.flatMap(({ setup }) => promptWarnings(setup)));
  const objections = new Set<string>();
  const idle = new Set(allRules(suite));
  const ruleCount = idle.size;

  const surveyTask = (arm: Arm, task: Task, found: ArmSurvey): void => {
    const sent: unknown[] = [suite.repeats];
    let replies = 0;
    for (let repeat = 1; repeat <= (task.rotate ? Math.min(suite.repeats, task.turns.length) : 1); repeat++) {
      const script = scriptConversation(arm.setup, task, repeat);
      for (const warning of script.warnings) warnings.add(warning);
      const requests = plannedRequests({ setup: arm.setup, task, script });
      replies = requests.length;
      for (const { step, request } of requests) {
        const { provider, identity } = session.laneOf(step.model);
        const isHandedOver = task.history.length > 0 || step.probe !== undefined || step.model !== arm.setup.model;
        const objection = provider.ownsHistory && isHandedOver ? HOST_OBJECTION : provider.objection?.(request);
        if (objection)
          objections.add(objection.includes(step.model.name) ? objection : `${step.model.label}: ${objection}`);
        const remark = provider.remark?.(request);
        if (remark) found.remarks.add(remark);
        if (idle.size > 0) strikeOff(idle, [...suite.rules, ...step.rules], step.tags);
        sent.push(identity, requestIdentity(request));
      }
    }
    found.requestHashes.set(task.id, digest(JSON.stringify(sent)).slice(0, 12));
    found.replies.set(task.id, replies * suite.repeats);
  };

  const surveys = new Map<Arm, ArmSurvey>();
  for (const arm of arms) {
    const found: ArmSurvey = { requestHashes: new Map(), replies: new Map(), remarks: new Set() };
    for (const task of suite.tasks) surveyTask(arm, task, found);
    surveys.set(arm, found);
  }
  if (objections.size > 0) throw new InputError([...objections].map((message) => ({ message })));
  if (idle.size === ruleCount) {
    throw new InputError(
      "no rule applies to any turn, so there is nothing to measure. Add a rule, or check `when` against the tags.",
      { file: suite.file },
    );
  }
  return { arms: surveys, warnings: [...warnings, ...idleWarnings(idle)] };
}

const HOST_OBJECTION =
  "a host keeps its own history, so it can't take `history`, `probes` or a switch of model. Use another model for those tasks.";

function strikeOff(idle: Set<Rule>, rules: readonly Rule[], tags: readonly string[]): void {
  for (const rule of rules) if (ruleApplies(rule, tags)) idle.delete(rule);
}

/** A rule with no tags to look for is idle only on a turn that is blocked on purpose. */
function idleWarnings(idle: ReadonlySet<Rule>): string[] {
  return [...idle]
    .filter(({ when, unless }) => when.length + unless.length > 0)
    .map(({ id, place }) =>
      describeProblem({
        place,
        message: `rule "${id}" applies to no turn. Check its \`when\` and \`unless\` against the tags.`,
      }),
    );
}
