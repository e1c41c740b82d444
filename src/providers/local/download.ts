import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { open, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, messageOf } from "../../core/errors.js";
import { type HttpRequest, type HttpResponse, send } from "../http/transport.js";
import { ProviderError } from "../types.js";

export interface Download {
  request: HttpRequest & { signal: AbortSignal };
  target: string;
  sha256?: string;
  onProgress(done: number, total: number | undefined): void;
}

/** An answer that asking again won't change. */
export class RefusedError extends Error {
  readonly status: number;

  constructor(status: number) {
    super(`HTTP ${status}`);
    this.status = status;
  }
}

const MOST_TRIES_WITHOUT_PROGRESS = 3;
const FIRST_WAIT_MS = 250;
const PROGRESS_EVERY_MS = 100;
const DISK_FAULTS = new Set(["ENOSPC", "EDQUOT", "EACCES", "EROFS"]);

/** The target appears only when it is whole. What arrived before a failure is kept, for the next call to resume. */
export async function download(job: Download): Promise<void> {
  if (existsSync(job.target)) return;
  const part = `${job.target}.part`;
  await fetchPersistently(job, part);
  await rm(`${part}.version`, { force: true });
  if (job.sha256 !== undefined && (await sha256Of(part)) !== job.sha256) {
    await rm(part);
    throw new ProviderError(
      "setup",
      `${job.request.url} arrived with the wrong checksum, and was discarded. Try again.`,
    );
  }
  await rename(part, job.target);
}

async function fetchPersistently(job: Download, part: string): Promise<void> {
  let furthest = await sizeOf(part);
  for (let tries = 1; ; tries++) {
    try {
      return await fetchRest(job, part);
    } catch (error) {
      job.request.signal.throwIfAborted();
      if (error instanceof RefusedError || DISK_FAULTS.has(codeOf(error) ?? "")) throw error;
      const size = await sizeOf(part);
      if (size > furthest) [furthest, tries] = [size, 0];
      if (tries >= MOST_TRIES_WITHOUT_PROGRESS) {
        const cause = messageOf(Object(error).cause ?? error).replace(/\.$/, "");
        throw new ProviderError(
          "setup",
          `Can't download ${job.request.url}: ${cause}. Run the command again to resume, or set HF_ENDPOINT to a mirror.`,
        );
      }
      await sleep(FIRST_WAIT_MS * 2 ** tries, undefined, { signal: job.request.signal });
    }
  }
}

async function fetchRest(job: Download, part: string): Promise<void> {
  const have = await sizeOf(part);
  const response = await send({
    ...job.request,
    // Ranges and lengths must count the file's own bytes.
    headers: { ...job.request.headers, "accept-encoding": "identity", ...(have > 0 && { range: `bytes=${have}-` }) },
  });
  // A failure is met below, when the body is read. Unheard until then, it would end the process.
  response.body.on("error", () => {});
  try {
    const { start, total } = await placeOf(response, part, have);
    let done = start;
    let shown = 0;
    const file = await open(part, start > 0 ? "a" : "w");
    try {
      for await (const chunk of response.body) {
        await file.writeFile(chunk);
        done += chunk.length;
        if (Date.now() - shown < PROGRESS_EVERY_MS) continue;
        shown = Date.now();
        job.onProgress(done, total);
      }
    } finally {
      await file.close();
    }
    if (total !== undefined && done !== total) throw new Error("the connection closed early");
    job.onProgress(done, done);
  } finally {
    response.body.destroy();
  }
}

/** Where the response's body goes in the file. Bytes of two versions of a file are never joined. */
async function placeOf(
  { status, headers }: HttpResponse,
  part: string,
  have: number,
): Promise<{ start: number; total?: number }> {
  if (status >= 500 || status === 408 || status === 429) throw new Error(`HTTP ${status}`);
  if (status >= 300 && status !== 416) throw new RefusedError(status);
  const [, start, length] = /^bytes (\d+)-\d+\/(\d+)$/.exec(String(headers["content-range"])) ?? [];
  const total = Number(length ?? (headers["content-encoding"] ? undefined : headers["content-length"])) || undefined;
  // A mirror may send no ETag, which leaves the size to tell versions apart.
  const version = JSON.stringify([total, headers.etag]);
  if (status === 200) {
    await rm(part, { force: true });
    await writeFile(`${part}.version`, version);
    return { start: 0, total };
  }
  const earlier = await readFile(`${part}.version`, "utf8").catch(() => undefined);
  if (Number(start) === have && version === earlier) return { start: have, total };
  await rm(part, { force: true });
  throw new Error("the file changed on the server");
}

async function sizeOf(file: string): Promise<number> {
  return existsSync(file) ? (await stat(file)).size : 0;
}

async function sha256Of(file: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(file, { highWaterMark: 1024 * 1024 })) hash.update(chunk);
  return hash.digest("hex");
}
