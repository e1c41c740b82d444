const LONGEST = 80;

/** A short quotation on one line. It is a copy: a slice would keep the whole reply in memory. */
export function excerpt(text: string, longest = LONGEST): string {
  const start = text.trimStart().slice(0, longest * 4);
  const characters = [...start.replace(/\s+/g, " ").trimEnd()];
  return `"${characters.slice(0, longest).join("")}${characters.length > longest ? "…" : ""}"`;
}
