import { displayPath, messageOf } from "../core/errors.js";
import { formatBytes } from "../core/format.js";
import { digest } from "../core/hash.js";
import { holds } from "../core/json.js";
import { LIMITS } from "../core/limits.js";
import { placeOfError } from "../core/modules/load.js";
import type { Message, ToolCall } from "../core/transcript.js";
import type { Trial } from "../plan/trials.js";
import type { OwnTool, ToolFunction } from "../prompt/types.js";
import { varsOf } from "../prompt/vars.js";
import { ToolUnreachable } from "../providers/app/tool-calls.js";
import { ProviderError } from "../providers/types.js";
import type { Toolset } from "./participants.js";

/** What a run does for the user's tools. A dry run has one that runs nothing. */
export interface ToolRunner {
  /** The result kept under this key, or else that of `run`, which is then kept. */
  result(key: string, run: (signal: AbortSignal) => Promise<string>): Promise<string>;
  warn(warning: string): void;
}

/** The tool's own failure, which the model is told of as it would be in the application. */
class ToolThrew extends Error {}

interface CodeCall {
  run: ToolFunction;
  input: unknown;
}

/** The suite's own tools, for one conversation. Any other name goes to the workspace's tools. */
export class OwnTools implements Toolset {
  private readonly trial: Trial;
  private readonly runner: ToolRunner;
  private readonly others?: Toolset;
  private readonly state: Record<string, unknown> = {};
  /** The conversation's calls to code, of which `state` has seen the first `ran`. The rest came from the cache. */
  private calls: CodeCall[] = [];
  private ran = 0;
  /** Stands for all that the next result can depend on. */
  private key: string;

  constructor(trial: Trial, runner: ToolRunner, others?: Toolset) {
    this.trial = trial;
    this.runner = runner;
    this.others = others;
    this.key = JSON.stringify([trial.task.id, varsOf(trial.arm.setup, trial.task), trial.repeat, trial.draw]);
  }

  fork(): Toolset {
    const copy = new OwnTools(this.trial, this.runner, this.others?.fork());
    [copy.calls, copy.key] = [[...this.calls], this.key];
    return copy;
  }

  async call(call: ToolCall): Promise<Message> {
    const { name, input } = call;
    const answer = (content: string): Message => ({ role: "tool", toolCallId: call.id, content });
    const failure = (content: string): Message => ({ role: "tool", toolCallId: call.id, content, isError: true });
    const tool = this.trial.script.ownTools?.find(({ spec }) => spec.name === name);
    if (!tool) {
      const offered = this.trial.script.tools?.map((spec) => spec.name) ?? [];
      if (this.others && offered.includes(name)) return this.others.call(call);
      return failure(`There is no such tool. Use one of: ${offered.join(", ")}.`);
    }
    const canned = tool.results.find(({ when }) => when === undefined || holds(input ?? {}, when));
    if (canned) return answer(asText(canned.result));
    if (!tool.code) {
      this.runner.warn(
        `The tool "${name}" had no result for a call, so the model was told that the call failed. ` +
          "Give it a `result`, or give the task `toolResults`.",
      );
      return failure("There is no result for these arguments.");
    }
    try {
      return answer(await this.callCode(call, tool.code));
    } catch (error) {
      if (error instanceof ProviderError) throw new ProviderError("request", `The tool "${name}" ${error.message}`);
      if (!(error instanceof ToolThrew)) throw error;
      const place = placeOfError(error.cause);
      const where = place ? ` at ${displayPath(place.file)}:${place.line}` : "";
      this.runner.warn(`The tool "${name}" threw${where}, and the model was given the message as an error.`);
      return failure(error.message);
    }
  }

  private callCode({ name, input }: ToolCall, { run, fingerprint }: NonNullable<OwnTool["code"]>): Promise<string> {
    this.key = digest(JSON.stringify([this.key, name, fingerprint, input]));
    this.calls.push({ run, input });
    return this.runner.result(this.key, async (signal) => {
      // Earlier calls that the cache answered are made now, so that `state` is what they would have left.
      while (this.ran < this.calls.length - 1) await this.runNext(signal).catch(() => {});
      const text = await this.runNext(signal);
      if (Buffer.byteLength(text) <= LIMITS.replyBytes) return text;
      throw new ProviderError("request", `returned over ${formatBytes(LIMITS.replyBytes)}. Make it return less.`);
    });
  }

  private async runNext(signal: AbortSignal): Promise<string> {
    const { run, input } = this.calls[this.ran++] as CodeCall;
    const task = this.trial.task.id;
    const vars = varsOf(this.trial.arm.setup, this.trial.task) ?? {};
    let result: unknown;
    try {
      // Copies, so that a tool can change neither the transcript nor another conversation's values.
      result = await run(structuredClone(input ?? {}), {
        vars: structuredClone(vars),
        task,
        state: this.state,
        signal,
      });
    } catch (error) {
      if (error instanceof ToolUnreachable) throw error;
      throw new ToolThrew(messageOf(error), { cause: error });
    }
    try {
      return asText(result);
    } catch {
      throw new ProviderError("request", "returned a value that is not JSON. Return text or plain data.");
    }
  }
}

function asText(result: unknown): string {
  return typeof result === "string" ? result : (JSON.stringify(result) ?? "");
}
