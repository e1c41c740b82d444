import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../core/packages.js";
import type { NewFile } from "./new-files.js";
import type { TaskSet } from "./subject.js";

/** Often enough that a short run meets an identity question. */
const IDENTITY_EVERY = 4;

interface Contents {
  withIdentity: boolean;
  /** The tasks' rules look for words in the question's language, so they can't judge replies in another. */
  withKeyTerms: boolean;
}

/** A copy of a packaged set, under a name that is free or already holds the same tasks. */
export function taskFileFor(set: TaskSet, folder: string, { withIdentity, withKeyTerms }: Contents): NewFile {
  const isMixed = withIdentity && set !== "identity";
  const identity = isMixed ? linesOf("identity") : [];
  const lines = linesOf(set).flatMap((line, index) => [line, identity[(index - 1) / IDENTITY_EVERY] ?? []].flat());
  const content = `${(withKeyTerms ? lines : lines.map(withoutRules)).join("\n")}\n`;
  return taskFileNamed(isMixed ? `${set}-and-identity` : set, folder, content);
}

export function taskFileNamed(name: string, folder: string, content: string): NewFile {
  for (let copy = 1; ; copy++) {
    const path = join(folder, "tasks", `${name}${copy > 1 ? `-${copy}` : ""}.jsonl`);
    if (!existsSync(path) || holds(path, content)) return { path, content };
  }
}

function linesOf(set: TaskSet): string[] {
  return readFileSync(packagePath("evals", "tasks", `${set}.jsonl`), "utf8")
    .trim()
    .split(/\r?\n/);
}

function withoutRules(line: string): string {
  return JSON.stringify(JSON.parse(line), (key, value) => (key === "rules" ? undefined : value));
}

function holds(path: string, content: string): boolean {
  return statSync(path).isFile() && readFileSync(path, "utf8").replaceAll("\r\n", "\n") === content;
}
