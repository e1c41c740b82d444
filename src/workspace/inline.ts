import type { Workspace } from "./types.js";
import { WorkingCopy } from "./working-copy.js";

/** The listing and then each text file, for a model that has no tools to look with. */
export function inlineWorkspace(workspace: Workspace, heading: string): string {
  const listing = [heading, ...new WorkingCopy(workspace).entries()].filter(Boolean).join("\n");
  const files = [...workspace.files].flatMap(([path, text]) =>
    text === null ? [] : [`<file path=${JSON.stringify(path)}>\n${text.replace(/\n$/, "")}\n</file>`],
  );
  return `<workspace>\n${[listing, ...files].join("\n\n")}\n</workspace>`;
}
