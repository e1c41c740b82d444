import { setTimeout as sleep } from "node:timers/promises";
import { answer } from "./anthropic.js";
import { errorBody, Refusal, refuseIf, sendError, sendJson, sendReply } from "./http.js";
import type { State } from "./state.js";
import type { Batch, Exchange, Json, Route } from "./types.js";

export function batchRoutes(state: State): Route[] {
  async function create(exchange: Exchange) {
    state.checkKey(exchange);
    const items = checkItems(exchange.body.requests);
    const batch: Batch = { id: `msgbatch_${state.batches.length + 1}`, created: Date.now(), items };
    state.batches.push(batch);
    const begun = describe(batch, exchange);
    void process(state, batch, exchange);
    const reply = (await state.options.onBatch?.(batch)) ?? {};
    return reply.status ? sendError(exchange.response, reply) : sendReply(exchange.response, reply, begun);
  }
  function list(exchange: Exchange) {
    state.checkKey(exchange);
    const query = new URLSearchParams(exchange.url.split("?")[1]);
    const newestFirst = state.batches.toReversed();
    const rest = newestFirst.slice(newestFirst.findIndex(({ id }) => id === query.get("after_id")) + 1);
    const data = rest.slice(0, Number(query.get("limit") ?? 20)).map((batch) => describe(batch, exchange));
    const ends = { first_id: data[0]?.id ?? null, last_id: data.at(-1)?.id ?? null };
    sendJson(exchange.response, { data, has_more: rest.length > data.length, ...ends });
  }
  function find(exchange: Exchange) {
    state.checkKey(exchange);
    const batch = state.batches.find(({ id }) => id === exchange.url.split(/[/?]/)[4]);
    if (!batch) throw new Refusal(404, "No such batch.");
    return batch;
  }
  function results(exchange: Exchange) {
    const { results } = find(exchange);
    refuseIf(!results, "The batch has not ended.");
    // The real order is arbitrary.
    const lines = results.toReversed().map((result) => `${JSON.stringify(result)}\n`);
    exchange.response.writeHead(200, { "content-type": "application/x-jsonl" }).end(lines.join(""));
  }
  return [
    [/^POST \/v1\/messages\/batches$/, create],
    [/^GET \/v1\/messages\/batches$/, list],
    [
      /^GET \/v1\/messages\/batches\/\w+$/,
      (exchange) => sendJson(exchange.response, describe(find(exchange), exchange)),
    ],
    [/^GET \/v1\/messages\/batches\/\w+\/results$/, results],
  ];
}

function checkItems(requests: Json[] = []) {
  const ids = requests.map(({ custom_id }) => custom_id);
  refuseIf(ids.length === 0 || ids.length > 100_000, "requests: must hold from 1 to 100,000 items");
  refuseIf(new Set(ids).size < ids.length, "requests: each custom_id must be unique");
  for (const [index, id] of ids.entries()) {
    refuseIf(!/^[a-zA-Z0-9_-]{1,64}$/.test(id ?? ""), `requests.${index}.custom_id: must match ^[a-zA-Z0-9_-]{1,64}$`);
    refuseIf(requests[index].params?.stream, `requests.${index}.params.stream: not supported in a batch`);
  }
  return ids;
}

/** Items run one after another, so each can read what earlier ones cached. The real service only tries to allow that. */
async function process(state: State, batch: Batch, exchange: Exchange) {
  const results = [];
  for (const { custom_id, params } of exchange.body.requests)
    results.push({ custom_id, result: await resultOf(state, batch, { ...exchange, body: params }) });
  if (state.options.batchMs) await sleep(state.options.batchMs, undefined, { ref: false });
  batch.results = results;
}

async function resultOf(state: State, batch: Batch, call: Exchange) {
  try {
    const { reply, message } = await answer(state, call, batch.id);
    if (reply.status) return { type: "errored", error: errorBody(reply) };
    return message ? { type: "succeeded", message } : { type: "expired" };
  } catch (error) {
    state.refused.push({ url: call.url, status: error.status ?? 400, message: error.message });
    return { type: "errored", error: errorBody({ status: error.status ?? 400, message: error.message }) };
  }
}

function describe({ id, created, items, results }: Batch, { headers }: Exchange) {
  const counts = { processing: results ? 0 : items.length, succeeded: 0, errored: 0, canceled: 0, expired: 0 };
  for (const { result } of results ?? []) counts[result.type]++;
  return {
    id,
    type: "message_batch",
    processing_status: results ? "ended" : "in_progress",
    request_counts: counts,
    created_at: new Date(created).toISOString(),
    expires_at: new Date(created + 86_400_000).toISOString(),
    results_url: results ? `http://${headers.host}/v1/messages/batches/${id}/results` : null,
  };
}
