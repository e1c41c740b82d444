import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, statSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, sep } from "node:path";
import { displayPath, InputError } from "../core/errors.js";
import { isInPackage } from "../core/modules/compile.js";
import { CHECKOUT_PREFIX } from "../core/modules/load.js";
import { isInside } from "../workspace/folder.js";
import { type FilesAtRef, gitWith, realParents } from "./git-files.js";

/** A commit, checked out where it can be run. */
export interface Tree {
  /** Where a path of the working tree is in this one. A path outside the repository stays as it is. */
  pathOf(path: string): string;
  /** Text with this tree's paths put back as the user knows them. */
  relabel(text: string): string;
  remove(): void;
}

/** Checks a commit out in a temporary folder, through an index of its own. Nothing in the repository is written. */
export function checkOut({ root, commit, ref }: FilesAtRef): Tree {
  const temporary = realpathSync(mkdtempSync(join(tmpdir(), CHECKOUT_PREFIX)));
  const tree = join(temporary, "tree");
  const remove = (): void => {
    process.off("exit", remove);
    rmSync(temporary, { recursive: true, force: true, maxRetries: 3 });
  };
  process.once("exit", remove);
  const settings = ["splitIndex=false", "sparseCheckout=false", "fsmonitor=false", `hooksPath=${temporary}`];
  const git = (...args: string[]): Buffer | undefined =>
    gitWith({ GIT_INDEX_FILE: join(temporary, "index") }, root, [
      ...settings.flatMap((each) => ["-c", `core.${each}`]),
      ...args,
    ]);
  if (!git("read-tree", commit) || !git("checkout-index", "--all", `--prefix=${tree.replaceAll(sep, "/")}/`)) {
    remove();
    throw new InputError(
      `--against: git could not check ${ref} out in ${tmpdir()}. Is there room, and is all of it fetched?`,
    );
  }
  // A prompt's `@path` imports may reach as far as the folder that has this.
  mkdirSync(join(tree, ".git"), { recursive: true });

  const pathOf = (path: string): string => {
    const real = realParents(join(path, "x")).slice(0, -2);
    return isInside(root, real) ? join(tree, relative(root, real)) : path;
  };
  const manifests =
    git("ls-files", "-z")
      ?.toString()
      .match(/[^\0]*\/package\.json(?=\0)/g) ?? [];
  for (const folder of [root, ...manifests.map((name) => join(root, dirname(name)))].filter(existsSync)) {
    for (const name of readdirSync(folder)) {
      if (name === "node_modules") linkPackages(join(folder, name), join(tree, relative(root, folder), name), pathOf);
      else if (/^\.env(\.|$)/.test(name)) link(join(folder, name), join(tree, relative(root, folder), name));
    }
  }
  linkOuterPackages(root, temporary);
  return {
    pathOf,
    remove,
    relabel: (text) =>
      [tree, displayPath(tree)].reduce((rest, name) => rest.replaceAll(name + sep, () => `${ref}:`), text),
  };
}

/** Git does not hold installed packages, so today's are used. One that links to the project's own code gets the old code. */
function linkPackages(from: string, to: string, pathOf: Tree["pathOf"]): void {
  mkdirSync(to, { recursive: true });
  for (const name of readdirSync(from).filter((each) => existsSync(join(from, each)))) {
    const real = realpathSync(join(from, name));
    if (name.startsWith("@") && statSync(real).isDirectory()) linkPackages(real, join(to, name), pathOf);
    else link(isInPackage(real) ? real : pathOf(real), join(to, name));
  }
}

/** Node looks for packages above the repository too. */
function linkOuterPackages(root: string, temporary: string): void {
  let folder = dirname(root);
  while (!existsSync(join(folder, "node_modules")) && dirname(folder) !== folder) folder = dirname(folder);
  if (existsSync(join(folder, "node_modules"))) link(join(folder, "node_modules"), join(temporary, "node_modules"));
}

function link(target: string, path: string): void {
  try {
    symlinkSync(target, path, existsSync(target) && statSync(target).isFile() ? "file" : "junction");
  } catch {
    // The commit has its own, or Windows allows no link to a file. Code that needs it will say so.
  }
}
