import { closeSync, existsSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { callFormatOf } from "./call-formats.js";
import { PINNED } from "./pinned.js";

/** A GGUF file starts with its metadata, most of which is the vocabulary: about 15 MB at the largest. */
const METADATA_BYTES = 32 * 1024 * 1024;
const TEMPLATE_KEY = "tokenizer.chat_template";
/** The key, then the type of a string. The string's 64-bit length and its text follow. */
const TEMPLATE_ENTRY = `${TEMPLATE_KEY}\x08\0\0\0`;

/**
 * Whether a model is offered tools when its suite doesn't say. A model on the hub that is not pinned is not, even once
 * it has been downloaded: what a suite sends must not depend on what was run before.
 */
export function hasTools(name: string): boolean {
  const path = name.replace(/^~(?=[/\\])/, homedir);
  if (!existsSync(path)) return PINNED.get(name)?.hasTools ?? false;
  try {
    return callFormatOf(statSync(path).isDirectory() ? templateInFolder(path) : templateInGguf(path)) !== undefined;
  } catch {
    // Loading the model will say what is wrong with it.
    return false;
  }
}

function templateInFolder(folder: string): string {
  const file = join(folder, "chat_template.jinja");
  if (existsSync(file)) return readFileSync(file, "utf8");
  return String(JSON.parse(readFileSync(join(folder, "tokenizer_config.json"), "utf8")).chat_template);
}

/** A search, because the GGUF parser is asynchronous and slow to load, and suites are read synchronously. */
function templateInGguf(file: string): string {
  const buffer = Buffer.allocUnsafe(METADATA_BYTES);
  const descriptor = openSync(file, "r");
  try {
    const head = buffer.subarray(0, readSync(descriptor, buffer));
    const entry = head.indexOf(TEMPLATE_ENTRY);
    if (entry < 0) return "";
    const start = entry + TEMPLATE_ENTRY.length + 8;
    return head.toString("utf8", start, start + Number(head.readBigUInt64LE(start - 8)));
  } finally {
    closeSync(descriptor);
  }
}
