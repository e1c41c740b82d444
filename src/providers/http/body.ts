import type { Readable } from "node:stream";
import { formatBytes } from "../../core/format.js";
import { tryJson } from "../../core/json.js";
import { LIMITS } from "../../core/limits.js";
import { type ChatRequest, ProviderError } from "../types.js";

/** JSON's escapes can make a reply several times longer on the wire. */
const LONGEST_DOCUMENT = 4 * LIMITS.replyBytes;

export function checkReplySize(bytes: number): void {
  if (bytes <= LIMITS.replyBytes) return;
  throw new ProviderError(
    "request",
    `The reply is over the limit of ${formatBytes(LIMITS.replyBytes)}. Lower maxTokens.`,
  );
}

/** Returns a function that passes each piece of a streamed reply through, until together they are over the limit. */
export function replyMeter(): (piece: string) => string {
  let size = 0;
  return (piece) => {
    size += piece.length;
    checkReplySize(size);
    return piece;
  };
}

function checkDocumentSize(text: string): void {
  if (text.length > LONGEST_DOCUMENT) checkReplySize(text.length);
}

/** What `onText` throws ends the response and rejects. */
function readChunks(body: Readable, onText: (text: string) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    body.setEncoding("utf8").on("end", resolve).on("error", reject);
    body.on("data", (text: string) => {
      try {
        onText(text);
      } catch (error) {
        reject(error);
        body.destroy();
      }
    });
    if (body.resume().destroyed) reject(body.errored ?? new Error("aborted"));
  });
}

export async function readText(body: Readable): Promise<string> {
  let whole = "";
  await readChunks(body, (text) => {
    whole += text;
    checkDocumentSize(whole);
  });
  return whole;
}

/** Returns a function that takes each chunk and gives the lines which that chunk completes. */
function lineSplitter(): (text: string) => string[] {
  let unfinished = "";
  return (text) => {
    const lines = text.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    checkDocumentSize(unfinished);
    return lines;
  };
}

/** A line that is not JSON gives undefined, so that it costs none of the others. */
export async function* readJsonLines(body: Readable): AsyncGenerator<unknown> {
  const split = lineSplitter();
  const parse = (lines: string[]): unknown[] => lines.filter((line) => line.trim()).map((line) => tryJson(line)?.value);
  for await (const text of body.setEncoding("utf8")) yield* parse(split(text));
  yield* parse(split("\n"));
}

/** How a reply is waited for. */
export interface Waiting {
  /** The longest wait for more of the reply. Pings and blank lines hold a connection open, but don't count. */
  idleMs: number;
  onStart(): void;
}

export interface EventReader<Event> {
  /** Returns whether the event carried any of the reply. */
  add(event: Event): boolean;
}

/**
 * Passes each server-sent event to `reader`. Some servers ignore the request's `stream` flag or mislabel their
 * response, so the first character decides: a JSON document is returned whole.
 */
export async function readEventsOrJson<Event, Whole>(
  body: Readable,
  { idleMs, onStart }: Waiting,
  reader: EventReader<Event>,
): Promise<Whole | undefined> {
  const stalled = setTimeout(() => {
    const message = `The server sent nothing of its reply for ${idleMs / 1000} s. If the model is that slow, raise --timeout.`;
    body.destroy(new ProviderError("transient", message));
  }, idleMs);
  const split = lineSplitter();
  let isDocument: boolean | undefined;
  let document = "";
  const readEvents = (text: string): void => {
    let hasAdvanced = false;
    for (const line of split(text)) {
      const data = line.startsWith("data:") ? line.slice(5).trim() : "";
      if (data && !/^(\[DONE\]|ping|keep-?alive)$/.test(data) && reader.add(parseJson(data))) hasAdvanced = true;
    }
    if (hasAdvanced) stalled.refresh();
  };
  await readChunks(body, (text) => {
    if (isDocument === undefined) {
      if (!text.trim()) return;
      isDocument = /^\s*[{[<]/.test(text);
      onStart();
    }
    if (!isDocument) return readEvents(text);
    if (text.trim()) stalled.refresh();
    document += text;
    checkDocumentSize(document);
  }).finally(() => clearTimeout(stalled));
  if (isDocument) return parseJson(document.trim());
  readEvents("\n");
  return undefined;
}

/** Servers refuse JSON that holds half of a surrogate pair, so it becomes U+FFFD, as it would in a UTF-8 file. */
export function wellFormed(json: string): string {
  if (!json.includes("\\ud")) return json;
  return json.replace(/\\(?:\\|(ud[89a-f][0-9a-f]{2}))/g, (whole, half) => (half ? "\ufffd" : whole));
}

export function surrogateRemark({ messages }: ChatRequest): string | undefined {
  if (!/\p{Surrogate}/u.test(messages.findLast(({ role }) => role === "user")?.content ?? "")) return undefined;
  return "A task holds half of a character (a lone surrogate), which is sent as U+FFFD.";
}

function parseJson<Value>(text: string): Value {
  // The parser's own message is never shown: it quotes the text, which might hold a key.
  const value = tryJson(text)?.value;
  if (value instanceof Object) return value as Value;
  const cause = text.startsWith("<") ? "a web page, not JSON. Check the base URL" : "broken JSON";
  throw new ProviderError("transient", `The server answered with ${cause}.`);
}
