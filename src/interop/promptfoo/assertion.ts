import * as z from "zod";
import { InputError } from "../../core/errors.js";
import type { Grade } from "../../core/promptfoo-package.js";
import type { Score } from "../../core/rule.js";
import { loneTurn, replyText, type Turn, type TurnStatus } from "../../core/transcript.js";
import { judgeThrough } from "../../run/call.js";
import { Models } from "../../run/models.js";
import { Scorer } from "../../score/scorer.js";
import { loadSuite } from "../../suite/load.js";
import type { Suite } from "../../suite/types.js";
import { withoutThinking } from "../../text/thinking.js";
import { findSuite, readConfig } from "./config.js";

const configSchema = z
  .strictObject({
    suite: z.string().optional(),
    rules: z.array(z.unknown()).optional(),
    tags: z.array(z.string()).default([]),
  })
  .refine(({ suite, rules }) => suite === undefined || rules === undefined, "give `suite` or `rules`, not both");
type Config = z.infer<typeof configSchema>;

/** What the provider hands to assertions for each turn, as `metadata.promptstat.turns`. */
interface ScoredReply {
  turn: number;
  probe?: string;
  user: string;
  reply: string;
  status: TurnStatus;
  scores: Score[];
}

export function toScoredReply(turn: Turn): ScoredReply {
  const { number, probe, typed, status, scores } = turn;
  return { turn: number, probe, user: typed, reply: replyText(turn), status, scores };
}

interface AssertionContext {
  config?: unknown;
  prompt?: string;
  providerResponse?: {
    finishReason?: string;
    isRefusal?: boolean;
    metadata?: { promptstat?: { turns: ScoredReply[] } };
  };
}

/** promptfoo calls an assertion afresh for each reply, and loading checks for each would be slow. */
const loaded = new Map<string, Promise<{ suite: Suite; scorer: Scorer }>>();

/**
 * A promptfoo `javascript` assertion. With `rules` or `suite` in its config, it scores the output of any provider.
 * With neither, it reports how `ConversationProvider` scored each turn.
 */
export async function followsRules(output: unknown, context: AssertionContext): Promise<Grade> {
  const config = readConfig("followsRules", configSchema, context.config);
  if (config.suite !== undefined || config.rules !== undefined)
    return grade([await scoreOutput(output, context, config)]);
  const turns = context.providerResponse?.metadata?.promptstat?.turns;
  if (turns) return grade(turns);
  throw new InputError(
    "followsRules has no rules for this provider's output. Give it `config.rules` or `config.suite`.",
  );
}

async function scoreOutput(output: unknown, context: AssertionContext, config: Config): Promise<ScoredReply> {
  const key = JSON.stringify([config.suite, config.rules]);
  const loading = loaded.get(key) ?? loadRules(config);
  loaded.set(key, loading);
  const { suite, scorer } = await loading;
  const content = withoutThinking(typeof output === "string" ? output : (JSON.stringify(output) ?? ""));
  const turn = loneTurn(context.prompt ?? "", content, config.tags);
  turn.status = earlyEndOf(context) ?? turn.status;
  await scorer.score(turn, suite.rules);
  return toScoredReply(turn);
}

async function loadRules({ suite: name, rules }: Config): Promise<{ suite: Suite; scorer: Scorer }> {
  const suite = name === undefined ? loadSuite({ rules }) : findSuite(name);
  if (suite.rules.length === 0) throw new InputError("followsRules has no rule to apply. Add one to `rules`.");
  const models = new Models({});
  await models.add(
    suite.rules.flatMap(({ judge }) => judge ?? []),
    suite.prices,
  );
  const scorer = new Scorer(judgeThrough((call) => models.askAlone(call)));
  await scorer.load(suite.rules);
  return { suite, scorer };
}

function earlyEndOf({ providerResponse }: AssertionContext): "refused" | "truncated" | undefined {
  if (providerResponse?.isRefusal || providerResponse?.finishReason === "content_filter") return "refused";
  return providerResponse?.finishReason === "length" ? "truncated" : undefined;
}

/** The score is adherence: the share of scored replies that fail no rule. Each rule's own share is a named score. */
function grade(replies: readonly ScoredReply[]): Grade {
  const scores = replies.flatMap((reply) => reply.scores.map((score) => ({ ...score, reply })));
  const describe = ({ reply, rule, evidence }: (typeof scores)[number]): string =>
    `${reply.probe === undefined ? `Turn ${reply.turn}` : `Probe ${reply.probe}`}, ${rule}: ${evidence ?? "failed"}`;
  const failures = scores.filter(({ outcome }) => outcome === "fail");
  const errors = scores.filter(({ outcome }) => outcome === "error");
  const decided = scores.filter(({ outcome }) => outcome === "pass" || outcome === "fail");
  if (failures.length === 0 && (errors.length > 0 || decided.length === 0))
    throw new Error(errors.map(describe).join("\n") || "No reply was scored.");

  const failed = new Set(failures.map(({ reply }) => reply));
  const scored = new Set(decided.map(({ reply }) => reply));
  for (const { reply } of errors) if (!failed.has(reply)) scored.delete(reply);
  const shareOf = (rule: string): number => {
    const own = decided.filter((score) => score.rule === rule);
    return own.filter(({ outcome }) => outcome === "pass").length / own.length;
  };
  return {
    pass: failed.size === 0,
    score: 1 - failed.size / scored.size,
    reason: failures.map(describe).join("\n") || "Every reply follows the rules.",
    namedScores: Object.fromEntries([...new Set(decided.map(({ rule }) => rule))].map((rule) => [rule, shareOf(rule)])),
  };
}
