import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, displayPath, messageOf } from "../../core/errors.js";
import type { Env } from "../../core/model.js";
import { ProviderError, type ProviderOptions } from "../types.js";
import { FAMILIES } from "./families.js";
import { openRepository, type Repository } from "./hub.js";
import { readDescription, SOURCE_FILES, UnconvertibleError } from "./model-files.js";
import type { HubSource, Source } from "./source.js";

interface Job {
  name: string;
  /** Where the finished GGUF file goes. */
  target: string;
  /** Holds unfinished files, and is removed at the end. */
  scratch: string;
  options: ProviderOptions;
  signal: AbortSignal;
}

const LOCK_POLL_MS = 200;
const LOCK_STALE_MS = 20_000;

/** The path of the model's GGUF file, which is downloaded and converted the first time. */
export async function obtainWeights(source: Source, options: ProviderOptions, signal: AbortSignal): Promise<string> {
  if (source.kind === "file") return source.path;
  const folder = modelsFolder(options.env);
  const target =
    source.kind === "hub"
      ? join(folder, source.repo, source.revision, source.file ?? "model.gguf")
      : join(folder, ".converted", `${source.fingerprint}.gguf`);
  if (existsSync(target)) return target;

  const name = source.kind === "hub" ? source.repo : displayPath(source.path);
  const job: Job = { name, target, scratch: `${target}.unfinished`, options, signal };
  try {
    await alone(job, (held) => (source.kind === "hub" ? fetchModel(source, held) : convert(source.path, held)));
    return target;
  } catch (error) {
    signal.throwIfAborted();
    throw explain(error, name, folder);
  }
}

function modelsFolder(env: Env): string {
  if (env.PROMPTSTAT_MODELS_DIR) return resolve(env.PROMPTSTAT_MODELS_DIR);
  const cache = env.XDG_CACHE_HOME && isAbsolute(env.XDG_CACHE_HOME) ? env.XDG_CACHE_HOME : undefined;
  return join(cache ?? join(env.HOME || homedir(), ".cache"), "promptstat", "models");
}

/** Of several processes that want the same model, one makes it and the others wait. */
async function alone(job: Job, make: (job: Job) => Promise<void>): Promise<void> {
  await mkdir(dirname(job.target), { recursive: true });
  const lost = new AbortController();
  const release = await lock(job, (error) => lost.abort(error));
  try {
    if (existsSync(job.target)) return;
    await mkdir(job.scratch, { recursive: true });
    await make({ ...job, signal: AbortSignal.any([job.signal, lost.signal]) });
    await rm(job.scratch, { recursive: true });
  } catch (error) {
    // The model's author may yet mend it, so these files are not worth resuming from.
    if (error instanceof UnconvertibleError) await rm(job.scratch, { recursive: true });
    throw error;
  } finally {
    if (!lost.signal.aborted) await release();
  }
}

async function lock(job: Job, onCompromised: (error: Error) => void): Promise<() => Promise<void>> {
  const { default: lockfile } = await import("proper-lockfile");
  for (let tries = 0; ; tries++) {
    try {
      return await lockfile.lock(job.target, { realpath: false, stale: LOCK_STALE_MS, update: 2000, onCompromised });
    } catch (error) {
      if (codeOf(error) !== "ELOCKED") throw error;
      if (tries === 0) job.options.onActivity({ activity: `Waiting for another run to fetch ${job.name}` });
      await sleep(LOCK_POLL_MS, undefined, { signal: job.signal });
    }
  }
}

async function fetchModel(source: HubSource, job: Job): Promise<void> {
  const repository = openRepository(source, job.options, job.signal);
  const gguf = source.file ?? (source.pin ? undefined : await chooseGguf(repository, source.repo));
  if (gguf !== undefined) return fetchGguf(repository, gguf, job);

  const fetchFile = (name: string, sha256?: string): Promise<boolean> =>
    repository.fetchFile(name, join(job.scratch, name), sha256);
  if (!(await fetchFile(SOURCE_FILES.config))) {
    throw new ProviderError(
      "unknown-model",
      `No model was found in ${source.repo} at ${source.revision}. Check its spelling, or name a file: local:${source.repo}/FILE.gguf`,
    );
  }
  await fetchFile(SOURCE_FILES.tokenizer);
  await fetchFile(SOURCE_FILES.tokenizerConfig);
  if (source.pin?.hasTemplateFile ?? true) await fetchFile(SOURCE_FILES.template);
  await readDescription(job.scratch);
  await fetchFile(SOURCE_FILES.weights, source.pin?.sha256);
  await convert(job.scratch, job);
}

const SPLIT_GGUF = /-\d{5}-of-\d{5}\.gguf$/i;

/** Q4_K_M is llama.cpp's own default. Nothing is chosen in a repository that has no GGUF file. */
async function chooseGguf(repository: Repository, repo: string): Promise<string | undefined> {
  const files = (await repository.listFiles()).filter(
    (file) => /\.gguf$/i.test(file) && !/mmproj/i.test(file) && !SPLIT_GGUF.test(file),
  );
  if (files.length <= 1) return files[0];
  const usual = files.find((file) => /q4_k_m/i.test(file)) ?? files.find((file) => /q8_0/i.test(file));
  if (usual) return usual;
  throw new ProviderError(
    "unknown-model",
    `${repo} has several GGUF files. Name one, such as local:${repo}/${files[0]}`,
  );
}

async function fetchGguf(repository: Repository, file: string, job: Job): Promise<void> {
  if (SPLIT_GGUF.test(file))
    throw new ProviderError(
      "setup",
      `${file} is one part of a model. Download every part, and give the first one's path.`,
    );
  const fetched = join(job.scratch, "download.gguf");
  if (!(await repository.fetchFile(file, fetched)))
    throw new ProviderError("unknown-model", `${job.name} has no file ${file}. Check its spelling and letter case.`);
  await rename(fetched, job.target);
}

async function convert(folder: string, job: Job): Promise<void> {
  job.options.onActivity({ activity: `Converting ${job.name}` });
  const { convertToGguf } = await import("./convert.js");
  const converted = join(job.scratch, "converted.gguf");
  await convertToGguf(folder, converted, job.signal);
  await rename(converted, job.target);
}

function explain(error: unknown, name: string, folder: string): ProviderError {
  if (error instanceof ProviderError) return error;
  return new ProviderError(
    "setup",
    error instanceof UnconvertibleError
      ? `Can't convert ${name}: ${error.message}. Only ${FAMILIES.map((family) => family.name).join(" and ")} models are converted; ` +
          "for any other, name its GGUF build, as local:OWNER/REPO/FILE.gguf or local:./FILE.gguf."
      : `Can't store ${name} in ${folder}: ${messageOf(error)}. Set PROMPTSTAT_MODELS_DIR to use another folder.`,
  );
}
