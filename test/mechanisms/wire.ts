import { expect } from "vitest";
import { makeProject } from "../support/project.js";
import { serve } from "../support/serve.js";

const BASE = { models: ["claude-haiku-5-5"], rules: [{ id: "short", check: "words", max: 60 }] };

/** Runs a suite against the loopback server, which must accept every request, and returns what reached it. */
export async function runOnWire(suite, { files = {}, reply = undefined, code = 0 } = {}) {
  const server = await serve({ reply });
  const project = makeProject({ "suite.json": { ...BASE, ...suite }, ...files }, server.env);
  const result = await project.cli("run", "suite.json", "--out", "out", "--concurrency", "1");
  expect(result.code, result.stderr).toBe(code);
  expect(server.refused).toEqual([]);
  return { ...result, project, requests: server.requests, transcripts: project.readLines("out/transcripts.jsonl") };
}

export async function budgetOf(suite, files = {}) {
  const result = await makeProject({ "suite.json": { ...BASE, ...suite }, ...files }).cli(
    "budget",
    "suite.json",
    "--json",
  );
  return { ...result, arms: result.json().arms.map(({ budget, ...arm }) => ({ ...arm, ...budget })) };
}

export const textsOf = (request) => request.messages.map(({ text }) => text);
export const sentByTurn = (transcript) =>
  transcript.messages.filter(({ role }) => role === "user").map(({ content }) => content);
