import { runSuite } from "promptstat";
import { expect, test } from "vitest";
import { makeProject } from "../support/project.js";
import { serve } from "../support/serve.js";

const models = ["openai:m"];
const rules = [{ id: "short", check: "words", max: 5 }];
const tasks = [{ prompt: "Hi." }];
const run = (project, server) =>
  runSuite(project.path("suite.json"), { env: server.env, out: project.path("out"), cacheDir: project.path("cache") });

test.each([
  ["templates and a rule line", "Hi {{name}} ${x} {# note #} {% if %} $& %s\n---\nfile://a.txt"],
  ["5,000 lines", Array.from({ length: 5000 }, (_, line) => `line ${line}, "quoted"`).join("\n")],
])("a prompt or task of %s is sent byte for byte, from every kind of file", async (_name, text) => {
  const server = await serve();
  const project = makeProject({
    "suite.json": {
      models,
      rules,
      variants: { v: "prompt.md" },
      tasks: [{ prompt: text }, "t.csv", "t.jsonl", "t.yaml"],
    },
    "prompt.md": text,
    "t.csv": `prompt\n"${text.replaceAll('"', '""')}"`,
    "t.jsonl": JSON.stringify({ prompt: text }),
    "t.yaml": `- prompt: |-\n${text.replace(/^/gm, "    ")}`,
  });
  await run(project, server);
  expect(server.requests.map(({ system, messages }) => [system, messages])).toEqual(
    Array(4).fill([text, [{ role: "user", text }]]),
  );
});

test("files saved again with CRLF have the same size, and make no new call", async () => {
  const server = await serve();
  const files = { "prompt.md": "---\nname: a\n---\nOne.\n\nTwo.\n", "t.yaml": "- prompt: |\n    Three.\n    Four.\n" };
  const project = makeProject({
    "suite.json": { models, rules, variants: { v: "prompt.md" }, tasks: "t.yaml" },
    ...files,
  });
  const first = await run(project, server);
  for (const [name, text] of Object.entries(files)) project.write(name, text.replaceAll("\n", "\r\n"));
  const second = await run(project, server);
  expect([first, second].map(({ report }) => report.arms[0].firstRequestBytes)).toEqual([10, 10]);
  expect(server.requests).toHaveLength(1);
});

test("one good suite and one malformed: exit 2 with the file and line, before any call", async () => {
  const server = await serve();
  const project = makeProject(
    { "good.json": { models, rules, tasks }, "bad.yaml": "repeats: 1\nrulez: []" },
    server.env,
  );
  const { code, stderr } = await project.cli("run", "good.json", "bad.yaml");
  expect(stderr).toContain("bad.yaml:2:1");
  expect([code, server.requests]).toEqual([2, []]);
});

test.each([
  ["no task", { rules }, {}, "no task"],
  ["no rule", { tasks }, {}, "no rule"],
  ["no task that the filter keeps", { rules, tasks }, { filter: ["nothing-like-it"] }, "nothing-like-it"],
  ["no rule that applies", { rules: [{ ...rules[0], when: "absent" }], tasks }, {}, "applies"],
  ["too many trials", { rules, tasks, repeats: 2_000_001 }, {}, "limit of 2,000,000 trials"],
])("%s is bad input, and not a green run", async (_name, suite, options, cause) => {
  const server = await serve();
  const { path } = makeProject({ "suite.json": { models, ...suite } });
  await expect(
    runSuite(path("suite.json"), { env: server.env, out: path("out"), cacheDir: path("cache"), ...options }),
  ).rejects.toMatchObject({ name: "InputError", message: expect.stringContaining(cause) });
  expect(server.requests).toEqual([]);
});

test("a reply over the limit is an error, and the others are kept", async () => {
  const server = await serve(({ lastUser }) => (lastUser === "Hi." ? "Hello." : "x".repeat(8 * 2 ** 20 + 1)));
  const project = makeProject({ "suite.json": { models, rules, tasks: [...tasks, { prompt: "Go on." }] } });
  expect((await run(project, server)).exitCode).toBe(3);
  expect(project.read("out/transcripts.jsonl")).toMatch(/"Hello\."[\s\S]*over the limit of 8 MB/);
});
