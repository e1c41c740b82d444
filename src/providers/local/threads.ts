import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import type { Env } from "../../core/model.js";
import { ProviderError } from "../types.js";

export function chosenThreads(env: Env): number | undefined {
  const written = env.PROMPTSTAT_LOCAL_THREADS?.trim();
  if (!written) return undefined;
  if (/^[1-9]\d{0,2}$/.test(written)) return Number(written);
  throw new ProviderError("setup", `PROMPTSTAT_LOCAL_THREADS is "${written}". Set it to a whole number from 1 to 999.`);
}

/** llama.cpp's threads spin while they wait for each other, so one too many makes it many times slower. */
export function fittingThreads(physicalCores: number): number {
  return Math.max(1, Math.floor(Math.min(physicalCores, availableParallelism(), cpuQuota())));
}

/** A container's share of the cores, under cgroup v2 or v1. Node 20 doesn't count it. */
function cpuQuota(): number {
  const limit = readCgroup("cpu.max") || `${readCgroup("cpu/cpu.cfs_quota_us")} ${readCgroup("cpu/cpu.cfs_period_us")}`;
  const [quota = 0, period = 0] = limit.split(" ").map(Number);
  return quota > 0 && period > 0 ? quota / period : Number.POSITIVE_INFINITY;
}

function readCgroup(name: string): string {
  try {
    return readFileSync(`/sys/fs/cgroup/${name}`, "utf8").trim();
  } catch {
    return "";
  }
}
