import { statSync } from "node:fs";
import { createJiti } from "jiti";
import { displayPath, InputError, messageOf } from "../../core/errors.js";
import { suggest } from "../../core/suggest.js";
import type { Check } from "../types.js";

export async function importCheck(file: string, name: string): Promise<Check> {
  const exports = await importFile(file);
  const check = exports.get(name);
  if (typeof check === "function") return check as Check;
  const functions = [...exports.keys()].filter((key) => typeof exports.get(key) === "function");
  const wayOut =
    functions.length === 0
      ? "Export one, as in: export default (reply) => reply.prose.length < 100"
      : `Name one with "export". ${suggest(name, functions)}`;
  const wanted = name === "default" ? "a default function" : `a function "${name}"`;
  throw new InputError(`${displayPath(file)} doesn't export ${wanted}. ${wayOut}`);
}

async function importFile(file: string): Promise<Map<string, unknown>> {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new InputError(`there is no file ${displayPath(file)}. Its path is relative to the file that names it.`);
  try {
    // Without its file cache, jiti leaves nothing on the user's disk.
    const loaded = await createJiti(import.meta.url, { fsCache: false, interopDefault: false }).import<object>(file);
    // CommonJS may export the function itself.
    return new Map([["default", loaded], ...Object.entries(loaded ?? {})]);
  } catch (error) {
    throw new InputError(`${displayPath(file)} can't be loaded: ${messageOf(error).replace(/\s+/g, " ").trim()}`);
  }
}
