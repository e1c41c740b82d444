import type Anthropic from "@anthropic-ai/sdk";
import type { Model } from "../../core/model.js";
import { readJsonLines } from "../http/body.js";
import { ServerError } from "../http/failure.js";
import { fromFetch } from "../http/transport.js";
import { type Batches, type BatchStatus, type Completion, ProviderError, UnbilledError } from "../types.js";
import type { Connection } from "./client.js";
import { toCompletion } from "./reply.js";
import { betaHeaders, messageParams } from "./request.js";

type Outcome = Anthropic.Messages.MessageBatchIndividualResponse;

export type Explain = (error: unknown, signal?: AbortSignal) => ProviderError;

export function createBatches(model: Model, connection: () => Promise<Connection>, explain: Explain): Batches {
  async function ask<Result>(
    signal: AbortSignal,
    question: (client: Anthropic, options: Anthropic.RequestOptions) => Promise<Result>,
  ): Promise<Result> {
    return question((await connection()).client, { signal }).catch((error: unknown) => {
      const failure = explain(error, signal);
      if (failure.kind !== "unknown-model") throw failure;
      throw new ProviderError(
        "request",
        "The server knows no such batch, or takes no batches, and then --batch must go.",
      );
    });
  }

  return {
    submit: (items, signal) =>
      ask(signal, async (client, options) => {
        const requests = items.map((item) => ({
          custom_id: item.id,
          params: messageParams(model, item.request, item),
        }));
        const sent = items.map(({ request }) => request);
        const headers = betaHeaders(sent, (await connection()).betas);
        return toStatus(await client.messages.batches.create({ requests }, { ...options, headers }));
      }),
    status: (id, signal) =>
      ask(signal, async (client, options) => toStatus(await client.messages.batches.retrieve(id, {}, options))),
    since: (time, signal) =>
      ask(signal, async (client, options) => {
        const found: BatchStatus[] = [];
        for await (const batch of client.messages.batches.list({ limit: 100 }, options)) {
          if (Date.parse(batch.created_at) < time) break;
          found.push(toStatus(batch));
        }
        return found;
      }),
    async *results(id, signal) {
      const { body } = await ask(signal, async (client, options) => {
        const batch = await client.messages.batches.retrieve(id, {}, options);
        return fromFetch(await client.get(resultsAddress(batch, client.baseURL), options).asResponse());
      });
      try {
        for await (const line of readJsonLines(body)) {
          const { custom_id: id, result } = Object(line) as Partial<Outcome>;
          yield typeof id === "string" && result?.type ? { id, result: toResult(result, explain) } : undefined;
        }
      } catch (error) {
        throw explain(error, signal);
      }
    },
  };
}

/** Behind a gateway, `results_url` names Anthropic's own host, which must not be sent the gateway's key. */
function resultsAddress({ id, results_url: url }: Anthropic.Messages.MessageBatch, baseUrl: string): string {
  const isSameServer = url !== null && URL.canParse(url) && new URL(url).origin === new URL(baseUrl).origin;
  return isSameServer ? url : `/v1/messages/batches/${encodeURIComponent(id)}/results`;
}

function toStatus(batch: Anthropic.Messages.MessageBatch): BatchStatus {
  const { processing, succeeded, errored, canceled, expired } = batch.request_counts;
  return {
    id: batch.id,
    created: Date.parse(batch.created_at),
    ended: batch.processing_status === "ended",
    total: processing + succeeded + errored + canceled + expired,
  };
}

function toResult(result: Outcome["result"], explain: Explain): Completion | ProviderError {
  if (result.type === "errored") {
    const { kind, message } = explain(new ServerError(result.error));
    return new UnbilledError(kind, message);
  }
  if (result.type !== "succeeded") {
    return new UnbilledError(
      "transient",
      `The batch ${result.type === "expired" ? "expired" : "was cancelled"} before this request was answered.`,
    );
  }
  try {
    return toCompletion(result.message);
  } catch (error) {
    return explain(error);
  }
}
