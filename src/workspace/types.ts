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
