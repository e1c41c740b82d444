import { closeSync, openSync, rmSync } from "node:fs";
import { readAt, writeAll } from "./durable.js";

const BUFFER_BYTES = 256 * 1024;
const MOST_BYTES_PER_CHARACTER = 3;
const MOST_WAITING_CHARACTERS = 4 * 1024 * 1024;

/**
 * Writes numbered pieces in order, whatever order they come in. Pieces that run far ahead wait on disk, so that one
 * slow trial neither holds the others up nor makes memory grow.
 */
export class OrderedFile {
  private readonly path: string;
  private readonly descriptor: number;
  private readonly complete?: (text: string, index: number) => string;
  private readonly waiting = new Map<number, string | { offset: number; length: number }>();
  private waitingCharacters = 0;
  private overflow?: { descriptor: number; size: number };
  private next = 0;
  private readonly buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  private buffered = 0;
  private isOpen = true;

  /** `complete` may change each piece once its turn has come. */
  constructor(path: string, header = "", complete?: (text: string, index: number) => string) {
    this.complete = complete;
    this.path = path;
    this.descriptor = openSync(path, "w");
    this.write(header);
  }

  put(index: number, text: string): void {
    if (index !== this.next) {
      this.hold(index, text);
      return;
    }
    this.append(text, index);
    while (this.waiting.has(++this.next)) this.append(this.take(this.next), this.next);
  }

  /** Pieces that never came are passed over. */
  finish(): void {
    for (const index of [...this.waiting.keys()].sort((a, b) => a - b)) this.append(this.take(index), index);
    this.flush();
    this.close();
  }

  close(): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    closeSync(this.descriptor);
    if (this.overflow) closeSync(this.overflow.descriptor);
    rmSync(`${this.path}-ahead`, { force: true });
  }

  private hold(index: number, text: string): void {
    if (this.waitingCharacters + text.length <= MOST_WAITING_CHARACTERS || text === "") {
      this.waiting.set(index, text);
      this.waitingCharacters += text.length;
      return;
    }
    this.overflow ??= { descriptor: openSync(`${this.path}-ahead`, "w+"), size: 0 };
    const bytes = Buffer.from(text);
    writeAll(this.overflow.descriptor, bytes);
    this.waiting.set(index, { offset: this.overflow.size, length: bytes.length });
    this.overflow.size += bytes.length;
  }

  private take(index: number): string {
    const piece = this.waiting.get(index) ?? "";
    this.waiting.delete(index);
    if (typeof piece === "string") {
      this.waitingCharacters -= piece.length;
      return piece;
    }
    return this.overflow ? readAt(this.overflow.descriptor, piece.offset, piece.length).toString() : "";
  }

  private append(text: string, index: number): void {
    this.write(this.complete?.(text, index) ?? text);
  }

  private write(text: string): void {
    const mostBytes = text.length * MOST_BYTES_PER_CHARACTER;
    if (this.buffered + mostBytes > BUFFER_BYTES) this.flush();
    if (mostBytes > BUFFER_BYTES) writeAll(this.descriptor, Buffer.from(text));
    else this.buffered += this.buffer.write(text, this.buffered);
  }

  private flush(): void {
    writeAll(this.descriptor, this.buffer.subarray(0, this.buffered));
    this.buffered = 0;
  }
}
