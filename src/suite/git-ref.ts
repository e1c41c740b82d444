import { spawnSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, posix, relative, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { InputError } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { memoised } from "../core/memo.js";
import { ModuleLoader } from "../core/modules/load.js";
import { decodeText, readTextFile } from "../core/text-file.js";
import type { Variant } from "../prompt/types.js";
import type { PromptFiles } from "./prompt-file.js";
import { type Diagnostics, parseDocument, Source } from "./source.js";
import type { Suite } from "./types.js";
import { readVariant } from "./variants.js";

const LINK_MODE = "120000";
const MOST_LINKS = 8;

/** What an arm sends apart from its variant. Both sides get today's, so a change to these is not tested. */
const SHARED_KEYS = ["models", "reminders", "texts"];

interface FilesAtRef extends PromptFiles {
  /** The path that a file had at the ref, through any rename that git can see. */
  earlierPath(path: string): string;
}

/** The suite's variants as they were at a git ref, read from the object store alone. New ones are left out. */
export function variantsAtRef(suite: Suite, ref: string): { variants: Map<string, Variant>; warnings: string[] } {
  const files = filesAtRef(dirname(suite.file), ref);
  const current = parseDocument(readTextFile(suite.file, LIMITS.tableBytes), suite.file);
  const suiteFile = files.earlierPath(suite.file);
  // A suite that is not yet committed can still compare prompt files that are.
  const isNew = !files.isFile(suiteFile);
  const document = isNew ? current : parseDocument(files.read(suiteFile), suiteFile);
  const variants = new Map<string, Variant>();
  const warnings: string[] = [];
  for (const name of suite.variants.keys()) {
    const diagnostics: Diagnostics = { problems: [], warnings: [] };
    const entry = new Source(document, diagnostics).at("variants", name);
    const variant = entry.value === undefined ? undefined : readVariant(entry, new ModuleLoader(), files);
    const isInline = isNew && hasInlineText(entry.value);
    const cause = isInline
      ? "It is written in the suite, which is not in git there."
      : diagnostics.problems[0]?.message;
    if (variant && cause === undefined) variants.set(name, variant);
    else warnings.push(`Variant "${name}" has no version at ${ref} to compare with.${cause ? ` ${cause}` : ""}`);
  }

  const [before, now] = [document, current].map((each) => new Source(each, { problems: [], warnings: [] }));
  for (const key of SHARED_KEYS) {
    if (isDeepStrictEqual(before?.at(key).value, now?.at(key).value)) continue;
    warnings.push(
      `\`${key}\` has changed since ${ref}, and --against compares only variants. Use --baseline to gate that.`,
    );
  }
  return { variants, warnings };
}

function hasInlineText(entry: unknown): boolean {
  if (typeof entry !== "object" || entry === null) return false;
  return "text" in entry || Object.values(entry).some(hasInlineText);
}

function filesAtRef(folder: string, ref: string): FilesAtRef {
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
  const renames = renamesSince(root, commit);
  const earlierName = (path: string): string => renames.get(fromRoot(path)) ?? fromRoot(path);
  const find = memoised((path: string) => follow(earlierName(path)));
  return {
    earlierPath: (path) => join(root, earlierName(path)),
    isFile: (path) => find(path).id !== undefined,
    realPath: (path) => join(root, find(path).path),
    read(path) {
      const { id } = find(path);
      if (id === undefined) throw new InputError(`is not in git at ${ref}.`, { file: path });
      return decodeText(blob(id)).replace(/\r\n?/g, "\n");
    },
  };
}

/** Earlier paths by today's. Unlike `git diff`, `diff-index` never rewrites the index. */
function renamesSince(root: string, commit: string): Map<string, string> {
  const listing = git(root, "diff-index", "--cached", "-M", "--diff-filter=R", "--name-status", "-z", commit, "--");
  const entries = listing?.toString().matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g) ?? [];
  return new Map(Array.from(entries, ([, earlier = "", today = ""]) => [today, earlier]));
}

/** Git reports its root with links resolved, so paths are compared in that form. */
function realParents(path: string): string {
  const parent = dirname(path);
  if (parent === path) return path;
  return join(existsSync(parent) ? realpathSync(parent) : realParents(parent), basename(path));
}

function git(folder: string, ...args: string[]): Buffer | undefined {
  // A hook may be given GIT_DIR alone, and git would then take any folder that it is run in for the root.
  const { GIT_DIR: _, ...withoutGitDir } = process.env;
  const { status, stdout } = spawnSync("git", ["--literal-pathspecs", ...args], {
    cwd: folder,
    env: process.env.GIT_WORK_TREE ? process.env : withoutGitDir,
    maxBuffer: LIMITS.tableBytes,
  });
  return status === 0 ? stdout : undefined;
}
