import { remembered } from "../core/memo.js";
import { addCost, NO_USAGE, type Usage } from "../core/model.js";
import type { Rule } from "../core/rule.js";
import { picturesIn } from "../core/transcript.js";
import type { Trial } from "../plan/trials.js";
import { BYTES_PER_TOKEN } from "../prompt/budget.js";
import { kindOf } from "../providers/catalog.js";
import { costOf } from "../providers/prices.js";
import { Scorer, type Unscored } from "../score/scorer.js";
import type { PaidReply } from "../store/reply-cache.js";
import { type Call, judgeThrough } from "./call.js";
import type { ModelClient } from "./model-client.js";
import type { Models } from "./models.js";
import { playTrial } from "./play.js";
import { SharedPlays } from "./shared-plays.js";
import type { Estimate } from "./types.js";

const SCENARIOS = {
  low: { bytesPerToken: 5, replyTokens: 1, pictureTokens: 100, readsCache: true },
  typical: { bytesPerToken: BYTES_PER_TOKEN, replyTokens: 300, pictureTokens: 1500, readsCache: true },
  high: {
    bytesPerToken: 2,
    replyTokens: Number.POSITIVE_INFINITY,
    pictureTokens: Number.POSITIVE_INFINITY,
    readsCache: false,
  },
};
type Scenario = (typeof SCENARIOS)[keyof typeof SCENARIOS];

const SHORTEST_CACHED_TOKENS = 512;
/** Stands in where a request sets no limit. */
const LONGEST_REPLY_TOKENS = 1_000_000;
const STAND_IN = "A reply that is not yet drawn.";

/** Answers calls from the cache where it can, and otherwise counts them and answers with a stand-in. */
export class Estimator {
  private readonly models: Models;
  private readonly scorer: Scorer;
  private readonly plays = new SharedPlays();
  private readonly planned = new Set<string>();
  private readonly warmPrompts = new Map<ModelClient, Set<string>>();
  private readonly omits = new Set<NonNullable<Estimate["omits"]>[number]>();
  private readonly costs: Record<keyof typeof SCENARIOS, number | null> = { low: 0, typical: 0, high: 0 };
  private readonly counts = { calls: 0, cached: 0, shared: 0, tokens: { input: 0, output: 0 } };

  constructor(models: Models) {
    this.models = models;
    const judge = judgeThrough(this.ask);
    // A stand-in holds no verdict, but a real judge's first answer nearly always will, so retries are not counted.
    this.scorer = new Scorer(
      async (model, question) => (question.attempt > 1 ? { text: "", complete: false } : judge(model, question)),
      (text) => text.includes(STAND_IN),
    );
  }

  load(judgedRules: readonly Rule[]): Promise<void> {
    return this.scorer.load(judgedRules);
  }

  async run(trial: Trial): Promise<void> {
    const tools = this.models.tools.cachedOr(() => "A result that is not yet known.");
    const player = { ask: this.ask, tools, sharesSystem: true };
    await this.score(await this.plays.withRivals(trial, (each) => playTrial(this.models, each, player)));
  }

  /** Only preferences and the rules that ask a model cost anything. */
  async score({ transcript, rules, rivals }: Unscored): Promise<void> {
    const judged = rules.map((ofTurn) => ofTurn.filter(({ judge }) => judge));
    if (rivals || judged.some(({ length }) => length > 0))
      await this.scorer.scoreAll({ transcript, rules: judged, rivals });
  }

  get estimate(): Estimate {
    const { low, typical, high } = this.costs;
    const cost = low === null || typical === null || high === null ? null : { low, typical, high };
    return { ...this.counts, cost, ...(this.omits.size > 0 && { omits: [...this.omits] }) };
  }

  private readonly ask = async (call: Call): Promise<PaidReply> => {
    const client = this.models.clientOf(call.model);
    const key = client.keyOf(call);
    const cached = call.redraw ? undefined : client.cached(key);
    if (cached) this.counts.cached++;
    else if (this.planned.has(key) && !call.redraw) this.counts.shared++;
    else this.count(client, call);
    if (!cached) this.planned.add(key);
    // Each stand-in differs, as real replies would, or a judge's calls would all look like one.
    return cached ?? { completion: { text: `${STAND_IN} ${key}`, stop: "end" }, cost: null, saved: 0, time: 0 };
  };

  private count(client: ModelClient, call: Call): void {
    const warm = remembered(this.warmPrompts, client, () => new Set<string>());
    const isWarm = warm.has(call.request.system ?? "");
    warm.add(call.request.system ?? "");
    for (const name of ["low", "typical", "high"] as const) {
      const usage = usageIn(SCENARIOS[name], client, call, isWarm);
      this.costs[name] = addCost(
        this.costs[name],
        client.price && !client.provider.isUnbounded
          ? costOf(usage, client.price, { batch: client.isBatched }).cost
          : null,
      );
      if (name !== "typical") continue;
      this.counts.tokens.input += usage.input + usage.cacheRead + usage.cacheWrite;
      this.counts.tokens.output += usage.output;
    }
    if (client.model.isHost) this.omits.add("host-prompt");
    else if (call.request.tools) this.omits.add("tool-rounds");
    this.counts.calls++;
  }
}

function usageIn(
  scenario: Scenario,
  { provider, model, spending }: ModelClient,
  { request }: Call,
  isWarm: boolean,
): Usage {
  const output = Math.min(scenario.replyTokens, spending.mostOutputTokens, LONGEST_REPLY_TOKENS);
  const tokensOf = (text: string): number =>
    Math.ceil(Buffer.byteLength(text) / scenario.bytesPerToken) + (text.split(STAND_IN).length - 1) * output;
  const prefix = tokensOf((request.system ?? "") + (request.tools ? JSON.stringify(request.tools) : ""));
  const picture = Math.min(scenario.pictureTokens, kindOf(model).pictureTokens ?? 0);
  const sizes = request.messages.map(
    (message) =>
      (message.content.startsWith(STAND_IN) ? output : tokensOf(message.content)) +
      picture * picturesIn([message]).length,
  );
  const sum = (counts: readonly number[]): number => counts.reduce((total, count) => total + count, prefix);
  const all = sum(sizes);
  if (!provider.cachesPrompts || all < SHORTEST_CACHED_TOKENS) return { ...NO_USAGE, input: all, output };

  const lastReply = request.messages.findLastIndex(({ role }) => role === "assistant");
  const sentBefore = lastReply >= 0 ? sum(sizes.slice(0, lastReply)) : isWarm ? prefix : 0;
  const cacheRead = scenario.readsCache && sentBefore >= SHORTEST_CACHED_TOKENS ? sentBefore : 0;
  return { ...NO_USAGE, cacheRead, [scenario === SCENARIOS.low ? "input" : "cacheWrite"]: all - cacheRead, output };
}
