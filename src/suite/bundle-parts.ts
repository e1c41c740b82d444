import { posix } from "node:path";
import { InputError } from "../core/errors.js";
import { suggest } from "../core/suggest.js";
import type { Ability, Bundle } from "../workspace/types.js";
import type { BundleSource } from "./bundle-source.js";
import { settingIn, splitFrontMatter } from "./front-matter.js";

// A plugin's or a project's output styles, skills, commands and agents.

const HOST_STYLES = ["default", "Explanatory", "Learning"];

/** The Markdown files of one kind of part, each with its path from that part's folder. */
function parts(
  source: BundleSource,
  folder: string,
  manifestKey: string,
): { file: string; path: string; head: string; body: string }[] {
  const roots = [source.kind === "plugin" ? folder : `.claude/${folder}`, ...source.declaredPaths(manifestKey)];
  return [...source.found.files.keys()].flatMap((file) => {
    const root = roots.find((each) => file === each || file.startsWith(`${each}/`));
    if (root === undefined || !file.endsWith(".md")) return [];
    const { frontMatter = "", body } = splitFrontMatter(source.found.text(file) ?? "");
    const isWholePart = file === root || file === `${root}/SKILL.md`;
    const path = posix.relative(isWholePart ? posix.dirname(root) : root, file).slice(0, -".md".length);
    return [{ file, path, head: frontMatter, body: body.trim() }];
  });
}

function qualified(source: BundleSource, name: string): string {
  return source.kind === "plugin" ? `${source.name}:${name}` : name;
}

export function stylesOf(
  source: BundleSource,
): { name: string; file: string; known: string[]; text: string; isForced: boolean }[] {
  return parts(source, "output-styles", "outputStyles").map(({ file, path, head, body }) => {
    const name = settingIn(head, "name") ?? posix.basename(path);
    const isForced = source.kind === "plugin" && settingIn(head, "force-for-plugin") === "true";
    return { name, file, known: [name, qualified(source, name), path, `${path}.md`], text: body, isForced };
  });
}

export function chosenStyle(source: BundleSource, asked: string | undefined): Bundle["style"] {
  const styles = stylesOf(source);
  const names = styles.map(({ name }) => name);
  const { outputStyle } = source.kind === "project" ? source.config : { outputStyle: undefined };
  const forced = styles.find(({ isForced }) => isForced);
  const wanted = asked ?? (typeof outputStyle === "string" ? outputStyle : forced?.name);
  if (wanted === undefined) {
    if (names.length > 0) source.warnings.push(`none of its output styles is on. To test one, add style: ${names[0]}`);
    return undefined;
  }
  const style = styles.find(({ known }) => known.some((name) => name.toLowerCase() === wanted.toLowerCase()));
  if (style) return { name: qualified(source, style.name), text: style.text };
  const builtIn = HOST_STYLES.find((name) => name.toLowerCase() === wanted.toLowerCase());
  if (builtIn) return { name: builtIn, text: "" };
  const choices = names.length > 0 ? suggest(wanted, names) : "Add one under output-styles/.";
  throw new InputError(`has no output style "${wanted}". ${choices}`, { file: source.dir });
}

export function abilitiesOf(source: BundleSource): Ability[] {
  const ability = (kind: Ability["kind"], name: string, { head, body }: { head: string; body: string }): Ability => ({
    kind,
    name: qualified(source, name),
    description: settingIn(head, "description") ?? body.split("\n", 1)[0] ?? "",
  });
  const skills = parts(source, "skills", "skills").filter(({ path }) => /^[^/]+\/SKILL$/.test(path));
  return [
    ...skills.map((part) => ability("skill", posix.dirname(part.path), part)),
    ...parts(source, "commands", "commands").map((part) => ability("skill", part.path.replaceAll("/", ":"), part)),
    ...parts(source, "agents", "agents").map((part) =>
      ability("agent", settingIn(part.head, "name") ?? part.path, part),
    ),
  ];
}
