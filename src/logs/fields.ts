import { basename } from "node:path";
import { InputError, type Problem } from "../core/errors.js";
import { isObject, type JsonObject } from "../core/json.js";
import { suggest } from "../core/suggest.js";
import { parseEmbedded } from "./json-values.js";

const NAMES = ["task", "model", "variant", "reminder", "repeat", "tags"] as const;
const PARTS = [
  "messages",
  "prompt",
  "response",
  "system",
  "tools",
  "error",
  "latency",
  "conversation",
  "role",
  "content",
] as const;
const FIELDS: readonly string[] = [...PARTS, ...NAMES];

type Field = (typeof NAMES)[number] | (typeof PARTS)[number];

/** Where a log keeps each thing, as a path such as `data.turns[0].text`. `$file` is the file's name. */
export type LogFields = Partial<Record<Field, string>>;

/** Looks up a log's own field names, and remembers which were never there. */
export class FieldMap {
  private readonly paths: LogFields;
  private readonly unused: Set<string>;

  constructor(paths: LogFields = {}) {
    this.paths = paths;
    this.unused = new Set(Object.keys(paths).filter((field) => this.has(field as Field)));
    for (const field of this.unused)
      if (!FIELDS.includes(field))
        throw new InputError(`--field: "${field}" is not a field. ${suggest(field, FIELDS)}`);
  }

  has(...fields: Field[]): boolean {
    return fields.some((field) => this.paths[field] !== undefined);
  }

  get hasNames(): boolean {
    return this.has(...NAMES);
  }

  describe(field: Field): string {
    return `--field ${field}=${this.paths[field]}`;
  }

  get(field: Field, record: unknown, file = ""): unknown {
    const path = this.paths[field];
    if (path === undefined) return undefined;
    if (field === "error" && path === "none") return void this.unused.delete(field);
    const value =
      path === "$file" ? basename(file).replace(/\.\w+$/, "") : valueAt(record, path.replace(/\[(-?\d+)\]/g, ".$1"));
    if (value !== undefined) this.unused.delete(field);
    return value;
  }

  /** What the record says of its task and arm, under our own keys. */
  names(record: unknown, file: string): JsonObject {
    return Object.fromEntries(NAMES.map((field) => [field, this.get(field, record, file)]));
  }

  /** The message with its role and content under our own keys. */
  message(raw: unknown): unknown {
    if (!isObject(raw) || !this.has("role", "content")) return raw;
    const [role, content] = [this.get("role", raw), this.get("content", raw)];
    return { ...raw, ...(role !== undefined && { role }), ...(content !== undefined && { content }) };
  }

  problems(): Problem[] {
    return [...this.unused].map((field) => ({
      message: `${this.describe(field as Field)} matches nothing in any record. Check the path against a line of the log.`,
    }));
  }
}

/** A key may itself hold dots, and a string on the way may hold JSON. */
function valueAt(written: unknown, path: string): unknown {
  const holder = typeof written === "string" ? parseEmbedded(written) : written;
  const parts = path.split(".");
  for (let count = parts.length; count > 0; count--) {
    const key = parts.slice(0, count).join(".");
    const own = isObject(holder) && Object.hasOwn(holder, key) ? holder[key] : undefined;
    const value = Array.isArray(holder) && /^-?\d+$/.test(key) ? holder.at(Number(key)) : own;
    if (value === undefined) continue;
    return count === parts.length || value === null ? value : valueAt(value, parts.slice(count).join("."));
  }
  return undefined;
}
