import { readdirSync, readFileSync } from "node:fs";
import { applyDirective, composePrompt, EMPTY_STATE } from "promptstat";
import { describe, expect, test } from "vitest";
import { hasPublicData, publicData } from "../support/project.js";
import { runOnWire, textsOf } from "./wire.js";

const after = (inputs, start = EMPTY_STATE) =>
  inputs.reduce((state, input) => applyDirective(input, state).state, start);
const facts = ({ premise, policies }) => ({ premise, policies });

describe.skipIf(!hasPublicData)("the public cases", () => {
  const casesIn = (folder) =>
    readdirSync(publicData("context-compiler", folder)).map((name) =>
      JSON.parse(readFileSync(publicData("context-compiler", folder, name), "utf8")),
    );

  test("all 28 steps", () => {
    const steps = casesIn("step");
    expect(steps).toHaveLength(28);
    for (const { id, initial_state, prelude = [], input, expected } of steps) {
      const { kind, state } = applyDirective(input, after(prelude, facts(initial_state)));
      expect([kind, facts(state), Boolean(state.pending)], id).toEqual([
        expected.decision.kind,
        facts(expected.state),
        expected.has_pending_clarification ?? false,
      ]);
    }
  });

  test("all 6 scenarios", () => {
    const scenarios = casesIn("expected");
    expect(scenarios).toHaveLength(6);
    for (const { id, turns } of scenarios) {
      let state = EMPTY_STATE;
      for (const { input, decision, checkpoint } of turns) {
        const result = applyDirective(input, state);
        state = result.state;
        expect([result.kind, facts(state), Boolean(state.pending)], `${id}: ${input}`).toEqual([
          decision.kind,
          facts(checkpoint.authoritative_state),
          checkpoint.pending !== null,
        ]);
      }
    }
  });
});

describe("the grammar", () => {
  test.each(["Use docker", " use docker", "useful tips", "clear state ", "clear premise now", "please use docker", ""])(
    "%j passes through",
    (input) => expect(applyDirective(input)).toEqual({ kind: "passthrough", state: EMPTY_STATE }),
  );

  test.each([
    ...[
      "use",
      "use  ",
      "use the",
      "prohibit an ",
      "remove policy",
      "set premise",
      "set premise  ",
      "change premise to",
    ],
    ...["set premise to x", "change premise x", "use instead of x", "use x instead of", "use the instead of x"],
    ...["use x\nprohibit y", "reset policies, clear state", "set premise we use docker"],
  ])("%j needs clarifying, with nothing pending", (input) => {
    expect(applyDirective(input)).toEqual({ kind: "clarify", state: EMPTY_STATE, question: expect.any(String) });
  });

  test.each([
    ["use Ｄｏｃｋｅｒ\t Compose ", "docker compose"],
    ["use DONT shout", "don't shout"],
    ["use don’t shout", "don't shout"],
    ["use the the band", "the band"],
    ["use theory", "theory"],
    ["use fair_use", "fair_use"],
    ["use house misuse rules", "house misuse rules"],
    ["use __proto__", "__proto__"],
    ["use constructor", "constructor"],
  ])("%j stores the key %j", (input, key) => {
    expect(Object.entries(after([input]).policies)).toEqual([[key, "use"]]);
  });

  test("a premise keeps its letter case and its article", () => {
    expect(after(["set premise The  ﬁrm’s\nplan today"]).premise).toBe("The firm's plan today");
  });

  test.each([
    [["use a1", "use b1 instead of a1"], { b1: "use" }],
    [["prohibit a1", "use A1 instead of the a1"], { a1: "prohibit" }],
    [["prohibit a1", "use b1 instead of a1", "Yes please."], { b1: "use" }],
    [["prohibit a1", "use b1 instead of a1", "no"], { a1: "prohibit" }],
    [["prohibit b1", "use b1 instead of a1", "clear state", "yeah"], { b1: "use" }],
  ])("%j leaves %j", (inputs, policies) => {
    expect(after(inputs)).toEqual({ premise: null, policies });
  });

  test("a pending question survives being saved as JSON", () => {
    const saved = JSON.parse(JSON.stringify(after(["use b1 instead of a1"])));
    expect(after(["ok"], saved).policies).toEqual({ b1: "use" });
  });
});

const writer = {
  sections: [{ id: "base", text: "Base." }],
  guidance: {
    premise: "About: {premise}",
    policies: { concise: "Keep it {premise} brief.", "The Formal": "Be formal." },
  },
};

test("guidance is the premise, then each policy in use, and only the premise is filled in", () => {
  const prompt = (...inputs) => composePrompt(writer, { state: after(inputs) }).text;
  expect(prompt()).toBe("Base.");
  expect(prompt("prohibit concise", "use unknown")).toBe("Base.");
  expect(prompt("use formal", "use concise", "set premise $& {premise}")).toBe(
    "Base.\n\nAbout: $& {premise}\n\nKeep it {premise} brief.\n\nBe formal.",
  );
});

describe("in a run", () => {
  test("directives change the system prompt, and a blocked turn is never sent", async () => {
    const turns = [
      { directive: "set premise a memo", user: "one" },
      { directive: "use formal" },
      "use concise",
      { directive: "prohibit formal", user: "held back" },
      { directive: "clear state", user: "four" },
    ];
    const { requests, transcripts, project } = await runOnWire({
      variants: { writer },
      rules: [{ id: "formal", check: "emoji", when: "policy:formal" }],
      tasks: [{ id: "t", turns }],
    });
    expect(requests.map(({ system }) => system)).toEqual([
      "Base.\n\nAbout: a memo",
      "Base.\n\nAbout: a memo\n\nBe formal.",
      "Base.",
    ]);
    expect(textsOf(requests[2])).toEqual(["one", "OK.", "use concise", "OK.", "four"]);
    expect(transcripts[0].turns.map(({ number, status }) => `${number} ${status}`)).toEqual([
      "1 ok",
      "2 ok",
      "3 blocked",
      "4 ok",
    ]);
    const passes = project
      .readCsv("out/scores.csv")
      .filter(({ rule, outcome }) => rule === "formal" && outcome === "pass");
    expect(passes.map(({ turn }) => turn)).toEqual(["2"]);
  });

  test("plain text answers a pending question, the same in every arm", async () => {
    const turns = [{ directive: "use formal instead of casual", user: "held" }, "what?", "Yes!", "go"];
    const { requests, transcripts } = await runOnWire({
      variants: { writer, none: null },
      tasks: [{ id: "t", turns }],
    });
    expect(requests.map(textsOf)).toEqual([["go"], ["go"]]);
    expect(requests.map(({ system }) => system).sort()).toEqual(["Base.\n\nBe formal.", undefined]);
    for (const { turns } of transcripts) {
      expect(turns.map(({ status }) => status)).toEqual(["blocked", "blocked", "ok"]);
      expect(turns[2].tags).toEqual(["policy:formal"]);
    }
  });

  test("whether the prompt was built as expected is kept apart from whether the model complied", async () => {
    const turns = [
      { directive: "use formal", user: "a", expect: { includes: "Be formal.", excludes: "brief" } },
      { directive: "Use concise", user: "b", expect: { includes: "brief" } },
      { directive: "prohibit formal", user: "c", expect: { blocked: true } },
      { directive: "use formal", expect: { blocked: true } },
      "d",
      "e",
    ];
    const { transcripts, stderr, project } = await runOnWire({ variants: { writer }, tasks: [{ id: "t", turns }] });
    expect(transcripts[0].turns.map((turn) => turn.builtAsExpected)).toEqual([true, false, true, false, undefined]);
    expect(project.readJson("out/report.json").arms[0].adherence.rate).toBe(1);
    expect(stderr).toContain('"Use concise" is not a directive');
  });
});
