import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../core/errors.js";
import { PROVIDERS } from "../providers/catalog.js";
import { readBundle } from "../suite/bundle.js";
import { bundleKindOf, MANIFEST } from "../suite/bundle-source.js";
import { toModel } from "../suite/models.js";
import { memoryPaths } from "../workspace/host-files.js";
import type { Bundle } from "../workspace/types.js";

const HOST_MODEL = "claude-code:claude-haiku-5-5";

/** A plugin or a project that `init` writes a suite around. */
export interface BundleSubject {
  kind: Bundle["kind"];
  folder: string;
  /** The style that the suite must turn on. */
  style?: string;
  skills: string[];
  hasHooks: boolean;
  /** The style or memory file that rules are drafted from. */
  promptFile?: string;
}

/** The folder that is named, or with no name the working directory, if that is a plugin. */
export function findBundle(named: string | undefined): BundleSubject | undefined {
  const folder = resolve(named ?? ".");
  const isMeant =
    named === undefined ? existsSync(MANIFEST) : statSync(folder, { throwIfNoEntry: false })?.isDirectory();
  if (!isMeant) return undefined;
  const kind = bundleKindOf(folder);
  if (!kind)
    throw new InputError("is a folder with no Claude Code plugin, CLAUDE.md or .claude in it. Name a prompt file.", {
      file: folder,
    });
  const { bundle, styles } = readBundle(kind, folder);
  // A project's settings say which style it uses. A plugin leaves that to whoever installs it.
  const style = styles.find(({ isOn }) => isOn) ?? (kind === "plugin" ? styles[0] : undefined);
  const [memory] =
    kind === "project" ? memoryPaths(bundle.files.keys()).filter((path) => bundle.files.get(path)?.data.length) : [];
  const prompt = style?.file ?? (memory && (bundle.files.has("CLAUDE.md") ? "CLAUDE.md" : memory));
  return {
    kind,
    folder,
    style: style?.isOn ? undefined : style?.name,
    skills: bundle.abilities.flatMap((ability) =>
      ability.kind === "skill" ? ability.name.replace(/^[^:]*:/, "") : [],
    ),
    hasHooks: bundle.hooks.length > 0,
    promptFile: prompt && join(folder, prompt),
  };
}

/** Only Claude Code can run one, so a Claude model's plain id is taken to mean that model in it. */
export function hostModels(ids: readonly string[] = []): string[] {
  const named = ids.map((id) => (id.includes(":") || PROVIDERS[id]?.hasDefaultModel ? id : `claude-code:${id}`));
  const other = named.find((id) => !toModel(id).isHost);
  if (other) throw new InputError(`${other} can't run a plugin or a project. Name a model such as ${HOST_MODEL}.`);
  return named.length > 0 ? [...new Set(named)] : [HOST_MODEL];
}
