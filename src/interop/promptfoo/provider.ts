import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import * as z from "zod";
import { InputError, messageOf } from "../../core/errors.js";
import { fingerprint } from "../../core/hash.js";
import { addCost, addUsage, NO_USAGE } from "../../core/model.js";
import type { PromptfooResponse } from "../../core/promptfoo-package.js";
import { suggest } from "../../core/suggest.js";
import { replyText, type Transcript } from "../../core/transcript.js";
import { type Arm, chooseArm } from "../../plan/arms.js";
import { needsOf, Plan } from "../../plan/plan.js";
import { select } from "../../plan/select.js";
import { ONE_TURN } from "../../prompt/budget.js";
import type { Task } from "../../prompt/types.js";
import { Session } from "../../run/session.js";
import type { Suite } from "../../suite/types.js";
import { toScoredReply } from "./assertion.js";
import { findSuite, readConfig } from "./config.js";

const configSchema = z.strictObject({
  suite: z.string(),
  model: z.string().optional(),
  variant: z.string().optional(),
  reminder: z.string().optional(),
  cacheDir: z.string().optional(),
  // promptfoo adds this one.
  basePath: z.string().optional(),
});

const turnsSchema = z
  .array(z.union([z.string(), z.strictObject({ user: z.string(), tags: z.array(z.string()).optional() })]))
  .min(1);

interface TestContext {
  test?: { metadata?: { promptstatTask?: unknown; turns?: unknown } };
  repeatIndex?: number;
}

/** A promptfoo provider that plays a whole conversation under one arm of a suite, and scores every reply. */
export class ConversationProvider {
  readonly #suite: Suite;
  readonly #arm: Arm;
  readonly #cacheDir: string | undefined;
  #opening: Promise<{ session: Session; plan?: Plan }> | undefined;

  constructor(options: { config?: unknown }) {
    const config = readConfig("ConversationProvider", configSchema, options.config);
    const whole = findSuite(config.suite, config.basePath);
    this.#suite = select(whole, { models: config.model === undefined ? undefined : [config.model] });
    this.#arm = requireArm(this.#suite, config);
    this.#cacheDir = config.cacheDir && resolve(config.basePath ?? "", config.cacheDir);
  }

  id(): string {
    const { model, variant, reminder } = this.#arm.id;
    return `promptstat:${model}/${variant}/${reminder}`;
  }

  async callApi(
    prompt: string,
    context: TestContext = {},
    options: { abortSignal?: AbortSignal } = {},
  ): Promise<PromptfooResponse> {
    try {
      const task = this.#taskOf(prompt, context);
      return toResponse(await this.#play(task, (context.repeatIndex ?? 0) + 1, options.abortSignal));
    } catch (error) {
      return { error: messageOf(error) };
    }
  }

  async cleanup(): Promise<void> {
    const opened = await this.#opening?.catch(() => undefined);
    this.#opening = undefined;
    await opened?.session.close();
  }

  #taskOf(prompt: string, { test }: TestContext): Task {
    const { promptstatTask: id, turns = [prompt] } = test?.metadata ?? {};
    const { tasks, tools } = this.#suite;
    if (id === undefined) return { ...taskFromTurns(turns), tools: tools.length > 0 ? tools : undefined };
    const task = tasks.find((candidate) => candidate.id === String(id));
    if (task) return task;
    const ids = tasks.map((known) => known.id);
    throw new InputError(`The suite has no task "${id}". ${suggest(String(id), ids)}`);
  }

  async #play(task: Task, repeat: number, signal: AbortSignal | undefined): Promise<Transcript> {
    this.#opening ??= this.#open();
    const { session, plan } = await this.#opening;
    const suite = this.#suite;
    const own =
      plan && suite.tasks.includes(task) ? plan : new Plan({ ...suite, tasks: [task] }, [this.#arm], session.models);
    for await (const { transcript } of session.run(own.trials({ tasks: [task], repeats: [repeat, repeat] }), signal))
      if (session.isWhole) return transcript;
    throw new Error(session.models.stops.join(" "));
  }

  async #open(): Promise<{ session: Session; plan?: Plan }> {
    const suite = { ...this.#suite, models: [this.#arm.setup.model] };
    const session = await new Session({ cacheDir: this.#cacheDir ?? throwawayFolder() }).open(needsOf(suite));
    return {
      session,
      plan: suite.tasks.length > 0 ? new Plan(suite, [this.#arm], session.models).requireSomeRule() : undefined,
    };
  }
}

/** What the config leaves out is the suite's first model, and its baseline variant and reminder. */
function requireArm(suite: Suite, config: z.infer<typeof configSchema>): Arm {
  const arm = chooseArm(suite, config);
  if (!arm) throw new InputError("The suite names no model. Give the provider a `model`, such as local.");
  return arm;
}

function taskFromTurns(written: unknown): Task {
  const turns = turnsSchema.safeParse(written).data;
  if (!turns) throw new InputError("metadata.turns must be a list in which each turn is text, or { user, tags }.");
  return {
    ...ONE_TURN,
    id: fingerprint(turns),
    turns: turns.map((turn) => ({ tags: [], rules: [], ...(typeof turn === "string" ? { user: turn } : turn) })),
    expose: "inline",
  };
}

/** promptfoo doesn't tell a provider about `--no-cache`, so replies outlive an eval only when `cacheDir` asks for it. */
function throwawayFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "promptstat-replies-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The output is the last reply. A conversation that a failure cut short is an error, never a pass or a fail. */
function toResponse(transcript: Transcript): PromptfooResponse {
  const turns = transcript.turns.filter(({ status }) => status !== "scripted");
  const usage = turns.reduce((sum, turn) => addUsage(sum, turn.usage ?? NO_USAGE), NO_USAGE);
  const prompt = usage.input + usage.cacheRead + usage.cacheWrite;
  const last = turns.findLast(({ probe, messages }) => probe === undefined && messages.length > 0);
  return {
    output: last ? replyText(last) : "",
    error: turns.find(({ status }) => status === "error")?.reason,
    tokenUsage: { prompt, completion: usage.output, total: prompt + usage.output },
    cost: turns.reduce<number | null>((sum, { cost = 0 }) => addCost(sum, cost), 0) ?? undefined,
    metadata: { promptstat: { turns: turns.map(toScoredReply) } },
  };
}
