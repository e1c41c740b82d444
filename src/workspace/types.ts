/** A folder as it was when the suite loaded. Tools see only this copy, so none can reach or change the disk. */
export interface Workspace {
  /** Text by path from the root, with `/` between parts, in sorted order. Null for a binary or outsized file. */
  files: ReadonlyMap<string, string | null>;
  /** Every folder's path, empty ones too. */
  folders: readonly string[];
  /** Signs of another agent's home at the root, such as `SOUL.md`. */
  markers: readonly string[];
  /** Of the paths and contents. */
  digest: string;
}

export interface Todo {
  content: string;
  activeForm?: string;
  status: "pending" | "in_progress" | "completed";
}

export interface BundleFile {
  data: Buffer;
  isExecutable: boolean;
}

export interface Hook {
  /** Such as `UserPromptSubmit`. */
  event: string;
  matcher?: string;
  /** Its script's name, else the start of its command. */
  name: string;
  /** Whether it runs, and is waited for, whenever its event and matcher occur. */
  isCertain: boolean;
}

/** A skill, a command or an agent, which the host lists for the model. */
export interface Ability {
  kind: "skill" | "agent";
  /** As the model calls it, so with a plugin's name in front. */
  name: string;
  description: string;
}

/** A Claude Code plugin, or a project's own setup, as it was when the suite loaded. */
export interface Bundle {
  kind: "plugin" | "project";
  name: string;
  /** By path from its root, with `/` between parts. */
  files: ReadonlyMap<string, BundleFile>;
  /** Its `node_modules` folder, which is linked to and not copied. */
  packages?: string;
  /** What its hooks and servers use from outside it: packages as name@version, and tracked files by absolute path. */
  uses: { packages: string[]; files: string[] };
  /** In the order declared. */
  hooks: readonly Hook[];
  /** The JSON files that may declare them. */
  hookFiles: readonly string[];
  /** The output style that is on, by the name that the host knows. One of the host's own has no text. */
  style?: { name: string; text: string };
  abilities: readonly Ability[];
  /** MCP servers' settings, by name. */
  servers: Readonly<Record<string, unknown>>;
  /** Of the files, the style and what it uses. */
  digest: string;
}
