import type { z } from "zod";
import { suggest } from "../core/suggest.js";
import type { Path } from "./document.js";

export interface FlatIssue {
  path: Path;
  message: string;
  /** The message already says which key it is about. */
  namesKey: boolean;
  /** A number or boolean stands where text is wanted. */
  meantAsText: boolean;
}

const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a map of keys",
  record: "a map of keys",
  null: "null",
};

/** Plain wording for a schema's complaints. A message that the schema itself sets comes first. */
export function explainIssue(issue: z.core.$ZodRawIssue, otherKeys: readonly string[]): string | undefined {
  switch (issue.code) {
    case "unrecognized_keys": {
      const known = [...keysOf(issue), ...otherKeys];
      return issue.keys.map((key) => unknownKey(key, issue.input?.[key], known)).join("\n");
    }
    case "invalid_type": {
      const keys = keysOf(issue);
      const kind = KINDS[issue.expected] ?? issue.expected;
      return expected(keys.length > 0 ? `${kind} (${keys.join(", ")})` : kind, issue.input);
    }
    case "invalid_value": {
      const choices = issue.values.map(String);
      if (typeof issue.input !== "string") return expected(choices.join(" or "), issue.input);
      return `"${issue.input.slice(0, 60)}" is not a choice. ${suggest(issue.input, choices)}`;
    }
    case "invalid_union": {
      const kinds = issue.errors.flat().flatMap(kindsWanted);
      return expected([...new Set(kinds)].join(" or ") || "another form", issue.input);
    }
    case "too_small":
      if (issue.origin === "string" || issue.origin === "array") return "is empty. Fill it in, or leave it out.";
      return `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}.`;
    case "too_big":
      return issue.origin === "number"
        ? `must be ${issue.inclusive ? "at most" : "less than"} ${issue.maximum}.`
        : undefined;
    default:
      return undefined;
  }
}

function keysOf(issue: z.core.$ZodRawIssue): string[] {
  return Object.keys((issue.inst as z.ZodObject | undefined)?.shape ?? {});
}

/** YAML makes a key of the words before an unquoted colon, and of those after a comma within braces. */
export function unknownKey(key: string, value: unknown, known: readonly string[]): string {
  const wayOut = suggest(key, known);
  const mayBeText = !wayOut.startsWith("Did you mean") && (value === null || /^\p{Lu}|\s/u.test(key));
  const advice = mayBeText
    ? `If it is part of some text, put that text in quotes. ${wayOut.replace("Use", "Otherwise use")}`
    : wayOut;
  return `unknown key ${JSON.stringify(key.slice(0, 60))}. ${advice}`;
}

function kindsWanted(issue: z.core.$ZodIssue): string[] {
  if (issue.path.length > 0) return [];
  // Only a suite in code can give a function, and its types say where.
  if (issue.code === "invalid_type" && issue.expected === "function") return [];
  if (issue.code === "invalid_type") return [KINDS[issue.expected] ?? issue.expected];
  if (issue.code === "invalid_union") return issue.errors.flat().flatMap(kindsWanted);
  return issue.code === "invalid_value" ? issue.values.map((value) => `"${String(value)}"`) : [];
}

function expected(kind: string, found: unknown): string {
  if (found === undefined) return `is missing. Add this key, with ${kind} as its value.`;
  if (found === null) return `has no value. Give ${kind}.`;
  if (Array.isArray(found)) return `must be ${kind}, not a list.`;
  if (typeof found === "function") return `must be ${kind}, not a function.`;
  if (found instanceof Promise) return `must be ${kind}, not a promise. Await it.`;
  const shown =
    typeof found === "object"
      ? "a map of keys"
      : typeof found === "string"
        ? JSON.stringify(found.slice(0, 60))
        : found;
  return `must be ${kind}, not ${shown}. ${mendOf(kind, found)}`.trim();
}

function mendOf(kind: string, found: unknown): string {
  if (typeof found === "object" && /^text\b/.test(kind)) return 'Put quotes around text that holds ": ".';
  if (typeof found === "string" && /^(-?\d+(\.\d+)?|true|false)$/.test(found) && /number|true/.test(kind))
    return "Remove the quotes.";
  return kind === "a list" ? "Put [ ] around it." : "";
}

/** Of a value with several allowed forms, only the complaints about the form that the user was writing are kept. */
export function flattenIssues(issues: readonly z.core.$ZodIssue[], base: Path = []): FlatIssue[] {
  return issues.flatMap((issue): FlatIssue[] => {
    const path = [...base, ...(issue.path as Path)];
    if (issue.code === "unrecognized_keys") {
      const messages = issue.message.split("\n");
      return issue.keys.map((key, index) => ({
        path: [...path, key],
        message: messages[index] ?? issue.message,
        namesKey: true,
        meantAsText: false,
      }));
    }
    const form = issue.code === "invalid_union" ? issue.errors.find((errors) => !errors.some(isWrongForm)) : undefined;
    if (form) return flattenIssues(form, path);
    const isScalar = typeof issue.input === "number" || typeof issue.input === "boolean";
    const meantAsText = isScalar && kindsWanted({ ...issue, path: [] }).includes("text");
    return [{ path, message: issue.message, namesKey: false, meantAsText }];
  });
}

function isWrongForm(issue: z.core.$ZodIssue): boolean {
  if (issue.path.length > 0) return false;
  if (issue.code === "invalid_union") return issue.errors.every((errors) => errors.some(isWrongForm));
  return issue.code === "invalid_type" || issue.code === "invalid_value";
}
