import { linkSync, mkdirSync, readFileSync, statSync, unlinkSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join, sep } from "node:path";
import { codeOf } from "../core/errors.js";
import { listFolder } from "./cache-segment.js";
import { bestEffort, isRunning } from "./durable.js";

const OWNER = ".owner";
const HEARTBEAT_MS = 10_000;
/** A process on another machine can't be asked whether it lives, and a process id may be used again. */
const SILENT_FOR_DEAD_MS = 90_000;

/**
 * Tells other processes that this one is writing, and which replies it is waiting for, so that none is paid for twice.
 * A claim is a hard link to the process's own file, which is cheap to make and shares that file's heartbeat. Where the
 * disk has no such links, every claim is granted.
 */
export class Claims {
  private readonly folder: string;
  private readonly ownFile: string;
  private heartbeat?: NodeJS.Timeout;

  constructor(folder: string, owner: string) {
    this.folder = folder;
    this.ownFile = join(folder, owner + OWNER);
  }

  enter(): void {
    if (this.heartbeat) return;
    this.heartbeat = setInterval(
      () => bestEffort(() => utimesSync(this.ownFile, new Date(), new Date())),
      HEARTBEAT_MS,
    );
    this.heartbeat.unref();
    bestEffort(() => {
      mkdirSync(this.folder, { recursive: true });
      writeFileSync(this.ownFile, JSON.stringify({ pid: process.pid, host: hostname() }));
    });
  }

  /** False while another process that still lives has the key. */
  take(key: string): boolean {
    this.enter();
    const file = this.folder + sep + key;
    for (let tries = 0; tries < 2; tries++) {
      try {
        linkSync(this.ownFile, file);
        return true;
      } catch (error) {
        if (codeOf(error) !== "EEXIST") return true;
        const state = stateOf(file);
        if (state === "alive") return false;
        if (state === "dead") this.release(key);
      }
    }
    return stateOf(file) === "dead";
  }

  release(key: string): void {
    bestEffort(() => unlinkSync(this.folder + sep + key));
  }

  close(): void {
    if (this.heartbeat) bestEffort(() => unlinkSync(this.ownFile));
    clearInterval(this.heartbeat);
  }
}

/** Whether a segment is one that a living process may still append to. Its name starts with its owner's. */
export function liveSegments(claimsFolder: string): (segment: string) => boolean {
  const owners = listFolder(claimsFolder, OWNER).filter((name) => stateOf(join(claimsFolder, name)) === "alive");
  return (segment) => owners.some((name) => segment.startsWith(name.slice(0, -OWNER.length)));
}

export function removeDeadClaims(folder: string): void {
  for (const name of listFolder(folder))
    if (stateOf(join(folder, name)) === "dead") bestEffort(() => unlinkSync(join(folder, name)));
}

function stateOf(file: string): "alive" | "dead" | "gone" {
  try {
    const isRecent = Date.now() - statSync(file).mtimeMs < SILENT_FOR_DEAD_MS;
    const { pid, host } = JSON.parse(readFileSync(file, "utf8"));
    return isRecent && (host !== hostname() || isRunning(pid)) ? "alive" : "dead";
  } catch (error) {
    return codeOf(error) === "ENOENT" ? "gone" : "dead";
  }
}
