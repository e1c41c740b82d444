import { estimateRun, runSuite } from "promptstat";
import { makeProject } from "../support/project.js";
import { serve } from "../support/serve.js";

/** A suite on disk and a loopback model. `run` gives the result, the conversations by task, and what was sent. */
export async function application(suite, reply, files = {}) {
  const server = await serve(reply);
  const rules = [{ id: "short", check: "words", max: 50 }];
  const project = makeProject({ "suite.json": { models: ["claude-haiku-5-5"], rules, ...suite }, ...files });
  const options = { env: server.env, cacheDir: project.path("cache") };
  async function run(more = {}) {
    const before = server.requests.length;
    const result = await runSuite(project.path("suite.json"), { ...options, out: project.path("out"), ...more });
    const lines = project
      .read("out/transcripts.jsonl")
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    const byTask = Object.fromEntries(lines.map((line) => [line.task, line]));
    return { ...result, lines, byTask, sent: server.requests.slice(before) };
  }
  return { project, server, options, run, estimate: () => estimateRun(project.path("suite.json"), options) };
}
