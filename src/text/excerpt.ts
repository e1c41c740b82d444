import type { Span } from "../core/rule.js";

const LONGEST = 80;
const CONTEXT = 20;

/** A short quotation on one line. It is a copy: a slice would keep the whole reply in memory. */
export function excerpt(text: string, longest = LONGEST): string {
  const start = text.trimStart().slice(0, longest * 4);
  const characters = [...start.replace(/\s+/g, " ").trimEnd()];
  return `"${characters.slice(0, longest).join("")}${characters.length > longest ? "…" : ""}"`;
}

/** A place in a text, with a little of what stands on each side. */
export function excerptAround(text: string, [start, end]: Span): string {
  return excerpt(text.slice(Math.max(0, start - CONTEXT), end + CONTEXT).replace(/^\p{Cs}|\p{Cs}$/gu, ""));
}

const LONGEST_SLUG = 32;

/** The opening words in lower case, joined by hyphens, for an id. */
export function slug(text: string): string {
  const words = text
    .slice(0, 200)
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, " ")
    .trim();
  return [...words].slice(0, LONGEST_SLUG).join("").trim().replaceAll(" ", "-");
}
