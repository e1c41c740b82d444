import { withinTime } from "../../core/concurrency.js";
import { displayPath } from "../../core/errors.js";
import type { Model } from "../../core/model.js";
import { compiled } from "../../core/modules/compile.js";
import { guarded } from "../guarded.js";
import { AppBug, type ChatRequest, type Provider, ProviderError, type ProviderOptions } from "../types.js";
import { type AppCode, traceApp } from "./code.js";
import { MOST_PROCESSES, ProcessPool, type Timed, type Turn } from "./pool.js";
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
  // A function that was handed to the library has no file from which another process could load it.
  const pool = code.entry && new ProcessPool(model, { ...code.entry, code: compiled }, env, timeoutMs);
  const late = { failure: `gave no answer within ${timeoutMs / 1000} seconds. Raise --timeout if it needs longer.` };
  return {
    ...traits,
    concurrency: pool && MOST_PROCESSES,
    prepare: async (signal) => pool?.prepare(signal),
    close: async () => pool?.close(),
    async complete(request, { signal: stop }) {
      const turn = turnOf(request);
      const timed: Timed = async (ask) => {
        const started = performance.now();
        const answer: Answer = (await withinTime(timeoutMs, stop, ask))?.value ?? late;
        if ("completion" in answer) answer.completion.milliseconds = Math.round(performance.now() - started);
        return answer;
      };
      const answer = await (pool?.answer(turn, stop, timed) ??
        timed((signal) => askApp(own as App, { ...turn, signal })));
      if ("completion" in answer) return answer.completion;
      if (answer.isBug) throw new AppBug("request", `${model.label} ${answer.failure}`);
      // It is not tried again unless it asks to be: it may have acted before it failed.
      throw new ProviderError(answer.kind ?? "request", `${model.label} ${answer.failure}`, answer.retryAfterMs);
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
    `${untraced.map(displayPath).join(", ")} runs a program or reads files by a name that it works out, so an edit to one ` +
      `would not be noticed, and ${label}'s old replies would be reused. List them in the model's \`watch\`, or write \`watch: []\`.`,
  ];
}
