import { loadSuite, runSuite } from "promptstat";
import "promptstat/vitest";
import { describe, expect, test } from "vitest";
import { makeProject } from "../support/project.js";
import { serve } from "../support/serve.js";

const SUITE = {
  models: ["openai:m"],
  variants: { current: { text: "Be brief." } },
  rules: [{ id: "short", check: "words", max: 3 }],
  tasks: Array.from({ length: 12 }, (_, index) => ({ id: `t${index}`, prompt: `Question ${index}?` })),
};

async function setUp(suite, reply) {
  const project = makeProject({ "suite.json": { ...SUITE, ...suite } });
  const { env } = await serve(reply);
  const options = (out) => ({ env, cacheDir: project.path(`${out}-cache`), out: project.path(out) });
  return { project, path: project.path("suite.json"), options };
}

describe("toFitBudget", () => {
  test("passes at the bound, and one byte over says by how much and where", async () => {
    const project = makeProject({
      "at.json": { ...SUITE, budget: { high: 9 } },
      "over.json": { ...SUITE, budget: { high: 8 } },
    });
    await expect(project.path("at.json")).toFitBudget();
    await expect(loadSuite(project.path("over.json"))).not.toFitBudget();
    await expect(expect(project.path("over.json")).toFitBudget()).rejects.toThrow(
      /current: 9 B, 1 B over the 8 B budget\. Largest section/,
    );
    await expect(expect(project.path("at.json")).not.toFitBudget()).rejects.toThrow("Expected an arm to be over");
  });

  test("gives no answer for a plugin from its files alone, even under not", async () => {
    const project = makeProject({
      "suite.json": { ...SUITE, models: ["claude-code:claude-haiku-5-5"], variants: { shipped: { plugin: "plugin" } } },
      "plugin/.claude-plugin/plugin.json": { name: "notes" },
      "plugin/skills/notes/SKILL.md": "---\ndescription: Writes release notes\n---\nBe brief.",
    });
    await expect(expect(project.path("suite.json")).toFitBudget()).rejects.toThrow("{ exact: true }");
    await expect(expect(project.path("suite.json")).not.toFitBudget()).rejects.toThrow("{ exact: true }");
  });

  test("refuses what is not a suite, even under not", async () => {
    await expect(expect(undefined).not.toFitBudget()).rejects.toThrow("expects a suite's path");
    await expect(expect(makeProject().path("missing.yaml")).not.toFitBudget()).rejects.toThrow("does not exist");
  });
});

describe("toFollowRule", () => {
  test("applies a rule, and a failure gives the evidence and the reply", async () => {
    const rule = { check: "forbid", phrases: ["great question"] };
    await expect("Port 443.").toFollowRule(rule);
    await expect("Great question! 443.").not.toFollowRule(rule);
    await expect(expect("Great question!\x1b[2J").toFollowRule(rule)).rejects.toThrow(
      /Expected the reply to follow .*forbid.*: .*Great question.*\n\nGreat question!\\x1b\[2J/i,
    );
  });

  test("an empty reply or a misspelt check satisfies neither the matcher nor its negation", async () => {
    await expect(expect("").toFollowRule({ check: "words", max: 3 })).rejects.toThrow("the reply is empty");
    await expect(expect("").not.toFollowRule({ check: "words", max: 3 })).rejects.toThrow("the reply is empty");
    await expect(expect("Hi.").not.toFollowRule({ check: "word" })).rejects.toThrow('Did you mean "words"?');
  });
});

describe("toPassGate", () => {
  test("gates a suite against a baseline, and a failure shows a reply that failed", async () => {
    const reply = ({ system }) => (system === "Be brief." ? "Yes." : "A reply of rather too many words.");
    const { project, path, options } = await setUp({}, reply);
    const { directory: baseline } = await runSuite(path, options("before"));
    await expect(path).toPassGate({ ...options("same"), baseline });

    project.write("suite.json", { ...SUITE, variants: { current: { text: "Be thorough." } } });
    const result = await runSuite(path, { ...options("after"), baseline });
    await expect(result).not.toPassGate();
    await expect(expect(result).toPassGate()).rejects.toThrow(
      /Expected the gate to pass\.\n.*100 points worse[\s\S]*A reply of rather too many words\.[\s\S]*Report: .*after/,
    );
  });

  test("a run that gates nothing is not a pass", async () => {
    const { path, options } = await setUp({}, () => "Yes.");
    await expect(expect(path).toPassGate(options("out"))).rejects.toThrow("Nothing was gated");
  });

  test("an incomplete run is neither a pass nor a failure", async () => {
    const reply = ({ lastUser }) => (lastUser === "Question 3?" ? { status: 400, message: "No." } : "Yes.");
    const { path, options } = await setUp({ gate: { floors: { adherence: 0.5 } } }, reply);
    const result = await runSuite(path, options("out"));
    await expect(expect(result).toPassGate()).rejects.toThrow("The run is incomplete");
    await expect(expect(result).not.toPassGate()).rejects.toThrow("The run is incomplete");
  });
});
