import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { displayPath, InputError } from "../errors.js";
import { digest, fingerprint } from "../hash.js";
import { tryJson } from "../json.js";
import { compile, isCodeFile, isInPackage, makeResolver, readSource } from "./compile.js";

/** In compiled code, each kind of import is one of these calls. */
const IMPORT = /(?<![\w$.])(?:_?require\d*|jitiImport)\((?:(["'`])((?:(?!\1|\$\{).)+)\1\))?/g;
/** Up to the end of the statement. */
const READ = /\breadFile(?:Sync)?\)?\((?=([^;\n]*))/g;
/** A path that is written out whole: `"a/b.md"`, `join("a", "b.md")` or `resolve(process.cwd(), "b.md")`. */
const STRING = String.raw`\s*(?:"[^"]*"|'[^']*'|\`[^\`$]*\`)\s*`;
const PLAIN_PATH = new RegExp(
  String.raw`^(?:${STRING}|(?:\(0, )?[\w$.]*\b(?:join|resolve)\)?\((?:process\.cwd\(\),)?${STRING}(?:,${STRING})*\))(?=[,)])`,
);
/** What another program reads can't be told from the code that starts it. */
const STARTS_PROGRAMS =
  /^(?:(?:node:)?(?:child_process|worker_threads)|execa|zx|cross-spawn|tinyexec|shelljs|python-shell)$/;
/** Not `.env` or `.env.local`, which hold one machine's keys. */
const ENV_FILE = /["'`]([\w./-]*(?:\w\.env|\.env(?:\.\w+)+))(?<!\.local)["'`]/g;
const LITERAL = /(["'`])((?:(?!\1).)+)\1/g;

export interface ModuleFiles {
  /** The same wherever the project is checked out. */
  fingerprint: string;
  /** The module, the project's files that it imports or reads by name, and those watched. */
  files: string[];
  /** The text of those that are code. */
  sources: Map<string, string>;
  /** As name@version. */
  packages: string[];
  /** Files that start a program, or import or read something by a name that they work out. Only `watch` can cover that. */
  untraced: string[];
  /** The files that it reads by a path from the working directory. */
  fromCwd: string[];
}

/** All that a module is made of, found without running it. `watch` holds more files and folders, by full path. */
export function traceModule(
  file: string | undefined,
  watch: readonly string[] = [],
  folder = dirname(file ?? ""),
): ModuleFiles {
  const resolveImport = makeResolver();
  const entry = file && realPath(file);
  const base = realPath(folder);
  const modules = new Set(entry ? [entry] : []);
  const data = new Set(watch.flatMap(watchedFiles));
  const packages = new Set<string>();
  const untraced = new Set<string>();
  const fromCwd = new Set<string>();
  const digests = new Map<string, string>();
  const sources = new Map<string, string>();
  for (const module of modules) {
    const source = readSource(module);
    sources.set(module, source);
    digests.set(module, digest(source));
    const code = isCodeFile(module) ? compile(module, source) : "";
    for (const [, , specifier] of code.matchAll(IMPORT)) {
      if (specifier === undefined || STARTS_PROGRAMS.test(specifier)) untraced.add(module);
      if (specifier === undefined || /^promptstat(\/|$)/.test(specifier)) continue;
      const target = resolveImport(specifier, module);
      if (target !== undefined && isInPackage(target)) packages.add(versionOf(target));
      else if (target !== undefined) (isCodeFile(target) ? modules : data).add(target);
    }
    for (const [, call = ""] of code.matchAll(READ)) {
      const plain = PLAIN_PATH.exec(call)?.[0];
      const inCwd = plain && !plain.includes(dirname(module)) && resolve(...literalsIn(plain));
      const read = inCwd || namedFile(call, module);
      if (read && isFile(read)) (inCwd ? fromCwd : data).add(read);
      else untraced.add(module);
    }
    for (const [, path = ""] of code.matchAll(ENV_FILE)) if (isFile(path)) fromCwd.add(resolve(path));
  }
  for (const path of data) if (!digests.has(path)) digests.set(path, digestOfFile(path));
  const nameOf = (path: string): string => (path === entry ? "" : relative(base, path).replaceAll(sep, "/"));
  const named = Object.fromEntries([...digests].map(([path, hash]) => [nameOf(path), hash]));
  for (const path of fromCwd) named[`cwd:${relative(".", path).replaceAll(sep, "/")}`] = digestOfFile(path);
  return {
    fingerprint: fingerprint([named, [...packages].sort()]),
    files: [...new Set([...digests.keys(), ...fromCwd])],
    sources,
    packages: [...packages],
    untraced: [...untraced],
    fromCwd: [...fromCwd],
  };
}

/** Changes with a script that another program runs, and with the project's files that it imports. */
export function scriptPrint(file: string): string {
  const text = readFileSync(file, "utf8");
  const traced = isCodeFile(file) ? traceModule(file) : undefined;
  // Stored caches and baselines know a script that stands alone by its text.
  return traced && traced.files.length > 1 ? traced.fingerprint : text;
}

function literalsIn(code: string): string[] {
  return [...code.matchAll(LITERAL)].map(([, , text = ""]) => text);
}

/** The file in `readFileSync(new URL("./prompt.md", import.meta.url))` or `readFile(join(__dirname, "a", "b.md"))`. */
function namedFile(call: string, module: string): string | undefined {
  const parts = literalsIn(call).map((text) => text.replace(/^\$\{[^}]*\}/, "."));
  // A bare relative path depends on the working directory.
  if (!/_dirname|file:\/\//.test(call) && !parts.includes(dirname(module))) return undefined;
  const names = parts.filter((part) => !part.startsWith("file://") && part !== dirname(module));
  return names.map((_, index) => join(dirname(module), ...names.slice(0, index + 1))).find(isFile);
}

function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

function watchedFiles(path: string): string[] {
  if (!existsSync(path))
    throw new InputError(`\`watch\` names ${displayPath(path)}, which does not exist. Name a file or a folder.`);
  if (isFile(path)) return [realPath(path)];
  return readdirSync(path, { withFileTypes: true }).flatMap((entry) => {
    const inner = join(path, entry.name);
    if (entry.isDirectory()) return ["node_modules", ".git"].includes(entry.name) ? [] : watchedFiles(inner);
    return isFile(inner) ? [realPath(inner)] : [];
  });
}

/** Git may change line ends on checking a file out. */
function digestOfFile(path: string): string {
  return digest(readFileSync(path, "latin1").replaceAll("\r\n", "\n"));
}

/** Of the package that a file is in, as name@version. */
export function versionOf(file: string): string {
  const [folder = "", name] = /^.*[/\\]node_modules[/\\]((?:@[^/\\]+[/\\])?[^/\\]+)/.exec(file) ?? [];
  const manifest = join(folder, "package.json");
  const read = isFile(manifest) ? tryJson(readFileSync(manifest, "utf8"))?.value : undefined;
  return `${name?.replace("\\", "/")}@${(read as { version?: string } | undefined)?.version}`;
}
