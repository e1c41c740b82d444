import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { createInterface } from "node:readline";
import spawn from "cross-spawn";
import { secretsIn } from "../../core/redact.js";
import { quoteSafely } from "../http/failure.js";
import { type CallContext, type Completion, ProviderError } from "../types.js";
import { isOwnCommand } from "./arrangement.js";
import { type HostEvent, readTurn } from "./events.js";
import { type HookRun, HookWatch } from "./hooks.js";
import type { Launch } from "./launch.js";

const STDERR_KEPT = 16_384;
const KEPT_EVENTS = ["system", "assistant", "user", "control_response"];
const EXIT_GRACE_MS = 2000;

/** One running Claude Code, which holds one conversation. */
export class Session {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly lines: AsyncIterator<string>;
  private readonly closed: Promise<void>;
  private readonly watch: HookWatch;
  readonly launch: Launch;
  readonly idleMs: number;
  /** The hooks that ran in the latest turn. */
  hooks: readonly HookRun[] = [];
  /** The id under which the latest reply is stored. */
  lastReply?: string;
  private stderr = "";
  private dollars = 0;
  private ending?: Promise<void>;

  constructor(launch: Launch, idleMs: number) {
    this.launch = launch;
    this.idleMs = idleMs;
    const { program, args, sessionArgs, folder, env, arrangement } = launch;
    this.watch = new HookWatch(arrangement.bundle, secretsIn(env));
    this.child = spawn(program, [...args, ...sessionArgs], { cwd: folder.project, env }) as typeof this.child;
    const reader = createInterface({ input: this.child.stdout });
    this.child.stdout.on("close", () => reader.close());
    this.lines = reader[Symbol.asyncIterator]();
    this.closed = new Promise((resolve) => this.child.on("close", () => resolve()));
    this.child.stderr.setEncoding("utf8").on("data", (text: string) => this.note(text));
    this.child.on("error", (error) => this.note(error.message));
    // A write to a host that has died is reported when its output ends.
    this.child.stdin.on("error", () => {});
    // The host ignores all of a settings file for one bad value, and says so only when asked.
    const question = { type: "control_request", request_id: "settings", request: { subtype: "get_settings" } };
    if (arrangement.bundle?.kind === "project") this.child.stdin.write(`${JSON.stringify(question)}\n`);
  }

  async ask(text: string, { signal, onStart }: Pick<CallContext, "signal" | "onStart">): Promise<Completion> {
    signal.throwIfAborted();
    // With `client_composed`, a leading slash or an @path is plain text.
    const isPlain = !isOwnCommand(this.launch.arrangement, text);
    const line = { type: "user", message: { role: "user", content: text }, client_composed: isPlain };
    this.child.stdin.write(`${JSON.stringify(line)}\n`);
    const events: HostEvent[] = [];
    let hasStarted = false;
    for await (const event of this.events(signal)) {
      if (event.type === "result") return this.finishTurn(events, event);
      if (KEPT_EVENTS.includes(event.type) && !event.parent_tool_use_id) events.push(event);
      if (event.type === "stream_event" && !hasStarted) {
        hasStarted = true;
        onStart();
      }
    }
    await this.end();
    const reason = quoteSafely(this.stderr, secretsIn(this.launch.env));
    const wayOut = /unknown option/.test(reason) ? " Update it with: claude update" : "";
    throw new ProviderError(wayOut ? "setup" : "transient", `Claude Code stopped without a reply: ${reason}${wayOut}`);
  }

  /** Stops the process and removes its folder. */
  end(): Promise<void> {
    this.ending ??= this.stop();
    return this.ending;
  }

  private finishTurn(events: readonly HostEvent[], result: HostEvent): Completion {
    this.hooks = this.watch.readTurn(events);
    this.lastReply = events.findLast(({ type }) => type === "assistant")?.uuid;
    const additions = new Map(
      this.hooks.flatMap(({ event, source, text }) =>
        text ? [[event, { role: "system", content: text, source }] as const] : [],
      ),
    );
    return this.priced(readTurn(events, result, additions, secretsIn(this.launch.env)), result);
  }

  private async stop(): Promise<void> {
    this.child.stdin.end();
    this.child.kill();
    const timer = setTimeout(() => {
      this.child.kill("SIGKILL");
      // A wrapper script's own child could hold these open.
      for (const stream of [this.child.stdout, this.child.stderr]) stream.destroy();
    }, EXIT_GRACE_MS);
    await this.closed;
    clearTimeout(timer);
    this.launch.clear();
  }

  private async *events(signal: AbortSignal): AsyncGenerator<HostEvent> {
    let isSilent = false;
    const stop = (): void => void this.end().catch(() => {});
    const timer = setTimeout(() => {
      isSilent = true;
      stop();
    }, this.idleMs);
    signal.addEventListener("abort", stop);
    try {
      for (let line = await this.lines.next(); !line.done && !this.ending; line = await this.lines.next()) {
        timer.refresh();
        if (line.value.startsWith("{") && line.value.endsWith("}")) yield JSON.parse(line.value);
      }
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", stop);
    }
    signal.throwIfAborted();
    if (isSilent) throw new ProviderError("transient", `Claude Code sent nothing for ${this.idleMs / 1000} s.`);
  }

  private priced(completion: Completion, { total_cost_usd: total }: HostEvent): Completion {
    if (total === undefined) return completion;
    const cost = total - this.dollars;
    this.dollars = total;
    return { ...completion, cost };
  }

  private note(text: string): void {
    if (this.stderr.length < STDERR_KEPT) this.stderr += text;
  }
}
