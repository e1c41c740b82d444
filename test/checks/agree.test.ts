import { measureAgreement } from "promptstat";
import { describe, expect, it } from "vitest";
import { makeProject } from "../support/project.js";
import { serve } from "../support/serve.js";

const NO_EMOJI = { id: "no-emoji", check: "emoji" };
const SHORT = { id: "short", check: "words", max: 1 };
const JUDGED = { judge: "claude-haiku-5-5", rules: [{ id: "polite", check: "judge", rule: "The reply is polite." }] };

function labelled(labels, suite = { rules: [NO_EMOJI] }) {
  const project = makeProject({ "labels.csv": labels, "suite.json": suite });
  const agree = (options = {}) =>
    measureAgreement(project.path("labels.csv"), project.path("suite.json"), {
      cacheDir: project.path("cache"),
      ...options,
    });
  return { project, agree };
}

describe("agree", () => {
  it("gives sensitivity, specificity and kappa", async () => {
    const rows = ["🎉,fail\n".repeat(20), "a,fail\n".repeat(5), "🎉,pass\n".repeat(10), "a,pass\n".repeat(15)];
    const [rule] = (await labelled(`reply,label\n${rows.join("")}`).agree()).rules;
    // They agree on 70%, and would on 50% by chance.
    expect(rule).toMatchObject({ bothFail: 20, missed: 5, falseAlarms: 10, bothPass: 15, kappa: 0.4 });
    expect(rule.sensitivity).toEqual({ rate: 0.8, low: expect.closeTo(0.59, 1), high: expect.closeTo(0.92, 1) });
    expect(rule.specificity.rate).toBe(0.6);
    expect(rule.disagreements).toHaveLength(15);
    expect(rule.disagreements[5]).toMatchObject({
      line: 27,
      label: "pass",
      outcome: "fail",
      evidence: '1 emoji: "🎉"',
    });
  });

  it("gives no figure that the labels can't support", async () => {
    const [rule] = (await labelled("reply,label\na,pass\n🎉,pass").agree()).rules;
    expect(rule).toMatchObject({ sensitivity: null, specificity: { rate: 0.5 }, kappa: null });
  });

  it("counts skipped and unlabelled rows beside the figures", async () => {
    const { rules, warnings, exitCode } = await labelled("reply,label\na,pass\n,fail\nb,").agree();
    expect(rules[0]).toMatchObject({ bothPass: 1, missed: 0, undecided: [{ line: 3, outcome: "skipped" }] });
    expect(warnings).toEqual(["Left out 1 row with no label."]);
    expect(exitCode).toBe(0);
  });

  it.each([
    ["semicolons, a title and a byte-order mark", "\ufeffMy labels\r\n\r\nReply;Label\r\na;TRUE\r\n🎉;FALSE\r\n"],
    ["tabs and UTF-16", Buffer.from("\ufeffnote\tlabel\treply\nx\t1\ta\ny\t0\t🎉\n", "utf16le")],
    ["spaces in the rows alone", "reply,label\na, pass\n🎉, fail"],
    ["spaces", "reply, label\na, Yes. \n🎉, no"],
  ])("reads a table with %s", async (_, labels) => {
    expect((await labelled(labels).agree()).rules[0]).toMatchObject({ bothPass: 1, bothFail: 1, kappa: 1 });
  });

  it("takes each row's rule from its column, or one rule from the option, whatever its tags", async () => {
    const suite = { rules: [NO_EMOJI, { ...SHORT, when: "brief" }] };
    const { agree } = labelled("rule,reply,label\nshort,a b,fail\nno-emoji,a b,pass", suite);
    expect((await agree()).rules).toMatchObject([
      { rule: "short", bothFail: 1 },
      { rule: "no-emoji", bothPass: 1 },
    ]);
    expect((await agree({ rule: "short" })).rules).toMatchObject([{ rule: "short", bothFail: 1, missed: 0 }]);
  });

  it("tells apart tasks' rules that share an id", async () => {
    const tasks = [1, 2].map((is) => ({ id: `t${is}`, prompt: "?", rules: [{ id: "right", check: "number", is }] }));
    const { rules } = await labelled("task,reply,label\nt1,2,fail\nt2,2,pass", { tasks }).agree();
    expect(rules[0].kappa).toBe(1);
    await expect(labelled("reply,label\n2,pass", { tasks }).agree()).rejects.toThrow('in a "task" column');
  });

  it.each([
    ["reply,label\na,pass\nb,maybe", {}, 'labels.csv:3  "maybe" is not a label'],
    ["reply,verdict\na,pass", {}, 'has no "label" column'],
    ["text,label\na,pass", {}, 'has no "reply" column'],
    ["reply,label\na,", {}, "has no labelled reply"],
    ["rule,reply,label\npolit,a,pass", {}, 'labels.csv:2  the suite has no rule "polit". Did you mean "polite"?'],
    ["reply,label\na,pass", { rule: "x" }, 'has no rule "x"'],
  ])("refuses %j before any call", async (labels, options, message) => {
    const server = await serve();
    await expect(labelled(labels, JUDGED).agree({ ...options, env: server.env })).rejects.toThrow(message);
    expect(server.requests).toEqual([]);
  });

  it("asks which rule when the suite has several", async () => {
    const { agree } = labelled("reply,label\na,pass", { rules: [NO_EMOJI, SHORT] });
    await expect(agree()).rejects.toThrow("with --rule. Use one of: no-emoji, short.");
  });
});

describe("agree with a judge", () => {
  const labels = "question,reply,label\nPort?,443.,pass\nPort?,Fool.,fail\n";
  const strict = ({ lastUser }) =>
    JSON.stringify({ evidence: "", verdict: lastUser.includes("Fool") ? "fail" : "pass" });

  it("never shows it the label, and pays for each verdict once", async () => {
    const server = await serve(strict);
    const { agree } = labelled(labels, JUDGED);
    const { rules, activity } = await agree({ env: server.env });
    expect(rules[0].kappa).toBe(1);
    expect(activity).toEqual({ calls: 2, cached: 0, spent: expect.closeTo(server.bill.dollars, 10) });
    expect(server.requests.map(({ lastUser }) => JSON.parse(lastUser))).toContainEqual({
      question: "Port?",
      reply: "443.",
    });
    expect((await agree({ env: server.env })).activity).toEqual({ calls: 0, cached: 2, spent: 0 });
    expect((await agree({ env: server.env, fresh: true })).activity.calls).toBe(2);
  });

  it("is incomplete when the judge gives no verdict, or the cap stops it", async () => {
    const server = await serve((request) => (request.lastUser.includes("Fool") ? "Hard to say." : strict(request)));
    const { rules, exitCode } = await labelled(labels, JUDGED).agree({ env: server.env });
    expect(rules[0]).toMatchObject({ bothPass: 1, undecided: [{ line: 3, outcome: "error" }] });
    expect(exitCode).toBe(3);

    const capped = await labelled(labels, JUDGED).agree({ env: server.env, maxCost: 0 });
    expect(capped).toMatchObject({ exitCode: 3, activity: { calls: 0 }, stops: [expect.any(String)] });
  });
});

it("prints the figures and the disagreements, with a reply's escape codes inert, or JSON", async () => {
  const { project } = labelled("reply,label\n🎉,fail\n\x1b[2J :),fail\na,pass");
  const { stdout, code } = await project.cli("agree", "labels.csv", "--suite", "suite.json");
  expect(code).toBe(0);
  expect(stdout).toMatch(/no-emoji +3 +1\/2, 50% .* 1\/1, 100% .* 0\.40/);
  for (const part of ["You say fail; the rule passes it.", "line 3", "\\x1b[2J :)"]) expect(stdout).toContain(part);
  const { json } = await project.cli("agree", "labels.csv", "--suite", "suite.json", "--json");
  expect(json().rules).toMatchObject([{ rule: "no-emoji", kappa: 0.4, disagreements: [{ line: 3 }] }]);
});
