import { fingerprint } from "../../core/hash.js";
import type { Model } from "../../core/model.js";
import { type CallContext, type ChatRequest, type Completion, ProviderError, type ProviderOptions } from "../types.js";
import { type Arrangement, arrange, lastMessage } from "./arrangement.js";
import { captureFirstRequest } from "./capture.js";
import { loggedInEnv, planLaunch, programOf } from "./launch.js";
import { Session } from "./session.js";

/** Names a point in a conversation by its system prompt and what the user has said. */
function positionOf(system: string | undefined, messages: ChatRequest["messages"]): string {
  return fingerprint([system, messages.flatMap(({ role, content }) => (role === "user" ? [content] : []))]);
}

/** Keeps a running host for each conversation. */
export class Conversations {
  private readonly open = new Map<string, { session: Session; position: string }>();
  private readonly running = new Set<Session>();
  private readonly proofs = new Map<string, Promise<unknown>>();
  private readonly model: Model;
  private readonly options: ProviderOptions;

  constructor(model: Model, options: ProviderOptions) {
    this.model = model;
    this.options = options;
  }

  async continue(request: ChatRequest, context: CallContext): Promise<Completion> {
    const { system, messages } = request;
    const session = messages.length === 1 ? await this.start(request, context) : this.resume(request, context);
    this.open.set(context.conversation, { session, position: positionOf(system, messages) });
    return session.ask(lastMessage(request), context);
  }

  end(name: string): void {
    const session = this.open.get(name)?.session;
    this.open.delete(name);
    // A folder that can't be removed is no reason to lose a reply.
    if (session) void Promise.allSettled([session.end()]).then(() => this.running.delete(session));
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.proofs.values(), ...[...this.running].map((session) => session.end())]);
  }

  private async start(request: ChatRequest, { conversation, signal }: CallContext): Promise<Session> {
    const { model } = this;
    const { env, timeoutMs } = this.options;
    const arrangement = arrange(model, request);
    await this.proveDelivery(arrangement, signal);
    this.end(conversation);
    const session = new Session(
      planLaunch(programOf(env), model, arrangement, () => loggedInEnv(env, model)),
      timeoutMs,
    );
    this.running.add(session);
    return session;
  }

  private resume({ system, messages }: ChatRequest, { conversation }: CallContext): Session {
    const open = this.open.get(conversation);
    if (open?.position === positionOf(system, messages.slice(0, -1))) return open.session;
    throw new ProviderError(
      "request",
      "Claude Code keeps its own history, so it can't be given scripted turns, a probe, another model's turns or a changed system prompt.",
    );
  }

  private async proveDelivery(
    { prompt, deliver, frontMatter, hasTools }: Arrangement,
    signal: AbortSignal,
  ): Promise<void> {
    if (!prompt) return;
    const arrangement = { prompt, deliver, frontMatter, hasTools };
    const key = fingerprint(arrangement);
    const job = { model: this.model, arrangement, message: "Hello.", env: this.options.env, signal };
    if (!this.proofs.has(key)) this.proofs.set(key, captureFirstRequest(job));
    await this.proofs.get(key);
  }
}
