import { execFile, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { parse, stringify } from "yaml";
import { makeProject, repository } from "../support/project.js";
import { serve } from "../support/serve.js";

const action = parse(readFileSync(join(repository, "action.yml"), "utf8"));
const hasActionlint = spawnSync("actionlint", ["--version"]).status === 0;

/** GitHub's comment routes, which list 30 at a time unless asked for up to 100. */
async function startGitHub({ comments = [], user = undefined, canWrite = true } = {}) {
  const writes = [];
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1");
    const send = (status, body) => response.writeHead(status).end(JSON.stringify(body));
    const route = `${request.method} ${pathname}`;
    if (request.headers.authorization !== "Bearer test-token") return send(401, {});
    if (route === "GET /user") return user ? send(200, user) : send(403, {});
    if (route === "GET /repos/acme/bot/issues/7/comments") {
      const size = Math.min(100, Number(searchParams.get("per_page") ?? 30));
      const page = Number(searchParams.get("page") ?? 1);
      return send(200, comments.slice((page - 1) * size, page * size));
    }
    const { body } = JSON.parse(await text(request));
    if (!canWrite) return send(403, {});
    if (body.length > 65_536) return send(422, {});
    writes.push(request.method);
    if (route === "POST /repos/acme/bot/issues/7/comments") {
      comments.push({ id: comments.length + 1, body, user: user ?? { login: "github-actions[bot]", type: "Bot" } });
      return send(201, {});
    }
    const edited = comments.find(({ id }) => route === `PATCH /repos/acme/bot/issues/comments/${id}`);
    return edited ? send(200, Object.assign(edited, { body })) : send(404, {});
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, comments, writes };
}

/** Runs the action's shell steps as a runner would. The steps that use GitHub's own actions are left out. */
async function runAction(project, github, inputs, env = {}) {
  const context = {
    inputs: {
      ...Object.fromEntries(Object.entries(action.inputs).map(([name, input]) => [name, input.default])),
      "github-token": "test-token",
      ...inputs,
    },
    github: { event: { pull_request: { number: 7 } } },
    steps: {},
  };
  const fill = (value) =>
    value.replace(/\$\{\{ (\S+) \}\}/g, (_, path) => path.split(".").reduce((at, key) => at?.[key], context) ?? "");
  let log = "";
  for (const step of action.runs.steps.filter(({ run }) => run)) {
    project.write("outputs", "");
    const variables = {
      ...process.env,
      ...env,
      ...Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, fill(value)])),
      GITHUB_ACTION_PATH: repository,
      GITHUB_API_URL: github.url,
      GITHUB_OUTPUT: project.path("outputs"),
      GITHUB_REPOSITORY: "acme/bot",
      RUNNER_TEMP: project.path("temp"),
    };
    const options = { cwd: project.path(fill(step["working-directory"] ?? ".")), env: variables };
    const code = await new Promise((resolve) => {
      execFile("bash", ["-ec", fill(step.run)], options, (error, stdout, stderr) => {
        log += stdout + stderr;
        resolve(error?.code ?? 0);
      });
    });
    const outputs = project
      .read("outputs")
      .split("\n")
      .map((line) => line.split(/=(.*)/));
    context.steps[step.id] = { outputs: Object.fromEntries(outputs) };
    if (code !== 0) return { code, log, context };
  }
  return { code: 0, log, context };
}

const SUITE = {
  models: ["openai:m"],
  rules: [{ id: "short", check: "words", max: 3 }],
  tasks: [{ id: "a", prompt: "Hello?" }],
  gate: { floors: { adherence: 1 } },
};

function installedProject(files = {}) {
  const project = makeProject({ "suite.json": SUITE, ...files });
  mkdirSync(project.path("node_modules"));
  symlinkSync(repository, project.path("node_modules/promptstat"));
  return project;
}

describe("the GitHub Action", () => {
  test("passes on a failed gate's exit code after commenting, then updates that one comment", async () => {
    const [project, github] = [installedProject(), await startGitHub()];
    const server = await serve((_, index) => (index === 0 ? "Far too many words for this rule." : "Hi."));

    const failed = await runAction(project, github, { suite: "suite.json" }, server.env);
    expect(failed.code).toBe(1);
    expect(github.comments[0].body).toContain("gate failed");
    expect(existsSync(join(failed.context.steps.names.outputs.report, "junit.xml"))).toBe(true);

    const passed = await runAction(project, github, { suite: "suite.json", args: "--fresh\n" }, server.env);
    expect(passed.code).toBe(0);
    expect(github.writes).toEqual(["POST", "PATCH"]);
    expect(github.comments).toHaveLength(1);
    expect(github.comments[0].body).toContain("gate passed");
  });

  test("keeps replies in the cache that it saves, and says so when a later run leaves no report", async () => {
    const [project, github, server] = [installedProject(), await startGitHub(), await serve()];
    await runAction(project, github, { suite: "suite.json" }, server.env);
    await runAction(project, github, { suite: "suite.json" }, server.env);
    expect(server.requests).toHaveLength(1);
    expect(existsSync(project.path(".promptstat"))).toBe(false);

    project.write("suite.json", { ...SUITE, typo: 1 });
    expect((await runAction(project, github, { suite: "suite.json" }, server.env)).code).toBe(2);
    expect(github.comments.map(({ body }) => body)).toEqual([expect.stringContaining("exited with code 2")]);
  });

  test("runs a suite in code, gives each input to the program as text, and each model of a matrix its own comment", async () => {
    const suite = "my $(touch made) 'suite'.ts";
    const code = `import { defineSuite } from "promptstat"; export default defineSuite(${JSON.stringify(SUITE)});`;
    const [project, github, server] = [installedProject({ [suite]: code }), await startGitHub(), await serve()];
    for (const models of ["openai:one", "openai:two"]) {
      const { code, log } = await runAction(project, github, { suite, models }, server.env);
      expect(code).toBe(0);
      expect(log).toMatch(/^::stop-commands::(\S+)\n[\s\S]*adherence[\s\S]*\n::\1::\n/);
    }
    expect(server.requests.map(({ model }) => model)).toEqual(["one", "two"]);
    expect(github.comments).toHaveLength(2);
    expect(existsSync(project.path("made"))).toBe(false);
    expect(action.runs.steps.filter(({ run }) => run?.includes("${{"))).toEqual([]);
  });

  test.each([
    ["a workflow's token", undefined],
    ["a personal token", { login: "release-account", type: "User" }],
  ])("with %s, finds its comment on a later page and leaves a pasted copy alone", async (_, user) => {
    const other = { login: "someone-else", type: "User" };
    const comments = Array.from({ length: 130 }, (_, index) => ({ id: index + 1, body: "Looks good.", user: other }));
    const [project, github] = [makeProject(), await startGitHub({ comments, user })];
    const first = await runAction(project, github, { suite: "suite.json" });
    expect(first).toMatchObject({ code: 2, log: expect.stringContaining("::error::promptstat is not installed") });

    const own = comments[130];
    own.body += "Out of date.";
    comments[0].body = own.body;
    await runAction(project, github, { suite: "suite.json" });
    expect(github.writes).toEqual(["POST", "PATCH"]);
    expect([comments[0].body.endsWith("Out of date."), own.body.endsWith("Out of date.")]).toEqual([true, false]);
  });

  test("only warns when it may not comment, as on a fork's pull request", async () => {
    const [github, server] = [await startGitHub({ canWrite: false }), await serve()];
    const { code, log } = await runAction(installedProject(), github, { suite: "suite.json" }, server.env);
    expect(code).toBe(0);
    expect(log).toMatch(/::warning::No comment was made: GitHub answered 403.*pull-requests: write/);
    expect(log).not.toContain("test-token");
  });

  test("ends with 3 on an undecided gate, and says so in the comment", async () => {
    const [github, server] = [await startGitHub(), await serve(() => ({ status: 400 }))];
    const { code, log } = await runAction(installedProject(), github, { suite: "suite.json" }, server.env);
    expect([code, github.comments[0].body]).toEqual([3, expect.stringContaining("gate undecided")]);
    expect(log).toContain("::error::The gate is undecided");
  });

  test("lets no cache or upload decide the job, and its example runs whichever file changed, but not for a fork", () => {
    expect(action.runs.steps.filter((step) => step.uses && !step["continue-on-error"])).toEqual([]);
    const { on, jobs } = parse(readFileSync(join(repository, "examples/github/prompts.yml"), "utf8"));
    expect([on.pull_request?.paths, on.push.paths]).toEqual([undefined, undefined]);
    expect(jobs.gate.if).toContain("!github.event.pull_request.head.repo.fork");
    const [checkout, gate] = [jobs.gate.steps[0].with, jobs.gate.steps.at(-1).with];
    expect([checkout["fetch-depth"], gate.against]).toEqual([0, expect.stringContaining("github.event.before")]);
  });

  test("passes actionlint, with the example workflow", ({ skip }) => {
    skip(!hasActionlint, "actionlint is not on PATH");
    // actionlint reads only workflows, so the action's steps are wrapped in one.
    const inputs = Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: "string" }]));
    const project = makeProject({
      ".git/HEAD": "",
      "node_modules/promptstat/action.yml": stringify(action),
      ".github/workflows/example.yml": readFileSync(join(repository, "examples/github/prompts.yml")),
      ".github/workflows/agent.yml": readFileSync(
        join(repository, "examples/support-agent/.github/workflows/agent.yml"),
      ),
      ".github/workflows/steps.yml": stringify({
        on: { workflow_call: { inputs } },
        jobs: { action: { "runs-on": "ubuntu-latest", steps: action.runs.steps } },
      }),
    });
    const { status, stdout, stderr } = spawnSync("actionlint", [], { cwd: project.dir, encoding: "utf8" });
    expect({ status, output: stdout + stderr }).toEqual({ status: 0, output: "" });
  });
});
