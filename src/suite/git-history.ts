import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { relativePath } from "../workspace/folder.js";
import { gitWith, realParents } from "./git-files.js";

export interface Commit {
  id: string;
  /** Milliseconds since 1970. */
  time: number;
  subject: string;
  /** How many commits lead to it, which orders those made within one second. */
  depth: number;
}

const MOST_VERSIONS = 200;

function git(folder: string, ...args: string[]): string | undefined {
  return gitWith({ GIT_OPTIONAL_LOCKS: "0" }, folder, args)?.toString();
}

/** Found without starting git, which most runs outside a repository would wait for in vain. */
function repositoryOf(path: string): string | undefined {
  if (existsSync(join(path, ".git"))) return path;
  return dirname(path) === path ? undefined : repositoryOf(dirname(path));
}

/** What is checked out around a file, and whether any tracked file differs from it. */
export function checkedOut(path: string): { id: string; modified: boolean } | undefined {
  const root = repositoryOf(resolve(path));
  const status = root && git(root, "status", "--porcelain=v2", "--branch", "--untracked-files=no");
  const id = /^# branch\.oid (\w{40,})$/m.exec(status ?? "")?.[1];
  return id === undefined ? undefined : { id, modified: /^[^#\n]/m.test(status ?? "") };
}

export function describeCommit(path: string, id: string): Commit | undefined {
  const root = /^[0-9a-f]{40,}$/.test(id) ? repositoryOf(resolve(path)) : undefined;
  const [, seconds, subject = ""] =
    /^(\d+) (.*)/m.exec((root && git(root, "show", "-s", "--format=%ct %s", id)) ?? "") ?? [];
  if (!root || seconds === undefined) return undefined;
  return { id, time: Number(seconds) * 1000, subject, depth: Number(git(root, "rev-list", "--count", id)) };
}

/** A file's text at each commit that changed it, the newest first. */
export function* committedVersions(file: string): Generator<{ id: string; text: string }> {
  const real = realParents(resolve(file));
  const root = repositoryOf(real);
  if (!root) return;
  const path = relativePath(root, real);
  for (const id of git(root, "rev-list", `--max-count=${MOST_VERSIONS}`, "HEAD", "--", path)?.match(/\w+/g) ?? []) {
    const text = git(root, "cat-file", "blob", `${id}:${path}`);
    if (text !== undefined) yield { id, text };
  }
}
