import { hash } from "node:crypto";
import { compareText } from "./format.js";
import { isObject } from "./json.js";

/** 128 bits of SHA-256, in hexadecimal. */
export function digest(text: string): string {
  return hash("sha256", text).slice(0, 32);
}

/** A short digest of plain data, whatever the order of its keys. */
export function fingerprint(value: unknown): string {
  const sorted = (_key: string, item: unknown): unknown =>
    isObject(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => compareText(a, b))) : item;
  return digest(JSON.stringify(value, sorted)).slice(0, 12);
}

/** A non-negative 31-bit seed. */
export function seedFrom(text: string): number {
  return Number.parseInt(digest(text).slice(0, 8), 16) >>> 1;
}
