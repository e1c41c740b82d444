import { readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { expect, test } from "vitest";
import { repository } from "./support/project.js";

/** A folder may import from those before it. docs/architecture.md says what each is for. */
const LAYERS =
  "core text stats workspace prompt checks logs providers suite init plan store score run analysis wording report api interop cli".split(
    " ",
  );

/** Entries of the package, which sit on top as `src/index.ts` does. */
const ENTRIES = /^(index\.ts|interop\/(vitest\.ts|promptfoo\/))/;

const source = join(repository, "src");
const files = readdirSync(source, { recursive: true })
  .map((name) => name.replaceAll(sep, "/"))
  .filter((name) => /\.tsx?$/.test(name));
const textOf = (file) => readFileSync(join(source, file), "utf8");
const importsOf = (file) =>
  [...textOf(file).matchAll(/(?:from |import\()"(\.[^"]+)"/g)].map(([, path]) => posix.join(posix.dirname(file), path));

test("imports point toward the start of the flow", () => {
  const rank = (file) => (ENTRIES.test(file) ? LAYERS.length : LAYERS.indexOf(file.split(/[\\/]/)[0]));
  expect(files.filter((file) => rank(file) < 0)).toEqual([]);
  const backwards = files.flatMap((file) =>
    importsOf(file)
      .filter((target) => rank(target) > rank(file))
      .map((target) => `${file} imports ${target}`),
  );
  expect(backwards).toEqual([]);
});

test("no file imports itself by way of others, even for a type", () => {
  const withoutEnding = (file) => file.replace(/\.[jt]sx?$/, "");
  const imports = new Map(files.map((file) => [withoutEnding(file), importsOf(file).map(withoutEnding)]));
  const circles = [];
  const seen = new Set();
  const visit = (file, trail) => {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(" → "));
    if (seen.has(file)) return;
    seen.add(file);
    for (const next of imports.get(file) ?? []) visit(next, [...trail, file]);
  };
  for (const file of imports.keys()) visit(file, []);
  expect(imports.get("text/document")).toContain("text/passage");
  expect(circles).toEqual([]);
});

test("only the command line prints or exits", () => {
  const talkative = files.filter((file) => /process\.(stdout|stderr|exit)/.test(textOf(file)));
  expect(talkative.filter((file) => !file.startsWith("cli/"))).toEqual([]);
  expect(talkative).toContain("cli/output.ts");
});
