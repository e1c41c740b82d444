import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, posix } from "node:path";
import { InputError } from "../core/errors.js";
import { compareText } from "../core/format.js";
import { digest } from "../core/hash.js";
import { isObject, type JsonObject } from "../core/json.js";
import { versionOf } from "../core/modules/imports.js";
import { relativePath, requireFolder } from "../workspace/folder.js";
import { memoryPaths } from "../workspace/host-files.js";
import type { Bundle } from "../workspace/types.js";
import { type DeclaredHook, readHooks, SCRIPT } from "./bundle-hooks.js";
import { abilitiesOf, chosenStyle, stylesOf } from "./bundle-parts.js";
import { BundleSource, MANIFEST, SETTINGS } from "./bundle-source.js";
import { gitWith } from "./git-files.js";
import { DISK } from "./prompt-file.js";
import { expandImports } from "./prompt-imports.js";

/** These would send the run elsewhere, or let the model out of the trial's folder. */
const UNUSED_SETTINGS =
  /^(?:apiKeyHelper|aws\w+|gcp\w+|enabledPlugins|model|permissions\.(?:allow|additionalDirectories|defaultMode)|env\.(?:ANTHROPIC_\w+|CLAUDE_CODE_USE_\w+|CLAUDE_CONFIG_DIR|HOME|(?:HTTPS?|ALL|https?|all)_(?:PROXY|proxy)))$/;

const PACKAGE = /(?:\b(?:from|import|require)\s*\(?\s*["']|node_modules\/|\bnpx\s+)((?:@[\w.-]+\/)?\w[\w.-]*)/g;
const ABSOLUTE_PATH = /(?<=[\s"'=<(])((?:\/[\w.@+-]+){2,})/g;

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

/** Reads a plugin or a project's setup into memory. Nothing of it is run. */
export function readBundle(kind: Bundle["kind"], dir: string, options: BundleOptions = {}): ReadBundle {
  requireFolder(dir);
  const source = new BundleSource(kind, dir, options.suiteFile);
  const { hooks, hookFiles } = hooksOf(source);
  if (kind === "project") {
    addImports(source);
    dropUnusedSettings(source);
  }
  const { name, found, warnings } = source;
  const style = chosenStyle(source, options.style);
  const files = new Map([...found.files].sort(([a], [b]) => compareText(a, b)));
  const contents = [...files].map(([path, file]) => [path, file.isExecutable, digest(file.data.toString("latin1"))]);
  const packages = join(dir, "node_modules");
  const servers = serversOf(source);
  const uses = usesOf(source, hooks.length + Object.keys(servers).length > 0 ? files : new Map());
  const used = [...uses.packages, ...uses.files.map((file) => digest(readFileSync(file, "latin1")))];
  const bundle: Bundle = {
    kind,
    name,
    files,
    packages: existsSync(packages) ? packages : undefined,
    uses,
    hooks: hooks.map(({ mentions: _, script: __, ...hook }) => hook),
    hookFiles,
    style,
    abilities: abilitiesOf(source),
    servers,
    digest: digest(JSON.stringify([kind, kind === "plugin" && name, style?.name, contents, ...used])),
  };
  const styles = stylesOf(source).map(({ name, file, known }) => ({
    name,
    file,
    isOn: known.includes(style?.name ?? ""),
  }));
  return { bundle, styles, warnings };
}

function hooksOf(source: BundleSource): { hooks: DeclaredHook[]; hookFiles: string[] } {
  const isPlugin = source.kind === "plugin";
  const named = isPlugin ? ["hooks/hooks.json", ...source.declaredPaths("hooks")] : [SETTINGS];
  const rootVariable = isPlugin ? "CLAUDE_PLUGIN_ROOT" : "CLAUDE_PROJECT_DIR";
  const sources = [...new Set(named)].map((path) => {
    const json = source.json(path);
    // A file of events with no "hooks" around them is a common mistake.
    const isBare = isPlugin && Object.values(json).some(Array.isArray);
    return { path, events: json.hooks ?? (isBare ? null : undefined) };
  });
  const inline = source.declared("hooks").filter(isObject);
  sources.push(...inline.map((events) => ({ path: MANIFEST, events: events.hooks ?? events })));
  const hooks = sources.flatMap(({ path, events }) => {
    const file = join(source.dir, path);
    const read = readHooks(events, file, rootVariable);
    for (const { mentions, script } of read) {
      if (!isPlugin) for (const mention of mentions) addScript(source, mention);
      if (script && !script.startsWith("node_modules/") && !source.found.files.has(script))
        throw new InputError(`a hook runs ${script}, which is not in the ${source.kind}. Check the path.`, { file });
    }
    return read;
  });
  const hookFiles = sources.flatMap(({ path }) => (source.found.files.has(path) ? path : []));
  return { hooks: source.config.disableAllHooks === true ? [] : hooks, hookFiles };
}

/** A script may load its neighbours, so its folder comes with it, unless that is the whole project. */
function addScript(source: BundleSource, path: string): void {
  if (path.startsWith("node_modules/") || !DISK.isFile(join(source.dir, path))) return;
  source.found.add(path.includes("/") && SCRIPT.test(path) ? posix.dirname(path) : path);
}

function usesOf({ dir }: BundleSource, files: Bundle["files"]): Bundle["uses"] {
  const scripts = [...files].filter(
    ([path]) => SCRIPT.test(path) || /(?:hooks|settings|mcp|plugin)\.json$|^[^.]+$/.test(path),
  );
  const text = scripts.map(([, { data }]) => data.toString()).join("\n");
  const found = (pattern: RegExp): string[] => [
    ...new Set(Array.from(text.matchAll(pattern), ([, name = ""]) => name)),
  ];
  const manifests = found(PACKAGE).map((name) => join(dir, "node_modules", name, "package.json"));
  // One that git does not track is likely a log, or the hook's state.
  const isTracked = (file: string): boolean =>
    DISK.isFile(file) && gitWith({}, dirname(file), ["ls-files", "--error-unmatch", basename(file)]) !== undefined;
  return { packages: manifests.filter(DISK.isFile).map(versionOf), files: found(ABSOLUTE_PATH).filter(isTracked) };
}

function addImports(source: BundleSource): void {
  for (const path of memoryPaths(source.found.files.keys())) {
    const { warnings } = expandImports(join(source.dir, path), {
      body: (file) => {
        source.found.add(relativePath(source.dir, file));
        return DISK.read(file);
      },
      realFile: (file) => (DISK.isFile(file) ? file : undefined),
      root: source.dir,
    });
    source.warnings.push(...warnings.map((warning) => warning.replace(/ Set allowOutsideImports.*/, "")));
  }
}

function dropUnusedSettings(source: BundleSource): void {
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
  const data = Buffer.from(JSON.stringify(prune(source.config, "")));
  if (dropped.length === 0) return;
  source.found.files.set(SETTINGS, { data, isExecutable: false });
  source.warnings.push(
    `trials don't use ${dropped.join(", ")} from ${SETTINGS}. The model and its server come from the suite and the environment, and tools from \`allowTools\`.`,
  );
}

function serversOf(source: BundleSource): Bundle["servers"] {
  const files = [".mcp.json", ...source.declaredPaths("mcpServers")].filter((path) => path.endsWith(".json"));
  const configs = [...files.map((path) => source.json(path)), ...source.declared("mcpServers").filter(isObject)];
  return Object.assign({}, ...configs.map((config) => config.mcpServers ?? config));
}
