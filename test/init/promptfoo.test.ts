import { existsSync } from "node:fs";
import { initSuite, runSuite } from "promptstat";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { makeProject } from "../support/project.js";

async function convert(config, files = {}, options = {}) {
  const whole = { prompts: ["{{q}}"], providers: ["openai:chat:m"], tests: [{ vars: { q: "A?" } }], ...config };
  const project = makeProject({ "promptfooconfig.yaml": whole, ...files });
  const result = await initSuite(project.path("promptfooconfig.yaml"), { out: project.path("evals"), ...options });
  const text = project.read("evals/promptfoo.yaml");

  /** Runs the suite on a model that says back what it was asked. */
  async function run() {
    const conversations = [];
    const complete = async ({ messages }) => ({ text: messages.at(-1).content, stop: "end" });
    await runSuite(result.suiteFile, {
      provider: () => ({ server: "echo", complete }),
      cacheDir: project.path("cache"),
      write: false,
      concurrency: 1,
      onConversation: (conversation) => conversations.push(conversation),
    });
    return conversations;
  }
  const sent = async () =>
    (await run()).map(({ system, turns }) => [system, ...turns.map(({ question }) => question)]).sort();
  const { lost, changed } = result.conversion;
  return { text, suite: parse(text), run, sent, lost: lost.join("\n"), changed: changed.join("\n") };
}

const chat = (system) => [
  { role: "system", content: system },
  { role: "user", content: "Hi." },
  { role: "assistant", content: "Hello." },
  { role: "user", content: "Q: {{q}}" },
];
const SHORT = { defaultTest: { assert: [{ type: "word-count", value: { max: 50 } }] } };

test("chat prompts are sent as promptfoo sent them, and a prompt's file stays its source", async () => {
  const files = { "old.json": chat("file://system.md"), "system.md": "Be {{tone}}.", "new.yaml": chat("Be brief.") };
  const tests = [{ vars: { q: ["A?", "B?"] } }];
  const defaultTest = { ...SHORT.defaultTest, vars: { tone: "kind" } };
  const { suite, sent, lost, changed } = await convert(
    { prompts: ["file://old.json", "new.yaml"], tests, defaultTest },
    files,
  );
  expect(suite.variants.old).toEqual({ file: "../system.md", template: true });
  expect(await sent()).toEqual(
    ["Be brief.", "Be kind."].flatMap((system) => ["A?", "B?"].map((q) => [system, "Hi.", `Q: ${q}`])),
  );
  expect([lost, changed]).toEqual(["", ""]);
});

test.each([
  [["Be kind.\n\nQ: {{q}}\nA:", "Be brief.\n\nQ: {{q}}\nA:"], ["Be brief.", "Be kind."], "Q: A?\nA:"],
  [["Answer {{q}} kindly", "Answer: {{ q }}"], ["Answer A? kindly", "Answer: A?"], "A?"],
  [["{% if q %}Be {{ 'kind' | upper }}.{% endif %}\n\n{{q}}"], ["Be KIND."], "A?"],
  ["file://both.txt", ["One.", "Two."], "A?"],
])(
  "what differs between plain prompts becomes the system prompt, and that is said (%#)",
  async (prompts, systems, user) => {
    const { sent, changed } = await convert({ prompts, ...SHORT }, { "both.txt": "One.\n{{q}}\n---\nTwo.\n{{q}}\n" });
    expect(await sent()).toEqual(systems.map((system) => [system, user]));
    expect(changed).toContain("a variant is a system prompt");
  },
);

test("each assertion passes and fails where promptfoo's does", async () => {
  const cases = [
    ["contains", "a.b (c", "xa.b (cy", "A.B (C"],
    ["not-icontains", "CAT", "dog", "s`cat`ter"],
    ["contains-any", "a, b", "xb", "c"],
    ["icontains-all", ["A", "B"], "ba", "aa"],
    ["not-contains-all", ["a", "b"], "a", "b\na"],
    ["equals", 42, "42", "42."],
    ["equals", { a: 1 }, '{ "a": 1 }', '{"a":2}'],
    ["starts-with", "{{ 'A' }}", "Ab", "bA"],
    ["regex", "^\\d+$", "12", "1a"],
    ["is-json", { type: "object", required: ["a"] }, '{"a":1}', "{}"],
    ["not-is-json", undefined, "a", "[]"],
    ["contains-json", undefined, 'So {"a":{"b":1}} it is', "Nothing"],
    ["word-count", 2, "a b", "a"],
    ["javascript", "output.length < 3 ? 0.5 : 0", "ab", "abc"],
    ["javascript", "const a = 'x;'; output === a", "x;", "y"],
    [
      "javascript",
      "const n = context.vars.n;\nreturn { pass: output.length === n, score: 1, reason: 'No.' };",
      "ab",
      "a",
    ],
    ["not-javascript", "file://long.cjs", "ab", "abc"],
  ];
  const tests = cases.flatMap(([type, value, ...replies]) =>
    replies.map((q) => ({ vars: { q, n: 2 }, assert: [{ type, value }] })),
  );
  const described = tests.map((each, index) => ({ ...each, description: `t${index + 100}` }));
  const { run, lost } = await convert(
    { tests: described },
    { "long.cjs": "module.exports = (output) => output.length > 2;" },
  );
  const worst = ({ turns }) => turns[0].scores.find(({ outcome }) => outcome !== "pass")?.outcome ?? "pass";
  const outcomes = (await run()).sort((a, b) => a.task.localeCompare(b.task)).map(worst);
  expect([lost, outcomes]).toEqual(["", cases.flatMap(() => ["pass", "fail"])]);
});

test("tests come from tables, files, references and scenarios", async () => {
  const { suite } = await convert(
    {
      assertionTemplates: { kind: { type: "llm-rubric", value: "Is kind about {{q}}", metric: "Tone" } },
      defaultTest: { options: { provider: "anthropic:messages:claude-haiku-5-5" }, assert: [{ type: "is-json" }] },
      tests: ["file://t.csv", { vars: { q: "file://q.txt" }, assert: [{ $ref: "#/assertionTemplates/kind" }] }],
      scenarios: [{ config: [{ vars: { who: "Ada" } }], tests: [{ vars: { q: "{{who}}?" } }] }],
    },
    { "t.csv": "q,__expected1,__expected2,__description\nA?,icontains: a,Note: a,First row\n", "q.txt": "B?\n" },
  );
  expect(suite).toMatchObject({ judge: "anthropic:claude-haiku-5-5", rules: [{ id: "is-json", check: "json" }] });
  expect(suite.tasks).toMatchObject([
    { id: "first-row", prompt: "A?", rules: [{ pattern: "a", flags: "i" }, { pattern: "^Note: a$" }] },
    { prompt: "B?", rules: [{ id: "tone", check: "judge", rule: "Is kind about B?" }] },
    { prompt: "Ada?" },
  ]);
});

test("providers become models, and no key is copied", async () => {
  const config = { apiKey: "sk-secret", headers: { a: "sk-secret" }, temperature: 0.2, max_tokens: 9, top_p: 0.5 };
  const providers = [
    { id: "openai:m", config },
    "openai:m",
    "groq:llama",
    "https://me:sk-secret@example.com/v1?key=sk-secret",
  ];
  const { suite, text } = await convert({ providers, env: { KEY: "sk-secret" } });
  expect(suite.models).toEqual([
    { id: "openai:m", temperature: 0.2, maxTokens: 9, config: { top_p: 0.5 } },
    { id: "openai:m", label: "openai:m-2" },
    { id: "openai:llama", label: "groq:llama", baseUrl: "https://api.groq.com/openai/v1", apiKeyEnv: "GROQ_API_KEY" },
  ]);
  expect(text).not.toContain("sk-secret");
});

test("what can't be converted is listed with its line, in the output and in the suite", async () => {
  const project = makeProject({
    "promptfooconfig.yaml": `prompts: ["{{q}}", "file://make.py:prompt"]
providers: [python:agent.py]
outputPath: out.csv
tests:
  - vars: { q: A? }
    assert:
      - { type: similar, value: A }
      - { type: equals, value: A, transform: "JSON.parse(output).a" }
      - { type: regex, value: "(" }
      - { type: javascript, value: "output ===" }
`,
  });
  const { code, stdout } = await project.cli("init", "promptfooconfig.yaml");
  const lines = (text) =>
    [...text.matchAll(/promptfooconfig.yaml:(\d+)/g)].map(([, line]) => Number(line)).sort((a, b) => a - b);
  expect([code, lines(stdout)]).toEqual([0, [1, 2, 3, 5, 7, 8, 9, 10]]);
  expect(lines(project.read("evals/promptfoo.yaml"))).toEqual(lines(stdout));
  expect(stdout).toMatch(/no rule checks 1 task[\s\S]*--model/);
});

test.each([
  [{ prompts: ["file://missing.txt"] }, {}, /no prompt that can be converted[\s\S]*missing.txt does not exist/],
  [{ tests: undefined }, {}, "no test that can be converted"],
  [{}, { tasks: "coding" }, "--tasks has no effect"],
])("a config with nothing to run is refused, and nothing is written (%#)", async (config, options, message) => {
  const out = makeProject().path("evals");
  await expect(convert(config, {}, { ...options, out })).rejects.toThrow(message);
  expect(existsSync(out)).toBe(false);
});

test.each(["apiHost", "apiBaseUrl"])("a provider whose %s can't be copied is not sent elsewhere", async (key) => {
  const { suite, lost } = await convert({
    providers: ["openai:a", { id: "openai:b", config: { [key]: "{{env.HOST}}" } }],
  });
  expect(suite.models).toEqual(["openai:a"]);
  expect(lost).toContain("without its address");
});
