import { dirname, extname, resolve } from "node:path";
import type { z } from "zod";
import { describeProblem, InputError, type Place, type Problem } from "../core/errors.js";
import { isObject } from "../core/json.js";
import type { Document, Path } from "./document.js";
import { explainIssue, flattenIssues } from "./issues.js";
import { parseJson } from "./json-document.js";
import { parseYaml } from "./yaml-document.js";

/** Loading goes on past a problem, so that the user sees them all at once. */
export interface Diagnostics {
  problems: Problem[];
  warnings: string[];
}

export function parseDocument(text: string, file: string): Document {
  return extname(file).toLowerCase() === ".json" ? parseJson(text, file) : parseYaml(text, file);
}

/** The whole of a document, with its doubts noted as warnings. */
export function sourceOf(document: Document, diagnostics: Diagnostics): Source {
  diagnostics.warnings.push(...(document.doubts ?? []).map(describeProblem));
  return new Source(document, diagnostics);
}

/** One value in a document, against which problems are reported. */
export class Source {
  readonly document: Document;
  readonly path: Path;
  readonly diagnostics: Diagnostics;
  readonly value: unknown;

  constructor(
    document: Document,
    diagnostics: Diagnostics,
    path: Path = [],
    value: unknown = path.length ? undefined : document.data,
  ) {
    this.document = document;
    this.diagnostics = diagnostics;
    this.path = path;
    this.value = value;
  }

  /** Lines are looked up only when read, since few places are ever shown. */
  get place(): Place {
    const find = (): Place => this.document.place(this.path);
    return {
      file: this.document.file,
      get line() {
        return find().line;
      },
      get column() {
        return find().column;
      },
    };
  }

  /** The key or index under which the value stands. */
  get key(): string {
    return String(this.path.at(-1));
  }

  at(...path: Path): Source {
    let value = this.value;
    for (const part of path) value = isCollection(value) && Object.hasOwn(value, part) ? value[part] : undefined;
    return new Source(this.document, this.diagnostics, [...this.path, ...path], value);
  }

  /** The same place with another value, for a form that is rewritten before it is read. */
  with(value: unknown): Source {
    return new Source(this.document, this.diagnostics, this.path, value);
  }

  /** A list's items; a lone value counts as a list of one, and nothing as a list of none. */
  items(): Source[] {
    if (Array.isArray(this.value)) return this.value.map((_, index) => this.at(index));
    return this.value === undefined || this.value === null ? [] : [this];
  }

  /** A map's values in the order written, which JavaScript forgets for keys that are numbers. */
  entries(): Source[] {
    if (!isObject(this.value)) return [];
    const entries = Object.keys(this.value).map((key) => this.at(key));
    if (!entries.some(({ key }) => /^\d+$/.test(key))) return entries;
    return entries.sort(
      ({ place: a }, { place: b }) => (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0),
    );
  }

  /** A path that was written in this document. */
  resolve(path: string): string {
    return resolve(dirname(this.document.file), path.replaceAll("\\", "/"));
  }

  parse<T>(schema: z.ZodType<T>, otherKeys: readonly string[] = []): T | undefined {
    const first = schema.safeParse(this.value);
    if (first.success) return first.data;
    let result = schema.safeParse(this.value, { reportInput: true, error: (issue) => explainIssue(issue, otherKeys) });
    // YAML and JSON make `id: 7` and `phrases: [443]` numbers, where the user meant text.
    const meantAsText = flattenIssues(result.error?.issues ?? []).filter((issue) => issue.meantAsText);
    if (meantAsText.length > 0) {
      const mended = meantAsText.reduce(
        (value, { path }) => replaceAt(value, path, this.at(...path).asText()),
        this.value,
      );
      result = schema.safeParse(mended, { reportInput: true, error: (issue) => explainIssue(issue, otherKeys) });
    }
    for (const { path, message, namesKey } of flattenIssues(result.error?.issues ?? [])) {
      const key = [...this.path, ...path].findLast((part) => typeof part === "string");
      this.at(...path).problem(namesKey || key === undefined ? message : `${key}: ${message}`);
    }
    return result.data;
  }

  /** A number or boolean as it was typed. */
  asText(): string {
    return this.document.written?.(this.path) ?? String(this.value);
  }

  problem(message: string): undefined {
    this.diagnostics.problems.push({ place: this.place, message });
    return undefined;
  }

  warn(message: string): void {
    this.diagnostics.warnings.push(describeProblem({ place: this.place, message }));
  }

  /** Reads something that this value names. A problem that has no line of its own is reported here. */
  attempt<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      for (const problem of error.problems) {
        if (problem.place?.line === undefined) this.problem(describeProblem(problem).replace("  ", " "));
        else this.diagnostics.problems.push(problem);
      }
      return undefined;
    }
  }
}

function isCollection(value: unknown): value is Record<string | number, unknown> {
  return typeof value === "object" && value !== null;
}

function replaceAt(value: unknown, [part, ...rest]: Path, replacement: string): unknown {
  if (part === undefined || !isCollection(value)) return replacement;
  const inner = replaceAt(value[part], rest, replacement);
  return Array.isArray(value) ? value.with(Number(part), inner) : { ...value, [part]: inner };
}

/** For looking at a document whose problems are of no concern, or are read from it afterwards. */
export function rootOf(document: Document): Source {
  return new Source(document, { problems: [], warnings: [] });
}
