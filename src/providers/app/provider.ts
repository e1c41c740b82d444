import { displayPath } from "../../core/errors.js";
import type { Model } from "../../core/model.js";
import { compiled } from "../../core/modules/compile.js";
import { guarded } from "../guarded.js";
import { type ChatRequest, type Provider, ProviderError, type ProviderOptions } from "../types.js";
import { type AppCode, traceApp } from "./code.js";
import { MOST_PROCESSES, ProcessPool, type Runner, type Turn } from "./pool.js";
import { type Answer, askApp } from "./reply.js";
import type { App } from "./types.js";

export function createAppProvider(model: Model, { env, timeoutMs }: ProviderOptions): Provider {
  const code = traceApp(model);
  const own = model.app?.inline?.value;
  const traits = { server: `code ${code.fingerprint}`, isUnbounded: true, warnings: warningsOn(model, code) };
  if (own && typeof own !== "function") {
    const provider = guarded(own as Provider, model.label, timeoutMs);
    return { ...provider, ...traits, isUnbounded: false, server: `${provider.server} ${traits.server}` };
  }
  const runner = code.entry
    ? new ProcessPool(model, { ...code.entry, code: compiled }, env, timeoutMs)
    : inPlace(own as App);
  return {
    ...traits,
    concurrency: code.entry && MOST_PROCESSES,
    prepare: async (signal) => runner.prepare?.(signal),
    close: async () => runner.close?.(),
    objection: ({ tools }) =>
      tools && "an application has its own tools, so it can't be given the suite's. Remove them.",
    async complete(request, { signal }) {
      const turn = new AbortController();
      const stop = (): void => turn.abort();
      let timer: NodeJS.Timeout | undefined;
      let started = 0;
      const timed = (): AbortSignal => {
        started = performance.now();
        timer = setTimeout(stop, Math.min(timeoutMs, 2 ** 31 - 1));
        return turn.signal;
      };
      signal.addEventListener("abort", stop);
      const answer = await runner.answer(turnOf(request), signal, timed).finally(() => {
        clearTimeout(timer);
        signal.removeEventListener("abort", stop);
      });
      if ("completion" in answer)
        return { ...answer.completion, milliseconds: Math.round(performance.now() - started) };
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
