import { setTimeout as sleep } from "node:timers/promises";
import { Refusal, refuseIf } from "./http.js";
import type { Batch, Exchange, Reply, SeenRequest, ServerOptions, Tokens } from "./types.js";

export type State = ReturnType<typeof createState>;

export const countTokens = (text = "") => Math.ceil(Buffer.byteLength(text) / 4);

export function outputTokens({ text, thinking, toolCalls }: Reply) {
  return countTokens(text) + countTokens(thinking) + countTokens(JSON.stringify(toolCalls));
}

export function createState(options: ServerOptions) {
  const key = options.key ?? "sk-test-0123456789abcdef";
  const requests: SeenRequest[] = [];
  /** Replies begun, their tokens, and what Claude models charge for them. */
  const bill = { calls: 0, input: 0, output: 0, cacheRead: 0, cacheWrite: 0, dollars: 0 };
  /** Calls received, those waiting for an answer now, and the most that ever were. */
  const load = { calls: 0, now: 0, peak: 0 };
  return {
    options,
    key,
    requests,
    bill,
    load,
    refused: [] as { url: string; status: number; message: string }[],
    batches: [] as Batch[],
    /** When each cached prefix expires, by its digest. */
    promptCache: new Map<string, number>(),

    checkKey({ headers }: Exchange, { optional = false } = {}) {
      refuseIf(
        options.workspace && headers["anthropic-workspace-id"] !== options.workspace,
        "anthropic-workspace-id is required when authenticating with an identity-linked API key",
      );
      const given = headers["x-api-key"] ?? headers["api-key"] ?? headers.authorization?.replace(/^Bearer /, "");
      if (options.key === null || given === key || (optional && given === undefined)) return;
      // Some real servers repeat the key too.
      throw new Refusal(401, `Incorrect API key provided: ${given}`, "invalid_api_key");
    },

    async ask(request: SeenRequest): Promise<Reply> {
      if (options.record !== false) requests.push(request);
      load.peak = Math.max(load.peak, ++load.now);
      try {
        const index = load.calls++;
        const answer = (await options.reply?.(request, index)) ?? "OK.";
        const reply = typeof answer === "string" ? { text: answer } : answer;
        const delayMs = reply.delayMs ?? options.delayMs;
        if (delayMs) await sleep(delayMs);
        return reply;
      } finally {
        load.now--;
      }
    },

    charge(request: SeenRequest, usage: Tokens, dollars: number) {
      request.usage = usage;
      bill.calls++;
      bill.dollars += dollars;
      for (const kind of ["input", "output", "cacheRead", "cacheWrite"]) bill[kind] += usage[kind];
    },
  };
}
