const LONGEST = 60;

/** The way out of a misspelt name: the nearest choice, else all of them. */
export function suggest(typed: string, choices: readonly string[]): string {
  const meant = nearest(typed, choices, Math.max(1, Math.floor(Math.min(typed.length, LONGEST) / 3)));
  if (meant !== undefined) return `Did you mean "${meant}"?`;
  if (choices.length === 0) return "There are none to choose from.";
  return `Use one of: ${choices.slice(0, 40).join(", ")}${choices.length > 40 ? ", …" : "."}`;
}

export function nearest(typed: string, choices: readonly string[], mostEdits: number): string | undefined {
  const word = typed.toLowerCase().slice(0, LONGEST);
  let found: string | undefined;
  let least = mostEdits + 1;
  for (const choice of choices) {
    const distance = editDistance(word, choice.toLowerCase());
    if (distance < least) [found, least] = [choice, distance];
  }
  return found;
}

/** Insertions, deletions, substitutions and swaps of neighbours. */
function editDistance(a: string, b: string): number {
  let earlier: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      row[j] = Math.min(
        (previous[j] ?? 0) + 1,
        (row[j - 1] ?? 0) + 1,
        (previous[j - 1] ?? 0) + (a[i - 1] === b[j - 1] ? 0 : 1),
        swapped ? (earlier[j - 2] ?? 0) + 1 : Number.POSITIVE_INFINITY,
      );
    }
    [earlier, previous] = [previous, row];
  }
  return previous[b.length] ?? 0;
}
