import { closeSync, openSync, readSync } from "node:fs";
import { InputError } from "../core/errors.js";
import { formatBytes } from "../core/format.js";
import { LIMITS } from "../core/limits.js";
import { decodeText, refusePointer, unreadable, utf16Encoding } from "../core/text-file.js";

const NEWLINE = 10;
const CHUNK_BYTES = 256 * 1024;

export interface TextLine {
  text: string;
  /** From 1. */
  line: number;
  /** False for a last line with no newline after it. */
  isEnded: boolean;
}

export function tooLong(file: string, line: number): InputError {
  return new InputError(
    `has a record over the limit of ${formatBytes(LIMITS.recordedLineBytes)}. Put each conversation on a line of its own.`,
    { file, line },
  );
}

/** The lines that hold anything, one at a time, in any encoding and with any line ends. */
export function* textLines(file: string): Generator<TextLine> {
  let line = 0;
  let pending: Buffer[] = [];
  let pendingBytes = 0;
  function* take(tail: Buffer, isEnded: boolean): Generator<TextLine> {
    const bytes = pending.length > 0 ? Buffer.concat([...pending, tail]) : tail;
    [pending, pendingBytes] = [[], 0];
    // JSON has no bare carriage return inside a string, so each one ends a line.
    for (const text of decodeText(bytes).replace(/\r$/, "").split("\r")) {
      line++;
      if (/[^\s\0]/.test(text)) yield { text, line, isEnded };
    }
  }
  for (const chunk of narrowChunks(file)) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      yield* take(chunk.subarray(start, end), true);
      start = end + 1;
    }
    pending.push(chunk.subarray(start));
    pendingBytes += chunk.length - start;
    if (pendingBytes > LIMITS.recordedLineBytes) throw tooLong(file, line + 1);
  }
  yield* take(Buffer.alloc(0), false);
}

/** The file's bytes, with UTF-16 turned into UTF-8 so that a newline is always one byte. */
function* narrowChunks(file: string): Generator<Buffer> {
  let decoder: TextDecoder | null | undefined;
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    for (;;) {
      const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
      const chunk = buffer.subarray(0, readSync(descriptor, buffer));
      if (chunk.length === 0) return;
      if (decoder === undefined) {
        refusePointer(chunk, file);
        const encoding = utf16Encoding(chunk);
        decoder = encoding ? new TextDecoder(encoding) : null;
      }
      yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
    }
  } catch (error) {
    throw error instanceof InputError ? error : unreadable(file, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
