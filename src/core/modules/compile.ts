import { realpathSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { dirname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Jiti } from "jiti";
import { InputError } from "../errors.js";
import { digest } from "../hash.js";
import { LIMITS } from "../limits.js";
import { remembered } from "../memo.js";
import { packagePath } from "../packages.js";
import { readTextFile } from "../text-file.js";

// jiti finds and compiles users' files. It does not run them, since it leaves some to Node, which never forgets one.

const MOST_COMPILED = 5000;
const OUR_FOLDERS = ["dist", "src"].map((name) => packagePath(name) + sep);

/** Compiled code by its file and source. An application's process is given these, and so needs no compiler. */
export const compiled = new Map<string, string>();

export function isCodeFile(file: string): boolean {
  return /\.(?:[cm]?[jt]s|[jt]sx)$/i.test(file);
}

export function isInPackage(file: string): boolean {
  return /[/\\]node_modules[/\\]/.test(file);
}

/** Neither a package's nor promptstat's own, which a linked copy keeps outside `node_modules`. */
export function isUsersFile(file: string): boolean {
  return !isInPackage(file) && !OUR_FOLDERS.some((folder) => file.startsWith(folder));
}

/** In an application's process, these stand for the files of the same names. */
export const pinnedSources = new Map<string, string>();

export function readSource(file: string): string {
  return pinnedSources.get(file) ?? readTextFile(file, LIMITS.tableBytes);
}

function jitiFor(folder: string, tsconfigPaths = false): Jiti {
  const { createJiti }: typeof import("jiti") = createRequire(import.meta.url)("jiti");
  // Without its file cache, jiti leaves nothing on the user's disk.
  return createJiti(join(folder, "module.js"), {
    fsCache: false,
    tryNative: false,
    interopDefault: true,
    tsconfigPaths,
  });
}

/** A module as CommonJS, line for line. With `async`, it awaits its imports. `plugin` is shown Babel's syntax tree. */
export function compile(file: string, source: string, { async = false, plugin }: CompileOptions = {}): string {
  const transform = (): string => {
    const code = jitiFor(dirname(file)).transform({
      source,
      filename: file,
      ts: /\.[cm]?tsx?$/i.test(file),
      jsx: /x$/i.test(file) && { runtime: "automatic" },
      async,
      babel: { comments: false, plugins: plugin ? [plugin] : [] },
    });
    const failure = /^exports\.__JITI_ERROR__ = (.*)/.exec(code)?.[1];
    if (failure === undefined) return code;
    const { line, column, message } = JSON.parse(failure);
    const cause = String(message).trim().replace(/\.$/, "");
    throw new InputError(`can't be loaded: ${cause}.`, { file, line: line || 1, column: column + 1 });
  };
  if (compiled.size > MOST_COMPILED) compiled.clear();
  return plugin ? transform() : remembered(compiled, digest(`${async} ${file} ${source}`), transform);
}

interface CompileOptions {
  async?: boolean;
  plugin?: () => object;
}

/** Gives the real path that an import names, as TypeScript or a bundler would find it. Undefined if there is none. */
export type Resolver = (specifier: string, from: string) => string | undefined;

export function makeResolver(): Resolver {
  const byFolder = new Map<string, Jiti>();
  return (specifier, from) => {
    if (isBuiltin(specifier)) return undefined;
    const folder = dirname(from);
    const jiti = remembered(byFolder, folder, () => {
      try {
        return jitiFor(folder, true);
      } catch {
        // A tsconfig.json may extend one that is not installed.
        return jitiFor(folder);
      }
    });
    try {
      const name = specifier.replace(/\?raw$/, "");
      return realpathSync(/\.c[jt]s$/.test(from) ? jiti.resolve(name) : fileURLToPath(jiti.esmResolve(name)));
    } catch {
      return undefined;
    }
  };
}
