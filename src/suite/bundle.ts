import { existsSync } from "node:fs";
import { basename, dirname, join, posix, relative, sep } from "node:path";
import { InputError } from "../core/errors.js";
import { compareText } from "../core/format.js";
import { digest } from "../core/hash.js";
import { isObject, type JsonObject, tryJson } from "../core/json.js";
import { suggest } from "../core/suggest.js";
import { BundleFiles } from "../workspace/bundle-files.js";
import { isInside, requireFolder } from "../workspace/folder.js";
import { memoryPaths } from "../workspace/host-files.js";
import type { Ability, Bundle } from "../workspace/types.js";
import { type DeclaredHook, readHooks } from "./bundle-hooks.js";
import { settingIn, splitFrontMatter } from "./front-matter.js";
import { DISK } from "./prompt-file.js";
import { expandImports } from "./prompt-imports.js";

export const MANIFEST = ".claude-plugin/plugin.json";
const SETTINGS = ".claude/settings.json";
const PLUGIN_PARTS = ["hooks", "skills", "commands", "agents", "output-styles"];
const PROJECT_PARTS = ["CLAUDE.md", "AGENTS.md", ".claude", ".mcp.json"];
/** One person's own, and not what the project ships. */
const PERSONAL = /^\.claude\/(?:settings\.local\.json|worktrees)$/;
const HOST_STYLES = ["default", "Explanatory", "Learning"];
/** These would send the run elsewhere, or let the model out of the trial's folder. */
const UNUSED_SETTINGS =
  /^(?:apiKeyHelper|aws\w+|gcp\w+|enabledPlugins|model|permissions\.(?:allow|additionalDirectories|defaultMode)|env\.(?:ANTHROPIC_\w+|CLAUDE_CODE_USE_\w+|CLAUDE_CONFIG_DIR|HOME|(?:HTTPS?|ALL|https?|all)_(?:PROXY|proxy)))$/;

export interface BundleOptions {
  /** The name or the file of the output style to turn on. */
  style?: string;
  /** What tests a plugin is no part of it, though it may be kept in the plugin's folder. */
  suiteFile?: string;
}

export interface ReadBundle {
  bundle: Bundle;
  styles: { name: string; file: string; isOn: boolean }[];
  warnings: string[];
}

/** What a folder holds, if it is a plugin or a project with a setup for Claude Code. */
export function bundleKindOf(dir: string): Bundle["kind"] | undefined {
  const has = (path: string): boolean => existsSync(join(dir, path));
  if (has(MANIFEST) || has("hooks/hooks.json")) return "plugin";
  if (PROJECT_PARTS.some(has)) return "project";
  return PLUGIN_PARTS.slice(1).some(has) ? "plugin" : undefined;
}

/** Reads a plugin or a project's setup into memory. Nothing of it is run. */
export function readBundle(kind: Bundle["kind"], dir: string, options: BundleOptions = {}): ReadBundle {
  requireFolder(dir);
  const reader = new BundleReader(kind, dir, options);
  const bundle = reader.read();
  const styles = reader
    .styles()
    .map(({ name, file, known }) => ({ name, file, isOn: known.includes(bundle.style?.name ?? "") }));
  return { bundle, styles, warnings: reader.warnings };
}

class BundleReader {
  readonly warnings: string[] = [];
  private readonly kind: Bundle["kind"];
  private readonly dir: string;
  private readonly options: BundleOptions;
  private readonly found: BundleFiles;
  /** A plugin's manifest, or a project's settings. */
  private readonly config: JsonObject;
  private readonly name: string;

  constructor(kind: Bundle["kind"], dir: string, options: BundleOptions) {
    this.kind = kind;
    this.dir = dir;
    this.options = options;
    const isPlugin = kind === "plugin";
    const tests = testPaths(dir, options.suiteFile);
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

  read(): Bundle {
    const { kind, name, found } = this;
    const { hooks, hookFiles } = this.hooks();
    if (kind === "project") {
      this.addImports();
      this.dropUnusedSettings();
    }
    const style = this.style();
    const files = new Map([...found.files].sort(([a], [b]) => compareText(a, b)));
    const contents = [...files].map(([path, file]) => [path, file.isExecutable, digest(file.data.toString("latin1"))]);
    const packages = join(this.dir, "node_modules");
    return {
      kind,
      name,
      files,
      packages: existsSync(packages) ? packages : undefined,
      hooks: hooks.map(({ mentions: _, script: __, ...hook }) => hook),
      hookFiles,
      style,
      abilities: this.abilities(),
      servers: this.servers(),
      digest: digest(JSON.stringify([kind, kind === "plugin" && name, style?.name, contents])),
    };
  }

  private json(path: string): JsonObject {
    const value = tryJson(this.found.text(path) ?? "{}")?.value;
    if (isObject(value)) return value;
    throw new InputError("is not a valid JSON object, so Claude Code would ignore it. Mend it.", {
      file: join(this.dir, path),
    });
  }

  /** What a plugin's manifest gives for one kind of part: paths, or the part itself. */
  private declared(key: string): unknown[] {
    return this.kind === "plugin" ? [this.config[key] ?? []].flat() : [];
  }

  private declaredPaths(key: string): string[] {
    return this.declared(key).flatMap((path) =>
      typeof path === "string" ? posix.join(path, ".").replace(/\/$/, "") : [],
    );
  }

  private hooks(): { hooks: DeclaredHook[]; hookFiles: string[] } {
    const isPlugin = this.kind === "plugin";
    const named = isPlugin ? ["hooks/hooks.json", ...this.declaredPaths("hooks")] : [SETTINGS];
    const rootVariable = isPlugin ? "CLAUDE_PLUGIN_ROOT" : "CLAUDE_PROJECT_DIR";
    const sources = [...new Set(named)].map((path) => {
      const json = this.json(path);
      // A file of events with no "hooks" around them is a common mistake.
      const isBare = isPlugin && Object.values(json).some(Array.isArray);
      return { path, events: json.hooks ?? (isBare ? null : undefined) };
    });
    const inline = this.declared("hooks").filter(isObject);
    sources.push(...inline.map((events) => ({ path: MANIFEST, events: events.hooks ?? events })));
    const hooks = sources.flatMap(({ path, events }) => {
      const file = join(this.dir, path);
      const read = readHooks(events, file, rootVariable);
      for (const { mentions, script } of read) {
        if (!isPlugin) for (const mention of mentions) this.addScript(mention);
        if (script && !script.startsWith("node_modules/") && !this.found.files.has(script))
          throw new InputError(`a hook runs ${script}, which is not in the ${this.kind}. Check the path.`, { file });
      }
      return read;
    });
    const hookFiles = sources.flatMap(({ path }) => (this.found.files.has(path) ? path : []));
    return { hooks: this.config.disableAllHooks === true ? [] : hooks, hookFiles };
  }

  /** A script may load its neighbours, so its folder comes with it, unless that is the whole project. */
  private addScript(path: string): void {
    if (path.startsWith("node_modules/") || !DISK.isFile(join(this.dir, path))) return;
    this.found.add(path.includes("/") ? posix.dirname(path) : path);
  }

  private addImports(): void {
    for (const path of memoryPaths(this.found.files.keys())) {
      const { warnings } = expandImports(join(this.dir, path), {
        body: (file) => {
          this.found.add(relative(this.dir, file).split(sep).join("/"));
          return DISK.read(file);
        },
        realFile: (file) => (DISK.isFile(file) ? file : undefined),
        root: this.dir,
      });
      this.warnings.push(...warnings.map((warning) => warning.replace(/ Set allowOutsideImports.*/, "")));
    }
  }

  private dropUnusedSettings(): void {
    const dropped: string[] = [];
    const prune = (settings: JsonObject, prefix: string): JsonObject =>
      Object.fromEntries(
        Object.entries(settings).flatMap(([key, value]) => {
          if (!UNUSED_SETTINGS.test(prefix + key))
            return [[key, isObject(value) ? prune(value, `${prefix}${key}.`) : value]];
          dropped.push(prefix + key);
          return [];
        }),
      );
    const data = Buffer.from(JSON.stringify(prune(this.config, "")));
    if (dropped.length === 0) return;
    this.found.files.set(SETTINGS, { data, isExecutable: false });
    this.warnings.push(
      `trials don't use ${dropped.join(", ")} from ${SETTINGS}. The model and its server come from the suite and the environment, and tools from \`allowTools\`.`,
    );
  }

  /** The Markdown files of one kind of part, each with its path from that part's folder. */
  private parts(folder: string, manifestKey: string): { file: string; path: string; head: string; body: string }[] {
    const roots = [this.kind === "plugin" ? folder : `.claude/${folder}`, ...this.declaredPaths(manifestKey)];
    return [...this.found.files.keys()].flatMap((file) => {
      const root = roots.find((each) => file === each || file.startsWith(`${each}/`));
      if (root === undefined || !file.endsWith(".md")) return [];
      const { frontMatter = "", body } = splitFrontMatter(this.found.text(file) ?? "");
      const isWholePart = file === root || file === `${root}/SKILL.md`;
      const path = posix.relative(isWholePart ? posix.dirname(root) : root, file).slice(0, -".md".length);
      return [{ file, path, head: frontMatter, body: body.trim() }];
    });
  }

  private qualified(name: string): string {
    return this.kind === "plugin" ? `${this.name}:${name}` : name;
  }

  styles(): { name: string; file: string; known: string[]; text: string; isForced: boolean }[] {
    return this.parts("output-styles", "outputStyles").map(({ file, path, head, body }) => {
      const name = settingIn(head, "name") ?? posix.basename(path);
      const isForced = this.kind === "plugin" && settingIn(head, "force-for-plugin") === "true";
      return { name, file, known: [name, this.qualified(name), path, `${path}.md`], text: body, isForced };
    });
  }

  private style(): Bundle["style"] {
    const styles = this.styles();
    const names = styles.map(({ name }) => name);
    const { outputStyle } = this.kind === "project" ? this.config : { outputStyle: undefined };
    const forced = styles.find(({ isForced }) => isForced);
    const wanted = this.options.style ?? (typeof outputStyle === "string" ? outputStyle : forced?.name);
    if (wanted === undefined) {
      if (names.length > 0) this.warnings.push(`none of its output styles is on. To test one, add style: ${names[0]}`);
      return undefined;
    }
    const style = styles.find(({ known }) => known.some((name) => name.toLowerCase() === wanted.toLowerCase()));
    if (style) return { name: this.qualified(style.name), text: style.text };
    const builtIn = HOST_STYLES.find((name) => name.toLowerCase() === wanted.toLowerCase());
    if (builtIn) return { name: builtIn, text: "" };
    const choices = names.length > 0 ? suggest(wanted, names) : "Add one under output-styles/.";
    throw new InputError(`has no output style "${wanted}". ${choices}`, { file: this.dir });
  }

  private abilities(): Ability[] {
    const ability = (kind: Ability["kind"], name: string, { head, body }: { head: string; body: string }): Ability => ({
      kind,
      name: this.qualified(name),
      description: settingIn(head, "description") ?? body.split("\n", 1)[0] ?? "",
    });
    const skills = this.parts("skills", "skills").filter(({ path }) => /^[^/]+\/SKILL$/.test(path));
    return [
      ...skills.map((part) => ability("skill", settingIn(part.head, "name") ?? posix.dirname(part.path), part)),
      ...this.parts("commands", "commands").map((part) => ability("skill", part.path.replaceAll("/", ":"), part)),
      ...this.parts("agents", "agents").map((part) =>
        ability("agent", settingIn(part.head, "name") ?? part.path, part),
      ),
    ];
  }

  private servers(): Bundle["servers"] {
    const files = [".mcp.json", ...this.declaredPaths("mcpServers")].filter((path) => path.endsWith(".json"));
    const configs = [...files.map((path) => this.json(path)), ...this.declared("mcpServers").filter(isObject)];
    return Object.assign({}, ...configs.map((config) => config.mcpServers ?? config));
  }
}

/** The suite's own folder, or else its file, and the reports, as paths in the bundle's folder. */
function testPaths(dir: string, suiteFile: string | undefined): string[] {
  if (suiteFile === undefined || !isInside(dir, suiteFile)) return ["reports/baselines"];
  const [file = "", folder = ""] = [suiteFile, dirname(suiteFile)].map((path) =>
    relative(dir, path).split(sep).join("/"),
  );
  return [/(?:^|\/)(?:evals?|tests?)$/.test(folder) ? folder : file, "reports", posix.join(folder, "reports")];
}
