import { statSync } from "node:fs";
import { join } from "node:path";
import { requireFolder } from "./folder.js";

const MARKER_FILES = ["SOUL.md", "AGENT.md", "PERSONA.md"];
/** Only together: many ordinary projects have one of them. */
const MARKER_FOLDERS = ["skills", "memories"];

interface Root {
  hasFile(name: string): boolean;
  hasFolder(name: string): boolean;
}

export function findMarkers({ hasFile, hasFolder }: Root): string[] {
  const folders = MARKER_FOLDERS.every(hasFolder) ? MARKER_FOLDERS.map((name) => `${name}/`) : [];
  return [...MARKER_FILES.filter(hasFile), ...folders];
}

/** The signs, at a folder's root, that it is another agent's home. An ordinary project has none. */
export function detectForeignAgent(dir: string): string[] {
  // Compared with the listing, so that a disk that ignores letter case gives the same answer as any other.
  const names = new Set(requireFolder(dir).names);
  const is = (kind: "isFile" | "isDirectory") => (name: string) =>
    names.has(name) && statSync(join(dir, name), { throwIfNoEntry: false })?.[kind]() === true;
  return findMarkers({ hasFile: is("isFile"), hasFolder: is("isDirectory") });
}
