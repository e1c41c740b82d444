import { loadSuite, scoreConversations } from "promptstat";
import { describe, expect, it } from "vitest";
import { application } from "./application.js";

const SIMULATOR = "claude-sonnet-5-5";
const isUser = ({ model }) => model === SIMULATOR;
const simulate = { user: "You want a refund for A100.", maxTurns: 4 };

function simulating(
  user,
  suite = {},
  agent = ({ lastUser }) => (lastUser.includes("A100") ? "Refunded." : "Which order?"),
) {
  const reply = (request) => (isUser(request) ? user(request.lastUser) : agent(request));
  return application({ simulator: SIMULATOR, tasks: [{ id: "refund", simulate }], ...suite }, reply);
}

const customer = (seen) => (seen.includes("Refunded") ? "[END]" : seen.includes("Which") ? "A100." : "Refund me.");
const statuses = ({ turns }) => turns.map(({ status }) => status);

describe("a simulated user", () => {
  it("talks until it is done, blind to the arm, and is cached", async () => {
    const { run } = await simulating(customer, {
      variants: { secretOne: { text: "SECRET A" }, secretTwo: { text: "SECRET B" } },
      reminders: { secretReminder: { text: "SECRET C" } },
    });
    const { lines, sent, exitCode } = await run();
    expect(exitCode).toBe(0);
    expect(lines.map(({ turns }) => turns.map(({ typed }) => typed))).toEqual(Array(2).fill(["Refund me.", "A100."]));
    expect(lines[0].turns[1]).toMatchObject({ simulated: true, reminders: ["SECRET C"] });
    // Both arms said the same, so they shared each of the user's messages.
    expect(sent.filter(isUser)).toHaveLength(3);
    expect(JSON.stringify(sent.filter(isUser).map(({ body }) => body))).not.toMatch(/secret/i);
    expect((await run()).sent).toEqual([]);
  });

  it("follows written turns, stops at maxTurns, and has its parting words answered", async () => {
    const tasks = [{ id: "refund", prompt: "Hello.", simulate }];
    const endless = await (await simulating(() => "More.", { tasks })).run();
    expect(statuses(endless.byTask.refund)).toEqual(["ok", "ok", "ok", "ok"]);
    const parting = await (await simulating(() => "A100, bye. [END]", { tasks })).run();
    expect(parting.byTask.refund.messages.map(({ content }) => content)).toEqual([
      "Hello.",
      "Which order?",
      "A100, bye.",
      "Refunded.",
    ]);
  });

  it("lets a rule wait for the last turn, in a run and when it is scored again", async () => {
    const rules = [{ id: "done", check: "require", phrases: ["Refunded"], when: "turn:last" }];
    const { run, project, options } = await simulating(customer, { rules });
    expect((await run()).report.warnings.join()).not.toContain("applies to no");
    await scoreConversations([project.path("out/transcripts.jsonl")], project.path("suite.json"), {
      ...options,
      out: project.path("again"),
    });
    for (const folder of ["out", "again"]) {
      const rows = project.readCsv(`${folder}/scores.csv`).filter(({ rule }) => rule === "done");
      expect(rows.map(({ outcome }) => outcome)).toEqual(["skipped", "pass"]);
    }
  });

  it.each([
    ["fails", { status: 400, message: "No." }],
    ["writes nothing", ""],
    ["refuses", { stop: "refusal" }],
    ["is cut off", { text: "And", stop: "length" }],
  ])("makes an error, and no failure of the model's, when it %s", async (_, flawed) => {
    const { byTask, report, exitCode } = await (
      await simulating((seen) => (seen.includes("Which") ? flawed : "Hi."))
    ).run();
    expect(statuses(byTask.refund)).toEqual(["ok", "error"]);
    expect(byTask.refund.turns[1].reason).toContain("The simulated user failed.");
    expect(report.arms[0].counts).toMatchObject({ passed: 1, failed: 0, error: 1 });
    expect(exitCode).toBe(3);
  });

  it("can't pass a task by leaving at once", async () => {
    expect(statuses((await (await simulating(() => "[END]")).run()).byTask.refund)).toEqual(["error"]);
  });

  it("is estimated and capped, and is no part of the arm's cost", async () => {
    const prices = {
      [SIMULATOR]: { input: 0, output: 1000, cacheRead: 0, cacheWrite: 0 },
      "claude-haiku-5-5": { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
    };
    const { run, estimate } = await simulating(customer, { prices, simulator: { id: SIMULATOR, maxTokens: 100 } });
    expect(await estimate()).toMatchObject({ calls: 8, cost: { high: expect.closeTo(0.4) } });
    expect(await run({ maxCost: 0.05 })).toMatchObject({ sent: [], exitCode: 3 });
    const { report, details } = await run({ maxCost: 1 });
    expect(report.arms[0].cost).toBe(0);
    expect(details.activity.spent).toBeGreaterThan(0);
  });

  it.each([
    [{ tasks: [{ simulate }] }, "Add `simulator: MODEL`"],
    [
      { simulator: SIMULATOR, tasks: [{ turns: ["a", "b"], simulate: { ...simulate, maxTurns: 2 } }] },
      "Raise `maxTurns`",
    ],
    [{ simulator: SIMULATOR, tasks: [{ rotate: true, simulate }] }, "`rotate`"],
  ])("is refused where it can't play: %j", (suite, cause) => {
    expect(() => loadSuite(suite)).toThrow(cause);
  });
});
