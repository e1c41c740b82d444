import { hash } from "node:crypto";
import { claudeModel } from "./claude-models.js";
import { countTokens } from "./state.js";
import type { Json } from "./types.js";

const CACHE_MS = 5 * 60_000;
const LOOK_BACK = 20;

export const blocksOf = (content: Json): Json[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);

/** A request's blocks in the order in which the model reads them. Each has the tokens up to its end. */
export function readPrompt(body: Json) {
  const lastUser = body.messages.findLastIndex(({ role }) => role === "user");
  const parts = [{ role: "tools", content: body.tools }, { role: "prompt", content: body.system }, ...body.messages];
  let tokens = 0;
  const blocks = parts.flatMap(({ role, content, clear_at }, index) =>
    blocksOf(content).map(({ cache_control, ...block }) => {
      const text = block.type === "text" ? block.text : JSON.stringify(block);
      const isCleared = clear_at === "next_user_message" && index - 2 < lastUser;
      if (!isCleared) tokens += countTokens(text);
      return { role, text, tokens, block, message: index - 2, marked: Boolean(cache_control) };
    }),
  );
  if (body.cache_control) blocks.at(-1).marked = true;
  const digests = [String(body.model)];
  /** Of the model and the first `count` blocks. */
  function digestOf(count: number) {
    for (let at = digests.length - 1; at < count; at++)
      digests.push(hash("sha1", `${digests[at]} ${blocks[at].role} ${blocks[at].text}`));
    return digests[count];
  }
  return { model: body.model, blocks, tokens, digestOf };
}

export type Prompt = ReturnType<typeof readPrompt>;

/** A thinking block is bound to its own text and to all that came before its message. */
export const signatureOf = (prefixDigest: string, thinking: string) => hash("sha1", `${prefixDigest} ${thinking}`);

/** Splits a prompt's tokens by what the cache holds now. Its own entries are readable only after `publish`. */
export function consultCache(cache: Map<string, number>, { model, blocks, tokens, digestOf }: Prompt) {
  const { leastCached } = claudeModel(model);
  const marks = blocks.flatMap((block, index) => (block.marked && block.tokens >= leastCached ? [index] : []));
  const isHeld = (index: number) =>
    marks.some((mark) => index <= mark && mark - index < LOOK_BACK) && cache.get(digestOf(index + 1)) > Date.now();
  const hit = blocks.findLastIndex((_, index) => isHeld(index));
  const cacheRead = blocks[hit]?.tokens ?? 0;
  const cached = blocks[marks.at(-1)]?.tokens ?? 0;
  return {
    usage: { input: tokens - cached, cacheRead, cacheWrite: cached - cacheRead },
    publish() {
      for (const index of [hit, ...marks.filter((mark) => mark > hit)])
        if (index >= 0) cache.set(digestOf(index + 1), Date.now() + CACHE_MS);
    },
  };
}
