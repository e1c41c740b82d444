import { formatDuration, plural } from "../core/format.js";
import { type Batches, type BatchItem, type Completion, ProviderError } from "../providers/types.js";
import type { BatchJournal, BatchRecord } from "../store/batch-journal.js";
import { escalate, isRetryable, withRetries } from "./failures.js";
import type { Halt } from "./halt.js";

const FIRST_POLL_MS = 200;
const LONGEST_POLL_MS = 30_000;
/** Allows for the server's clock and ours differing. */
const CLOCK_SLACK_MS = 15 * 60_000;

export interface BatchParts {
  batches: Batches;
  journal: BatchJournal;
  halt: Halt;
  onStatus(activity: string): void;
}

/** Called for each item's result as it is read, by the id that it was submitted with. */
export type OnResult = (id: string, result: Completion | ProviderError) => void;

/** Submits a batch and reads its results. A failure that is thrown for trying again means that none was made. */
export async function runBatch(parts: BatchParts, items: readonly BatchItem[], onResult: OnResult): Promise<void> {
  const { batches, journal, halt } = parts;
  const record = journal.begin(items.length);
  try {
    const marked = items.map((item) => ({ ...item, id: `${item.id}_${record.nonce}` }));
    record.id = (await batches.submit(marked, halt.signal)).id;
  } catch (error) {
    // When the answer was lost or cut off, the batch may exist all the same.
    if (halt.signal.aborted) throw escalate(error, halt);
    if (!(isRetryable(error) && error.kind === "transient")) journal.end(record);
    else if (await collectBatch(parts, record, onResult)) return;
    throw escalate(error, halt);
  }
  journal.save(record);
  await collectBatch(parts, record, onResult);
}

/** Waits for a recorded batch and reads its results. False when the server has no such batch. */
export async function collectBatch(parts: BatchParts, record: BatchRecord, onResult: OnResult): Promise<boolean> {
  try {
    let found = false;
    for (const id of record.id ? [record.id] : await candidatesFor(parts, record)) {
      found ||= await readBatch(parts, id, `_${record.nonce}`, onResult);
    }
    parts.journal.end(record);
    return found;
  } catch (error) {
    // Sending these requests again could pay for them twice, so the record stays for the next run.
    if (!(error instanceof ProviderError)) throw error;
    throw parts.halt.stop({
      kind: "incomplete",
      message: `A batch could not be read (${error.message}). Run this again to collect it.`,
    });
  }
}

async function candidatesFor({ batches, journal, halt }: BatchParts, record: BatchRecord): Promise<string[]> {
  const recent = await withRetries(() => batches.since(record.created - CLOCK_SLACK_MS, halt.signal), halt);
  const claimed = journal.list().map(({ id }) => id);
  return recent.filter(({ id, total }) => total === record.size && !claimed.includes(id)).map(({ id }) => id);
}

async function readBatch(parts: BatchParts, batchId: string, suffix: string, onResult: OnResult): Promise<boolean> {
  const { batches, halt } = parts;
  const read = new Set<string>();
  try {
    await awaitEnd(parts, batchId);
    await withRetries(async () => {
      for await (const { id, result } of batches.results(batchId, halt.signal)) {
        if (!id.endsWith(suffix)) return;
        if (!read.has(id)) onResult(id.slice(0, -suffix.length), result);
        read.add(id);
      }
    }, halt);
  } catch (error) {
    // The server has forgotten it: results are kept for some weeks only.
    if (!(error instanceof ProviderError && error.kind === "request")) throw error;
  }
  return read.size > 0;
}

async function awaitEnd({ batches, halt, onStatus }: BatchParts, id: string): Promise<void> {
  for (let wait = FIRST_POLL_MS; ; wait = Math.min(wait * 1.5, LONGEST_POLL_MS)) {
    const { ended, created, total } = await withRetries(() => batches.status(id, halt.signal), halt);
    if (ended) return;
    // The server counts nothing as done until the whole batch is.
    const age = formatDuration(Math.max(0, Date.now() - created) / 1000);
    onStatus(`Waiting for batch ${id} of ${plural(total, "request")}, sent ${age} ago. It may take up to a day`);
    await halt.sleep(wait);
  }
}
