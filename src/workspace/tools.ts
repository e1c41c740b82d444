import { formatCount } from "../core/format.js";
import type { Message, ToolCall, ToolSpec } from "../core/transcript.js";
import { type ToolName, toolNames, toolSpecs } from "./tool-specs.js";
import type { Workspace } from "./types.js";
import { ToolRefusal, WorkingCopy, workspacePath } from "./working-copy.js";

const MOST_CHARACTERS = 32_000;
const MOST_LINES = 500;
const MATCH_WIDTH = 200;

export interface WorkspaceTools {
  /** What to offer the model. */
  readonly specs: readonly ToolSpec[];
  /** A bad call gives a result with `isError`, which tells the model what to mend. */
  call(call: ToolCall): Extract<Message, { role: "tool" }>;
  /** A copy with the edits so far. Later edits to either are not seen by the other. */
  fork(): WorkspaceTools;
}

type Input = Readonly<Record<string, unknown>>;

const TOOLS: Record<ToolName, (copy: WorkingCopy, input: Input) => string> = { list, tree, read, search, edit, write };

export interface ToolOptions {
  /** Adds `edit` and `write`, which change only this conversation's copy in memory. */
  edits?: boolean;
  /** Replacements for the tools' descriptions, under keys such as `tool.read`. */
  texts?: Readonly<Record<string, string>>;
}

/** The tools for one conversation. */
export function openTools(workspace: Workspace, options: ToolOptions = {}): WorkspaceTools {
  return toolsOver(new WorkingCopy(workspace), options);
}

function toolsOver(copy: WorkingCopy, { edits = false, texts }: ToolOptions): WorkspaceTools {
  return {
    specs: toolSpecs(edits, texts),
    fork: () => toolsOver(copy.fork(), { edits, texts }),
    call(call) {
      try {
        return { role: "tool", toolCallId: call.id, content: carryOut(copy, call, toolNames(edits)) };
      } catch (error) {
        if (!(error instanceof ToolRefusal)) throw error;
        return { role: "tool", toolCallId: call.id, content: error.message, isError: true };
      }
    },
  };
}

function carryOut(copy: WorkingCopy, call: ToolCall, offered: readonly ToolName[]): string {
  const name = offered.find((candidate) => candidate === call.name);
  if (!name) throw new ToolRefusal(`There is no such tool. Use one of: ${offered.join(", ")}.`);
  const input = call.input ?? {};
  if (typeof input !== "object" || Array.isArray(input)) throw new ToolRefusal("The input must be a JSON object.");
  return TOOLS[name](copy, input as Input);
}

function list(copy: WorkingCopy, input: Input): string {
  const { prefix, paths } = under(copy, input);
  const names = paths.map((path) => path.slice(prefix.length)).filter((name) => !name.slice(0, -1).includes("/"));
  return bounded(names) || "The folder is empty.";
}

function tree(copy: WorkingCopy, input: Input): string {
  return bounded(under(copy, input).paths) || "The folder is empty.";
}

function read(copy: WorkingCopy, input: Input): string {
  const { text } = textFile(copy, input);
  const offset = input.offset ?? 0;
  if (typeof offset !== "number" || !Number.isInteger(offset) || offset < 0 || offset > text.length)
    throw new ToolRefusal(`"offset" must be a whole number from 0 to ${text.length}.`);
  const end = characterStart(text, offset + MOST_CHARACTERS);
  const piece = text.slice(characterStart(text, offset), end);
  if (end < text.length) return `${piece}\n[The file goes on. Read it again with offset ${end} for more.]`;
  return piece.trim() === "" ? "[There is no text here.]" : piece;
}

/** For plain text only, so that the time taken is bounded by the size of the workspace. */
function search(copy: WorkingCopy, input: Input): string {
  const query = stringAt(input, "query").toLowerCase();
  if (query === "") throw new ToolRefusal('"query" is empty. Give some text to find.');
  const start = workspacePath(stringAt(input, "path", "."));
  const paths = copy.text(start) === undefined ? under(copy, input).paths : [start];
  const matches: string[] = [];
  for (const path of paths) {
    for (const [index, line] of (copy.text(path) ?? "").split("\n").entries()) {
      const at = line.toLowerCase().indexOf(query);
      if (at >= 0) matches.push(`${path}:${index + 1}: ${excerpt(line, at)}`);
      if (matches.length > MOST_LINES) return bounded(matches);
    }
  }
  return bounded(matches) || "No line holds that text.";
}

function edit(copy: WorkingCopy, input: Input): string {
  const { path, text } = textFile(copy, input);
  const [passage, replacement] = [stringAt(input, "old_text"), stringAt(input, "new_text")];
  const at = passage === "" ? -1 : text.indexOf(passage);
  if (at < 0) throw new ToolRefusal(`"old_text" is not in "${path}". Copy it exactly from the file.`);
  if (text.includes(passage, at + 1))
    throw new ToolRefusal(`"old_text" occurs more than once in "${path}". Include more of the text around it.`);
  copy.write(path, text.slice(0, at) + replacement + text.slice(at + passage.length));
  return `Edited ${path}.`;
}

function write(copy: WorkingCopy, input: Input): string {
  const path = workspacePath(stringAt(input, "path"));
  copy.write(path, stringAt(input, "content"));
  return `Wrote ${path}.`;
}

function stringAt(input: Input, key: string, fallback?: string): string {
  const value = input[key] ?? fallback;
  if (typeof value !== "string") throw new ToolRefusal(`"${key}" must be given, as a string.`);
  return value;
}

function under(copy: WorkingCopy, input: Input): { prefix: string; paths: string[] } {
  const folder = workspacePath(stringAt(input, "path", "."));
  if (!copy.isFolder(folder)) throw new ToolRefusal(`There is no folder "${folder}".`);
  const prefix = folder === "" ? "" : `${folder}/`;
  return { prefix, paths: copy.entries().filter((path) => path.startsWith(prefix) && path !== prefix) };
}

function textFile(copy: WorkingCopy, input: Input): { path: string; text: string } {
  const path = workspacePath(stringAt(input, "path"));
  const text = copy.text(path);
  if (text === null) throw new ToolRefusal(`"${path}" is not text, or is too large to read.`);
  if (text !== undefined) return { path, text };
  throw new ToolRefusal(copy.isFolder(path) ? `"${path || "."}" is a folder.` : `There is no file "${path}".`);
}

function bounded(lines: readonly string[]): string {
  let room = MOST_CHARACTERS;
  const shown = lines.slice(0, MOST_LINES).filter((line) => {
    room -= line.length + 1;
    return room >= 0;
  });
  if (shown.length < lines.length) shown.push(`[Only the first ${formatCount(shown.length)} are shown. Ask for less.]`);
  return shown.join("\n");
}

function excerpt(line: string, at: number): string {
  const start = line.length > MATCH_WIDTH ? Math.max(0, at - MATCH_WIDTH / 4) : 0;
  return line.slice(characterStart(line, start), characterStart(line, start + MATCH_WIDTH));
}

/** Half of a surrogate pair would make the next request invalid. */
function characterStart(text: string, index: number): number {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
}
