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
      const known = [...Object.keys((issue.inst as z.ZodObject | undefined)?.shape ?? {}), ...otherKeys];
      return issue.keys.map((key) => `unknown key "${key}". ${suggest(key, known)}`).join("\n");
    }
    case "invalid_type":
      return expected(KINDS[issue.expected] ?? issue.expected, issue.input);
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

function kindsWanted(issue: z.core.$ZodIssue): string[] {
  if (issue.path.length > 0) return [];
  if (issue.code === "invalid_type") return [KINDS[issue.expected] ?? issue.expected];
  if (issue.code === "invalid_union") return issue.errors.flat().flatMap(kindsWanted);
  return issue.code === "invalid_value" ? issue.values.map((value) => `"${String(value)}"`) : [];
}

function expected(kind: string, found: unknown): string {
  if (found === undefined) return `is missing. Give ${kind}.`;
  if (found === null) return `has no value. Give ${kind}.`;
  if (typeof found !== "object") return `must be ${kind}, not ${JSON.stringify(found).slice(0, 60)}.`;
  if (Array.isArray(found)) return `must be ${kind}, not a list.`;
  return `must be ${kind}, not a map of keys.${kind.includes("text") ? ' Put quotes around text that holds ": ".' : ""}`;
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
