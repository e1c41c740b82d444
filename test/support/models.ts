import { readdirSync, readFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { makeProject } from "./project.js";

const DEFAULTS = { rules: [{ id: "short", check: "words", max: 5 }], tasks: [{ id: "hi", prompt: "Hi." }] };

/** Runs a suite with one rule, and one task unless it has its own, and reads back what was recorded. */
export async function runModels(suite, env, { args = [], files = {} } = {}) {
  const project = makeProject({ "suite.json": { ...DEFAULTS, ...suite }, ...files }, env);
  const result = await project.cli("run", "suite.json", "--out", "out", ...args);
  const transcripts = () => project.readLines("out/transcripts.jsonl").map(withTurnMessages);
  return {
    ...result,
    project,
    transcripts,
    /** The first turn of each task, by the task's id. */
    firstTurns: () => Object.fromEntries(transcripts().map(({ task, turns }) => [task, turns[0]])),
    /** All that the run printed, reported or cached. */
    everythingWritten: () =>
      readdirSync(project.dir, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile() && entry.name !== "suite.json")
        .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"))
        .join(result.stdout + result.stderr) +
      result.stdout +
      result.stderr,
  };
}

/** As `runModels`, but in this process, which is quicker. `again` runs it on the same cache. */
export async function runInProcess(suite, env, { files = {}, ...options } = {}) {
  const { loadSuite, runSuite } = await import("promptstat");
  const project = makeProject({ "suite.json": { ...DEFAULTS, ...suite }, ...files });
  async function again(changed = {}) {
    const turns = {};
    const result = await runSuite(loadSuite(project.path("suite.json")), {
      env,
      cacheDir: project.path("cache"),
      write: false,
      onConversation: (conversation) => void Object.assign(turns, { [conversation.task]: conversation.turns }),
      ...options,
      ...changed,
    });
    const first = Object.fromEntries(Object.entries(turns).map(([task, [turn]]) => [task, turn]));
    return { ...result, turns, first, project, again };
  }
  return again();
}

/** A line of transcripts.jsonl, with each turn given its share of the messages. */
export function withTurnMessages(line) {
  const counted = line.turns.reduce((sum, { messageCount = 0 }) => sum + messageCount, 0);
  const rest = line.messages.slice(line.messages.length - counted);
  return {
    ...line,
    turns: line.turns.map((turn) => ({ ...turn, messages: turn.fork ?? rest.splice(0, turn.messageCount) })),
  };
}

/** One task for each key, whose prompt is that key. */
export const tasksFor = (cases) => Object.keys(cases).map((id) => ({ id, prompt: id }));

export const replyOf = (turn) => turn.messages.at(-1).content;

/** A loopback server for responses that no faithful one would give. It closes when the test ends. */
export async function serveRaw(listener: RequestListener) {
  const server = createServer(listener);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
