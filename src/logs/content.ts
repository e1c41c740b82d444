import { digest } from "../core/hash.js";
import { isObject, type JsonObject } from "../core/json.js";
import { BadRecord, textOrNothing } from "./types.js";

const TEXT_BLOCKS = new Set<unknown>(["text", "input_text", "output_text", undefined]);
const ATTACHMENTS = /image|document|file|audio|video/;

/** A message's content as a list of blocks, whichever way it was written. */
export function blocksOf(content: unknown): JsonObject[] {
  if (content === undefined || content === null) return [];
  return (Array.isArray(content) ? content : [content]).map((block) => {
    if (typeof block === "string") return { type: "text", text: block };
    if (!isObject(block)) throw new BadRecord('has a "content" that is neither text nor a list of blocks.');
    if (TEXT_BLOCKS.has(block.type) && typeof block.text !== "string")
      throw new BadRecord('has a content block without its "text".');
    return block;
  });
}

/** What a reader sees of the blocks: no thinking and no tool use. */
export function visibleText(blocks: readonly JsonObject[]): string {
  // Citations cut a sentence into several blocks; otherwise two blocks are two paragraphs.
  const runsOn = blocks.some((block) => Array.isArray(block.citations) && block.citations.length > 0);
  let text = "";
  let endsInSpace = true;
  for (const block of blocks) {
    const part = textOrNothing(TEXT_BLOCKS.has(block.type) ? block.text : block.type === "refusal" && block.refusal);
    if (!part) continue;
    text += runsOn || endsInSpace || /^\s/.test(part) ? part : `\n\n${part}`;
    endsInSpace = /\s/.test(part.slice(-1));
  }
  return text;
}

/** With a short stand-in for each attachment, so that the same words about two pictures stay two questions. */
export function promptText(blocks: readonly JsonObject[]): string {
  return visibleText(
    blocks.map((block) => {
      const kind = typeof block.type === "string" ? ATTACHMENTS.exec(block.type)?.[0] : undefined;
      return kind ? { text: `[${kind} ${digest(JSON.stringify(block)).slice(0, 8)}]` } : block;
    }),
  );
}

/** A tool may return any JSON at all. */
export function toolOutput(content: unknown): string {
  if (content === undefined || content === null) return "";
  if (typeof content === "string") return content;
  const isBlock = (item: unknown): item is JsonObject =>
    isObject(item) && typeof item.type === "string" && (item.type === "text" || ATTACHMENTS.test(item.type));
  return Array.isArray(content) && content.every(isBlock) ? promptText(content) : JSON.stringify(content);
}
