#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";
import { CommanderError } from "commander";
import { codeOf, EXIT, InputError, messageOf } from "../core/errors.js";
import { redact, secretsIn } from "../core/redact.js";
import { note } from "./output.js";
import { createProgram } from "./program.js";

// V8 lets garbage grow to several times the live heap before it collects, which a run of 100,000 calls would feel.
setFlagsFromString("--heap-growing-percent=40");

// A reader that has seen enough, such as `head`, is no failure.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error) => {
    if (codeOf(error) !== "EPIPE") throw error;
  });
}

try {
  await createProgram().parseAsync();
} catch (error) {
  process.exitCode = explain(error);
}

/** Never 1, which a script takes for a failed gate. */
function explain(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
  const isExpected = error instanceof InputError || (error instanceof Error && "syscall" in error);
  const text =
    isExpected || !(error instanceof Error) ? messageOf(error) : `promptstat failed, which is a bug: ${error.stack}`;
  note(redact(text, secretsIn(process.env)));
  if (error instanceof InputError) return EXIT.badInput;
  if (isExpected) note("Every reply so far is in the cache. Mend that, and run the same command to go on.");
  return EXIT.incomplete;
}
