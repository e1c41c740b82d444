import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { suiteJsonSchema } from "../src/suite/json-schema.js";
import { bundle, installed, manifest, root } from "./bundle.js";
import { writeSuiteTypes } from "./suite-types.js";

function licenceOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));
  const file = readdirSync(join(root, folder)).find((entry) => /^licen[sc]e/i.test(entry));
  const text = file ? readFileSync(join(root, folder, file), "utf8").trim() : "";
  return `${name} ${version} (${license})\0${text}`;
}

/** Many packages of one family share a licence's text, which is then given once. */
function notices(folders: string[]): string {
  const byText = new Map<string, string[]>();
  for (const [heading = "", text = ""] of folders.map((folder) => licenceOf(folder).split("\0"))) {
    byText.set(text, [...(byText.get(text) ?? []), heading]);
  }
  return [...byText].map(([text, headings]) => `${headings.join("\n")}\n\n${text}\n`).join(`\n${"-".repeat(80)}\n\n`);
}

/** Keeps the declarations that an entry leads to, and refuses one that names a package which users won't have. */
function keepPublicTypes(folder: string): void {
  const entries = Object.values<{ types?: string }>(manifest.exports);
  const reached = new Set(entries.flatMap(({ types }) => (types ? [join(root, types)] : [])));
  for (const file of reached) {
    for (const [, name = ""] of readFileSync(file, "utf8").matchAll(
      /(?:^import |\} from |\w from |\* from |\bimport\()"([^"]+)"[;)]/gm,
    )) {
      if (name.startsWith(".")) reached.add(join(dirname(file), name.replace(/\.js$/, ".d.ts")));
      else if (!installed.some((known) => name === known || name.startsWith(`${known}/`)))
        throw new Error(`${file} is public and names ${name}, which is not installed with promptstat.`);
    }
  }
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    if (name.endsWith(".d.ts") && !reached.has(join(folder, name))) rmSync(join(folder, name));
  }
}

const dist = join(root, "dist");
rmSync(dist, { recursive: true, force: true });
writeFileSync(join(dist, "THIRD-PARTY-LICENCES.txt"), notices(await bundle()));
writeFileSync(join(dist, "suite.schema.json"), `${JSON.stringify(suiteJsonSchema(), null, 2)}\n`);
const tsc = join(root, "node_modules", "typescript", "bin", "tsc");
execFileSync(process.execPath, [tsc, "--declaration", "--emitDeclarationOnly", "--outDir", join(dist, "types")], {
  cwd: root,
  stdio: "inherit",
});
writeSuiteTypes(join(dist, "types"));
keepPublicTypes(join(dist, "types"));
