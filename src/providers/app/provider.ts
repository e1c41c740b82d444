import { displayPath, InputError, messageOf } from "../../core/errors.js";
import type { Env, Model } from "../../core/model.js";
import { compiled } from "../../core/modules/compile.js";
import { guarded } from "../guarded.js";
import { type ChatRequest, type Provider, ProviderError, type ProviderOptions } from "../types.js";
import { type AppCode, traceApp } from "./code.js";
import { AppProcess, type Start } from "./process.js";
import { type Answer, askApp } from "./reply.js";
import type { App, AppRequest } from "./types.js";

/** Each turn in flight holds a process. */
const MOST_PROCESSES = 8;
/** Starting may take longer than a short `--timeout` gives a turn. */
const LEAST_START_MS = 60_000;

type Turn = Omit<AppRequest, "signal">;

interface Runner {
  /** `timed` starts the turn's clock. */
  answer(turn: Turn, stop: AbortSignal, timed: () => AbortSignal): Promise<Answer>;
  prepare?(stop: AbortSignal): Promise<void>;
  close?(): Promise<void>;
}

export function createAppProvider(model: Model, { env, timeoutMs }: ProviderOptions): Provider {
  const code = traceApp(model);
  const own = model.app?.inline?.value;
  const traits = { server: `code ${code.fingerprint}`, isUnbounded: true, warnings: warningsOn(model, code) };
  if (own && typeof own !== "function") {
    const provider = guarded(own as Provider, model.label, timeoutMs);
    return { ...provider, ...traits, isUnbounded: false, server: `${provider.server} ${traits.server}` };
  }
  const runner = code.entry
    ? inProcesses(model, { ...code.entry, code: compiled }, env, timeoutMs)
    : inPlace(own as App);
  return {
    ...traits,
    concurrency: code.entry && MOST_PROCESSES,
    prepare: runner.prepare,
    close: runner.close,
    objection: ({ tools }) =>
      tools && "an application has its own tools, so it can't be given the suite's. Remove them.",
    async complete(request, { signal }) {
      const turn = new AbortController();
      const stop = (): void => turn.abort();
      let timer: NodeJS.Timeout | undefined;
      const timed = (): AbortSignal => {
        timer = setTimeout(stop, Math.min(timeoutMs, 2 ** 31 - 1));
        return turn.signal;
      };
      signal.addEventListener("abort", stop);
      const answer = await runner.answer(turnOf(request), signal, timed).finally(() => {
        clearTimeout(timer);
        signal.removeEventListener("abort", stop);
      });
      if ("completion" in answer) return answer.completion;
      // It is not tried again unless it asks to be: it may have acted before it failed.
      const late = `gave no answer within ${timeoutMs / 1000} seconds. Raise --timeout if it needs longer.`;
      const message = `${model.label} ${turn.signal.aborted ? late : answer.failure}`;
      throw new ProviderError(answer.kind ?? "request", message, answer.retryAfterMs);
    },
  };
}

function turnOf({ system, messages, task }: ChatRequest): Turn {
  // Copies, since an agent's loop often adds to the list that it is given.
  return { system, ...structuredClone({ messages: [...messages], vars: task?.vars ?? {} }), task: task?.id ?? "" };
}

function warningsOn({ label, app }: Model, { untraced, isFollowed }: AppCode): string[] {
  if (!isFollowed)
    return [
      `${label} holds more than can be followed, so its replies are never reused. Give it a file of its own, as app:./agent.ts.`,
    ];
  if (untraced.length === 0 || app?.watch || app?.at) return [];
  return [
    `${untraced.map(displayPath).join(", ")} reads or imports files by a name that it works out, so an edit to one ` +
      `would not be noticed, and ${label}'s old replies would be reused. List them in the model's \`watch\`, or write \`watch: []\`.`,
  ];
}

/** A function that was handed to the library has no file from which another process could load it. */
function inPlace(app: App): Runner {
  return {
    answer(turn, _stop, timed) {
      const signal = timed();
      const stopped = new Promise<Answer>((resolve) =>
        signal.addEventListener("abort", () => resolve({ failure: "" })),
      );
      return Promise.race([stopped, askApp(app, { ...turn, signal })]);
    },
  };
}

function inProcesses({ label, app }: Model, start: Start, env: Env, timeoutMs: number): Runner {
  const all: AppProcess[] = [];
  const idle: AppProcess[] = [];

  async function launch(stop: AbortSignal): Promise<AppProcess> {
    const child = new AppProcess(app?.cwd, env);
    all.push(child);
    const late = AbortSignal.timeout(Math.min(Math.max(timeoutMs, LEAST_START_MS), 2 ** 31 - 1));
    const answer = await child.exchange({ start }, AbortSignal.any([stop, late]));
    if (!("failure" in answer)) return child;
    const cause = late.aborted ? "it never finished loading." : answer.kind ? answer.failure : `it ${answer.failure}`;
    throw new InputError(`${label}${app?.at ? ` at ${app.at}` : ""} can't start: ${cause}`);
  }

  return {
    prepare: async (stop) => void idle.push(await launch(stop)),
    close: async () => void (await Promise.all(all.map((child) => child.end()))),
    async answer(request, stop, timed) {
      let child = idle.pop();
      while (child && !child.isUsable) child = idle.pop();
      try {
        child ??= await launch(stop);
      } catch (error) {
        return {
          failure: `failed in one more process. ${messageOf(error)} If it can run only once at a time, use --concurrency 1.`,
        };
      }
      const answer = await child.exchange({ request }, timed());
      idle.push(child);
      return answer as Answer;
    },
  };
}
