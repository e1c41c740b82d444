import { existsSync } from "node:fs";
import { basename, dirname, join, posix } from "node:path";
import { InputError } from "../core/errors.js";
import { isObject, type JsonObject, tryJson } from "../core/json.js";
import { BundleFiles } from "../workspace/bundle-files.js";
import { isInside, relativePath } from "../workspace/folder.js";
import type { Bundle } from "../workspace/types.js";

export const MANIFEST = ".claude-plugin/plugin.json";
export const SETTINGS = ".claude/settings.json";
const PLUGIN_PARTS = ["hooks", "skills", "commands", "agents", "output-styles"];
const PROJECT_PARTS = ["CLAUDE.md", "AGENTS.md", ".claude", ".mcp.json"];
/** One person's own, and not what the project ships. */
const PERSONAL = /^\.claude\/(?:settings\.local\.json|worktrees)$/;

/** What a folder holds, if it is a plugin or a project with a setup for Claude Code. */
export function bundleKindOf(dir: string): Bundle["kind"] | undefined {
  const has = (path: string): boolean => existsSync(join(dir, path));
  if (has(MANIFEST) || has("hooks/hooks.json")) return "plugin";
  if (PROJECT_PARTS.some(has)) return "project";
  return PLUGIN_PARTS.slice(1).some(has) ? "plugin" : undefined;
}

/** The files of a plugin or a project while they are being read. */
export class BundleSource {
  readonly warnings: string[] = [];
  readonly kind: Bundle["kind"];
  readonly dir: string;
  readonly found: BundleFiles;
  /** A plugin's manifest, or a project's settings. */
  readonly config: JsonObject;
  readonly name: string;

  constructor(kind: Bundle["kind"], dir: string, suiteFile: string | undefined) {
    this.kind = kind;
    this.dir = dir;
    const isPlugin = kind === "plugin";
    const tests = testPaths(dir, suiteFile);
    this.found = new BundleFiles(dir, (path) => tests.includes(path) || PERSONAL.test(path));
    const parts = isPlugin ? [MANIFEST, ...PLUGIN_PARTS] : PROJECT_PARTS;
    if (!parts.some((part) => existsSync(join(dir, part)))) {
      const other = bundleKindOf(dir);
      const wayOut = other ? `It is a ${other}, so write \`${other}:\`.` : `Name the ${kind}'s own folder.`;
      throw new InputError(`is not a Claude Code ${kind}: it has none of ${parts.join(", ")}. ${wayOut}`, {
        file: dir,
      });
    }
    for (const part of isPlugin ? [""] : parts) this.found.add(part);
    this.config = this.json(isPlugin ? MANIFEST : SETTINGS);
    const { name } = this.config;
    this.name = isPlugin && typeof name === "string" ? name : basename(dir);
  }

  json(path: string): JsonObject {
    const value = tryJson(this.found.text(path) ?? "{}")?.value;
    if (isObject(value)) return value;
    throw new InputError("is not a valid JSON object, so Claude Code would ignore it. Mend it.", {
      file: join(this.dir, path),
    });
  }

  /** What a plugin's manifest gives for one kind of part: paths, or the part itself. */
  declared(key: string): unknown[] {
    return this.kind === "plugin" ? [this.config[key] ?? []].flat() : [];
  }

  declaredPaths(key: string): string[] {
    return this.declared(key).flatMap((path) =>
      typeof path === "string" ? posix.join(path, ".").replace(/\/$/, "") : [],
    );
  }
}

/** The suite's own folder, or else its file, and the reports, as paths in the bundle's folder. */
function testPaths(dir: string, suiteFile: string | undefined): string[] {
  if (suiteFile === undefined || !isInside(dir, suiteFile)) return ["reports/baselines"];
  const [file, folder] = [relativePath(dir, suiteFile), relativePath(dir, dirname(suiteFile))];
  return [/(?:^|\/)(?:evals?|tests?)$/.test(folder) ? folder : file, "reports", posix.join(folder, "reports")];
}
