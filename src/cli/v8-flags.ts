import { setFlagsFromString } from "node:v8";

const SHORT_RUN_MS = 2000;
/** How much of a function's bytecode runs between looks at whether to optimise it. */
const INTERRUPT_BUDGET = { usual: 66 * 1024, inShortRun: 400 * 1024 };

/** Once a flag has changed, V8 rejects the compiled code that ships with Node's own modules, so these come first. */
const NEEDED_MODULES = ["node:crypto", "node:os", "node:perf_hooks", "node:timers/promises", "node:tty", "node:util"];

export async function tuneV8(): Promise<void> {
  await Promise.all(NEEDED_MODULES.map((name) => import(name)));
  // V8 lets garbage grow to several times the live heap before it collects, which a run of 100,000 calls would feel.
  setFlagsFromString("--heap-growing-percent=25");
  // The rest is for Node 20. Later versions have other flags, and would complain of these.
  if (!process.versions.v8.startsWith("11.3.")) return;
  // Optimising takes half of a short run's CPU time, and pays only in a long one.
  setFlagsFromString(`--interrupt-budget=${INTERRUPT_BUDGET.inShortRun} --semi-space-growth-factor=16`);
  setTimeout(() => setFlagsFromString(`--interrupt-budget=${INTERRUPT_BUDGET.usual}`), SHORT_RUN_MS).unref();
}
