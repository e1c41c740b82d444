import type { Budget } from "../core/budget.js";
import { InputError } from "../core/errors.js";
import { type Arm, isMeasuredWhole } from "../plan/arms.js";
import { needsOf } from "../plan/plan.js";
import { requestFor } from "../plan/request.js";
import { GREETING, measureSetup } from "../prompt/budget.js";
import { scriptConversation } from "../prompt/script.js";
import { type ChatRequest, type Provider, ProviderError } from "../providers/types.js";
import { Models } from "../run/models.js";
import type { SessionOptions } from "../run/types.js";
import { ANY_MODEL } from "../suite/models.js";
import type { Suite } from "../suite/types.js";
import { captureBudgets } from "./host-budget.js";

/** Fills in what only a provider can tell, and returns a warning for each model that could tell nothing. */
export async function makeExact(
  suite: Suite,
  planned: readonly { arm: Arm; budget: Budget }[],
  options: SessionOptions,
): Promise<string[]> {
  if (suite.models.includes(ANY_MODEL))
    throw new InputError("--exact asks a model's provider, so name a model with --model.");
  const models = new Models(options);
  const warnings: string[] = [];
  try {
    await models.add(needsOf(suite).models);
    const prepared = new Set<Provider>();
    const failures = await captureBudgets(suite, planned, models);
    if (failures.length > 0) throw new InputError(failures.map((message) => ({ message })));
    for (const { arm, budget } of planned.filter((each) => !isMeasuredWhole(each.arm))) {
      const { provider } = models.clientOf(arm.setup.model);
      const { request, bare } = largestFirstRequest(suite, arm, budget);
      if (provider.capture) {
        const message = request.messages.at(-1)?.content ?? "";
        const { turns } = await provider.capture(request, [message], models.halt.signal);
        budget.hostRequestBytes = turns[0]?.requestBytes;
      } else if (provider.countTokens) {
        if (!prepared.has(provider)) await provider.prepare?.(models.halt.signal);
        prepared.add(provider);
        const added = (await provider.countTokens(request)) - (await provider.countTokens(bare));
        budget.tokens = { count: Math.max(0, added), exact: true };
      } else warnings.push(`${arm.id.model} can't count tokens, so its figure stays an estimate.`);
    }
    return warnings;
  } catch (error) {
    throw error instanceof ProviderError ? new InputError(error.message) : error;
  } finally {
    await models.close();
  }
}

/** With the same request as the task's words alone would make, whose tokens are no part of the budget. */
function largestFirstRequest(suite: Suite, arm: Arm, budget: Budget): { request: ChatRequest; bare: ChatRequest } {
  const { setup } = arm;
  const largest = suite.tasks.find(
    (task) => measureSetup(setup, [task], suite.budget).firstRequestBytes === budget.firstRequestBytes,
  );
  for (const task of largest ? [largest, GREETING] : [GREETING]) {
    const script = scriptConversation(setup, task, 1);
    const step = script.steps.find(({ kind }) => kind !== "blocked");
    if (!step) continue;
    const request = requestFor(
      { arm, task, script },
      step,
      step.messages.filter(({ role }) => role !== "assistant"),
    );
    return { request, bare: { tools: request.tools, messages: [{ role: "user", content: step.typed }] } };
  }
  throw new Error("A task of one plain turn always sends it.");
}
