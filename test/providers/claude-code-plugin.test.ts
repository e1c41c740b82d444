import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { claudeObstacle, claudeProgram, isolated } from "../support/claude-code.js";
import { runModels, withTurnMessages } from "../support/models.js";
import { needsPeer } from "../support/peers.js";
import { makeProject, repository } from "../support/project.js";
import { namespaceObstacle, runIsolated } from "../support/promptfoo.js";
import { serve } from "../support/serve.js";

const models = ["claude-code:claude-haiku-5-5"];
const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;
const sent = ({ body }) => JSON.stringify(body);
const hooksOf = (commands) => ({
  hooks: Object.fromEntries(
    Object.entries(commands).map(([event, list]) => [
      event,
      [{ hooks: [list].flat().map((command) => ({ type: "command", command })) }],
    ]),
  ),
});
const pluginWith = (commands) => ({
  "p/.claude-plugin/plugin.json": { name: "p" },
  "p/hooks/hooks.json": hooksOf(commands),
});
const variants = { shipped: { plugin: "p" } };

function example(server) {
  const { home, env } = isolated(server);
  const project = makeProject({}, { ...env, PATH });
  cpSync(`${repository}/examples/claude-plugin`, project.dir, { recursive: true });
  const leftBehind = () => readdirSync(home.dir, { recursive: true }).sort();
  return { project, leftBehind };
}

describe("with the real Claude Code", () => {
  needsPeer(claudeObstacle);

  test("the example's style, hook and skill reach its own arm alone, and a change to the hook is gated", async () => {
    const server = await serve((request) => {
      if (sent(request).includes("Ramble")) return "word ".repeat(100);
      const isDue = request.lastUser.includes("release notes") && !sent(request).includes("tool_result");
      return isDue ? { toolCalls: [{ name: "Skill", input: { skill: "brief:second-name" } }] } : "Done.";
    });
    const { project, leftBehind } = example(server);
    const run = (...args) => project.cli("run", "evals/brief.yaml", "--out", "out", ...args);
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@t", ...args], { cwd: project.dir });
    appendFileSync(project.path("evals/brief.yaml"), "gate: { mustPass: { rules: [short] } }\n");
    const skill = "skills/release-notes/SKILL.md";
    project.write(skill, project.read(skill).replace("name: release-notes", "name: second-name"));
    git("init", "-q");
    git("add", ".");
    git("commit", "-qm", "Start");

    const first = await run("--filter", "task=notes");
    expect(first.code, first.stderr).toBe(0);
    const [stock, shipped] = project.readLines("out/transcripts.jsonl").map(withTurnMessages);
    const reminder =
      "Keep to the Brief style: the answer first, in under 80 words. Finish one step before you start the next.";
    const marks = server.requests.map((request) =>
      [reminder, "Give the answer first"].map((text) => sent(request).includes(text)),
    );
    expect(marks.map(String).sort()).toEqual(["false,false", "false,false", "true,true", "true,true"]);
    expect(new Set(server.requests.map(({ tools }) => String(tools))).size).toBe(1);
    expect(shipped.turns[0].messages.map(({ role, source }) => source ?? role)).toEqual([
      "user",
      "Hook UserPromptSubmit: remind.mjs",
      "assistant",
      "tool",
      "Skill",
      "assistant",
    ]);
    expect(shipped.turns[0].messages[1].content).toBe(reminder);
    const fired = ({ turns }) => turns[0].scores.find(({ rule }) => rule === "skill-fires").outcome;
    expect([stock, shipped].map(fired)).toEqual(["fail", "pass"]);

    const baseline = makeProject({ "report.json": project.read("out/report.json") }).dir;
    const hook = project.path("hooks/remind.mjs");
    writeFileSync(hook, readFileSync(hook, "utf8").replace("Keep to", "Ramble, but keep to"));
    const gated = await run("--filter", "task=notes", "--filter", "variant=shipped", "--against", "HEAD");
    expect(gated.code, gated.stdout + gated.stderr).toBe(1);
    // The old arm was the first run's, though that run's report now lies in the plugin's folder.
    expect(server.requests.slice(4).map((request) => sent(request).includes("Ramble"))).not.toContain(false);

    const stored = await run(
      "--filter",
      "task=notes",
      "--filter",
      "variant=shipped",
      "--baseline",
      baseline,
      "--dry-run",
    );
    expect(stored.stderr).toMatch(/"shipped" can't be run again.*--against/);
    expect(leftBehind()).toEqual(["tmp", "tmp/.keep"]);
  });

  test("the budget is the real request's, by source and model, and growth past it fails with no key", async () => {
    const server = await serve();
    const { project } = example(server);
    const budget = async (...args) => {
      const result = await project.cli(
        "budget",
        "evals/brief.yaml",
        "--exact",
        "--json",
        "--filter",
        "variant=shipped",
        "--filter",
        "task=flaky",
        ...args,
      );
      return { code: result.code, ...result.json().arms[0] };
    };
    const opus = await budget("--model", "claude-code:claude-opus-5-5");
    const hookBytes = "Keep to the Brief style: the answer first, in under 80 words. Leave out any preamble.".length;
    expect(opus.budget.sections.map(({ kind }) => kind)).toEqual(["host", "style", "skill", "hook"]);
    expect(opus.budget.sections.at(-1)).toMatchObject({ id: "UserPromptSubmit: remind.mjs", bytes: hookBytes });
    expect(opus.budget.reminderBytesPerTurn).toBeGreaterThan(hookBytes);
    expect(opus.budget.reminderBytesPerTurn).toBeLessThan(hookBytes + 300);
    expect(opus.code).toBe(0);

    appendFileSync(project.path("hooks/remind.mjs"), 'console.log("More. ".repeat(2000));\n');
    const grown = await budget();
    expect([grown.code, grown.budget.status]).toEqual([1, "over"]);
    expect(grown.budget.remarks.join()).toContain("sends only their start");
    expect(server.requests).toEqual([]);
  });

  test("a probe is asked on a fork, and neither it nor another trial touches a hook's state", async () => {
    const server = await serve((_, index) => `Reply ${index}.`);
    const files = pluginWith({
      SessionStart: "echo OPENING",
      UserPromptSubmit: ['echo x >> ~/.claude/count; echo "COUNT$(grep -c x ~/.claude/count)"', "true"],
    });
    const tasks = [{ turns: ["One.", "Two."], probes: [{ user: "Probe.", at: [0, 1] }] }];
    const run = await runModels({ models, variants, tasks }, { ...isolated(server).env, PATH }, { files });
    expect(run.code, run.stderr).toBe(0);
    const seen = server.requests.map((request) =>
      sent(request)
        .match(/OPENING|COUNT\d|One\.|Two\.|Probe\./g)
        .sort(),
    );
    expect(seen.map(String)).toEqual([
      "COUNT1,OPENING,Probe.",
      "COUNT1,OPENING,One.",
      "COUNT1,COUNT2,OPENING,One.,Probe.",
      "COUNT1,COUNT2,OPENING,One.,Two.",
    ]);
    const { turns } = run.transcripts()[0];
    expect(turns[1].messages[2].source).toContain("UserPromptSubmit: echo x");
    expect(turns.reduce((sum, { cost }) => sum + cost, 0)).toBeCloseTo(server.bill.dollars, 9);
  });

  test("a hook that fails is an error: before any call if it always does, else on its turn", async () => {
    const server = await serve((request) =>
      sent(request).includes("tool_result") ? "Done." : { toolCalls: [{ name: "Glob", input: { pattern: "*" } }] },
    );
    const env = { ...isolated(server).env, PATH };
    const always = await runModels({ models, variants }, env, {
      files: pluginWith({ SessionStart: "echo oops >&2; exit 2" }),
    });
    expect([always.code, server.requests]).toEqual([2, []]);
    expect(always.stderr).toMatch(/shipped .*SessionStart.*exit code 2.*oops/);
    const later = await runModels({ models, variants }, env, { files: pluginWith({ PostToolUse: "exit 1" }) });
    expect(later.code).toBe(3);
    expect(later.firstTurns().hi).toMatchObject({
      status: "error",
      reason: expect.stringContaining("PostToolUse Glob"),
    });
  });

  test("a project whose settings the host would ignore is refused", async () => {
    const server = await serve();
    const files = { "app/.claude/settings.json": { ...hooksOf({ Stop: "true" }), cleanupPeriodDays: "many" } };
    const run = await runModels({ models, variants: { house: { project: "app" } } }, isolated(server).env, { files });
    expect([run.code, server.requests]).toEqual([2, []]);
    expect(run.stderr).toContain("settings.json, cleanupPeriodDays");
  });

  test("a project brings its memory, imports, hooks and commands, and edits stay in the trial's copy", async () => {
    const outside = makeProject({});
    const writes = ["a.txt", outside.path("b.txt")].map((file_path) => ({
      name: "Write",
      input: { file_path, content: "new" },
    }));
    const server = await serve((request) => (sent(request).includes("tool_result") ? "Done." : { toolCalls: writes }));
    const files = {
      "app/CLAUDE.md": "HOUSE RULES <!-- unsent -->\n\nSee @docs/more.md",
      "app/docs/more.md": "IMPORTED",
      "app/scripts/hook.sh": "echo FROM THE HOOK",
      "app/.claude/commands/ship.md": "SHIP $ARGUMENTS",
      "app/.claude/settings.json": {
        ...hooksOf({ UserPromptSubmit: 'sh "$CLAUDE_PROJECT_DIR"/scripts/hook.sh' }),
        permissions: { allow: ["Write", "Edit"] },
      },
    };
    const suite = {
      models,
      variants: { stock: null, house: { project: "app" } },
      tasks: [{ prompt: "/ship it", workspace: "app", edits: true }],
    };
    const run = await runModels(suite, { ...isolated(server).env, PATH }, { files });
    expect(run.code, run.stderr).toBe(0);
    const seen = server.requests.map(
      (request) => sent(request).match(/HOUSE RULES|IMPORTED|FROM THE HOOK|SHIP it/g)?.length ?? 0,
    );
    expect(seen.sort()).toEqual([0, 0, 4, 4]);
    for (const { turns } of run.transcripts())
      expect(turns[0].messages.filter(({ role }) => role === "tool").map(({ isError }) => isError)).toEqual([
        undefined,
        true,
      ]);
    expect([run.project.path("app/a.txt"), outside.path("b.txt")].filter(existsSync)).toEqual([]);
    const { sections } = run.project.readJson("out/report.json").arms[1].budget;
    expect(sections.map(({ id }) => id)).toEqual([
      "host",
      "CLAUDE.md",
      "docs/more.md",
      "ship",
      "UserPromptSubmit: hook.sh",
    ]);
  });

  test("an agent's words are not the reply, and an MCP server and Bash are there only when allowed", async () => {
    const calls = [
      { name: "Agent", input: { subagent_type: "p:helper", description: "Help", prompt: "Help out." } },
      { name: "mcp__plugin_p_docs__find", input: {} },
      { name: "Bash", input: { command: "touch made && echo SHELL" } },
    ];
    const server = await serve((request) => {
      if (request.system.includes("You help.")) return "From the agent.";
      return sent(request).includes("tool_result") ? "Done." : { toolCalls: calls };
    });
    const files = {
      "p/agents/helper.md": "---\nname: helper\ndescription: Helps\n---\nYou help.",
      "p/.mcp.json": { mcpServers: { docs: { command: "node", args: [`\${CLAUDE_PLUGIN_ROOT}/server.cjs`] } } },
      "p/server.cjs": `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
        const { id, params } = JSON.parse(line);
        const hello = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "docs", version: "1" } };
        const result = { ...hello, tools: [{ name: "find", inputSchema: { type: "object" } }], content: [{ type: "text", text: "FOUND" }] };
        if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
      });`,
    };
    const results = async (more) => {
      const run = await runModels({ models, variants, ...more }, { ...isolated(server).env, PATH }, { files });
      expect(run.code, run.stderr).toBe(0);
      const { messages } = run.firstTurns().hi;
      expect(messages.filter(({ role }) => role === "assistant").map(({ content }) => content)).toEqual(["", "Done."]);
      return messages.flatMap(({ role, isError, content }) => (role === "tool" && !isError ? content : [])).join();
    };
    expect((await results({})).match(/From the agent|FOUND|SHELL/g)).toEqual(["From the agent"]);
    expect(await results({ allowTools: ["mcp__docs", "Bash"] })).toMatch(/FOUND.*SHELL/s);
  });

  test("a shim that needs the user's home runs, and hooks still get the trial's", async () => {
    const server = await serve();
    const { home, env } = isolated(server, { where: claudeProgram });
    writeFileSync(home.path("shim"), '#!/bin/sh\nexec "$(cat "$HOME/where")" "$@"\n', { mode: 0o755 });
    const files = pluginWith({ UserPromptSubmit: "touch ~/state; echo RAN" });
    const run = await runModels(
      { models, variants },
      { ...env, PATH, PROMPTSTAT_CLAUDE: home.path("shim") },
      { files },
    );
    expect(run.code, run.stderr).toBe(0);
    expect(run.stderr).toContain("needs your own home folder");
    expect(sent(server.requests[0])).toContain("RAN");
    expect(readdirSync(home.dir).sort()).toEqual(["shim", "tmp", "where"]);
  });

  test("plain budget and a dry run start no hook, and say what they could not count", async () => {
    const server = await serve();
    const outside = makeProject({});
    const files = pluginWith({ SessionStart: `echo > ${outside.path("ran")}` });
    const run = await runModels(
      { models, variants },
      { ...isolated(server).env, PATH },
      { files, args: ["--dry-run"] },
    );
    const budget = await run.project.cli("budget", "suite.json");
    expect([run.code, budget.code, existsSync(outside.path("ran"))]).toEqual([0, 0, false]);
    expect(budget.stdout).toContain("--exact");
  });
});

// With a login, the host may look up its account, so it runs where loopback is the only network.
describe("with a subscriber's login", () => {
  needsPeer(claudeObstacle ?? namespaceObstacle());

  test("a probe works, and neither a session nor a hook's state is left in the user's home", async () => {
    const server = await serve({ key: null });
    const login = { accessToken: "made-up-login", expiresAt: Date.now() + 86_400_000, scopes: ["user:inference"] };
    const { home, env } = isolated(server, { ".claude/.credentials.json": { claudeAiOauth: login } });
    const tasks = [{ prompt: "One.", probes: [{ user: "Probe.", at: 1 }] }];
    const { dir } = makeProject({
      ...pluginWith({ UserPromptSubmit: 'touch ~/.claude/state "$CLAUDE_PLUGIN_DATA/state"' }),
      "suite.json": { models, variants, tasks, rules: [{ id: "a", check: "emoji" }] },
    });
    const { code, stderr } = await runIsolated([`${repository}/dist/cli.js`, "run", "suite.json"], {
      cwd: dir,
      env: { ...env, PATH, ANTHROPIC_API_KEY: undefined },
      servers: [server.url],
    });
    expect(code, stderr).toBe(0);
    expect(sent(server.requests[1])).toMatch(/One\..*Probe\./);
    expect(
      readdirSync(home.dir, { recursive: true }).filter((path) => /state|promptstat|\.jsonl|session-env\//.test(path)),
    ).toEqual([]);
  });
});
