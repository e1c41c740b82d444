import { EXIT } from "../core/errors.js";

/** `npx` passes on a Ctrl-C that its child has already had, so two this close together are one. */
const ECHO_MS = 1000;

/** The first Ctrl-C ends the run and writes what finished; another leaves at once. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  let first: number | undefined;
  const onSignal = (): void => {
    first ??= performance.now();
    if (performance.now() - first > ECHO_MS) process.exit(EXIT.interrupted);
    controller.abort();
  };
  process.on("SIGINT", onSignal).on("SIGTERM", onSignal);
  return controller.signal;
}
