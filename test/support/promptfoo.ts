/**
 * Runs the real promptfoo, which posts an event even with its telemetry off, in a network namespace that has only
 * loopback. Install it with `npm ci --ignore-scripts --prefix test/peers/promptfoo`.
 *
 *   linkPackages(dir);
 *   await runIsolated([promptfooCli, "eval"], { cwd: dir, env: promptfooEnv(dir), servers: [server.url] });
 *
 * A benchmark should start itself with `isolated(...)` and serve from inside, so that no relay is timed.
 */
import { spawn, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { connect, type Server } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { fileURLToPath } from "node:url";

const repository = fileURLToPath(new URL("../..", import.meta.url));
const installed = join(repository, "test", "peers", "promptfoo", "node_modules", "promptfoo");

export const promptfooCli = join(installed, "dist", "src", "entrypoint.js");

/** A command, changed to run where loopback is the only network. */
export function isolated(command: string, args: string[]): [command: string, args: string[]] {
  const asRoot = process.getuid?.() === 0 ? [] : ["--map-root-user"];
  return ["unshare", ["--net", ...asRoot, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", command, ...args]];
}

/** Why promptfoo can't be run here, if it can't. */
export function promptfooObstacle(): string | undefined {
  if (!existsSync(promptfooCli))
    return "promptfoo is not installed: npm ci --ignore-scripts --prefix test/peers/promptfoo";
  return namespaceObstacle();
}

export function namespaceObstacle(): string | undefined {
  return spawnSync(...isolated("true", [])).status === 0
    ? undefined
    : "this is run only where `unshare --net` and `ip` work";
}

export function promptfooEnv(dir: string): Record<string, string> {
  const off = ["TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION", "DEBUG_LOG"];
  return {
    ...Object.fromEntries(off.map((name) => [`PROMPTFOO_DISABLE_${name}`, "true"])),
    PROMPTFOO_CONFIG_DIR: join(dir, ".promptfoo"),
  };
}

/** Makes a folder look as if promptfoo and promptstat were installed in it. */
export function linkPackages(dir: string): void {
  mkdirSync(join(dir, "node_modules"), { recursive: true });
  symlinkSync(installed, join(dir, "node_modules", "promptfoo"));
  symlinkSync(repository, join(dir, "node_modules", "promptstat"));
}

/** Runs Node with these arguments. Each of `servers`, on this side's loopback, has the same address inside. */
export function runIsolated(args: string[], options: { cwd: string; env: Record<string, string>; servers?: string[] }) {
  const ports = (options.servers ?? []).map((url) => new URL(url).port);
  const inside = fileURLToPath(new URL("inside-namespace.mjs", import.meta.url));
  const child = spawn(...isolated(process.execPath, [inside, ports.join(","), ...args]), {
    cwd: options.cwd,
    env: { PATH: process.env.PATH, HOME: options.cwd, ...options.env },
    stdio: ["ignore", "pipe", "pipe", "ipc"],
  });
  const relays: Server[] = [];
  child.on("message", (port: number, listener: Server) => {
    relays.push(listener);
    listener.on("connection", (socket) => pipeline(socket, connect(port, "127.0.0.1"), socket, () => {}));
    child.send("relayed");
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  return new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve, reject) => {
    child.on("error", reject).on("close", (code) => {
      for (const relay of relays) relay.close();
      resolve({ code, ...output });
    });
  });
}
