import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { codeOf, InputError, messageOf } from "./errors.js";
import { formatBytes } from "./format.js";

const UTF8 = new TextDecoder();

/** Reads a file however an editor or spreadsheet saved it: no byte-order mark, and LF line ends. */
export function readTextFile(file: string, maxBytes: number): string {
  const bytes = readBytes(file, maxBytes);
  refusePointer(bytes, file);
  const text = decodeText(bytes);
  if (text.includes("\0")) throw new InputError("is not a text file. Save it as UTF-8 text.", { file });
  if (isOtherCodePage(bytes))
    throw new InputError('is in an encoding that can\'t be told. Save it as UTF-8 ("CSV UTF-8" in a spreadsheet).', {
      file,
    });
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

const LFS_POINTER = /^version https:\/\/\S+\/spec\/v1\r?\n(ext-.*\r?\n)*oid sha256:/;

/** A clone made without Git LFS has three lines of text in place of each large file. */
export function refusePointer(bytes: Buffer, file: string): void {
  if (bytes.length < 1024 && LFS_POINTER.test(decodeText(bytes)))
    throw new InputError(
      "is a Git LFS pointer, not the file itself. Run `git lfs pull`, or in a workflow give actions/checkout `lfs: true`.",
      { file },
    );
}

export function readBytes(file: string, maxBytes: number, wayOut = "Split it or shorten it."): Buffer {
  let size: number;
  try {
    size = statSync(file).size;
    if (size <= maxBytes) return readFileSync(file);
  } catch (error) {
    throw unreadable(file, error);
  }
  throw new InputError(`is ${formatBytes(size)}, over the limit of ${formatBytes(maxBytes)}. ${wayOut}`, {
    file,
  });
}

export function unreadable(file: string, error: unknown): InputError {
  const causes: Record<string, string> = {
    ENOENT: "does not exist. Check the path.",
    ENOTDIR: "does not exist. Check the path.",
    EISDIR: "is a folder. Name a file in it.",
    EACCES: "may not be read. Check its permissions.",
  };
  return new InputError(causes[codeOf(error) ?? ""] ?? `can't be read: ${messageOf(error)}`, { file });
}

export function decodeText(bytes: Uint8Array): string {
  const wide = utf16Encoding(bytes);
  if (wide) return new TextDecoder(wide).decode(bytes);
  if (isUtf8(bytes)) return UTF8.decode(bytes);
  // Line by line, since one line added by another program must not garble the rest.
  // Without `stream`, Node 20 decodes Windows-1252 as Latin-1 and gets curly quotes and € wrong.
  const legacy = new TextDecoder("windows-1252");
  return linesOf(bytes)
    .map((line) => (isUtf8(line) ? UTF8.decode(line) : legacy.decode(line, { stream: true })))
    .join("\n");
}

function linesOf(bytes: Uint8Array): Buffer[] {
  const lines = Buffer.from(bytes)
    .toString("latin1")
    .replace(/^\xef\xbb\xbf/, "")
    .split("\n");
  return lines.map((line) => Buffer.from(line, "latin1"));
}

/** Western text has its accented letters one or two at a time. In Shift JIS, GBK or Windows-1251, whole words are such bytes. */
function isOtherCodePage(bytes: Uint8Array): boolean {
  if (isUtf8(bytes) || utf16Encoding(bytes)) return false;
  const runs = linesOf(bytes).flatMap((line) =>
    isUtf8(line) ? [] : (line.toString("latin1").match(/[\x80-\xff]+/g) ?? []),
  );
  const inWords = runs.filter((run) => new Set(run).size >= 4);
  return inWords.join("").length > runs.join("").length / 2;
}

/** By the byte-order mark, else by the zero bytes that Latin text leaves on one side. */
export function utf16Encoding(bytes: Uint8Array): "utf-16le" | "utf-16be" | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  const sample = bytes.subarray(0, 512);
  if (!sample.includes(0)) return undefined;
  const zeros = (side: number): number => sample.filter((byte, index) => byte === 0 && index % 2 === side).length;
  const [even, odd] = [zeros(0), zeros(1)];
  if (odd > sample.length / 8 && even <= odd / 8) return "utf-16le";
  if (even > sample.length / 8 && odd <= even / 8) return "utf-16be";
  return undefined;
}
