import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { suiteJsonSchema } from "../src/suite/json-schema.js";
import { bundle, root } from "./bundle.js";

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

const dist = join(root, "dist");
rmSync(dist, { recursive: true, force: true });
writeFileSync(join(dist, "THIRD-PARTY-LICENCES.txt"), notices(await bundle()));
writeFileSync(join(dist, "suite.schema.json"), `${JSON.stringify(suiteJsonSchema(), null, 2)}\n`);
const tsc = join(root, "node_modules", "typescript", "bin", "tsc");
execFileSync(process.execPath, [tsc, "--declaration", "--emitDeclarationOnly", "--outDir", join(dist, "types")], {
  cwd: root,
  stdio: "inherit",
});
