import { createHash } from "node:crypto";
import { closeSync, existsSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { displayPath, InputError, messageOf } from "../../core/errors.js";
import { SOURCE_FILES } from "./model-files.js";
import { DEFAULT_REPO, PINNED, type Pin } from "./pinned.js";

export interface HubSource {
  kind: "hub";
  repo: string;
  revision: string;
  /** A GGUF file within the repository. */
  file?: string;
  pin?: Pin;
}

interface DiskSource {
  kind: "file" | "folder";
  path: string;
  fingerprint: string;
}

export type Source = HubSource | DiskSource;

// No part starts with a dot, so a name can't climb out of the models folder.
const PART = String.raw`\w[\w.+-]*`;
const HUB_NAME = new RegExp(String.raw`^(${PART}/${PART})(?:@(${PART}))?(?:/((?:${PART}/)*${PART}\.gguf))?$`, "i");

/** `name` is what follows `local:`. A path that exists wins over a repository of the same name. */
export function findSource(name: string): Source {
  const path = resolve(name.replace(/^~(?=[/\\])/, homedir));
  if (name !== "" && existsSync(path)) return diskSource(path);
  const [, repo, revision, file] = HUB_NAME.exec(name || DEFAULT_REPO) ?? [];
  if (repo && !/\.gguf$/i.test(repo)) {
    const pin = revision || file ? undefined : PINNED.get(repo);
    return { kind: "hub", repo, file, revision: revision ?? pin?.revision ?? "main", pin };
  }
  const isPath = isAbsolute(name) || /^[.~]|\.gguf$/i.test(name);
  throw new InputError(
    `${isPath ? `There is no model at ${displayPath(path)}` : `"${name}" is not a path or a Hugging Face repository`}. ` +
      "Write local:./FILE.gguf, local:OWNER/REPO or local:OWNER/REPO/FILE.gguf.",
  );
}

/** Changes with the weights, and not with where they are kept. */
export function sourceKey(source: Source): string {
  return source.kind === "hub" ? `${source.repo}@${source.revision}/${source.file ?? ""}` : source.fingerprint;
}

function diskSource(path: string): DiskSource {
  try {
    if (!statSync(path).isDirectory()) return { kind: "file", path, fingerprint: fingerprint([path]) };
    const files = Object.values(SOURCE_FILES).map((file) => join(path, file));
    return { kind: "folder", path, fingerprint: fingerprint(files.filter(existsSync)) };
  } catch (error) {
    throw new InputError(`Can't read the model at ${displayPath(path)}: ${messageOf(error)}`);
  }
}

const SAMPLES = 256;
const SAMPLE_BYTES = 32 * 1024;

/** Hashes up to 8 MB of each file, evenly spread: the whole of a large model would cost seconds on every run. */
function fingerprint(files: readonly string[]): string {
  const hash = createHash("sha256");
  const sample = Buffer.alloc(SAMPLE_BYTES);
  for (const file of files) {
    const descriptor = openSync(file, "r");
    try {
      const { size } = fstatSync(descriptor);
      hash.update(`${size}:`);
      const stride = Math.max(SAMPLE_BYTES, Math.ceil(size / SAMPLES));
      for (let at = 0; at < size; at += stride)
        hash.update(sample.subarray(0, readSync(descriptor, sample, 0, SAMPLE_BYTES, at)));
    } finally {
      closeSync(descriptor);
    }
  }
  return hash.digest("hex").slice(0, 24);
}
