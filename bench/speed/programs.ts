/** Starts each program as its user would, and measures it from outside. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promptfooCli, promptfooEnv } from "../../test/support/promptfoo.js";
import { CONCURRENCY } from "./workload.js";

const beside = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const promptstatCli = beside("../../dist/cli.js");

const PROGRAMS = {
  promptstat: [promptstatCli, "run", "suite.json", "--concurrency", `${CONCURRENCY}`, "--out", "out"],
  "bare loop": [beside("bare-loop.mjs")],
  promptfoo: [promptfooCli, "eval", "-j", `${CONCURRENCY}`, "--no-table", "--no-progress-bar", "-o", "out.json"],
  "promptstat budget": [promptstatCli, "budget", "suite.json"],
  "promptstat --version": [promptstatCli, "--version"],
  "promptfoo --version": [promptfooCli, "--version"],
};
export type Program = keyof typeof PROGRAMS;

export interface Measure {
  seconds: number;
  mebibytes: number;
}

export function forgetReplies(folder: string): void {
  for (const name of [".promptstat", ".promptfoo"]) rmSync(join(folder, name), { recursive: true, force: true });
}

export async function measure(program: Program, folder: string, serverEnv: Record<string, string>): Promise<Measure> {
  const peakFile = join(folder, "peak.txt");
  writeFileSync(peakFile, "");
  const started = performance.now();
  const child = spawn(process.execPath, ["--require", beside("report-peak.cjs"), ...PROGRAMS[program]], {
    cwd: folder,
    env: {
      PATH: process.env.PATH,
      HOME: folder,
      BENCH_PEAK_FILE: peakFile,
      PROMPTFOO_FAILED_TEST_EXIT_CODE: "0",
      ...promptfooEnv(folder),
      ...serverEnv,
    },
    stdio: ["ignore", "ignore", "pipe"],
  });
  let complaint = "";
  child.stderr.on("data", (text) => {
    complaint = (complaint + text).slice(-2000);
  });
  const [code] = await once(child, "close");
  const seconds = (performance.now() - started) / 1000;
  if (code !== 0) throw new Error(`${program} exited with ${code}:\n${complaint}`);
  return { seconds, mebibytes: Math.max(...readFileSync(peakFile, "utf8").split("\n").map(Number)) / 1024 };
}
