/** Unlike `Promise.all`, it waits for the rest before it throws, so that no call is paid for and then dropped. */
export async function finishAll(work: readonly Promise<unknown>[]): Promise<void> {
  for (const outcome of await Promise.allSettled(work)) {
    if (outcome.status === "rejected") throw outcome.reason;
  }
}
