import { truncateSync } from "node:fs";
import { loadSuite } from "promptstat";
import { expect, test } from "vitest";
import { makeProject } from "../support/project.js";
import { load, problemsOf } from "./load.js";

const MB = 2 ** 20;

test.each([
  ["variants: { v: big.md }", "big.md", 4],
  ["tasks: big.csv", "big.csv", 128],
  ["tasks: big.jsonl", "big.jsonl", 128],
])("%s is refused by its size, unread", (suite, name, limit) => {
  const { path } = makeProject({ "suite.yaml": suite, [name]: "" });
  truncateSync(path(name), limit * MB + 1);
  expect(() => loadSuite(path("suite.yaml"))).toThrow(`over the limit of ${limit} MB`);
});

test("a prompt of exactly the limit loads, and YAML past its own is sent to JSONL", () => {
  const { variants } = load({ "suite.yaml": "variants: { v: p.md }", "p.md": "x".repeat(4 * MB) });
  expect(variants.get("v").sections[0].text).toHaveLength(4 * MB);
  expect(problemsOf("#".repeat(4 * MB + 1))).toEqual([expect.stringMatching(/limit of 4 MB for YAML.*JSONL/)]);
});

test.each(["suite.yaml", "suite.json"])("%s may nest 64 levels deep, and no more", (name) => {
  const nested = (depth) => ({
    [name]: `{"models":{"id":"local","config":{"a":${"[".repeat(depth - 3)}${"]".repeat(depth - 3)}}}}`,
  });
  expect(problemsOf(nested(64))).toEqual([]);
  for (const depth of [65, 1_000_000])
    expect(problemsOf(nested(depth))).toEqual([expect.stringMatching(/:1:100 .*more than 64 levels/)]);
});

test("aliases and merge keys work, until they multiply past the limit", () => {
  expect(load("tasks:\n  - &a { prompt: A, tags: [t] }\n  - { <<: *a, prompt: B }").tasks[1].tags).toEqual(["t"]);
  const levels = Array.from(
    { length: 30 },
    (_, level) => `k${level + 1}: &k${level + 1} [${Array(9).fill(`*k${level}`)}]`,
  );
  expect(problemsOf(`k0: &k0 x\n${levels.join("\n")}`)).toEqual([expect.stringMatching(/:6:\d+ .*10,000 aliases/)]);
});

test("of very many problems, the first fifty are shown", () => {
  const problems = problemsOf({ "suite.json": { tasks: Array(2000).fill({ promt: "a" }) } });
  expect([problems.length, problems.at(-1)]).toEqual([51, "…and 1950 more."]);
});
