import { readReport } from "promptstat";
import { expect, test } from "vitest";
import { recordings, scoringProject, tasks } from "./recordings.js";

async function written() {
  const project = scoringProject();
  const { report } = await project.score("a", recordings(tasks([5, "pf pp"], [5, "pp ep"])));
  return { project, report, text: project.read("a/report.json") };
}

test("the file reads back as the report, whatever the order of the recordings", async () => {
  const { project, report, text } = await written();
  expect(readReport(project.path("a"))).toEqual(report);
  await project.score("b", recordings(tasks([5, "pf pp"], [5, "pp ep"])).reverse());
  expect(project.read("b/report.json")).toBe(text);
});

test("one changed task changes one task's line", async () => {
  const { project, text } = await written();
  await project.score("b", recordings(tasks([5, "pf pp"], [4, "pp ep"], [1, "pp pp"])));
  const before = new Set(text.split("\n"));
  const changed = project
    .read("b/report.json")
    .split("\n")
    .filter((line) => !before.has(line));
  expect(changed.filter((line) => line.includes("taskHash"))).toEqual([
    expect.stringContaining('{"id":"t9","adherence":[4,4]'),
  ]);
});

test("unknown keys, a byte-order mark and CRLF are let through", async () => {
  const { project, report, text } = await written();
  project.write("b.json", `\uFEFF${text.replace('"kind"', '"later": 1, "kind"').replaceAll("\n", "\r\n")}`);
  expect(readReport(project.path("b.json")).arms).toEqual(report.arms);
});

test.each([
  ["is not a promptstat report", () => '{"name":"a package"}'],
  ["is not a promptstat report", () => "rules: []"],
  ["is not a promptstat report", () => "null"],
  ["is empty", () => ""],
  ["is cut short", (text) => text.slice(0, 900)],
  ["Upgrade promptstat", (text) => text.replace('"formatVersion": 1', '"formatVersion": 2')],
  ["b.json:3  has an unresolved merge conflict", (text) => text.replace('  "kind"', '<<<<<<< HEAD\n  "kind"')],
  ["is damaged at arms.0.tasks.0.adherence", (text) => text.replace('"adherence":[3,4]', '"adherence":[5,4]')],
  ["a task is listed twice", (text) => text.replace('"id":"t1"', '"id":"t0"')],
])("a bad file: %s", async (message, spoil) => {
  const { project, text } = await written();
  project.write("b.json", spoil(text));
  expect(() => readReport(project.path("b.json"))).toThrow(message);
});
