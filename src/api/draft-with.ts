import type { Answer, Question } from "../checks/definition.js";
import { InputError, messageOf, RunStopped } from "../core/errors.js";
import { formatCount } from "../core/format.js";
import { fingerprint } from "../core/hash.js";
import { LIMITS } from "../core/limits.js";
import { type Model, NO_USAGE } from "../core/model.js";
import type { LocatedPrompt } from "../init/located-prompt.js";
import { draftByModel, type ModelDraft } from "../init/model/drafting.js";
import { offeredChecks } from "../init/model/offered-checks.js";
import { draftQuestion, MOST_RULES } from "../init/model/request.js";
import { requireCount } from "../plan/select.js";
import { BYTES_PER_TOKEN } from "../prompt/budget.js";
import { kindOf } from "../providers/catalog.js";
import { costOf, findPrice } from "../providers/prices.js";
import { ProviderError } from "../providers/types.js";
import { judgeThrough } from "../run/call.js";
import { Session, using } from "../run/session.js";
import type { SessionOptions } from "../run/types.js";
import { toModel } from "../suite/models.js";

export interface DraftOptions extends Omit<SessionOptions, "batch"> {
  /** The longest answer from the drafting model. Default 32,000, and 4,096 for a local one. */
  maxTokens?: number;
  /** Ask the drafting model again. Later drafts then use the new answers. */
  fresh?: boolean;
  /** @internal Called before anything is sent to the drafting model. */
  onEstimate?(estimate: DraftEstimate): void;
}

/** US dollars; null where the price is unknown. */
export interface DraftEstimate {
  model: string;
  /** A rough figure for all the calls, were none in the cache. */
  typical: number | null;
  /** `maxCost`, or its default of $5. Null where no cap can hold. */
  cap: number | null;
}

/** `judgeCalls` is for one reply to each task, and `spent` is in US dollars, where that is known. */
export interface Drafting {
  tasks: number;
  judgeCalls: number;
  dropped: { id: string; why: string }[];
  activity: { calls: number; cached: number; spent: number | null };
}

const DEFAULT_CAP = 5;
const ANSWER_TOKENS = { remote: 32_000, local: 4096 };
/** A server that doesn't stream is silent until the whole answer is written. */
const TIMEOUT_SECONDS = 900;
/** For the estimate: a rule for every so many bytes of prompt, and the tokens that each part takes. */
const TYPICAL = { bytesPerRule: 130, rule: 180, tasks: 5000, verdict: { input: 450, output: 150 } };

interface Drafter {
  session: Session;
  /** One model, with room for a long answer and with its usual settings, which the suite's judge will have. */
  writer: Model;
  judge: Model;
  estimate: DraftEstimate;
}

export function estimateDraft(prompt: LocatedPrompt, id: string, options: DraftOptions): Promise<DraftEstimate> {
  return withDrafter(prompt, id, options, async ({ estimate }) => estimate);
}

/** Throws `RunStopped` where the cap, an interrupt or a failed call ends it. Its answers so far are then in the cache. */
export function draftThrough(
  prompt: LocatedPrompt,
  id: string,
  options: DraftOptions,
): Promise<Omit<ModelDraft, "dropped" | "judgeCalls"> & { drafting: Drafting }> {
  return withDrafter(prompt, id, options, async ({ session, writer, judge, estimate }) => {
    const { models } = session;
    options.onEstimate?.(estimate);
    if (options.fresh) models.folder.startFresh(fingerprint(["init", writer.id, prompt.text]));
    const ask = judgeThrough((call) => models.askAlone(call));
    // A failed call says nothing of the rule that was being tried, so it ends the drafting and refuses no rule.
    const asker =
      (model: Model, activity: string) =>
      async (question: Question): Promise<Answer> => {
        options.onActivity?.({ activity });
        try {
          return await ask(model, question);
        } catch (error) {
          if (!(error instanceof ProviderError)) throw error;
          const kind = error.kind === "request" || error.kind === "context" ? "refused" : "incomplete";
          throw models.halt.stop({ kind, message: `${writer.label}: ${error.message}` });
        }
      };
    try {
      const { dropped, judgeCalls, ...draft } = await draftByModel(prompt, {
        draft: asker(writer, "Drafting rules and tasks"),
        judge: asker(judge, "Trying the judged rules on their examples"),
      });
      const { calls, cached, spent } = session.finish().activity;
      const drafting = { tasks: draft.tasks.length, judgeCalls, dropped, activity: { calls, cached, spent } };
      return { ...draft, warnings: [...models.warnings, ...draft.warnings], drafting };
    } catch (error) {
      if (error instanceof InputError) session.finish();
      if (!(error instanceof RunStopped)) throw error;
      models.halt.throwIfRefused();
      throw new RunStopped(
        `${models.stops[0] ?? messageOf(error)}\nNo suite was written. Any answers so far are in the cache.`,
      );
    }
  });
}

async function withDrafter<T>(
  { text, places }: LocatedPrompt,
  id: string,
  options: DraftOptions,
  use: (drafter: Drafter) => Promise<T>,
): Promise<T> {
  if (text.length > LIMITS.modelDraftedCharacters) {
    const message = `is over ${formatCount(LIMITS.modelDraftedCharacters)} characters, too long for a model to draft from. Name a part of it.`;
    throw new InputError(message, places[0] && { file: places[0].file });
  }
  const judge = toModel(id);
  const { maxTokens = ANSWER_TOKENS[kindOf(judge).runsLocally ? "local" : "remote"] } = options;
  requireCount("maxTokens", maxTokens);
  const writer = { ...judge, maxTokens };
  const price = await findPrice(judge, new Map(), options.env);
  const maxCost = options.maxCost ?? (price && !judge.isHost ? DEFAULT_CAP : undefined);
  const session = new Session({ ...options, maxCost, timeout: options.timeout ?? TIMEOUT_SECONDS });
  return using(session, async () => {
    await session.open({ models: [writer, judge] });
    const question = draftQuestion(text, offeredChecks().values());
    const typical = price ? costOf({ ...NO_USAGE, ...typicalTokens(question) }, price, { batch: false }).cost : null;
    return use({ session, writer, judge, estimate: { model: judge.label, typical, cap: maxCost ?? null } });
  });
}

/** Two requests, and two verdicts for each rule. */
function typicalTokens({ system, user }: Question): { input: number; output: number } {
  const rules = Math.min(MOST_RULES, Buffer.byteLength(user) / TYPICAL.bytesPerRule);
  return {
    input: (2 * Buffer.byteLength(system + user)) / BYTES_PER_TOKEN + 2 * rules * TYPICAL.verdict.input,
    output: TYPICAL.tasks + rules * (TYPICAL.rule + 2 * TYPICAL.verdict.output),
  };
}
