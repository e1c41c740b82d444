const FENCED = /^\s*?(?<=^|\n)(---[ \t]*\n((?:[^\n]*\n)*?)(?:---|\.\.\.))[ \t]*(?:\n|$)/;
const KEY = /^[ \t]*["']?([\p{L}_$][\p{L}\p{N}_.-]*)["']?[ \t]*:(?:\s|$)/u;
/** Keys that the hosts of prompt files define. One of them settles it, however broken the rest is. */
const HOST_KEY = /^(?:name|description|globs|alwaysApply|applyTo|tools|model|keep-coding-instructions)[ \t]*:/;

/** Front matter is told by its shape and never parsed, since much of it is not valid YAML. */
export function splitFrontMatter(text: string): { frontMatter?: string; body: string } {
  const [whole, frontMatter, inside = ""] = FENCED.exec(text) ?? [];
  if (!whole || !looksLikeSettings(inside.split("\n").slice(0, -1))) return { body: text };
  return { frontMatter, body: text.slice(whole.length) };
}

/** As against prose between two horizontal rules. */
function looksLikeSettings(lines: readonly string[]): boolean {
  if (lines.every(isBlank) || lines.some((line) => HOST_KEY.test(line))) return true;
  const content = lines.filter((line) => !isBlank(line) && !line.startsWith("#"));
  const firstKey = KEY.exec(content[0] ?? "")?.[1];
  if (!firstKey) return false;
  // "Title: Notes" and "Important: be brief" look alike, so a capital needs the rest to be a solid block of settings.
  return !/^\p{Lu}/u.test(firstKey) || lines.every((line) => KEY.test(line) || /^(?:[ \t]+\S|- |#)/.test(line));
}

function isBlank(line: string): boolean {
  return line.trim() === "";
}

/** The first line of a key's value, without its quotes or a comment. */
export function settingIn(frontMatter: string, key: string): string | undefined {
  const value = new RegExp(`^${key}[ \\t]*:[ \\t]*(?:[>|][+-]?\\s+)?(.*)`, "m").exec(frontMatter)?.[1]?.trim() ?? "";
  return /^(["'])(.*)\1/.exec(value)?.[2] ?? (value.split(/(?:^| )#/)[0]?.trim() || undefined);
}

/** The model that an agent file asks for. `inherit` asks for the parent's, and so names none. */
export function modelIn(frontMatter: string): string | undefined {
  const model = settingIn(frontMatter, "model")?.split(/\s/)[0];
  return model && !["inherit", "null", "~"].includes(model) ? model : undefined;
}
