/** Matches the character that stands for a quotation in a statement. */
export const QUOTE = "[\\ue000-\\uf8ff]";

/** An optional "Tone: " before an instruction. */
export const LABEL = "(?:[\\w -]{1,20}: )?";

export function oneOf(...choices: string[]): string {
  return `(?:${choices.join("|")})`;
}

/** Any of these words or phrases, which are parted by commas and may each be a pattern. */
export function words(list: string): string {
  return `\\b${oneOf(...list.split(/,\s+/))}\\b`;
}

/** The template of the first pattern that matches, with `$1` filled in. */
export function firstMatch(table: readonly [RegExp, string][], text: string): string | undefined {
  for (const [pattern, template] of table) {
    const match = pattern.exec(text);
    if (match) return template.replace("$1", match[1] ?? "");
  }
  return undefined;
}

/** Whether the text has no word but those that the global pattern matches. */
export function holdsOnly(text: string, allowed: RegExp): boolean {
  return !/[\p{L}\p{N}\p{Co}]/u.test(text.replace(allowed, ""));
}
