import { InputError } from "../core/errors.js";
import { suggest } from "../core/suggest.js";

/** Filters of one kind add up; filters of different kinds narrow each other. */
export function readFilters<Kind extends string>(
  names: Record<Kind, string[]>,
  filters: readonly string[],
): Map<Kind, Set<string>> {
  const chosen = new Map<Kind, Set<string>>();
  const all = Object.keys(names) as Kind[];
  const stating = new RegExp(`^(${all.join("|")})s?[=:](.*)$`, "s");
  for (const filter of filters) {
    const [, stated, patterns = filter] = stating.exec(filter) ?? [];
    const kinds = all.filter((kind) => stated === undefined || kind === stated);
    const isOneName = kinds.some((kind) => names[kind].includes(patterns));
    for (const pattern of isOneName ? [patterns] : patterns.split(",").map((part) => part.trim())) {
      const [kind, other] = kinds.filter((candidate) => names[candidate].some((name) => matches(name, pattern)));
      if (!kind) {
        const choices = kinds.flatMap((candidate) => names[candidate]);
        throw new InputError(
          `--filter: no ${stated ?? `${all.slice(0, -1).join(", ")} or ${all.at(-1)}`} is called "${pattern}". ${suggest(pattern, choices)}`,
        );
      }
      if (other)
        throw new InputError(
          `--filter: "${pattern}" is both a ${kind} and a ${other}. Write ${kind}=${pattern} or ${other}=${pattern}.`,
        );
      chosen.set(kind, new Set([...(chosen.get(kind) ?? []), ...names[kind].filter((name) => matches(name, pattern))]));
    }
  }
  return chosen;
}

function matches(name: string, pattern: string): boolean {
  const [head = "", ...parts] = pattern.split("*");
  const tail = parts.pop();
  if (tail === undefined) return name === pattern;
  let from = head.length;
  for (const part of parts) {
    const found = name.indexOf(part, from);
    if (found < 0) return false;
    from = found + part.length;
  }
  return name.startsWith(head) && name.slice(from).endsWith(tail);
}
