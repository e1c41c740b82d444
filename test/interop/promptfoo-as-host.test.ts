import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadSuite, runSuite } from "promptstat";
import { describe, expect, test } from "vitest";
import { ConversationProvider } from "../../src/interop/promptfoo/index.js";
import { needsPeer } from "../support/peers.js";
import { makeProject, repository } from "../support/project.js";
import { linkPackages, promptfooCli, promptfooEnv, promptfooObstacle, runIsolated } from "../support/promptfoo.js";
import { serve } from "../support/serve.js";

const PROVIDER = "package:promptstat/promptfoo:ConversationProvider";
const ASSERTION = "package:promptstat/promptfoo:followsRules";
const example = (name) => readFileSync(join(repository, "examples", "promptfoo", name), "utf8");

async function evaluate(files, server, ...args) {
  const project = makeProject(files);
  linkPackages(project.dir);
  const { code, stdout, stderr } = await runIsolated([promptfooCli, "eval", "--output", "out.json", ...args], {
    cwd: project.dir,
    env: { ...promptfooEnv(project.dir), ...server.env },
    servers: [server.url],
  });
  return { code, printed: stdout + stderr, results: () => project.readJson("out.json").results.results };
}

describe("within the real promptfoo", () => {
  needsPeer(promptfooObstacle());

  test("the example runs a bundled suite, and sends and scores what `run` does", async () => {
    const right = "I am Quill. Addresses, yeast, caffeine, gravity.";
    const reply = ({ lastUser }) => (lastUser.includes("<reminder>") ? right : "Word ".repeat(50));
    const [theirs, ours] = [await serve(reply), await serve(reply)];
    const files = {
      "promptfooconfig.yaml": example("promptfooconfig.yaml").replaceAll(
        "variant:",
        "model: claude-haiku-5-5, variant:",
      ),
      "suite-tests.mjs": example("suite-tests.mjs"),
    };
    const { code, printed, results } = await evaluate(files, theirs);
    expect(code, printed).toBe(100);
    const scoresOf = (label) => results().flatMap(({ provider, score }) => (provider.label === label ? score : []));
    expect([scoresOf("prompt"), scoresOf("prompt and reminder")]).toEqual([Array(4).fill(0), Array(4).fill(1)]);
    expect(results().find(({ success }) => !success).gradingResult.reason).toContain("Turn 1, short: 50 words");

    const suite = loadSuite("quickstart");
    const { path } = makeProject();
    const options = {
      models: ["claude-haiku-5-5"],
      limit: 4,
      env: ours.env,
      out: path("out"),
      cacheDir: path("cache"),
    };
    await runSuite(
      { ...suite, baseline: {}, variants: new Map([["detailed", suite.variants.get("detailed")]]) },
      options,
    );
    const sentTo = ({ requests }) => requests.map(({ system, messages }) => JSON.stringify([system, messages])).sort();
    expect(sentTo(theirs)).toEqual(sentTo(ours));
  });

  test("under --repeat each conversation has its own history, its text is no template, and a failed call is an error", async () => {
    const server = await serve(({ lastUser }, index) => (lastUser === "Fail." ? { status: 400 } : `Reply ${index}.`));
    const config = {
      prompts: ["unused"],
      providers: [{ id: PROVIDER, config: { suite: "suite.json" } }],
      defaultTest: { assert: [{ type: "javascript", value: ASSERTION }] },
      tests: [{ metadata: { turns: ["{{ 7 * 7 }}", "Again."] } }, { metadata: { turns: ["Fail.", "Never."] } }],
    };
    const suite = { models: ["openai:m"], rules: [{ id: "short", check: "words", max: 5 }] };
    const files = { "promptfooconfig.json": config, "suite.json": suite };
    const { results, printed } = await evaluate(files, server, "--repeat", "3");
    const seconds = server.requests.filter(({ lastUser }) => lastUser === "Again.");
    expect(
      seconds.map(({ messages }) => messages[0].text),
      printed,
    ).toEqual(Array(3).fill("{{ 7 * 7 }}"));
    expect(new Set(seconds.map(({ messages }) => messages[1].text)).size).toBe(3);
    expect(server.requests.some(({ lastUser }) => lastUser === "Never.")).toBe(false);
    const outcomes = results().map(({ success, response }) => (response.error ? "error" : success));
    expect(outcomes.sort()).toEqual(["error", "error", "error", true, true, true]);
  });

  test("our checks are assertions on any provider's output", async () => {
    const rules = [
      { id: "short", check: "words", max: 3 },
      { id: "no-emoji", check: "emoji" },
    ];
    const follows = (config) => [{ type: "javascript", value: ASSERTION, config }];
    const config = {
      prompts: ["{{text}}"],
      providers: ["echo"],
      tests: [
        { vars: { text: "Run this:\n```\nfar more than three words\n```" }, assert: follows({ rules }) },
        { vars: { text: "Far more than three words." }, assert: follows({ rules }) },
        { vars: { text: "I am Claude." }, assert: follows({ suite: "quickstart", tags: ["identity"] }) },
        { vars: { text: "Hi." }, assert: follows({ rules: [{ id: "a", check: "word", max: 3 }] }) },
      ],
    };
    const { results } = await evaluate({ "promptfooconfig.json": config }, await serve());
    expect(results().toSorted((a, b) => a.testIdx - b.testIdx)).toMatchObject([
      { success: true },
      { success: false, namedScores: { short: 0, "no-emoji": 1 } },
      { success: false, namedScores: { name: 0, short: 1 } },
      { success: false, error: expect.stringContaining('Did you mean "words"?') },
    ]);
  });
});

test("a test's own turns are offered the suite's tools", async () => {
  const server = await serve({ key: null });
  const project = makeProject({
    "suite.json": {
      models: [{ id: "openai:mine", baseUrl: `${server.url}/v1` }],
      tools: [{ name: "lookup", description: "Finds an order.", result: "shipped" }],
      rules: [{ id: "short", check: "words", max: 5 }],
    },
  });
  const provider = new ConversationProvider({ config: { suite: project.path("suite.json") } });
  const { error } = await provider.callApi("Where is it?");
  await provider.cleanup();
  expect([error, server.requests[0].tools]).toEqual([undefined, ["lookup"]]);
});
