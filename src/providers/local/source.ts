import { createHash } from "node:crypto";
import { closeSync, existsSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { displayPath, InputError, messageOf } from "../../core/errors.js";
import { SOURCE_FILES } from "./smollm-files.js";

export interface HubSource {
  kind: "hub";
  repo: string;
  revision: string;
  /** A GGUF file within the repository. */
  file?: string;
  /** Of the safetensors file, where the revision is one that we pinned. */
  sha256?: string;
}

interface DiskSource {
  kind: "file" | "folder";
  path: string;
  fingerprint: string;
}

export type Source = HubSource | DiskSource;

const DEFAULT_REPO = "HuggingFaceTB/SmolLM2-360M-Instruct";

const PINNED: ReadonlyMap<string, { revision: string; sha256: string }> = new Map([
  [
    DEFAULT_REPO,
    {
      revision: "a10cc1512eabd3dde888204e902eca88bddb4951",
      sha256: "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e",
    },
  ],
  [
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    {
      revision: "12fd25f77366fa6b3b4b768ec3050bf629380bac",
      sha256: "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c",
    },
  ],
]);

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
    return { kind: "hub", repo, file, revision: revision ?? "main", ...pin };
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
