/** Which arm each is judged against, by a suite's `preferences` and by its rules that compare arms. */

import { findCheck } from "../checks/catalog.js";
import type { Rule } from "../core/rule.js";
import type { ArmId } from "../core/transcript.js";
import { allRules } from "../suite/rules.js";
import type { Suite } from "../suite/types.js";
import type { Arm } from "./arms.js";
import type { Plan } from "./plan.js";
import type { Trial } from "./trials.js";

export interface Side {
  plan: Plan;
  arm: Arm;
}

export interface Match<Each = Side> {
  baseline: Each;
  candidate: Each;
  /** The baseline is the candidate's earlier self. */
  isChange?: boolean;
}

export function comparesArms({ check }: Rule): boolean {
  return findCheck(check)?.comparesArms === true;
}

export function isPairwise(suite: Suite): boolean {
  return suite.preferences.length > 0 || allRules(suite).some(comparesArms);
}

/** Each arm against its model's baseline arm; or, where the models have one arm each, against the first model's. */
export function matchWithin(arms: readonly ArmId[], named: Omit<ArmId, "model">): Match<ArmId>[] {
  const isOneEach = new Set(arms.map(({ model }) => model)).size === arms.length;
  return arms.flatMap((candidate) => {
    const rivals = isOneEach ? arms.slice(0, 1) : arms.filter(({ model }) => model === candidate.model);
    const baseline =
      rivals.find(({ variant, reminder }) => variant === named.variant && reminder === named.reminder) ?? rivals[0];
    return baseline && baseline !== candidate ? { baseline, candidate } : [];
  });
}

/** Makes the plans' trials name their rivals. Preferences are asked in every match. */
export function setRivals(plans: readonly Plan[], matches: readonly Match[]): void {
  for (const plan of plans.filter(({ suite }) => isPairwise(suite))) {
    const comparing = new Set(allRules(plan.suite).filter(comparesArms));
    plan.rivalsOf = (trial, { draw, rulesOnly }) => {
      const preferences = rulesOnly ? [] : plan.suite.preferences;
      const trialOf = (side: Side): Trial => side.plan.trial(side.arm, trial.task, trial.repeat, draw);
      const asked = preferences.length > 0 ? matches.filter(({ candidate }) => candidate.arm === trial.arm) : [];
      const isCompared = [trial, ...trial.script.steps].some(({ rules }) => rules.some((rule) => comparing.has(rule)));
      const side = referenceOf(trial.arm, matches);
      const first = side && trialOf(side);
      const isItself = !first || (first.draw === trial.draw && first.hashes.requestHash === trial.hashes.requestHash);
      return {
        reference: isCompared ? (isItself ? anotherDraw(plan, trial) : first) : undefined,
        preferences,
        opponents: asked.map(({ baseline }) => trialOf(baseline)),
      };
    };
  }
}

/** An arm and its earlier self are both held to today's baseline arm, and that arm to its own earlier self. */
function referenceOf(arm: Arm, matches: readonly Match[]): Side | undefined {
  const today = matches.find(({ baseline, isChange }) => isChange && baseline.arm === arm)?.candidate.arm ?? arm;
  const within = matches.find(({ candidate, isChange }) => !isChange && candidate.arm === today);
  return (within ?? matches.find(({ candidate }) => candidate.arm === arm))?.baseline;
}

/**
 * Two draws of one prompt lose facts to each other too. If the baseline passed by definition, that loss would be blamed
 * on every change. Another repeat costs nothing, unless it asks the turns in another order.
 */
function anotherDraw(plan: Plan, { arm, task, repeat, draw }: Trial): Trial {
  if (task.rotate) return plan.trial(arm, task, repeat, `${draw ?? ""} again`);
  return plan.trial(arm, task, repeat > 1 ? repeat - 1 : 2, draw);
}
