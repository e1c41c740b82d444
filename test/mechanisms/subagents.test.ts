import { addSubagentBlock } from "promptstat";
import { expect, test } from "vitest";
import { runOnWire, textsOf } from "./wire.js";

const files = {
  "agent.md": "---\nname: reviewer\n---\nYou review diffs.",
  "pinned.md": "---\nmodel: haiku\n---\nYou review diffs.",
};

test.each([
  ["claude-sonnet-5-5", true],
  ["claude-haiku-5-5", true],
  ["claude-opus-5-5", false],
  ["claude-fable-5", false],
  ["llama", false],
])("for %s the block has a line on verifying: %s", (model, verifies) => {
  const [first, ...rest] = addSubagentBlock("Task", { model }).split("\n").slice(3, -1);
  expect(first.startsWith("Verify")).toBe(verifies);
  expect([first, ...rest].slice(-2)).toEqual([
    expect.stringContaining("check fails"),
    expect.stringContaining("afresh"),
  ]);
});

test("the block is never added twice, but naming its tag does not keep it out", () => {
  const once = addSubagentBlock("Task", { model: "haiku" });
  expect(addSubagentBlock(once, { model: "opus" })).toBe(once);
  expect(addSubagentBlock("What is <subagent_notes>?")).toMatch(/\?\n\n<subagent_notes>\n.*<\/subagent_notes>$/s);
});

test("a subagent gets its own prompt, and the block at the end of its first message only", async () => {
  const { requests } = await runOnWire(
    {
      variants: { v: { text: "Shared." } },
      reminders: { on: { text: "R" } },
      texts: { "subagent.opus": "OPUS", "subagent.haiku": "HAIKU", "subagent.common": "ALL" },
      tasks: [
        { id: "own", subagent: { prompt: "pinned.md", model: "claude-opus-5-5" }, turns: ["a", "b"] },
        { id: "parent", subagent: { prompt: "agent.md" }, prompt: "c" },
      ],
    },
    { files },
  );
  const reminder = "\n\n<reminder>\nR\n</reminder>";
  expect(new Set(requests.map(({ system }) => system))).toEqual(new Set(["You review diffs."]));
  expect(textsOf(requests.findLast(({ model }) => model === "claude-opus-5-5"))).toEqual([
    `a${reminder}\n\n<subagent_notes>\nOPUS\nALL\n</subagent_notes>`,
    "OK.",
    `b${reminder}`,
  ]);
  expect(requests.find(({ model }) => model === "claude-haiku-5-5").lastUser).toBe(
    `c${reminder}\n\n<subagent_notes>\nHAIKU\nALL\n</subagent_notes>`,
  );
});

test("subagentBlock: false turns the block off", async () => {
  const suite = {
    variants: { off: { subagentBlock: false } },
    tasks: [{ subagent: { prompt: "agent.md" }, prompt: "a" }],
  };
  expect((await runOnWire(suite, { files })).requests.map(textsOf)).toEqual([["a"]]);
});

test("a model that only the front matter names means no block, and a warning", async () => {
  const { requests, stderr } = await runOnWire(
    { tasks: [{ subagent: { prompt: "pinned.md" }, prompt: "a" }] },
    { files },
  );
  expect(requests.map(textsOf)).toEqual([["a"]]);
  expect(stderr).toMatch(/gets no block.*front matter/);
});

test("a reply that parrots the block echoes a reminder", async () => {
  const { project } = await runOnWire(
    {
      variants: { on: null, off: { subagentBlock: false } },
      rules: [{ id: "no-echo", check: "echoes-reminder" }],
      tasks: [{ subagent: { prompt: "agent.md" }, prompt: "a" }],
    },
    { files, reply: () => "Verify your result before you report it." },
  );
  const scores = project.readCsv("out/scores.csv").filter(({ rule }) => rule === "no-echo");
  expect(Object.fromEntries(scores.map(({ variant, outcome }) => [variant, outcome]))).toEqual({
    on: "fail",
    off: "pass",
  });
});
