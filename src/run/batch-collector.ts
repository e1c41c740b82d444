import { displayPath } from "../core/errors.js";
import { formatDuration, plural } from "../core/format.js";
import {
  type Batches,
  type BatchItem,
  type BatchStatus,
  type Completion,
  ProviderError,
  UnbilledError,
} from "../providers/types.js";
import type { BatchJournal, BatchRecord } from "../store/batch-journal.js";
import { escalate, withRetries } from "./failures.js";
import type { Halt } from "./halt.js";

const FIRST_POLL_MS = 200;
const LONGEST_POLL_MS = 30_000;
/** Allows for the server's clock and ours differing. */
const CLOCK_SLACK_MS = 15 * 60_000;
/** The service keeps results for 29 days. */
const FORGOTTEN_AFTER_MS = 30 * 24 * 3600_000;
/** A gateway may give up on a batch that the service is still creating. */
const LISTING_DELAY_MS = 1000;
const READINGS = 3;

export interface BatchParts {
  batches: Batches;
  journal: BatchJournal;
  halt: Halt;
  onStatus(activity: string): void;
}

/** Called for each item's result as it is read, by the id that it was submitted with. */
export type OnResult = (id: string, result: Completion | ProviderError) => void;

/** Submits a batch and reads its results. A `ProviderError` that is thrown means that none was made. */
export async function runBatch(parts: BatchParts, items: readonly BatchItem[], onResult: OnResult): Promise<void> {
  const { batches, journal, halt } = parts;
  const record = journal.begin(items.map(({ id }) => id));
  try {
    const marked = items.map((item) => ({ ...item, id: `${item.id}_${record.nonce}` }));
    record.id = (await batches.submit(marked, halt.signal)).id;
  } catch (error) {
    if (halt.signal.aborted || !(error instanceof ProviderError)) throw escalate(error, halt);
    // Whatever came back, it may have been a gateway's answer, and the batch may exist all the same.
    const mayExist = error.kind === "transient" || (await isListed(parts, record));
    if (!mayExist) journal.end(record);
    else if (await collectBatch(parts, record, onResult)) return;
    throw escalate(new UnbilledError(error.kind, error.message, error.retryAfterMs), halt);
  }
  journal.save(record);
  await collectBatch(parts, record, onResult);
}

/** Waits for a recorded batch and reads its results. False when it was never made, or has been forgotten. */
export async function collectBatch(parts: BatchParts, record: BatchRecord, onResult: OnResult): Promise<boolean> {
  const { journal, halt } = parts;
  let found = false;
  try {
    if (Date.now() - record.created < FORGOTTEN_AFTER_MS) {
      for (const id of record.id ? [record.id] : await candidatesFor(parts, record))
        found ||= await readBatch(parts, id, record, onResult);
    }
  } catch (error) {
    // Sending these requests again could pay for them twice, so the record stays for the next run.
    if (!(error instanceof ProviderError)) throw error;
    throw halt.stop({
      kind: "incomplete",
      message:
        `A batch that is paid for could not be read (${error.message}). Run this again to collect it. ` +
        `If it is gone for good, delete ${displayPath(journal.fileOf(record))}, and its requests are sent again.`,
    });
  }
  journal.end(record);
  return found;
}

async function isListed(parts: BatchParts, record: BatchRecord): Promise<boolean> {
  const listed = await parts.batches.since(record.created - CLOCK_SLACK_MS, parts.halt.signal).catch(() => []);
  return unclaimed(parts, record, listed).length > 0;
}

async function candidatesFor(parts: BatchParts, record: BatchRecord): Promise<string[]> {
  const { batches, halt } = parts;
  await halt.sleep(Math.max(0, Math.min(LISTING_DELAY_MS, record.created + LISTING_DELAY_MS - Date.now())));
  return unclaimed(
    parts,
    record,
    await withRetries(() => batches.since(record.created - CLOCK_SLACK_MS, halt.signal), halt),
  );
}

function unclaimed({ journal }: BatchParts, { size }: BatchRecord, listed: readonly BatchStatus[]): string[] {
  const claimed = journal.list().map(({ id }) => id);
  return listed.filter(({ id, total }) => total === size && !claimed.includes(id)).map(({ id }) => id);
}

/** False when it turns out to be someone else's. A line that stays unreadable costs that one result. */
async function readBatch(
  parts: BatchParts,
  batchId: string,
  record: BatchRecord,
  onResult: OnResult,
): Promise<boolean> {
  const { batches, halt } = parts;
  const suffix = `_${record.nonce}`;
  const read = new Set<string>();
  let readings = 0;
  await awaitEnd(parts, batchId);
  return withRetries(async () => {
    let unreadable = 0;
    for await (const line of batches.results(batchId, halt.signal)) {
      if (line && !line.id.endsWith(suffix) && !record.id) return false;
      if (!line?.id.endsWith(suffix)) unreadable++;
      else if (!read.has(line.id)) {
        onResult(line.id.slice(0, -suffix.length), line.result);
        read.add(line.id);
      }
    }
    const isAllThere = read.size > 0 && read.size + unreadable >= record.size;
    if (read.size >= record.size || (isAllThere && ++readings >= READINGS)) return true;
    throw new ProviderError("transient", `${read.size} of its ${plural(record.size, "result")} came back whole`, 100);
  }, halt);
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
