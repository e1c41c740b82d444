import { composePrompt } from "promptstat";
import { describe, expect, test } from "vitest";
import { budgetOf, runOnWire } from "./wire.js";

const section = (id) => ({ id, text: id.toUpperCase() });
const host = ["env", "intro", "memory", "tone"].map(section);
const sections = [section("rules")];
const wrapped = (text) => `<model_notes>\n${text}\n</model_notes>`;

describe("composing", () => {
  test.each([
    [{ host, sections }, "ENV RULES MEMORY"],
    [{ host, sections, replace: ["tone", "memory"] }, "ENV INTRO RULES"],
    [{ host, sections, replace: [] }, "RULES ENV INTRO MEMORY TONE"],
    [{ host, replace: ["tone"] }, "ENV INTRO MEMORY"],
    [{ host }, "ENV INTRO MEMORY TONE"],
    [{ sections: [section("a"), { id: "blank", text: " " }, section("b")] }, "A B"],
    [{}, ""],
  ])("case %# gives its sections in order", (variant, order) => {
    expect(composePrompt(variant).text).toBe(order.replaceAll(" ", "\n\n"));
  });

  test.each([
    ["claude-opus-5-5", ["opus", "haiku"], "opus"],
    ["anthropic:claude-opus-5-5", ["opus", "opus-5", "opus-5-1"], "opus-5"],
    ["us.anthropic.Claude-Opus-5-5-v1:0", ["opus 5.5"], "opus 5.5"],
    ["octopus-7b", ["opus"], undefined],
    ["claude-opus-55", ["opus-5"], undefined],
    ["claude-mythos-5", ["opus", "fable"], "fable"],
    ["claude-mythos-5", ["fable-5", "mythos"], "mythos"],
    ["claude-mythos-5", ["fable", "mythos-4"], "fable"],
    [{ id: "claude-opus-5-5", family: "haiku" }, ["opus", "haiku"], "haiku"],
    ["constructor", ["opus"], undefined],
  ])("%j, of the notes %j, gets %j", (model, keys, chosen) => {
    const notes = Object.fromEntries(keys.map((key) => [key, key]));
    expect(composePrompt({ notes }, { model }).text).toBe(chosen ? wrapped(chosen) : "");
  });

  test("the guard stands above even the host's sections", () => {
    const { text } = composePrompt({ host, sections, guard: { name: "Quill", maker: "Inkwell" } });
    expect(text).toMatch(/^Your name: Quill\nYour maker: Inkwell\n.*SOUL\.md.*\n\nENV\n\nRULES\n\nMEMORY$/);
    expect(composePrompt({ sections, guard: { name: "Quill", text: "Mine." } }).text).toBe("Mine.\n\nRULES");
  });
});

describe("in a run", () => {
  const tuned = {
    host,
    sections,
    notes: { opus: { file: "opus.md" }, sonnet: null, haiku: { text: "Step by step." } },
  };
  const files = { "opus.md": "---\nname: notes\n---\r\nOne sentence first.\r\n" };

  test("each model gets its own notes, and one with none keeps the host's prompt", async () => {
    const models = [
      "claude-opus-5-5",
      "claude-sonnet-5-5",
      "openai:octopus-7b",
      { id: "openai:llama", family: "haiku" },
    ];
    const { requests, project } = await runOnWire(
      { models, variants: { tuned }, reminders: { on: { place: "after" } }, tasks: [{ prompt: "Hi" }] },
      { files },
    );
    expect(Object.fromEntries(requests.map(({ model, system }) => [model, system]))).toEqual({
      "claude-opus-5-5": `ENV\n\nRULES\n\n${wrapped("One sentence first.")}\n\nMEMORY`,
      "claude-sonnet-5-5": "ENV\n\nRULES\n\nMEMORY",
      "octopus-7b": "ENV\n\nINTRO\n\nMEMORY\n\nTONE",
      llama: `ENV\n\nRULES\n\n${wrapped("Step by step.")}\n\nMEMORY`,
    });
    expect(requests.filter(({ lastUser }) => lastUser === "Hi").map(({ model }) => model)).toEqual(["octopus-7b"]);
    expect(project.read("out/report.md")).toContain("sections untouched");
  });

  test("the first request's choice of notes outlasts a switch of model", async () => {
    const turns = [{ user: "a", model: "claude-opus-5-5" }, { user: "b", model: "claude-sonnet-5-5" }, "c"];
    const { requests } = await runOnWire({ variants: { tuned }, tasks: [{ turns }] }, { files });
    expect(requests.map(({ model }) => model)).toEqual(["claude-opus-5-5", "claude-sonnet-5-5", "claude-sonnet-5-5"]);
    expect(requests.map(({ system }) => system)).toEqual(
      Array(3).fill(`ENV\n\nRULES\n\n${wrapped("One sentence first.")}\n\nMEMORY`),
    );
  });

  test("a line of the notes that repeats a shared section is named", async () => {
    const variant = {
      sections: [{ id: "style", text: "1. Be brief.\n---\nBe kind. Never use any emoji." }],
      notes: { opus: { text: "- be brief\n---\nNever use any emoji!\nUse\nThink first." } },
    };
    const { stderr } = await budgetOf({ variants: { variant } });
    expect(stderr.match(/Line \d.*/g)).toEqual([
      'Line 1 of the opus notes repeats the section "style": - be brief',
      'Line 3 of the opus notes repeats the section "style": Never use any emoji!',
    ]);
  });
});
