import { setFlagsFromString } from "node:v8";

const SHORT_RUN_MS = 2000;
/** Optimising takes much of a short run's CPU time, so at first V8 does it for fewer functions, and less thoroughly. */
const OPTIMISING = {
  atFirst: "--interrupt-budget=204800 --max-inlined-bytecode-size-cumulative=120 --no-turbo-loop-peeling",
  asUsual: "--interrupt-budget=67584 --max-inlined-bytecode-size-cumulative=920 --turbo-loop-peeling",
};

/** Once a flag has changed, V8 rejects the compiled code that ships with Node's own modules, so these come first. */
const NEEDED_MODULES = ["node:crypto", "node:os", "node:perf_hooks", "node:timers/promises", "node:tty", "node:util"];

export async function tuneV8(): Promise<void> {
  await Promise.all(NEEDED_MODULES.map((name) => import(name)));
  // V8 lets garbage grow to several times the live heap before it collects, which a run of 100,000 calls would feel.
  setFlagsFromString("--heap-growing-percent=25");
  // The rest is for Node 20. Later versions have other flags, and would complain of these.
  if (!process.versions.v8.startsWith("11.3.")) return;
  setFlagsFromString(`${OPTIMISING.atFirst} --semi-space-growth-factor=16`);
  setTimeout(() => setFlagsFromString(OPTIMISING.asUsual), SHORT_RUN_MS).unref();
}
