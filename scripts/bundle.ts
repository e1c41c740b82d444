import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildOptions, build } from "esbuild";

export const root = fileURLToPath(new URL("..", import.meta.url));
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** Most commands load these, and one bundled file loads several times faster than their many small ones. */
const inlined = /^(@anthropic-ai\/sdk|commander|yaml|zod|p-limit|csv-parse|csv-stringify|markdown-it|@stdlib\/.*)$/;

const present = (entries: Record<string, string>) =>
  Object.fromEntries(Object.entries(entries).filter(([, file]) => existsSync(join(root, file))));

const program: BuildOptions = {
  entryPoints: present({
    cli: "src/cli/main.ts",
    index: "src/index.ts",
    vitest: "src/interop/vitest.ts",
    promptfoo: "src/interop/promptfoo/index.ts",
  }),
  platform: "node",
  format: "esm",
  target: "node20",
  splitting: true,
  external: Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).filter((n) => !inlined.test(n)),
  // Inlined CommonJS packages require Node's own modules.
  banner: {
    js: 'import { createRequire as __requireFrom } from "node:module"; const require = __requireFrom(import.meta.url);',
  },
};

const reportPage: BuildOptions = {
  entryPoints: present({ "report-page": "src/report/html/page/main.tsx" }),
  platform: "browser",
  format: "iife",
  target: "es2022",
  minify: true,
};

/** Writes the JavaScript in `dist/`, and returns the folders of the packages inlined in it. */
export async function bundle(): Promise<string[]> {
  const packages = new Set<string>();
  for (const options of [program, reportPage]) {
    const result = await build({
      ...options,
      absWorkingDir: root,
      outdir: "dist",
      bundle: true,
      write: false,
      metafile: true,
    });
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
