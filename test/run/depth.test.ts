import { expect, test } from "vitest";
import { loadSuite, runSuite } from "../../src/index.js";
import { makeProject } from "../support/project.js";

const tasks = Array.from({ length: 25 }, (_, index) => ({
  id: `q${index}`,
  prompt: `Question ${index}.`,
  rules: [{ id: "echoes", check: "regex", pattern: `Question ${index}\\.`, min: 1 }],
}));
const suite = (more = {}) =>
  loadSuite({ models: ["openai:any"], rules: [{ id: "short", check: "words", max: 3 }], tasks, ...more });

/** Repeats the question, and grows wordy from the third turn. */
function run(source, options) {
  const provider = () => ({
    server: "test",
    complete: async ({ messages }) => ({
      text: messages.at(-1).content + (messages.length > 4 ? " And so on." : ""),
      stop: "end",
    }),
  });
  return runSuite(source, { write: false, cacheDir: makeProject().dir, provider, ...options });
}

test("--depth asks each question at each depth of one conversation, under its own rules, and finds drift", async () => {
  const conversations = [];
  const { report } = await run(suite(), { depth: 4, onConversation: (each) => conversations.push(each) });
  const turns = conversations.flatMap(({ task, turns }) => turns.map((turn) => ({ task, ...turn })));
  const distinct = (key) => new Set(turns.map(key)).size;
  expect([turns.length, distinct(({ question, number }) => question + number)]).toEqual([96, 96]);
  expect([distinct(({ task }) => task), distinct(({ task, question }) => task + question)]).toEqual([6, 24]);
  const echoes = turns.flatMap(({ scores }) => scores.filter(({ rule }) => rule === "echoes"));
  expect(echoes.map(({ outcome }) => outcome)).toEqual(Array(96).fill("pass"));
  expect(report.arms[0].drift).toMatchObject({ basis: "rotated", perTurn: -0.4, tasks: 6 });
  expect(report.warnings.join()).toContain("leaves out 1 task");
});

test("--depth refuses what it can't chain", async () => {
  await expect(run(suite(), { depth: 26 })).rejects.toThrow("needs 26 one-turn tasks, and there are 25");
  await expect(run(suite(), { depth: 1 })).rejects.toThrow("at least 2");
});
