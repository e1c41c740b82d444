import { formatDollars, plural } from "../core/format.js";
import { type Model, NO_USAGE } from "../core/model.js";
import { picturesIn } from "../core/transcript.js";
import { requestBytes } from "../plan/request.js";
import { kindOf } from "../providers/catalog.js";
import type { PriceList } from "../providers/price-table.js";
import { costOf } from "../providers/prices.js";
import { type ChatRequest, type Provider, ProviderError, UnbilledError } from "../providers/types.js";
import type { PaidReply } from "../store/reply-cache.js";
import type { Halt } from "./halt.js";
import type { SpendCap } from "./spend-cap.js";

/** The API's own instructions for tool use and structured output. */
const OVERHEAD_TOKENS = 800;

const OWN_CALLS =
  "makes its own calls, so under --max-cost it takes one turn at a time. A turn that costs more than any before it can still pass the cap.";
const PAST_LIMIT =
  "is on a server that may bill thinking past maxTokens. Its first call goes alone, but later ones that think for longer can still pass --max-cost.";
const UNSEEN = "which is not shown as spent.";

export interface SpendingParts {
  model: Model;
  provider: Provider;
  price: PriceList | undefined;
  isBatched: boolean;
  cap: SpendCap | undefined;
  halt: Halt;
}

/** What one model's calls can cost: holds each to the cap, and keeps count of what may be billed unseen. */
export class Spending {
  private readonly parts: SpendingParts;
  private readonly outputLimit: number;
  private readonly failed = { count: 0, cost: 0 };
  private readonly collected = { count: 0, cost: 0 };
  /** The most output tokens in a reply that passed the limit. */
  private mostOverLimit = 0;
  /** Undefined until a reply has been seen, in the cache or from a call. */
  private dearestCall?: number;

  constructor(parts: SpendingParts) {
    this.parts = parts;
    this.outputLimit = parts.provider.asSent?.outputTokens ?? parts.model.maxTokens;
  }

  /** For one call. Some servers bill thinking beyond the limit, and the next reply may think for longer still. */
  get mostOutputTokens(): number {
    return Math.max(this.outputLimit, 2 * this.mostOverLimit);
  }

  /** Under a cap, nothing but its earlier calls says what the next can cost. */
  get mayPassCap(): boolean {
    return this.parts.cap !== undefined && this.parts.provider.isUnbounded === true;
  }

  /** Under a cap, only a reply shows whether its server bills past the limit that is sent. */
  private get mayBillPastLimit(): boolean {
    const { cap, provider, price } = this.parts;
    return cap !== undefined && provider.isUnknownServer === true && Boolean(price?.output);
  }

  /** Where the bill may be more than the cap, or than what is shown as spent. */
  get warnings(): string[] {
    const { failed, collected } = this;
    return [
      this.mayPassCap && OWN_CALLS,
      this.mayBillPastLimit && PAST_LIMIT,
      failed.cost > 0 &&
        `had ${plural(failed.count, "attempt")} fail on the way. That may have cost up to ${formatDollars(failed.cost)}, ${UNSEEN}`,
      collected.cost > 0 &&
        `gave ${plural(collected.count, "reply", "replies")} in a batch that an earlier command sent. That cost ${formatDollars(collected.cost)}, ${UNSEEN}`,
    ].flatMap((warning) => (warning ? `${this.parts.model.label} ${warning}` : []));
  }

  /** The most that a request can cost, with `moreTokens` of earlier replies in it: no token is smaller than a byte. */
  ceiling(request: ChatRequest, moreTokens = 0): number {
    const { model, provider, price, isBatched } = this.parts;
    if (!price) return 0;
    const overhead = request.tools || request.outputSchema ? OVERHEAD_TOKENS : 0;
    const pictures = picturesIn(request.messages).length * (kindOf(model).pictureTokens ?? 0);
    const tokens = requestBytes(request) + (provider.asSent?.addedBytes ?? 0) + overhead + pictures + moreTokens;
    const dearer = price.cacheWrite > price.input ? "cacheWrite" : "input";
    return costOf({ ...NO_USAGE, [dearer]: tokens, output: this.mostOutputTokens }, price, { batch: isBatched }).cost;
  }

  /** For each attempt, since one that fails half way is billed too. */
  async withinCap(request: ChatRequest, attempt: () => Promise<PaidReply>): Promise<PaidReply> {
    const mustGoAlone = (): boolean => this.mayPassCap || (this.mayBillPastLimit && this.dearestCall === undefined);
    const admit = async (): Promise<PaidReply> => this.requireCost(await this.admitted(request, attempt));
    // It is asked again when its turn comes, since the call before it may have been the first.
    const alone = mustGoAlone() && (await this.parts.cap?.oneAtATime(async () => mustGoAlone() && admit()));
    return alone || admit();
  }

  learnFrom({ completion: { usage }, cost }: PaidReply): void {
    const { cap } = this.parts;
    if (!cap) return;
    this.dearestCall = Math.max(this.dearestCall ?? 0, cost ?? 0);
    if (!usage || usage.output <= this.outputLimit) return;
    this.mostOverLimit = Math.max(this.mostOverLimit, usage.output);
    cap.followsMaxTokens = false;
  }

  noteCollected({ cost }: PaidReply): void {
    this.collected.count++;
    this.collected.cost += cost ?? 0;
  }

  private async admitted(request: ChatRequest, attempt: () => Promise<PaidReply>): Promise<PaidReply> {
    const { cap } = this.parts;
    const ceiling = (): number => Math.max(this.ceiling(request), (this.mayPassCap && this.dearestCall) || 0);
    const settle = await cap?.admitCall(ceiling);
    try {
      const reply = await attempt();
      this.learnFrom(reply);
      settle?.(reply.cost ?? ceiling());
      return reply;
    } catch (error) {
      const isFree = !(error instanceof ProviderError) || error instanceof UnbilledError;
      if (!isFree) {
        cap?.noteFailure(error.message);
        this.failed.count++;
        this.failed.cost += ceiling();
      }
      settle?.(isFree ? 0 : ceiling());
      throw error;
    }
  }

  private requireCost(reply: PaidReply): PaidReply {
    const { model, price, halt } = this.parts;
    if (!this.mayPassCap || reply.cost !== null || (price?.input === 0 && price.output === 0)) return reply;
    const message = `--max-cost can't hold for ${model.label}, since it returned no \`usage\`. Return that, or a \`cost\`.`;
    throw halt.stop({ kind: "refused", message });
  }
}
