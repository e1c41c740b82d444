/** A provider's own form of a reply repeats its text. On disk that copy is blank, and a path says where it was. */

export type Path = (string | number)[];

export function pathOf(text: string, value: unknown): Path | undefined {
  if (value === text) return [];
  if (typeof value !== "object" || value === null) return undefined;
  for (const [key, item] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const rest = pathOf(text, item);
    if (rest) return [key, ...rest];
  }
  return undefined;
}

/** A copy of `value` with `text` at the path. */
export function withTextAt(value: unknown, [key, ...rest]: Path, text: string): unknown {
  if (key === undefined) return text;
  if (typeof value !== "object" || value === null) return value;
  const replace = (item: unknown, at: string | number): unknown => (at === key ? withTextAt(item, rest, text) : item);
  return Array.isArray(value)
    ? value.map(replace)
    : Object.fromEntries(Object.entries(value).map(([at, item]) => [at, replace(item, at)]));
}
