/** Unlike `Promise.all`, it waits for the rest before it throws, so that no call is paid for and then dropped. */
export async function finishAll(work: readonly Promise<unknown>[]): Promise<void> {
  for (const outcome of await Promise.allSettled(work)) {
    if (outcome.status === "rejected") throw outcome.reason;
  }
}

/** Undefined if the time runs out or `stop` fires first. A user's code may ignore its signal, so it is not waited for. */
export async function withinTime<Value>(
  milliseconds: number,
  stop: AbortSignal,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<{ value: Value } | undefined> {
  if (stop.aborted) return undefined;
  const attempt = new AbortController();
  const abort = (): void => attempt.abort();
  const timer = setTimeout(abort, milliseconds);
  stop.addEventListener("abort", abort);
  try {
    return await new Promise((resolve, reject) => {
      attempt.signal.addEventListener("abort", () => resolve(undefined));
      work(attempt.signal).then((value) => resolve({ value }), reject);
    });
  } finally {
    clearTimeout(timer);
    stop.removeEventListener("abort", abort);
  }
}

/** Producers that are this far ahead of the reader wait, so that memory does not grow with a slow one. */
const MOST_UNREAD = 32;

export interface Outlet<Item> {
  put(item: Item): Promise<void> | void;
  /** The reader has left, so no more work should start. */
  readonly isClosed: boolean;
}

/** Yields what concurrent work puts out. However the reader leaves, the work under way is waited for. */
export async function* streamOf<Item>(produce: (outlet: Outlet<Item>) => Promise<void>): AsyncGenerator<Item> {
  let unread: Item[] = [];
  let isDone = false;
  let wakeReader = (): void => {};
  const waitingProducers: (() => void)[] = [];
  const wakeProducers = (): void => {
    for (const wake of waitingProducers.splice(0)) wake();
  };
  const outlet = {
    isClosed: false,
    put(item: Item): Promise<void> | void {
      if (outlet.isClosed) return;
      wakeReader();
      if (unread.push(item) >= MOST_UNREAD) return new Promise((wake) => waitingProducers.push(wake));
    },
  };
  const work = produce(outlet);
  const ended = Promise.allSettled([work]).then(() => {
    isDone = true;
    wakeReader();
  });
  try {
    while (unread.length > 0 || !isDone) {
      if (unread.length === 0) await new Promise<void>((wake) => (wakeReader = wake));
      const items = unread;
      unread = [];
      for (const item of items) yield item;
      wakeProducers();
    }
    await work;
  } finally {
    outlet.isClosed = true;
    wakeProducers();
    await ended;
  }
}
