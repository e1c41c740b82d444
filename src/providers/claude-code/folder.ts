import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Workspace } from "../../workspace/types.js";
import type { Arrangement } from "./arrangement.js";

export interface Folder {
  /** The working directory. */
  project: string;
  /** An empty folder beside it. */
  home: string;
  /** The flags that deliver the prompt and keep all else out. */
  args: string[];
  remove(): void;
}

const UNNAMED_STYLE = "custom";

/** These could make the host run commands, call another server or pick another style. */
const NEVER_COPIED = /(^|\/)(\.git|\.mcp\.json|\.claude\/(settings[^/]*|output-styles))(\/|$)/i;

/** Lays out a fresh folder, outside the user's project, for one run of the host. */
export function makeFolder(arrangement: Arrangement): Folder {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "promptstat-")));
  const remove = (): void => rmSync(root, { recursive: true, force: true, maxRetries: 3 });
  try {
    const [project, home] = [join(root, "project"), join(root, "home")];
    for (const folder of [project, home]) mkdirSync(folder);
    if (arrangement.workspace) copyWorkspace(arrangement.workspace, project);
    const { args = [], outputStyle } = placePrompt(arrangement, project);
    const settings = { outputStyle, disableAllHooks: true, claudeMdExcludes: memoryFilesAbove(project) };
    const settingsFile = write(join(root, "settings.json"), JSON.stringify(settings));
    return { project, home, args: [...args, "--setting-sources", "project", "--settings", settingsFile], remove };
  } catch (error) {
    remove();
    throw error;
  }
}

function write(path: string, text: string): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

function copyWorkspace({ folders, files }: Workspace, project: string): void {
  for (const path of folders) if (!NEVER_COPIED.test(path)) mkdirSync(join(project, path), { recursive: true });
  // The snapshot has only the name of a binary or outsized file.
  for (const [path, text] of files) if (!NEVER_COPIED.test(path)) write(join(project, path), text ?? "\0");
}

function placePrompt(
  { prompt, deliver, frontMatter }: Arrangement,
  project: string,
): { args?: string[]; outputStyle?: string } {
  if (!prompt) return {};
  if (deliver === "claude-md") {
    write(join(project, "CLAUDE.md"), prompt);
    return {};
  }
  if (deliver === "output-style") {
    const head = frontMatter?.trim() ?? `---\nname: ${UNNAMED_STYLE}\n---`;
    write(join(project, ".claude", "output-styles", `${UNNAMED_STYLE}.md`), `${head}\n${prompt}`);
    return { outputStyle: styleName(head) };
  }
  const flag = deliver === "append" ? "--append-system-prompt-file" : "--system-prompt-file";
  return { args: [flag, write(join(project, "..", "prompt.md"), prompt)] };
}

/** The host knows a style by the name in its front matter, which is often not valid YAML as a whole. */
function styleName(frontMatter: string): string {
  const value = /^name:(.*)$/m.exec(frontMatter)?.[1]?.trim() ?? "";
  return /^(["'])(.*)\1/.exec(value)?.[2] ?? (value.split(" #")[0]?.trim() || UNNAMED_STYLE);
}

/** The host reads memory files in every folder above its own, and a temporary folder may lie inside the user's home. */
function memoryFilesAbove(folder: string): string[] {
  const parent = dirname(folder);
  if (parent === folder) return [];
  const pattern = parent
    .replaceAll("\\", "/")
    .replace(/\/$/, "")
    .replace(/[*()[\]{}!+@|]/g, "?");
  return [`${pattern}/*.md`, `${pattern}/.claude/**`, ...memoryFilesAbove(parent)];
}
