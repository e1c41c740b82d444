const LONGEST_NAME = 40;

/** An id or a tag that is safe in a file, a filter and a terminal. It may be empty. */
export function toName(written: string): string {
  const words = written.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  return [...words.join("-")].slice(0, LONGEST_NAME).join("").replace(/-$/, "");
}

export function toNames(written: readonly string[]): string[] {
  return [...new Set(written.map(toName))].filter(Boolean);
}

/** Gives each name once, numbering the later ones. */
export function namer(taken: Iterable<string> = []): (wanted: string) => string {
  const used = new Set(taken);
  const counts = new Map<string, number>();
  return (wanted) => {
    let name = wanted;
    while (used.has(name)) {
      counts.set(wanted, (counts.get(wanted) ?? 1) + 1);
      name = `${wanted}-${counts.get(wanted)}`;
    }
    used.add(name);
    return name;
  };
}
