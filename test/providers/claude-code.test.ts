import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { claudeObstacle, isolated } from "../support/claude-code.js";
import { replyOf, runModels, tasksFor } from "../support/models.js";
import { needsPeer } from "../support/peers.js";
import { makeProject, repository } from "../support/project.js";
import { namespaceObstacle, runIsolated } from "../support/promptfoo.js";
import { serve } from "../support/serve.js";

const models = ["claude-code:claude-haiku-5-5"];
const STYLE =
  "---\nname: Terse Style\ndescription: short: very short\nkeep-coding-instructions: true\n---\nSpeak like a telegram.";
const sent = ({ body }) => JSON.stringify(body);

test("without the program, the run exits 2 and says how to get it", async () => {
  const run = await runModels({ models }, { PROMPTSTAT_CLAUDE: "./no-such-claude" });
  expect(run.code).toBe(2);
  expect(run.stderr).toContain("npm install -g @anthropic-ai/claude-code");
});

test.skipIf(process.platform === "win32")(
  "a cloud's variables reach the host, and another model's reply is an error",
  async () => {
    const script = `#!${process.execPath}
    if (process.argv.includes("--version")) console.log("1.2.3");
    else process.stdin.on("data", (line) => {
      const text = Object.keys(process.env).filter((name) => name.startsWith("CLAUDE_CODE_USE_")).join(" ");
      const model = String(line).includes("SWAPS") ? "claude-opus-4-8" : "claude-haiku-5-5-20260101";
      const message = { id: "m", model, content: [{ type: "text", text }] };
      const init = { type: "system", subtype: "init", model: "us.anthropic.claude-haiku-5-5-v1:0" };
      for (const event of [init, { type: "assistant", message }, { type: "result" }]) console.log(JSON.stringify(event));
    });`;
    const program = makeProject({ claude: script });
    chmodSync(program.path("claude"), 0o755);
    const clouds = ["MANTLE", "ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD"].map((name) => `CLAUDE_CODE_USE_${name}`);
    const env = {
      ...isolated(await serve()).env,
      ...Object.fromEntries([...clouds, "CLAUDE_CODE_USE_POWERSHELL_TOOL"].map((name) => [name, "1"])),
      PROMPTSTAT_CLAUDE: program.path("claude"),
    };
    const { STAYS, SWAPS } = (await runModels({ models, tasks: tasksFor({ STAYS: 1, SWAPS: 1 }) }, env)).firstTurns();
    expect(replyOf(STAYS).split(" ").sort()).toEqual(clouds.sort());
    expect(SWAPS).toMatchObject({ status: "error", reason: expect.stringContaining("claude-opus-4-8") });
  },
);

describe("with the real Claude Code", () => {
  needsPeer(claudeObstacle);

  test("each way of delivering a variant puts it in its own place", async () => {
    const server = await serve();
    const variants = {
      none: null,
      style: "style.md",
      append: { text: "Appended words.", deliver: "append" },
      replace: { text: "Replacing words.", deliver: "replace" },
      memory: { text: "Remembered\n\n<!-- a note -->\n\nwords.", deliver: "claude-md" },
    };
    const run = await runModels({ models, variants }, isolated(server).env, { files: { "style.md": STYLE } });
    expect([run.code, server.requests.length]).toEqual([0, 5]);
    const holding = (text) => server.requests.filter((request) => sent(request).includes(text));
    const found = ["like a telegram", "Appended words.", "Replacing words.", "Remembered"].map(holding);
    expect(found.map(({ length }) => length)).toEqual([1, 1, 1, 1]);
    const [style, append, replace, memory] = found.flat();
    expect(sent(style)).toContain("Terse Style");
    expect(append.system.length).toBeGreaterThan(3000);
    expect(append.system).toMatch(/Appended words\.$/);
    expect(replace.system.length).toBeLessThan(500);
    expect(memory.messages[0].text).toContain("Remembered");
  });

  test("a variant that the host leaves out is an error, before any paid call", async () => {
    const server = await serve();
    const files = { "style.md": "---\nname: [unclosed, list]\n---\nSpeak like a telegram." };
    const run = await runModels({ models, variants: { style: "style.md" } }, isolated(server).env, { files });
    expect([run.code, server.requests]).toEqual([2, []]);
    const budget = await run.project.cli("budget", "suite.json", "--exact");
    for (const { stderr } of [run, budget]) expect(stderr).toContain("was not delivered");
    expect(budget.code).toBe(2);
  });

  test("conversations are kept apart, priced by the turn, cached, and cleared away", async () => {
    const server = await serve((_, index) => `Reply ${index}.`);
    const { home, env } = isolated(server);
    const run = await runModels({ models, repeats: 2, tasks: [{ turns: ["One.", "/cost"] }] }, env);
    const seconds = server.requests.filter(({ lastUser }) => lastUser === "/cost");
    const remembered = seconds.map(({ messages }) => messages.find(({ role }) => role === "assistant").text);
    const conversations = run.transcripts().map(({ turns }) => turns);
    expect(remembered.sort()).toEqual(conversations.map(([first]) => replyOf(first)).sort());
    expect(conversations.flat().reduce((sum, { cost }) => sum + cost, 0)).toBeCloseTo(server.bill.dollars, 9);
    expect(readdirSync(home.path("tmp")).filter((name) => name.startsWith("promptstat"))).toEqual([]);
    await run.project.cli("run", "suite.json");
    expect(server.requests).toHaveLength(4);
  });

  test("the user's settings and memory files never reach an arm", async () => {
    const server = await serve();
    const { env } = isolated(server, {
      "CLAUDE.md": "LEAK from the home folder",
      ".claude/CLAUDE.md": "LEAK from memory",
      ".claude/rules/mine.md": "LEAK from a rule",
      ".claude/output-styles/mine.md": "---\nname: mine\n---\nLEAK from a style",
      ".claude/settings.json": { outputStyle: "mine", language: "LEAK" },
    });
    const extra = { CLAUDE_CODE_EXTRA_BODY: '{"metadata":{"user_id":"LEAK"}}' };
    const run = await runModels({ models }, { ...env, ...extra }, { files: { "CLAUDE.md": "LEAK from the project" } });
    expect(run.code).toBe(0);
    expect(sent(server.requests[0])).not.toContain("LEAK");
  });

  test("tools read a copy of the workspace and nothing else", async () => {
    const outside = makeProject({ "private.txt": "OUTSIDE" });
    const toolCalls = ["a.txt", outside.path("private.txt")].map((file_path) => ({
      name: "Read",
      input: { file_path },
    }));
    const server = await serve((_, index) => (index === 0 ? { text: "Looking.", toolCalls } : "Apples."));
    const files = { "work/a.txt": "apples" };
    const tasks = [{ id: "look", prompt: "Look.", workspace: "work" }];
    const { look } = (await runModels({ models, tasks }, isolated(server).env, { files })).firstTurns();
    expect(look.messages.map(({ role }) => role)).toEqual(["user", "assistant", "tool", "tool", "assistant"]);
    expect(look.messages[1]).toMatchObject({ content: "Looking.", toolCalls });
    expect(sent(server.requests[1])).toContain("apples");
    expect(sent(server.requests[1])).not.toContain("OUTSIDE");
    expect(server.requests[0].tools).toEqual(expect.not.arrayContaining(["Bash"]));
    expect(server.requests[0].tools).toEqual(expect.not.arrayContaining(["Write"]));
  });

  test("a workspace's hooks are refused, and never run", async () => {
    const outside = makeProject({});
    const hooks = { SessionStart: [{ hooks: [{ type: "command", command: `echo > ${outside.path("ran")}` }] }] };
    const files = { "work/.claude/settings.json": { hooks } };
    const tasks = [{ prompt: "Look.", workspace: "work" }];
    const run = await runModels({ models, tasks }, isolated(await serve()).env, { files });
    expect([run.code, existsSync(outside.path("ran"))]).toEqual([2, false]);
    expect(run.stderr).toContain("{ project: FOLDER }");
  });

  test("a refusal is never handed to another model", async () => {
    const server = await serve(({ model }) =>
      model === "claude-fable-5-1" ? { text: "No.", stop: "refusal", refusedAs: "cyber" } : "Yes.",
    );
    const run = await runModels({ models: ["claude-code:claude-fable-5-1"] }, isolated(server).env);
    expect(run.firstTurns().hi.status).toBe("refused");
    expect(new Set(server.requests.map(({ model }) => model)).size).toBe(1);
  });

  test("what the host says in the model's place is never scored as a reply", async () => {
    const cases = {
      FAILS: { status: 500 },
      REFUSES: { text: "No.", stop: "refusal" },
      RAMBLES: { text: "On ", stop: "length" },
      LOOPS: { toolCalls: [{ name: "Glob", input: { pattern: "*" } }] },
      OVERFLOWS: { status: 400, message: "prompt is too long: 2 tokens > 1 maximum" },
    };
    const server = await serve((request) => cases[Object.keys(cases).find((id) => sent(request).includes(id))]);
    const run = await runModels({ models, tasks: tasksFor(cases) }, isolated(server).env);
    const turns = run.firstTurns();
    expect(turns).toMatchObject({
      FAILS: { status: "error" },
      REFUSES: { status: "refused" },
      RAMBLES: { status: "truncated" },
      LOOPS: { status: "truncated" },
      OVERFLOWS: { status: "error", contextLimit: true },
    });
    expect(replyOf(turns.RAMBLES)).toMatch(/^(On )+$/);
  });

  test("when the host is not logged in, the run exits 2", async () => {
    const server = await serve();
    const run = await runModels({ models }, { ...isolated(server).env, ANTHROPIC_API_KEY: undefined });
    expect(run.code).toBe(2);
    expect(run.stderr).toContain("log in");
  });

  test("it can be the judge, with no tools", async () => {
    const server = await serve(({ system }) =>
      system?.includes("It is kind.") ? '{"evidence":"OK","verdict":"pass"}' : "OK.",
    );
    const rules = [{ id: "kind", check: "judge", rule: "It is kind." }];
    const run = await runModels({ models: ["claude-haiku-5-5"], judge: models[0], rules }, isolated(server).env);
    const { outcome, evidence } = run.project.readCsv("out/scores.csv").find(({ rule }) => rule === "kind");
    expect(outcome, evidence).toBe("pass");
    expect(server.requests[1].tools).toEqual([]);
  });

  test("budget gives the size of the host's real request, at no cost", async () => {
    const server = await serve();
    const variants = { long: { text: "Be brief. ".repeat(500) } };
    const run = await runModels({ models, variants }, isolated(server).env);
    const [arm] = (await run.project.cli("budget", "suite.json", "--exact", "--json")).json().arms;
    expect(server.requests).toHaveLength(1);
    expect(arm.budget.hostRequestBytes / Buffer.byteLength(sent(server.requests[0]))).toBeCloseTo(1, 1);
  });
});

// With a login, the host may look up its account, so it runs where loopback is the only network.
describe("with a subscriber's login", () => {
  needsPeer(claudeObstacle ?? namespaceObstacle());

  test("no key is needed, and the login is in nothing that is written", async () => {
    const server = await serve({ key: null });
    const login = { accessToken: "made-up-login", expiresAt: Date.now() + 86_400_000, scopes: ["user:inference"] };
    const { env } = isolated(server, { ".claude/.credentials.json": { claudeAiOauth: login } });
    const suite = {
      models,
      variants: { v: { text: "Be brief." } },
      rules: [{ id: "a", check: "emoji" }],
      tasks: [{ prompt: "Hi." }],
    };
    const { dir } = makeProject({ "suite.json": suite });
    const { code, stdout, stderr } = await runIsolated([join(repository, "dist", "cli.js"), "run", "suite.json"], {
      cwd: dir,
      env: { ...env, PATH: process.env.PATH, ANTHROPIC_API_KEY: undefined },
      servers: [server.url],
    });
    expect(code, stderr).toBe(0);
    expect(server.requests.map(({ headers }) => headers.authorization)).toEqual(["Bearer made-up-login"]);
    const written = readdirSync(dir, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), "utf8"));
    expect([...written, stdout, stderr].join()).not.toContain(login.accessToken);
  });
});
