// Once a flag has changed, V8 rejects the compiled code that ships with Node's own modules, so the largest comes first.
import "node:crypto";
import { setFlagsFromString } from "node:v8";

export function tuneV8(): void {
  // V8 lets garbage grow to several times the live heap before it collects, which a run of 100,000 calls would feel.
  setFlagsFromString("--heap-growing-percent=40");
  // Node 20's V8 optimises so early that half of a short run's CPU time goes to compiling, and it grows the space for
  // new objects slowly. Later versions have other flags, and would complain of these.
  if (process.versions.v8.startsWith("11.3."))
    setFlagsFromString("--interrupt-budget=400000 --semi-space-growth-factor=16");
}
