import { relative, resolve, sep } from "node:path";
import type { Metafile, Plugin } from "esbuild";

/**
 * esbuild makes a chunk for each set of entries that share code, and every `import()` is an entry: a run would load a
 * hundred files. Here, an `import()` that needs part of a group asks for all of it, so that the group is one chunk.
 * A group is what its files import, less the groups before it. The first is left in pieces, for those who need little.
 */
export function mergeChunks({ inputs }: Metafile, root: string, groups: readonly string[][]): Plugin {
  const imported = (files: readonly string[]): Set<string> => {
    const reached = new Set(files);
    for (const file of reached)
      for (const { path, kind, external } of inputs[file]?.imports ?? [])
        if (!external && kind !== "dynamic-import") reached.add(path);
    return reached;
  };
  const groupOf = new Map<string, number>();
  for (const [index, files] of groups.entries())
    for (const file of imported(files)) if (!groupOf.has(file)) groupOf.set(file, index);
  const lastGroupOf = (file: string): number =>
    Math.max(...[...imported([file])].map((each) => groupOf.get(each) ?? 0));

  return {
    name: "merge-chunks",
    setup(build) {
      build.onResolve({ filter: /^\..*\.js$/ }, ({ kind, path, resolveDir }) => {
        if (kind !== "dynamic-import") return undefined;
        const file = relative(root, resolve(resolveDir, path)).replaceAll(sep, "/").replace(/\.js$/, ".ts");
        return file in inputs && lastGroupOf(file) > 0 ? { path: file, namespace: "grouped" } : undefined;
      });
      build.onLoad({ filter: /./, namespace: "grouped" }, ({ path }) => {
        const needed = groups.slice(1, lastGroupOf(path) + 1).flat();
        const contents = `${needed.map((file) => `import "./${file}";`).join("")} export * from "./${path}";`;
        return { contents, resolveDir: root };
      });
    },
  };
}
