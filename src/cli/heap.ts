// Once a flag has changed, V8 rejects the compiled code that ships with Node's own modules, so the largest comes first.
import "node:crypto";
import { setFlagsFromString } from "node:v8";

/** V8 lets garbage grow to several times the live heap before it collects, which a run of 100,000 calls would feel. */
export function limitGarbage(): void {
  setFlagsFromString("--heap-growing-percent=40");
}
