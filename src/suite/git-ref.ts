import { spawnSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, posix, relative, sep } from "node:path";
import { InputError } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { decodeText, readTextFile } from "../core/text-file.js";
import type { Variant } from "../prompt/types.js";
import type { PromptFiles } from "./prompt-file.js";
import { type Findings, parseDocument, Source } from "./source.js";
import type { Suite } from "./types.js";
import { readVariant } from "./variants.js";

const LINK_MODE = "120000";
const MOST_LINKS = 8;

/** The suite's variants as they were at a git ref, read from the object store alone. New ones are left out. */
export function variantsAtRef(suite: Suite, ref: string): { variants: Map<string, Variant>; warnings: string[] } {
  const files = filesAtRef(dirname(suite.file), ref);
  // A suite that is not yet committed can still compare prompt files that are.
  const text = files.isFile(suite.file) ? files.read(suite.file) : readTextFile(suite.file, LIMITS.tableBytes);
  const document = parseDocument(text, suite.file);
  const variants = new Map<string, Variant>();
  const warnings: string[] = [];
  for (const name of suite.variants.keys()) {
    const findings: Findings = { problems: [], warnings: [] };
    const entry = new Source(document, findings).at("variants", name);
    const variant = entry.value === undefined ? undefined : readVariant(entry, files);
    const [problem] = findings.problems;
    if (variant && !problem) variants.set(name, variant);
    else
      warnings.push(
        `Variant "${name}" has no version at ${ref} to compare with.${problem ? ` ${problem.message}` : ""}`,
      );
  }
  return { variants, warnings };
}

function filesAtRef(folder: string, ref: string): PromptFiles {
  const root = git(folder, "rev-parse", "--show-toplevel")?.toString().trimEnd();
  if (!root) throw new InputError("--against needs git, and the suite to be in a git repository.");
  const commit = git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`)
    ?.toString()
    .trim();
  if (!commit) throw new InputError(`--against: git knows no commit "${ref}". In a shallow clone, fetch it first.`);

  const fromRoot = (path: string): string => relative(root, realParents(path)).split(sep).join("/");
  const entryAt = (path: string): { mode: string; id: string } | undefined => {
    const [mode, kind, id] = git(root, "ls-tree", "-z", commit, "--", path)?.toString().split(/\s/) ?? [];
    return kind === "blob" && mode && id ? { mode, id } : undefined;
  };
  const blob = (id: string): Buffer => git(root, "cat-file", "blob", id) ?? Buffer.alloc(0);
  /** `CLAUDE.md` is often a link to `AGENTS.md`. */
  const follow = (path: string, links = 0): { path: string; id?: string } => {
    const entry = entryAt(path);
    if (entry?.mode !== LINK_MODE) return { path, id: entry?.id };
    return links < MOST_LINKS
      ? follow(posix.join(posix.dirname(path), blob(entry.id).toString()), links + 1)
      : { path };
  };
  return {
    isFile: (path) => follow(fromRoot(path)).id !== undefined,
    realPath: (path) => join(root, follow(fromRoot(path)).path),
    read(path) {
      const { id } = follow(fromRoot(path));
      if (id === undefined) throw new InputError(`is not in git at ${ref}.`, { file: path });
      return decodeText(blob(id)).replace(/\r\n?/g, "\n");
    },
  };
}

/** Git reports its root with links resolved, so paths are compared in that form. */
function realParents(path: string): string {
  const parent = dirname(path);
  if (parent === path) return path;
  return join(existsSync(parent) ? realpathSync(parent) : realParents(parent), basename(path));
}

function git(folder: string, ...args: string[]): Buffer | undefined {
  const { status, stdout } = spawnSync("git", ["--literal-pathspecs", ...args], {
    cwd: folder,
    maxBuffer: LIMITS.tableBytes,
  });
  return status === 0 ? stdout : undefined;
}
