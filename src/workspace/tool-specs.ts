import type { ToolSpec } from "../core/transcript.js";

export const TOOL_TEXTS = {
  "tool.list": "List the files and folders directly inside a folder of the workspace.",
  "tool.tree": "List every file and folder under a folder of the workspace, at any depth.",
  "tool.read": "Read a text file in the workspace.",
  "tool.search": "Find the lines of the workspace's files that hold some plain text, in any letter case.",
  "tool.edit": "Replace one passage of a file, leaving the rest as it is.",
  "tool.write": "Create a file, or replace all of an existing one.",
} as const;

export type ToolName = keyof typeof TOOL_TEXTS extends `tool.${infer Name}` ? Name : never;

const FOLDER = { type: "string", description: "A folder, relative to the workspace root. Default: the root." };
const FILE = { type: "string", description: "A file, relative to the workspace root." };

const INPUTS: Record<ToolName, { properties: Record<string, unknown>; required?: string[] }> = {
  list: { properties: { path: FOLDER } },
  tree: { properties: { path: FOLDER } },
  read: {
    properties: { path: FILE, offset: { type: "integer", description: "Characters to skip. Default: 0." } },
    required: ["path"],
  },
  search: {
    properties: { query: { type: "string", description: "Plain text, not a regular expression." }, path: FOLDER },
    required: ["query"],
  },
  edit: {
    properties: {
      path: FILE,
      old_text: { type: "string", description: "The passage, exactly as it stands. It must occur once." },
      new_text: { type: "string", description: "What takes its place." },
    },
    required: ["path", "old_text", "new_text"],
  },
  write: {
    properties: { path: FILE, content: { type: "string", description: "The file's whole text." } },
    required: ["path", "content"],
  },
};

export function toolNames(edits: boolean): ToolName[] {
  return edits ? ["list", "tree", "read", "search", "edit", "write"] : ["list", "tree", "read", "search"];
}

export function toolSpecs(edits: boolean, texts: Readonly<Record<string, string>> = {}): ToolSpec[] {
  return toolNames(edits).map((name) => ({
    name,
    description: texts[`tool.${name}`] ?? TOOL_TEXTS[`tool.${name}`],
    input: { type: "object", ...INPUTS[name] },
  }));
}
