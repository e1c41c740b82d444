import { digest } from "../core/hash.js";
import { isObject, type JsonObject } from "../core/json.js";
import { BadRecord, textOrNothing } from "./types.js";

const ATTACHMENTS = /image|document|file|audio|video|inlinedata|blob/;

/** What each kind of block is called, in lower case and without separators. The first that fits counts. */
const KINDS = [
  ["text", /^((input|output)?text|refusal)$/],
  ["call", /^((server|mcp)?tooluse|(server)?toolcall|functioncall)$/],
  ["result", /toolresult$|^(functionresponse|toolcallresponse)$/],
  ["unseen", /thinking|reasoning|^thought|^(stepstart|source\w*|citation|cachepoint|compaction|fallback|summarytext)$/],
  ["attachment", ATTACHMENTS],
] as const;

const plain = (type: unknown): string => (typeof type === "string" ? type.toLowerCase().replace(/[_-]/g, "") : "");

/** Undefined for a type that is not known. */
export function kindOf(block: JsonObject): (typeof KINDS)[number][0] | undefined {
  if (block.thought === true) return "unseen";
  const type = plain(block.type);
  return KINDS.find(([, names]) => names.test(type))?.[0];
}

/** A message's content as a list of blocks that each have a type, whichever way it was written. */
export function blocksOf(content: unknown): JsonObject[] {
  if (content === undefined || content === null) return [];
  return (Array.isArray(content) ? content : [content]).map((written) => {
    if (typeof written === "string") return { type: "text", text: written };
    if (!isObject(written)) throw new BadRecord('has a "content" that is neither text nor a list of blocks.');
    const block = written.type === undefined ? withType(written) : written;
    if (kindOf(block) === "text" && textOf(block) === undefined)
      throw new BadRecord('has a content block without its "text".');
    return block;
  });
}

/** Gemini and Bedrock name a block's type by its one key, as in `{ functionCall: { name } }`. */
function withType(block: JsonObject): JsonObject {
  const type = Object.keys(block).find((key) => isObject(block[key]) && kindOf({ type: key }));
  return type === undefined ? { ...block, type: "text" } : { ...(block[type] as JsonObject), type };
}

function textOf({ text, refusal, content }: JsonObject): string | undefined {
  return [isObject(text) ? text.value : text, refusal, content].find((each) => typeof each === "string");
}

/** What a reader sees of the blocks: no thinking and no tool use. */
export function visibleText(blocks: readonly JsonObject[]): string {
  // Citations cut a sentence into several blocks; otherwise two blocks are two paragraphs.
  const runsOn = blocks.some((block) => Array.isArray(block.citations) && block.citations.length > 0);
  let text = "";
  let endsInSpace = true;
  for (const block of blocks) {
    const part = kindOf(block) === "text" && textOrNothing(textOf(block));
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
      const kind = kindOf(block);
      if (kind !== "attachment" && kind !== undefined) return block;
      const name = /image|document|file|audio|video/.exec(plain(block.type))?.[0] ?? "file";
      return { type: "text", text: `[${name} ${digest(JSON.stringify(block)).slice(0, 8)}]` };
    }),
  );
}

/** Whether the text holds one of `promptText`'s stand-ins. */
export function hasAttachment(text: string): boolean {
  return /\[(image|document|file|audio|video) [\da-f]{8}\]/.test(text);
}

/** A tool may return any JSON at all. */
export function toolOutput(content: unknown): string {
  if (content === undefined || content === null) return "";
  if (typeof content === "string") return content;
  const isBlock = (item: unknown): item is JsonObject =>
    isObject(item) && (kindOf(item) === "text" ? typeof item.text === "string" : isMedia(item));
  return Array.isArray(content) && content.every(isBlock) ? promptText(content) : JSON.stringify(content);
}

/** A listing of a folder has entries of the type "file" too. */
function isMedia(item: JsonObject): boolean {
  return kindOf(item) === "attachment" && Object.keys(item).some((key) => /source|data|url|image/i.test(key));
}
