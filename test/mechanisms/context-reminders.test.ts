import { rmSync, statSync, utimesSync } from "node:fs";
import { addReminder, buildContextReminder, observeContext } from "promptstat";
import { describe, expect, test } from "vitest";
import { makeProject } from "../support/project.js";
import { runOnWire } from "./wire.js";

const part = (type, state) => buildContextReminder(state, { types: [type], texts: { [`context.${type}`]: "L" } }).text;
const noon = Date.parse("2026-03-09T12:00:00Z");
const file = (path, mtime) => ({ path, readMtime: 5000, mtime });
const todos = [
  { content: "Plan", activeForm: "Planning", status: "completed" },
  { content: "Test", activeForm: "Testing", status: "pending" },
  { content: "Build", activeForm: "Building", status: "in_progress" },
];

test.each([
  ["date", { date: "2026-03-09" }, "L 2026-03-09"],
  ["date", { date: "2026-03-09T23:30:00-05:00" }, "L 2026-03-10"],
  ["date", {}, "L 2026-01-01"],
  ["cwd", { cwd: "/srv/app" }, "L /srv/app"],
  ["cwd", {}, "L /workspace"],
  ["agents-md-missing", { rootFiles: ["README.md", "AGENT.md"] }, "L"],
  ["agents-md-missing", { rootFiles: ["AGENTS.md"] }, ""],
  ["agents-md-missing", { rootFiles: ["DEEPCODE.md"] }, ""],
  ["agents-md-missing", { rootFiles: ["CLAUDE.md"] }, ""],
  ["agents-md-missing", {}, ""],
  ["todos-pending", { todos }, "L 2 of 3\n- Test\n- Building (in progress)"],
  ["todos-pending", { todos: todos.slice(0, 1) }, ""],
  ["external-file-modified", { files: [file("a", 6000), file("b", 4000)] }, ""],
  ["external-file-modified", { files: [file("a", 6001), file("b", 3999), file("c", null)] }, "L\n- a\n- b\n- c"],
  ["external-file-modified", { files: [..."abcde"].map((name) => file(name, null)) }, "L\n- a\n- b\n- c\n- d\n- e"],
  [
    "external-file-modified",
    { files: [..."abcdefg"].map((name) => file(name, null)) },
    "L\n- a\n- b\n- c\n- d\n- e\nand 2 more",
  ],
  ["plan-mode-active", { mode: "plan" }, "L"],
  ["plan-mode-active", { mode: "default" }, ""],
  ["no-test-yet", { edits: 3 }, "L 3"],
  ["no-test-yet", { edits: 0 }, ""],
  ["no-test-yet", { edits: 1, date: "2026-03-09T12:10:00Z", lastTest: noon }, "L 1"],
  ["no-test-yet", { edits: 1, date: "2026-03-09T12:09:59.999", lastTest: noon }, ""],
])("%s with %j says %j", (type, state, text) => expect(part(type, state)).toBe(text));

test("a part that can't be built is left out with a warning, and the rest are kept", () => {
  const { text, warnings } = buildContextReminder({ date: "2026-02-30", todos: { unreadable: "no list" } });
  expect(text).toBe("Working directory: /workspace");
  expect(warnings).toEqual([
    expect.stringMatching(/date.*2026-02-30/),
    expect.stringMatching(/todos-pending.*no list/),
  ]);
});

describe("from a real directory and clock", () => {
  test("all seven parts follow the disk", () => {
    const project = makeProject({ "same.ts": "", "touched.ts": "", "gone.ts": "", "todos.json": todos });
    const files = ["same.ts", "touched.ts", "gone.ts"].map((path) => ({
      path,
      readMtime: statSync(project.path(path)).mtimeMs,
    }));
    utimesSync(project.path("touched.ts"), 1, 1);
    rmSync(project.path("gone.ts"));
    const facts = { now: noon, files, todos: "todos.json", mode: "plan", edits: 2, lastTest: noon - 600_000 };
    const parts = () => buildContextReminder(observeContext(project.dir, facts)).text.split("\n\n");
    expect(parts()).toEqual([
      "Today's date (UTC): 2026-03-09",
      `Working directory: ${project.dir}`,
      expect.stringContaining("/init"),
      expect.stringContaining("2 of 3"),
      expect.stringMatching(/:\n- touched\.ts\n- gone\.ts$/),
      expect.stringContaining("Plan mode is on"),
      expect.stringMatching(/tests.*: 2$/),
    ]);
    project.write("AGENTS.md", "Rules.");
    rmSync(project.path("todos.json"));
    expect(parts()).toHaveLength(5);
  });

  test("the time is the clock's unless one is given", () => {
    const before = Date.now();
    const time = Date.parse(observeContext(makeProject().dir).date);
    expect(time).toBeGreaterThanOrEqual(before);
    expect(time).toBeLessThanOrEqual(Date.now());
  });
});

describe("in a run", () => {
  const setting = (context) => ({ context: { place: "before", tag: "system-reminder", context } });
  const block = (...parts) => `<system-reminder>\n${parts.join("\n\n")}\n</system-reminder>\n\n`;

  test("parts keep their order, and a turn's state lasts from that turn on", async () => {
    const { requests } = await runOnWire({
      reminders: setting(["no-test-yet", "plan-mode-active", "external-file-modified"]),
      texts: {
        "context.no-test-yet": "EDITS",
        "context.plan-mode-active": "PLAN",
        "context.external-file-modified": "FILES",
      },
      tasks: [
        {
          turns: [
            "1",
            { user: "2", state: { mode: "plan", edits: 2 } },
            { user: "3", state: { mode: "act", files: [{ path: "a.ts", change: "modified" }] } },
          ],
        },
      ],
    });
    expect(requests.map(({ lastUser }) => lastUser)).toEqual([
      "1",
      `${block("PLAN", "EDITS 2")}2`,
      `${block("FILES\n- a.ts", "EDITS 2")}3`,
    ]);
  });

  test("the workspace's root decides agents-md-missing, and a broken todos.json costs only its own part", async () => {
    const { requests, stderr } = await runOnWire(
      {
        reminders: setting("all"),
        texts: { "context.agents-md-missing": "INIT" },
        tasks: [
          { prompt: "bare", workspace: "bare", state: { todos: "broken.json" } },
          { prompt: "kept", workspace: "kept", state: { todos: "todos.json" } },
        ],
      },
      {
        files: {
          "bare/docs/AGENTS.md": "x",
          "kept/CLAUDE.md": "x",
          "broken.json": "[{",
          "todos.json": todos.slice(1, 2),
        },
      },
    );
    const always = ["Today's date (UTC): 2026-01-01", "Working directory: /workspace"];
    expect(requests.map(({ lastUser }) => lastUser).sort()).toEqual([
      `${block(...always, "INIT")}bare`,
      `${block(...always, "Todos still open: 1 of 1\n- Test")}kept`,
    ]);
    expect(stderr).toContain("broken.json is not valid JSON");
  });
});

test("with no `place`, a suite and the library both put context before the user's text", async () => {
  const setting = { context: ["date"] };
  const { requests } = await runOnWire({ reminders: { context: setting }, tasks: [{ prompt: "When?" }] });
  expect(requests[0].lastUser).toBe("<reminder>\nToday's date (UTC): 2026-01-01\n</reminder>\n\nWhen?");
  expect(addReminder("When?", setting).text).toBe(requests[0].lastUser);
});
