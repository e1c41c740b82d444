import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildOptions, build } from "esbuild";
import { mergeChunks } from "./chunks.js";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/**
 * What most commands load is a development dependency, and so is inlined: one bundled file loads several times faster
 * than many small ones. These are inlined too, and are installed only because the published types name them.
 */
const INSTALLED_FOR_TYPES = ["p-limit", "zod"];

/** The packages that are there beside an installed copy. */
export const installed = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

const program: BuildOptions = {
  entryPoints: {
    cli: "src/cli/main.ts",
    index: "src/index.ts",
    "app-process": "src/providers/app/child.ts",
    vitest: "src/interop/vitest.ts",
    promptfoo: "src/interop/promptfoo/index.ts",
  },
  platform: "node",
  format: "esm",
  target: "node20",
  splitting: true,
  // Names are kept and lines stay short, so that a stack trace can still be read.
  minifyWhitespace: true,
  lineLimit: 200,
  external: installed.filter((name) => !INSTALLED_FOR_TYPES.includes(name)),
  // Its build for Node is CommonJS, which can't be pruned, and is parsed twice.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
  // Inlined CommonJS packages require Node's own modules.
  banner: {
    js: 'import { createRequire as __requireFrom } from "node:module"; const require = __requireFrom(import.meta.url);',
  },
};

/** What is loaded together: to parse a command line, to read a suite, and to run one. */
const CHUNK_GROUPS = [
  ["src/cli/main.ts", "src/cli/program.ts", "src/providers/app/child.ts"],
  ["src/api/budget.ts", "src/report/terminal-budget.ts"],
  ["src/api/run.ts", "src/report/terminal.ts"],
];

const reportPage: BuildOptions = {
  entryPoints: { "report-page": "src/report/html/page/main.tsx" },
  platform: "browser",
  format: "iife",
  target: "es2022",
  minify: true,
};

/** Writes the JavaScript in `dist/`, and returns the folders of the packages inlined in it. */
export async function bundle(): Promise<string[]> {
  const packages = new Set<string>();
  const common = { absWorkingDir: root, outdir: "dist", bundle: true, write: false, metafile: true } as const;
  const { metafile } = await build({ ...program, ...common });
  const plugins = [mergeChunks(metafile, root, CHUNK_GROUPS)];
  for (const options of [{ ...program, plugins }, reportPage]) {
    const result = await build({ ...options, ...common });
    // Chunks first and by rename, so that a command which starts meanwhile never meets half a build.
    const files = result.outputFiles.toSorted(
      (a, b) => Number(/-\w{8}\.js$/.test(b.path)) - Number(/-\w{8}\.js$/.test(a.path)),
    );
    for (const file of files) {
      mkdirSync(dirname(file.path), { recursive: true });
      writeFileSync(`${file.path}.${process.pid}`, file.contents, { mode: file.text.startsWith("#!") ? 0o755 : 0o644 });
      renameSync(`${file.path}.${process.pid}`, file.path);
    }
    for (const input of Object.keys(result.metafile.inputs)) {
      const folder = /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0];
      if (folder) packages.add(folder);
    }
  }
  return [...packages].sort();
}
