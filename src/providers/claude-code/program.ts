import { once } from "node:events";
import { basename, resolve } from "node:path";
import { text as readAll } from "node:stream/consumers";
import spawn from "cross-spawn";
import type { Env } from "../../core/model.js";
import { anonymous, homeVariables } from "./environment.js";
import { makeFolder } from "./folder.js";

const VERSION_TIMEOUT_MS = 30_000;

export interface Program {
  file: string;
  version: string;
  /** It is a version manager's shim, which finds the real program through the user's home folder. */
  needsHome: boolean;
}

export function programFile(env: Env): string {
  const file = env.PROMPTSTAT_CLAUDE || "claude";
  // It will run in another folder, so a relative path is settled now.
  return basename(file) === file ? file : resolve(file);
}

/** Rejects if the program can't be run. */
export async function findProgram(given: Env): Promise<Program> {
  const file = programFile(given);
  const { env } = anonymous(given, { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" });
  const folder = makeFolder({ deliver: "append", hasTools: false });
  const moved = homeVariables(env, folder.home);
  try {
    return { file, version: await versionOf(file, folder.project, { ...env, ...moved }), needsHome: false };
  } catch {
    const atHome = { ...env, CLAUDE_CONFIG_DIR: moved.CLAUDE_CONFIG_DIR };
    return { file, version: await versionOf(file, folder.project, atHome), needsHome: true };
  } finally {
    folder.remove();
  }
}

async function versionOf(file: string, cwd: string, env: Env): Promise<string> {
  // The timer behind `timeout` would keep this process alive where the program is missing.
  const child = spawn(file, ["--version"], { cwd, env, signal: AbortSignal.timeout(VERSION_TIMEOUT_MS) });
  child.stdin?.end();
  const read = (stream: typeof child.stdout): Promise<string> | string => (stream ? readAll(stream) : "");
  const [[code], stdout, stderr] = await Promise.all([once(child, "close"), read(child.stdout), read(child.stderr)]);
  if (code !== 0) throw new Error(`${file} --version failed. ${stderr}`);
  return /\d+\.\d+\.\d+/.exec(stdout)?.[0] ?? "unknown";
}
