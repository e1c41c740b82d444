import { expect, test } from "vitest";
import { budgetOf, runOnWire } from "./wire.js";

const bytes = (text) => Buffer.byteLength(text);

test("the budget is what reaches the server, less the task's own words, for the largest task", async () => {
  const files = { "ws/a.md": "Ünïcode" };
  const suite = {
    variants: {
      v: {
        guard: { name: "Quill" },
        host: [{ id: "env", text: "Env" }],
        sections: [{ id: "rules", text: "简洁 😀" }],
        notes: { haiku: { text: "Notes" } },
        guidance: { policies: { terse: "Terse." } },
      },
    },
    reminders: { r: [{ place: "before", context: "all" }, { text: "é" }, { place: "system", text: "Aside" }] },
    tasks: [
      { id: "wordy", prompt: "word ".repeat(2000) },
      { id: "large", workspace: "ws", expose: "inline", turns: [{ directive: "use terse", user: "Hi" }] },
    ],
  };
  const [{ arms }, { requests }] = await Promise.all([budgetOf(suite, files), runOnWire(suite, { files })]);
  const { system, messages } = requests.find(({ lastUser }) => lastUser.includes("<workspace>"));
  const [{ firstRequestBytes, sections, tokens }] = arms;
  expect(firstRequestBytes).toBe(bytes(system + messages.map(({ text }) => text).join("")) - bytes("Hi"));
  expect(sections.reduce((sum, section) => sum + section.bytes, 0)).toBe(firstRequestBytes);
  expect(sections.map(({ id }) => id)).toEqual([
    "guard",
    "rules",
    "notes:haiku",
    "env",
    "policy:terse",
    "separators",
    "workspace",
    "context",
    "reminder",
  ]);
  expect(sections[1].bytes).toBe(11);
  expect(tokens.exact).toBe(false);
});

test("reminders are counted per turn and over the longest task, and tool schemas apart", async () => {
  const { arms } = await budgetOf(
    {
      variants: { v: { text: "12345" } },
      reminders: { late: { text: "R", from: 2, every: 2 } },
      tasks: [
        { workspace: "ws", prompt: "Hi" },
        { turns: [..."abcdefg"], probes: [{ user: "P", at: 1 }] },
      ],
    },
    { "ws/a.md": "A" },
  );
  const block = bytes("\n\n<reminder>\nR\n</reminder>");
  expect(arms[0]).toMatchObject({
    firstRequestBytes: 5,
    reminderBytesPerTurn: block,
    reminderBytesLongestTask: 3 * block,
  });
  expect(arms[0].toolSchemaBytes).toBeGreaterThan(500);
});

test("both bounds pass, below is only reported, and above fails", async () => {
  const sized = (...sizes) => ({
    budget: { low: 10, high: 20 },
    variants: Object.fromEntries(sizes.map((size) => [`v${size}`, { text: "x".repeat(size) }])),
  });
  const [passing, failing] = await Promise.all([budgetOf(sized(9, 10, 20)), budgetOf(sized(21))]);
  expect([passing.code, ...passing.arms.map(({ status }) => status)]).toEqual([0, "under", "within", "within"]);
  expect([failing.code, failing.arms[0].status]).toEqual([1, "over"]);
});

test("a suite with no tasks still counts its reminder", async () => {
  const { arms } = await budgetOf({
    variants: { v: { text: "12345" } },
    reminders: { r: { place: "system", text: "abc" } },
  });
  expect(arms[0].firstRequestBytes).toBe(8);
});
