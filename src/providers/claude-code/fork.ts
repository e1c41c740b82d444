import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tryJson } from "../../core/json.js";
import { decodeText } from "../../core/text-file.js";
import { type CallContext, type Completion, ProviderError } from "../types.js";
import { Session } from "./session.js";

const STORE_POLL_MS = 25;
const STORE_TIMEOUT_MS = 10_000;

/** Each file's content and mode by its path. A folder has no content. */
type Snapshot = Map<string, { data?: Buffer; mode: number }>;

/** Asks a copy of the session, and then puts the trial's files back, so that neither hooks nor edits leave a trace. */
export async function askOnFork(main: Session, text: string, context: CallContext): Promise<Completion> {
  const { launch } = main;
  await untilStored(main, context.signal);
  const before = snapshot(launch.folder.root);
  dropStartHooks(main);
  const sessionArgs = ["--resume", launch.sessionId, "--fork-session"];
  const fork = new Session({ ...launch, sessionArgs, clear() {} }, main.idleMs);
  try {
    return await fork.ask(text, context);
  } finally {
    await fork.end();
    restore(launch.folder.root, before);
  }
}

/** The host stores a turn a little after it reports it. A fork made sooner would lack that turn. */
async function untilStored({ launch, lastReply = "" }: Session, signal: AbortSignal): Promise<void> {
  for (let waited = 0; waited < STORE_TIMEOUT_MS; waited += STORE_POLL_MS) {
    const files = launch.sessionFolders().map((folder) => join(folder, `${launch.sessionId}.jsonl`));
    if (files.some((file) => existsSync(file) && readFileSync(file, "utf8").includes(lastReply))) return;
    await sleep(STORE_POLL_MS, undefined, { signal });
  }
  throw new ProviderError("request", "Claude Code did not store the conversation, so a probe can't be forked from it.");
}

/** A fork would run them again, and so put the opening text just before the probe that is to show whether it has faded. */
function dropStartHooks({ launch: { folder, arrangement } }: Session): void {
  for (const path of arrangement.bundle?.hookFiles ?? []) {
    const file = join(folder.bundle, path);
    const json = tryJson(decodeText(readFileSync(file)));
    if (json)
      writeFileSync(
        file,
        JSON.stringify(json.value, (key, value) => (key === "SessionStart" ? undefined : value)),
      );
  }
}

function pathsUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? [path, ...pathsUnder(path)] : entry.isFile() ? [path] : [];
  });
}

function snapshot(root: string): Snapshot {
  const files: Snapshot = new Map();
  for (const path of pathsUnder(root).filter(isTrials)) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats) files.set(path, { data: stats.isFile() ? readFileSync(path) : undefined, mode: stats.mode });
  }
  return files;
}

/** The waiting session may still write to the host's own records, which are therefore left as they are. */
function isTrials(path: string): boolean {
  return !/[/\\]home[/\\]\.claude[/\\](?:projects|sessions|backups|\.claude\.json[^/\\]*)(?:[/\\]|$)/.test(path);
}

/** In place, since the waiting session has these folders open. */
function restore(root: string, before: Snapshot): void {
  const now = snapshot(root);
  for (const [path, { data }] of now)
    if (!before.has(path) || !data !== !before.get(path)?.data) rmSync(path, { recursive: true, force: true });
  for (const [path, { data, mode }] of before) {
    if (!data) mkdirSync(path, { recursive: true });
    else if (!now.get(path)?.data?.equals(data)) writeFileSync(path, data, { mode });
  }
}
