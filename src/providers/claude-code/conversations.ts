import { fingerprint } from "../../core/hash.js";
import { remembered } from "../../core/memo.js";
import type { Model } from "../../core/model.js";
import { type CallContext, type ChatRequest, type Completion, ProviderError, type ProviderOptions } from "../types.js";
import { type Arrangement, arrange, lastMessage } from "./arrangement.js";
import { type Capture, captureTurns } from "./capture.js";
import { loggedIn } from "./environment.js";
import { askOnFork } from "./fork.js";
import { planLaunch } from "./launch.js";
import type { Program } from "./program.js";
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
  private readonly program: Program;
  private readonly model: Model;
  private readonly options: ProviderOptions;

  constructor(program: Program, model: Model, options: ProviderOptions) {
    this.program = program;
    this.model = model;
    this.options = options;
  }

  async continue(request: ChatRequest, context: CallContext): Promise<Completion> {
    const { system, messages, host } = request;
    const isFirst = messages.length === 1;
    const session = isFirst ? await this.start(request, context) : this.resume(request, context);
    if (host?.isProbe && !isFirst) return askOnFork(session, lastMessage(request), context);
    this.open.set(context.conversation, { session, position: positionOf(system, messages) });
    return session.ask(lastMessage(request), context);
  }

  /** Plays some messages on loopback. That proves delivery too, so no other run is needed for it. */
  async capture(request: ChatRequest, messages: readonly string[], signal: AbortSignal): Promise<Capture> {
    const arrangement = arrange(this.model, request);
    const { program, model, options } = this;
    const captured = await captureTurns({ program, model, arrangement, messages, env: options.env, signal });
    this.proofs.set(proofKey(arrangement), Promise.resolve());
    return captured;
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
    const { program, model } = this;
    const { env, timeoutMs } = this.options;
    const arrangement = arrange(model, request);
    if (arrangement.prompt || arrangement.bundle) {
      const bare = { ...request, host: { ...request.host, workspace: undefined } };
      await remembered(this.proofs, proofKey(arrangement), () => this.capture(bare, ["Hello."], signal));
    }
    // A probe before the first turn had a session of its own.
    this.end(conversation);
    const session = new Session(planLaunch(program, model, arrangement, loggedIn(env, model)), timeoutMs);
    this.running.add(session);
    return session;
  }

  private resume({ system, messages }: ChatRequest, { conversation }: CallContext): Session {
    const open = this.open.get(conversation);
    if (open?.position === positionOf(system, messages.slice(0, -1))) return open.session;
    throw new ProviderError(
      "request",
      "Claude Code keeps its own history, so it can't be given scripted turns, another model's turns or a changed system prompt.",
    );
  }
}

function proofKey({ prompt, deliver, frontMatter, hasTools, bundle }: Arrangement): string {
  return fingerprint([prompt, deliver, frontMatter, hasTools, bundle?.digest]);
}
