import { spawnSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, posix } from "node:path";
import { InputError } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { memoised } from "../core/memo.js";
import { decodeText } from "../core/text-file.js";
import { relativePath } from "../workspace/folder.js";
import type { PromptFiles } from "./prompt-file.js";

const LINK_MODE = "120000";
const MOST_LINKS = 8;
const SUITE_SIGNS = ["variants|reminders|models", "tasks|rules"].flatMap((keys) => [
  "-e",
  `(^|[ ,{"'])(${keys})["']? *:|defineSuite\\(`,
]);

/** A commit's files, by today's paths, read from the object store alone. */
export interface FilesAtRef extends PromptFiles {
  ref: string;
  commit: string;
  /** The repository's folder. */
  root: string;
  /** The tracked files that differ from it, new and deleted ones too, by their real paths. */
  changed: readonly string[];
  /** The path that a file had at the ref, through any rename that git can see. */
  earlierPath(path: string): string;
  /** Whether any of its files looks like a suite. */
  hasSuite(): boolean;
}

export function filesAtRef(folder: string, ref: string): FilesAtRef {
  const root = git(folder, "rev-parse", "--show-toplevel")?.toString().trimEnd();
  if (!root) throw new InputError("--against needs git, and the suite to be in a git repository.");
  const commit = git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`)
    ?.toString()
    .trim();
  if (!commit) throw new InputError(`--against: git knows no commit "${ref}". In a shallow clone, fetch it first.`);

  const fromRoot = (path: string): string => relativePath(root, realParents(path));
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
  const renames = renamesSince(root, commit);
  const earlierName = (path: string): string => renames.get(fromRoot(path)) ?? fromRoot(path);
  const find = memoised((path: string) => follow(earlierName(path)));
  return {
    ref,
    commit,
    root,
    changed: changedSince(root, commit, ref),
    earlierPath: (path) => join(root, earlierName(path)),
    hasSuite: () => git(root, "grep", "-qIE", "--all-match", ...SUITE_SIGNS, commit) !== undefined,
    isFile: (path) => find(path).id !== undefined,
    realPath: (path) => join(root, find(path).path),
    read(path) {
      const { id } = find(path);
      if (id === undefined) throw new InputError(`is not in git at ${ref}.`, { file: path });
      return decodeText(blob(id)).replace(/\r\n?/g, "\n");
    },
  };
}

/** Counting lines leaves out a file that was only touched. */
function changedSince(root: string, commit: string, ref: string): string[] {
  const listing = git(root, "diff-index", "--numstat", "--no-renames", "-z", commit, "--")?.toString();
  if (listing === undefined)
    throw new InputError(`--against: git could not compare with ${ref}. Is all of it fetched?`);
  const entries = [...listing.matchAll(/(\S+\t\S+)\t([^\0]+)\0/g)];
  return entries.flatMap(([, counts, name = ""]) => (counts === "0\t0" ? [] : join(root, name)));
}

/** Earlier paths by today's. Unlike `git diff`, `diff-index` never rewrites the index. */
function renamesSince(root: string, commit: string): Map<string, string> {
  const listing = git(root, "diff-index", "--cached", "-M", "--diff-filter=R", "--name-status", "-z", commit, "--");
  const entries = listing?.toString().matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g) ?? [];
  return new Map(Array.from(entries, ([, earlier = "", today = ""]) => [today, earlier]));
}

/** Git reports its root with links resolved, so paths are compared in that form. */
export function realParents(path: string): string {
  const parent = dirname(path);
  if (parent === path) return path;
  return join(existsSync(parent) ? realpathSync(parent) : realParents(parent), basename(path));
}

function git(folder: string, ...args: string[]): Buffer | undefined {
  return gitWith({}, folder, args);
}

/** Undefined when it fails. */
export function gitWith(env: Record<string, string>, folder: string, args: readonly string[]): Buffer | undefined {
  // A hook may be given GIT_DIR alone, and git would then take any folder that it is run in for the root.
  const { GIT_DIR: _, ...withoutGitDir } = process.env;
  const { status, stdout } = spawnSync("git", ["--literal-pathspecs", ...args], {
    cwd: folder,
    env: { ...(process.env.GIT_WORK_TREE ? process.env : withoutGitDir), ...env },
    maxBuffer: LIMITS.tableBytes,
  });
  return status === 0 ? stdout : undefined;
}
