import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Bundle, Workspace } from "../../workspace/types.js";
import type { Arrangement } from "./arrangement.js";

export interface Folder {
  /** It holds all the rest. */
  root: string;
  /** The working directory. */
  project: string;
  home: string;
  temporary: string;
  /** Where the variant's own files are. */
  bundle: string;
  /** The flags that deliver the variant and keep all else out. */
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
    const { workspace, bundle, tools = [] } = arrangement;
    const [project, home, temporary] = [join(root, "project"), join(root, "home"), join(root, "tmp")];
    // A plugin with no manifest is known by its folder's name.
    const own = bundle?.kind === "plugin" ? join(root, "plugin", bundle.name.replace(/[^\w-]/g, "-")) : project;
    for (const folder of [project, join(home, ".claude"), temporary]) mkdirSync(folder, { recursive: true });
    if (workspace) copyWorkspace(workspace, project);
    const { args = [], outputStyle } = bundle ? install(bundle, own) : placePrompt(arrangement, project);
    const servers = bundle ? allowedServers(bundle, tools, own) : [];
    if (servers.length > 0) {
      const mcpServers = Object.fromEntries(servers.map(({ name, config }) => [name, config]));
      args.push("--mcp-config", write(join(root, "mcp.json"), JSON.stringify({ mcpServers })));
    }
    const settings = {
      outputStyle,
      disableAllHooks: bundle ? undefined : true,
      claudeMdExcludes: memoryFilesAbove(project),
      // Otherwise a refusal is answered by another model, under this one's name.
      switchModelsOnFlag: false,
      disableBundledSkills: true,
      disableSkillShellExecution: !tools.some((tool) => /^Bash\b/.test(tool)),
      permissions: {
        allow: [...tools.flatMap(permissionFor), ...servers.flatMap(({ rules }) => rules), ...readable(bundle, own)],
      },
    };
    args.push(
      "--setting-sources",
      "project",
      "--settings",
      write(join(root, "settings.json"), JSON.stringify(settings)),
    );
    return { root, project, home, temporary, bundle: own, args, remove };
  } catch (error) {
    remove();
    throw error;
  }
}

function write(path: string, content: string | Buffer, mode?: number): string {
  mkdirSync(dirname(path), { recursive: true });
  rmSync(path, { force: true });
  writeFileSync(path, content, { mode });
  return path;
}

function permissionFor(tool: string): string[] {
  if (tool.startsWith("mcp__")) return [];
  return [tool === "Edit" || tool === "Write" ? "Edit(./**)" : tool];
}

/** A skill may send the model to the files beside it. */
function readable(bundle: Bundle | undefined, folder: string): string[] {
  return bundle?.kind === "plugin" ? [`Read(/${folder.replaceAll("\\", "/").replace(/^(\w):/, "/$1")}/**)`] : [];
}

function install(
  { kind, files, packages, style, hooks, servers }: Bundle,
  folder: string,
): { args?: string[]; outputStyle?: string } {
  mkdirSync(folder, { recursive: true });
  for (const [path, { data, isExecutable }] of files) write(join(folder, path), data, isExecutable ? 0o755 : 0o644);
  if (packages && hooks.length + Object.keys(servers).length > 0) {
    const link = join(folder, "node_modules");
    // A workspace's own is empty.
    rmSync(link, { recursive: true, force: true });
    symlinkSync(packages, link, "junction");
  }
  return { args: kind === "plugin" ? ["--plugin-dir", folder] : [], outputStyle: style?.name };
}

/** The MCP servers that `allowTools` names, under the names that the host would give them. */
function allowedServers(
  bundle: Bundle,
  tools: readonly string[],
  folder: string,
): { name: string; config: unknown; rules: string[] }[] {
  return Object.entries(bundle.servers).flatMap(([own, config]) => {
    const name = bundle.kind === "plugin" ? `plugin_${bundle.name}_${own}` : own;
    const rules = tools.flatMap((tool) => {
      const [prefix, server, ...rest] = tool.split("__");
      return prefix === "mcp" && server === own ? [[prefix, name, ...rest].join("__")] : [];
    });
    const placed = JSON.stringify(config).replace(/\$\{CLAUDE_PLUGIN_ROOT\}/g, () =>
      JSON.stringify(folder).slice(1, -1),
    );
    return rules.length > 0 ? [{ name, config: JSON.parse(placed), rules }] : [];
  });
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
