import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { InputError, messageOf } from "../core/errors.js";
import { composePrompt } from "../prompt/compose.js";
import type { Variant } from "../prompt/types.js";
import { safeName } from "../store/report-folder.js";

/**
 * Checks, before any call, that a cut's prompt has somewhere to go, and gives the function that writes it. No file
 * is ever replaced. One that holds this very prompt is left as it is, so the same command can be run again.
 */
export function planShorterPrompt(
  name: string,
  variant: Variant | undefined,
  to: string | undefined,
): (reportFolder: string) => string | undefined {
  if (!variant) {
    if (to !== undefined)
      throw new InputError("--to names the file for a cut's prompt. Name the sections with --cut, or add --shrink.");
    return () => undefined;
  }
  const [built, another] = variant.builds ?? [];
  if (another !== undefined) {
    if (to === undefined) return () => undefined;
    throw new InputError(
      `"${name}" is built for each task, so no one file can hold it. Leave out --to, and make the cut in its code.`,
    );
  }
  const text = built ?? composePrompt({ sections: variant.sections }).text;
  const content = `${[variant.frontMatter, text].filter(Boolean).join("\n\n")}\n`;
  if (to !== undefined) requireRoom(resolve(to), content);
  return (reportFolder) => {
    const wanted = to === undefined ? join(reportFolder, `${safeName(name)}.cut.md`) : resolve(to);
    let file = wanted;
    for (let copy = 2; isTaken(file, content); copy++) file = wanted.replace(/(\.\w+)?$/, `-${copy}$1`);
    mkdirSync(dirname(file), { recursive: true });
    if (!existsSync(file)) writeFileSync(file, content, { flag: "wx" });
    return file;
  };
}

function requireRoom(file: string, content: string): void {
  let folder = dirname(file);
  while (!existsSync(folder)) folder = dirname(folder);
  try {
    accessSync(`${folder}/.`, constants.W_OK);
  } catch (error) {
    throw new InputError(`can't be written (${messageOf(error)}). Name another file with --to.`, { file });
  }
  if (isTaken(file, content))
    throw new InputError("exists, and is never replaced. Name a new file with --to.", { file });
}

function isTaken(file: string, content: string): boolean {
  if (!lstatSync(file, { throwIfNoEntry: false })) return false;
  return !statSync(file, { throwIfNoEntry: false })?.isFile() || readFileSync(file, "utf8") !== content;
}
