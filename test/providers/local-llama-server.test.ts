import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { smallModelFile } from "../support/local-model.js";
import { replyOf, withTurnMessages } from "../support/models.js";
import { needsPeer } from "../support/peers.js";
import { makeProject } from "../support/project.js";

const program = process.env.PROMPTSTAT_TEST_LLAMA_SERVER || "llama-server";
const KEY = "llama-test-key";

async function startLlamaServer() {
  const file = await smallModelFile();
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");

  const settings = { model: file, host: "127.0.0.1", port, "api-key": KEY, threads: 1, parallel: 2, "ctx-size": 1024 };
  const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const server = spawn(program, args, { stdio: "ignore" });
  onTestFinished(() => void server.kill("SIGKILL"));
  const url = `http://127.0.0.1:${port}`;
  await vi.waitFor(async () => expect((await fetch(`${url}/health`)).status).toBe(200), {
    timeout: 90_000,
    interval: 200,
  });
  return `${url}/v1`;
}

const isMissing = !process.env.PROMPTSTAT_TEST_LLAMA_SERVER && spawnSync(program, ["--version"]).error !== undefined;
needsPeer(isMissing ? "llama-server is not on PATH, and PROMPTSTAT_TEST_LLAMA_SERVER is not set" : undefined);

test("a suite runs through openai: against a real llama-server", { timeout: 900_000 }, async () => {
  const suite = {
    models: [{ id: "openai:smollm", maxTokens: 16, temperature: 0 }],
    variants: { brief: { text: "Be brief." } },
    rules: [{ id: "no-emoji", check: "emoji" }],
    tasks: [
      { id: "capital", prompt: "What is the capital of France?" },
      { id: "memory", turns: ["My dog's name is Boris.", "What is my dog's name?"] },
      { id: "essay", prompt: "Write a long story about the sea." },
      { id: "overlong", prompt: "one two three ".repeat(400) },
    ],
  };
  const project = makeProject(
    { "suite.json": suite },
    { OPENAI_BASE_URL: await startLlamaServer(), OPENAI_API_KEY: KEY },
  );

  const { stderr } = await project.cli("run", "suite.json", "--out", "out");
  const turns = Object.fromEntries(
    project
      .readLines("out/transcripts.jsonl")
      .map(withTurnMessages)
      .map(({ task, turns }) => [task, turns]),
  );
  expect(replyOf(turns.capital[0]), stderr).toContain("Paris");
  expect(replyOf(turns.memory[1])).toContain("Boris");
  expect(turns.essay).toMatchObject([{ status: "truncated", usage: { output: 16 } }]);
  expect(turns.overlong).toMatchObject([{ status: "error", contextLimit: true }]);

  const refused = await project.start(["run", "suite.json", "--fresh"], { OPENAI_API_KEY: "another-key" }).finished;
  expect(refused.code).toBe(2);
  expect(refused.stderr).toContain("OPENAI_API_KEY");
});
