import { loadSuite } from "promptstat";
import { expect, test } from "vitest";
import { load, problemsOf } from "./load.js";

test("every problem of every file is given at once, in reading order, with its place and the way out", () => {
  const suite = `model: local
models: [gpt-4o, { id: "openai:m", max_tokens: 5 }]
variants:
  lost: nowhere.md
  words: You are a helpful assistant.
reminders:
  late: { place: afterr }
baseline: lost
rules:
  - { id: a, check: word, max: 3 }
  - { id: b, check: words, max: "3" }
  - { id: c, check: forbid, phrases: hello }
tasks:
  - tasks.jsonl
  - { id: x, prompt: Hi }
repeats: 0
gate: { margin: 5 }
`;
  const tasks = '{"id":"x","prompt":"a"}\n\n  {"prompt":"b","tag":"t"}\n{"prompt":"c",}\n';
  expect(problemsOf({ "suite.yaml": suite, "tasks.jsonl": tasks })).toEqual([
    'suite.yaml:1:1  unknown key "model". Did you mean "models"?',
    expect.stringMatching(/^suite.yaml:2:10 {2}unknown model "gpt-4o". .*openai:gpt-4o/),
    'suite.yaml:2:36  unknown key "max_tokens". Did you mean "maxTokens"?',
    "suite.yaml:4:3  nowhere.md does not exist. Check the path.",
    expect.stringMatching(/^suite.yaml:5:3 .*\{ text: /),
    'suite.yaml:7:11  place: "afterr" is not a choice. Did you mean "after"?',
    'suite.yaml:8:1  baseline: must be a map of keys (variant, reminder), not "lost".',
    'suite.yaml:10:14  unknown check "word". Did you mean "words"?',
    'suite.yaml:11:28  max: must be a number, not "3". Remove the quotes.',
    'suite.yaml:12:29  phrases: must be a list, not "hello". Put [ ] around it.',
    'suite.yaml:15:7  the task at tasks.jsonl:1 has the id "x" too. Rename one.',
    "suite.yaml:16:1  repeats: must be at least 1.",
    expect.stringMatching(/^suite.yaml:17:9 .*such as 0.05/),
    'tasks.jsonl:3:17  unknown key "tag". Did you mean "tags"?',
    expect.stringMatching(/^tasks.jsonl:4:15 .*trailing commas/),
  ]);
});

test.each([
  ["tasks:\n  - prompt: Translate this: hello", "2:13", "put it in quotes"],
  ["tasks:\n  - turns:\n    - Note: be brief", "3:7", "put that text in quotes"],
  ["tasks:\n  - { prompt: Hello, world }", "2:22", "put that text in quotes"],
  ["tasks:\n  - prompt: {{name}}", "2:14", "put it in quotes"],
  ["tasks:\n  - prompt: *sigh*", "2:13", "put it in quotes"],
  ["tasks:\n  - prompt: !important now", "2:13", "put it in quotes"],
  ["tasks:\n\t- prompt: a", "2:1", "Indent with spaces"],
  ["rules: []\nrules: []", "2:1", "given twice"],
  ["rules: []\n---\nrules: []", "2:1", "second document"],
  ["models:\n  - { id: local, config: &a { self: *a } }", "2:37", "inside the value that it names"],
  ["tasks:\n  - Hello", "2:5", "write `prompt:` first"],
  ["tasks:\n  - { prompt: a, turns: [b] }", "2:5", "either `prompt`"],
  ["variants: { old: null }\nbaseline: { variant: odl }", "2:13", 'Did you mean "old"?'],
  ["rules: [{ id: a, check: emoji }, { id: a, check: emoji }]", "1:36", "Rename one"],
  ["rules: [{ id: kind, check: judge, rule: It is kind. }]", "1:9", "Add `judge: MODEL`"],
  ["budget: { high: lots }", "1:11", "such as 16KB"],
  ["", "1", "promptstat init"],
])("%j is refused at %s", (suite, place, wayOut) => {
  const [problem, ...others] = problemsOf(suite);
  expect([problem.split("  ")[0], others]).toEqual([`suite.yaml:${place}`, []]);
  expect(problem).toContain(wayOut);
});

test.each([
  ['{\n  "tasks": [\n    { "promt": "a" }\n  ]\n}', "3:7", 'Did you mean "prompt"?'],
  ['{\n  "tasks": [1,]\n}', "2:15", "trailing commas"],
  ['{\n  // note\n  "tasks": []\n}', "2:3", "no comments"],
  ['{"name": "a\nb"}', "1:12", "write a line break as \\n"],
  ['{"name": "a",\n "name": "b"}', "2:2", "given twice"],
  ['{"tasks": [', "1:12", "cut short"],
])("the JSON %j is refused at %s", (suite, place, wayOut) => {
  const [problem] = problemsOf({ "suite.json": suite });
  expect(problem.split("  ")[0]).toBe(`suite.json:${place}`);
  expect(problem).toContain(wayOut);
});

test("a newer format is refused as that, and not for its new keys", () => {
  expect(problemsOf("newKey: 1\nformatVersion: 2")).toEqual([
    expect.stringMatching(/^suite.yaml:2:1 .*version 2.*Upgrade/),
  ]);
  expect(problemsOf("formatVersion: 1")).toEqual([]);
});

test("a misspelt bundled suite gets the nearest name", () => {
  expect(() => loadSuite("quikstart")).toThrow('Did you mean "quickstart"?');
});

test.each([
  [
    "suite.yaml",
    "rules: [{ id: 1, check: require, phrases: [007, 1.0, 1.10] }]\ntasks: [{ id: 1.10, prompt: 12345678901234567890 }]",
  ],
  [
    "suite.json",
    '{"rules":[{"id":1,"check":"require","phrases":["007",1.0,1.10]}],"tasks":[{"id":1.10,"prompt":12345678901234567890}]}',
  ],
])("in %s, a number that stands for text keeps its digits", (name, suite) => {
  expect(load({ [name]: suite })).toMatchObject({
    rules: [{ id: "1", options: { phrases: ["007", "1.0", "1.10"] } }],
    tasks: [{ id: "1.10", turns: [{ user: "12345678901234567890" }] }],
  });
});

test("text that a # cuts short gets a warning, and a comment does not", () => {
  const { warnings } = load("repeats: 2 #twice\ntasks:\n  - prompt: Fix issue #12 now\n  - prompt: Say hi # a note");
  expect(warnings).toEqual([expect.stringMatching(/suite.yaml:3:23 {2}"#12" starts a YAML comment/)]);
});

test("a tag that is nearly the one that a rule looks for gets one warning", () => {
  const tasks = ["identity", "Identity", "Identity", "other"].map((tags) => ({ prompt: "Hi", tags }));
  const { warnings } = loadSuite({ rules: [{ id: "a", check: "emoji", when: "identity" }], tasks });
  expect(warnings).toEqual([expect.stringContaining('"Identity" is not the "identity"')]);
});

test("a judge's path is taken from the file that names it", () => {
  const model = "app:./judge.mjs";
  const suite = {
    rules: [{ id: "a", check: "judge", rule: "Kind.", model }],
    preferences: [{ id: "b", ask: "Which?", model }],
  };
  expect(problemsOf({ "suite.json": suite, "judge.mjs": "export default () => '';" })).toEqual([]);
});

test.each([
  { rules: [{ id: "a", check: () => true, export: "calm" }] },
  { tools: [{ name: "a", module: () => "", export: "look" }] },
])("`export` beside a function is refused", (suite) => {
  expect(() => loadSuite(suite)).toThrow(/export.* needs a/);
});

test.each([
  [{ toolResults: { look: [{ when: { id: 1 }, result: "x" }] } }, "write { results: [...] }"],
  [{ toolResults: { look: { results: [{ when: { id: 1 }, reslt: "x" }] } } }, 'unknown key "reslt"'],
  [{ history: [{ role: "user", content: "See.", images: ["a.png"] }] }, "has pictures"],
])("a task's %j is not misread", (keys, message) => {
  const suite = { tools: [{ name: "look", result: "y" }], tasks: [{ prompt: "Hi there.", ...keys }] };
  expect(() => loadSuite(suite)).toThrow(message);
});
