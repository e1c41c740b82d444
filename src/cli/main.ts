#!/usr/bin/env node
import { CommanderError } from "commander";
import { codeOf, EXIT, InputError, messageOf, RunStopped } from "../core/errors.js";
import { redact, secretsIn } from "../core/redact.js";
import { note } from "./output.js";

// A reader that has seen enough, such as `head`, is no failure.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error) => {
    if (codeOf(error) !== "EPIPE") throw error;
  });
}

// Node would exit with 1 after an error in a timer or a stray promise, its own or a user's check's.
process.on("uncaughtException", (error) => {
  const code = explain(error);
  hasEnded = true;
  process.exit(code);
});

// Nor may a check that calls `process.exit`, or that waits for ever, pass for a verdict.
let hasEnded = false;
process.on("exit", (code) => {
  if (hasEnded || code === EXIT.interrupted) return;
  note("promptstat stopped before it had finished. A module of yours may have called process.exit, or never returned.");
  process.exitCode = EXIT.incomplete;
});

try {
  const { createProgram } = await import("./program.js");
  await createProgram()
    .hook("preAction", async () => (await import("./v8-flags.js")).tuneV8())
    .parseAsync();
} catch (error) {
  process.exitCode = explain(error);
}
hasEnded = true;

/** Never 1, which a script takes for a failed gate. */
function explain(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
  if (error instanceof RunStopped) {
    note(redact(error.message, secretsIn(process.env)));
    return EXIT.incomplete;
  }
  const isMachines =
    error instanceof Error && ("syscall" in error || /out of memory|allocation failed/i.test(error.message));
  const isExpected = error instanceof InputError || isMachines;
  const text =
    isExpected || !(error instanceof Error) ? messageOf(error) : `promptstat failed, which is a bug: ${error.stack}`;
  note(redact(text, secretsIn(process.env)));
  if (error instanceof InputError) return EXIT.badInput;
  if (isExpected) note("Every reply so far is in the cache. Mend that, and run the same command to go on.");
  return EXIT.incomplete;
}
