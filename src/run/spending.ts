import { formatDollars, plural } from "../core/format.js";
import { type Model, NO_USAGE } from "../core/model.js";
import { picturesIn } from "../core/transcript.js";
import { requestBytes } from "../plan/request.js";
import { kindOf } from "../providers/catalog.js";
import type { PriceList } from "../providers/price-table.js";
import { costOf } from "../providers/prices.js";
import { type ChatRequest, type Provider, ProviderError, UnbilledError } from "../providers/types.js";
import type { PaidReply } from "../store/reply-cache.js";
import type { Call } from "./call.js";
import { MOST_ATTEMPTS } from "./failures.js";
import type { Halt, HaltReason } from "./halt.js";
import type { Charge, SpendCap } from "./spend-cap.js";

/** The API's own instructions for tool use and structured output. */
const OVERHEAD_TOKENS = 800;
/** How many of an application's turns may fail before any has shown its cost. A model gets one call's attempts. */
const MOST_BLIND_TURNS = 2;

const OWN_CALLS =
  "makes its own calls, so under --max-cost it takes one turn at a time. A turn that costs more than any before it can still pass the cap.";
const PAST_LIMIT =
  "is on a server that may bill thinking past maxTokens. Its first call goes alone, but later ones that think for longer can still pass --max-cost.";
const OWN_PROVIDER =
  "has a provider of your own. Its first call goes alone, but later ones that cost more can still pass --max-cost.";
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
  /** Undefined until a reply has shown its cost, in the cache or from a call. */
  private dearestCall?: number;
  private withoutUsage = 0;
  /** Why no more calls may start under the cap. */
  private blindness?: Pick<HaltReason, "kind"> & { cause: string; wayOut: string };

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

  /** Nothing holds its calls to their ceiling, which is then only a guess. */
  private get lacksBound(): boolean {
    const { provider, price } = this.parts;
    return Boolean(provider.isUnbounded || provider.isUsers || (provider.isUnknownServer && price?.output));
  }

  /** It is priced at nothing, and no reply has said otherwise. */
  private get isFree(): boolean {
    const { price } = this.parts;
    return price?.input === 0 && price.output === 0 && !this.dearestCall;
  }

  /** A reply has shown what a call costs, or that none will. */
  private get hasAnswered(): boolean {
    return this.withoutUsage > 0 || (this.isFree ? this.dearestCall !== undefined : Boolean(this.dearestCall));
  }

  /** Where the bill may be more than the cap, or than what is shown as spent. */
  get warnings(): string[] {
    const { failed, collected, lacksBound } = this;
    const { cap, provider } = this.parts;
    const cost = lacksBound ? "an unknown amount" : `up to ${formatDollars(failed.cost)}`;
    return [
      cap && lacksBound && (provider.isUnbounded ? OWN_CALLS : provider.isUsers ? OWN_PROVIDER : PAST_LIMIT),
      this.withoutUsage > 0 &&
        `gave no usage for ${plural(this.withoutUsage, "reply", "replies")}. --max-cost counts each at its token limit, and can't tell if it cost more.`,
      failed.cost > 0 &&
        `had ${plural(failed.count, "attempt")} fail on the way. That may have cost ${cost}, ${UNSEEN}`,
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

  /** What sets the limit on a reply for a model in this role, unless lowering it would not help. */
  setting(role?: Call["role"]): string | undefined {
    const { model } = this.parts;
    const isSetByExperience = this.lacksBound && (this.dearestCall ?? 0) > this.ceiling({ messages: [] });
    if (this.mostOverLimit > 0 || isSetByExperience) return undefined;
    if (this.outputLimit !== model.maxTokens) return `the limit in the \`config\` of ${model.label}`;
    return role ? `\`maxTokens\` for the ${role} ${model.label}` : "--max-tokens";
  }

  /** For each attempt, since one that fails half way is billed too. */
  async withinCap(call: Call, attempt: () => Promise<PaidReply>): Promise<PaidReply> {
    const mustGoAlone = (): boolean => this.mayPassCap || (this.lacksBound && !this.hasAnswered);
    const admit = (): Promise<PaidReply> => this.admitted(call, attempt);
    // It is asked again when its turn comes, since the call before it may have been the first.
    const alone = mustGoAlone() && (await this.parts.cap?.oneAtATime(async () => mustGoAlone() && admit()));
    return alone || admit();
  }

  learnFrom({ completion: { usage }, cost }: PaidReply): void {
    if (!this.parts.cap) return;
    if (cost !== null || this.isFree) this.dearestCall = Math.max(this.dearestCall ?? 0, cost ?? 0);
    if (usage && usage.output > this.outputLimit) this.mostOverLimit = Math.max(this.mostOverLimit, usage.output);
  }

  noteCollected({ cost }: PaidReply): void {
    this.collected.count++;
    this.collected.cost += cost ?? 0;
  }

  private async admitted({ request, role }: Call, attempt: () => Promise<PaidReply>): Promise<PaidReply> {
    const ceiling = (): number => Math.max(this.ceiling(request), (this.lacksBound && this.dearestCall) || 0);
    this.requireSight();
    const settle = await this.parts.cap?.admitCall(ceiling, () => this.setting(role));
    try {
      this.requireSight();
      const reply = await attempt();
      this.learnFrom(reply);
      settle?.(reply.cost === null ? this.unreported(ceiling()) : { dollars: reply.cost, basis: "known" });
      return reply;
    } catch (error) {
      const mayBeBilled = error instanceof ProviderError && !(error instanceof UnbilledError);
      if (mayBeBilled) {
        this.failed.count++;
        this.failed.cost += ceiling();
      }
      settle?.(mayBeBilled ? this.unreported(ceiling(), error.message) : { dollars: 0, basis: "known" });
      throw error;
    }
  }

  /** The charge for a call that failed or gave no usage. Where not even a guess has grounds, no more may start. */
  private unreported(dollars: number, failure?: string): Charge {
    if (!this.parts.cap || !this.lacksBound || this.isFree) return { dollars, basis: "bound", failure };
    if (failure === undefined && this.mayPassCap)
      this.blindness ??= { kind: "refused", cause: "it returned no `usage`", wayOut: "Return that, or a `cost`." };
    else if (failure === undefined) this.withoutUsage++;
    else if (!this.hasAnswered && this.failed.count >= (this.mayPassCap ? MOST_BLIND_TURNS : MOST_ATTEMPTS)) {
      this.blindness ??= {
        kind: "incomplete",
        cause: `its first ${this.failed.count} attempts failed and may have been billed`,
        wayOut: `Mend that, or leave out the cap. The last said: ${failure}`,
      };
    }
    return { dollars, basis: "guess", failure };
  }

  private requireSight(): void {
    if (!this.blindness) return;
    const { model, halt, cap } = this.parts;
    const { kind, cause, wayOut } = this.blindness;
    const message = `--max-cost can't hold for ${model.label}, since ${cause}. So far ${cap?.spending}. ${wayOut}`;
    throw halt.stop({ kind, message });
  }
}
