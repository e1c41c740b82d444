import { isObject, tryJson } from "../core/json.js";
import { remembered } from "../core/memo.js";
import type { Workspace } from "./types.js";

// What Claude Code makes of the files in its working directory.

const SETUP = /^(?:CLAUDE(?:\.local)?\.md|AGENTS\.md|\.mcp\.json|\.claude)(?:\/|$)/;
const MEMORY = /^(?:(?:\.claude\/)?CLAUDE\.md|\.claude\/rules\/.+\.md)$/;
const SETTINGS = [".claude/settings.json", ".claude/settings.local.json"];

/** The memory files that are read at the start. `AGENTS.md` counts only where there is no `CLAUDE.md`. */
export function memoryPaths(paths: Iterable<string>): string[] {
  const all = [...paths];
  const found = all.filter((path) => MEMORY.test(path));
  return all.includes("AGENTS.md") && !found.some((path) => path.endsWith("CLAUDE.md"))
    ? ["AGENTS.md", ...found]
    : found;
}

export function hasSetup({ files }: Workspace): boolean {
  return [...files.keys()].some((path) => SETUP.test(path));
}

const stripped = new WeakMap<Workspace, Workspace>();

export function withoutSetup(workspace: Workspace): Workspace {
  return remembered(stripped, workspace, () => ({
    ...workspace,
    files: new Map([...workspace.files].filter(([path]) => !SETUP.test(path))),
    folders: workspace.folders.filter((path) => !SETUP.test(path)),
    digest: `${workspace.digest} without its setup`,
  }));
}

/** The settings file in which a workspace declares hooks. */
export function hookFileOf({ files }: Workspace): string | undefined {
  return SETTINGS.find((path) => {
    const settings = tryJson(files.get(path) ?? "")?.value;
    return isObject(settings) && isObject(settings.hooks) && Object.keys(settings.hooks).length > 0;
  });
}

/** The host's tools through which a workspace's own skills, commands and agents are used. */
export function toolsNeededBy({ folders }: Workspace): string[] {
  const has = (name: string): boolean => folders.includes(`.claude/${name}`);
  return [...(has("skills") || has("commands") ? ["Skill"] : []), ...(has("agents") ? ["Agent"] : [])];
}

export function skillsIn({ files }: Workspace): string[] {
  return [...files.keys()].flatMap((path) => {
    const [, skill, command] = /^\.claude\/(?:skills\/([^/]+)\/SKILL|commands\/(.+))\.md$/.exec(path) ?? [];
    return skill ?? command?.replaceAll("/", ":") ?? [];
  });
}
