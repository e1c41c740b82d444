import { type Document, readDocument } from "../text/document.js";
import type { Passage } from "../text/passage.js";
import type { Reply } from "./types.js";

const documents = new WeakMap<Reply, Document>();

/** Frozen, so that no check can change what the next one sees. */
export function makeReply(parts: Omit<Reply, "prose">): Reply {
  const document = readDocument(parts.text);
  const reply = Object.freeze({ ...parts, prose: document.prose.text });
  documents.set(reply, document);
  return reply;
}

/** Every rule on a reply shares one reading of it. */
export function documentOf(reply: Reply): Document {
  const document = documents.get(reply) ?? readDocument(reply.text);
  documents.set(reply, document);
  return document;
}

/** The text that a rule reads. */
export function passageOf(reply: Reply, options: { in?: "prose" | "all" } = {}): Passage {
  return documentOf(reply)[options.in ?? "prose"];
}
