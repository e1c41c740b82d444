import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { InputError, messageOf } from "./errors.js";

export type OptionalPackage = "node-llama-cpp" | "promptfoo" | `@anthropic-ai/${"bedrock" | "vertex" | "foundry"}-sdk`;

/** The user's own copy is preferred, so that `npx promptstat` and a global install both find it. */
export async function importOptional<Module>(name: OptionalPackage, neededBy: string): Promise<Module> {
  const url = await findOptional(name);
  if (!url) throw new InputError(`${neededBy} needs the package ${name}. Install it with: ${installCommand(name)}`);
  try {
    return await import(url);
  } catch (error) {
    throw new InputError(
      `${neededBy} needs the package ${name}, which failed to load: ${messageOf(error)}\n` +
        `Install it again with: ${installCommand(name)}`,
    );
  }
}

/** The command that installs the package, where it is missing. */
export async function missingInstall(name: OptionalPackage): Promise<string | undefined> {
  return (await findOptional(name)) ? undefined : installCommand(name);
}

async function findOptional(name: OptionalPackage): Promise<string | undefined> {
  // Node 20 can't resolve an ES module from another folder without a flag.
  const { createJiti } = await import("jiti");
  const from = (folder: string): string | undefined =>
    createJiti(join(folder, "package.json"), { fsCache: false }).esmResolve(name, { try: true });
  return from(process.cwd()) ?? from(packagePath());
}

function installCommand(name: OptionalPackage): string {
  if (name === "promptfoo") {
    // Its later lines need Node 22.22.
    const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
    return `npm install --save-dev promptfoo${major > 22 || (major === 22 && minor >= 22) ? "" : "@0.121"}`;
  }
  if (name !== "node-llama-cpp") return `npm install --save-dev ${name}`;
  const { peerDependencies } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
  return `npm install --save-dev --save-exact ${name}@${peerDependencies[name]}`;
}

/** A file that ships with promptstat, found from the source tree and from `dist/` alike. */
export function packagePath(...parts: string[]): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, "package.json")) && dirname(folder) !== folder) folder = dirname(folder);
  return join(folder, ...parts);
}
