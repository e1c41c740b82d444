import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const TEXT = String.raw`\.(?:md|mdc|txt|prompt)$`;
/** Folders and the names to look for in them, likeliest first. */
const USUAL_PLACES: [string, RegExp][] = [
  [".", new RegExp(`^(?:system[-_ .]?prompt|system|prompt)${TEXT}`, "i")],
  [".", /^CLAUDE\.md$/],
  [".", /^(?:AGENTS\.md|GEMINI\.md|\.cursorrules|\.windsurfrules|\.clinerules)$/],
  [".claude", /^CLAUDE\.md$/],
  [".github", /^copilot-instructions\.md$/],
  ...[".claude/output-styles", "prompts", "variants", ".cursor/rules", ".claude/agents"].map(
    (folder): [string, RegExp] => [folder, new RegExp(`^(?!readme).*${TEXT}`, "i")],
  ),
];

export const STARTER_PROMPT = `You are Quill, an assistant that helps people with their writing.

- Answer in at most 80 words.
- Never use emoji or em dashes.
- Never open with "Great question".
- Give your own view when you are asked for it.
`;

/** The prompt files that a project keeps where people and coding agents usually do. */
export function findPrompts(project: string): string[] {
  return USUAL_PLACES.flatMap(([folder, name]) =>
    entriesOf(join(project, folder))
      .filter((entry) => name.test(entry))
      .map((entry) => join(project, folder, entry))
      .filter(hasText),
  );
}

function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}

function hasText(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() === true && stats.size > 0;
}
