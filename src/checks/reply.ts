import { type Document, readDocument } from "../text/document.js";
import type { Passage } from "../text/passage.js";
import type { Reply } from "./types.js";

/**
 * A reply's rules run one after another, so keeping the last reading lets them all share it.
 * A WeakMap would too, but its entries outlive minor collections, which doubled the cost of scoring.
 */
let latest: { document: Document; isCutOff: boolean } | undefined;

type Readable = Pick<Reply, "text"> & Partial<Pick<Reply, "status">>;

export function documentOf({ text, status }: Readable): Document {
  const isCutOff = status === "truncated";
  if (latest?.document.all.text !== text || latest.isCutOff !== isCutOff)
    latest = { document: readDocument(text, isCutOff), isCutOff };
  return latest.document;
}

/** The text that a rule reads. */
export function passageOf(reply: Readable, options?: { in?: "prose" | "all" }): Passage {
  const { all, prose } = documentOf(reply);
  return options?.in === "all" ? all : prose;
}

/** Frozen, so that no check can change what the next one sees. */
export function makeReply(parts: Omit<Reply, "prose">): Reply {
  return Object.freeze({ prose: passageOf(parts).text, ...parts });
}
