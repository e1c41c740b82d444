import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { InputError, messageOf } from "../core/errors.js";
import { relativePath } from "../workspace/folder.js";

// The files that `init` and `tasks` write: their names, and how they name other files.

export interface NewFile {
  path: string;
  content: string;
}

/** Never overwrites. */
export function createFile({ path, content }: NewFile): string {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { flag: "wx" });
    return path;
  } catch (error) {
    throw new InputError(`can't be written (${messageOf(error)}). Choose another place with --out.`, { file: path });
  }
}

export function suiteFileFor(promptFile: string, out = "evals"): string {
  if (/\.json$/i.test(out)) throw new InputError("The suite is YAML, for its comments. End --out with .yaml.");
  const file = resolve(/\.ya?ml$/i.test(out) ? out : join(out, `${nameOf(promptFile)}.yaml`));
  if (existsSync(file))
    throw new InputError("already exists, and is left as it is. Run it, or name another file: --out NAME.yaml", {
      file,
    });
  return file;
}

/** Every skill's file has the same name, and is known by its folder's. */
export function nameOf(promptFile: string): string {
  const stem = basename(promptFile).replace(/(?<=.)(?:\.[a-z]{1,8})?(?:\.txt)?$/i, "");
  const name = stem.toLowerCase() === "skill" ? basename(dirname(promptFile)) : stem;
  return (
    name
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}_]+/gu)
      ?.join("-") ?? "prompt"
  );
}

export function pathFrom(file: string, other: string): string {
  return relativePath(dirname(file), other);
}

/** A model on disk is named from the working directory, and a suite names it from its own folder. */
export function seenFrom(suiteFile: string, id: string): string {
  const [, prefix = "", path = ""] = /^(local:|app:|promptfoo:file:\/\/)(.+)/.exec(id) ?? [];
  return path && existsSync(path) ? `${prefix}./${pathFrom(suiteFile, path)}` : id;
}
