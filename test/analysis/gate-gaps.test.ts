// What a gate makes of the replies in hand, and of those that it lacks.
import fc from "fast-check";
import { renderReport, scoreConversations } from "promptstat";
import { expect, test } from "vitest";
import { armNamed, inputFor, turnWith } from "../../bench/simulation/runs.js";
import { createTally } from "../../src/analysis/tally.js";
import { DEFAULT_GATE } from "../../src/core/gate.js";
import { TOO_SHORT_TO_TELL } from "../../src/core/rule.js";
import { buildReport } from "../../src/report/build.js";
import { confirmed } from "../../src/report/decide.js";
import { stratifiedP } from "../../src/stats/same-tasks.js";
import { LONG, liveProject, SHORT } from "./live.js";
import { contest, RULES, recordings, scoringProject, tasks, toLines } from "./recordings.js";

const times = (count, letter) => Array(count).fill(letter).join(" ");
const saying = (rows, text, where = () => true) =>
  rows.map((row, at) =>
    where(at) ? { ...row, messages: [...row.messages.slice(0, -1), { role: "assistant", content: text }] } : row,
  );

async function gate(before, after, suite = {}, changes = {}) {
  const project = scoringProject(suite);
  await project.score("old", before);
  const result = await project.score("new", after, { baseline: "old", ...changes });
  return { ...result, ...result.report.gate, project };
}

test.each([
  [3, 12, 10],
  [5, 30, 10],
  [5, 100, 3],
])(
  "%i of %i tasks that stop passing at %i repeats fail the gate by name, with nothing drawn again",
  async (broken, all, repeats) => {
    const [pass, fail] = [times(repeats, "p"), times(repeats, "f")];
    const { exitCode, failures, project } = await gate(
      recordings(tasks([all, pass])),
      recordings(tasks([broken, fail], [all - broken, pass])),
    );
    expect(exitCode).toBe(1);
    expect(failures.flatMap((failure) => failure.tasks)).toEqual(["t0", "t1", "t2", "t3", "t4"].slice(0, broken));
    expect(renderReport(await project.compare(["old", "new"]))).toContain(`was │ ${SHORT}`);
  },
);

test("the stratified test is Fisher's on one task, and multiplies out over several", () => {
  expect(stratifiedP([{ before: [8, 10], after: [2, 10] }])).toBeCloseTo(2126 / 184_756, 10);
  expect(stratifiedP(Array(3).fill({ before: [3, 3], after: [0, 3] }))).toBeCloseTo(1 / 8000, 10);
});

test("a rule that falls behind one that always failed fails the gate, and leads the findings", async () => {
  const before = recordings(tasks([72, "f"]));
  const { exitCode, failures, report } = await gate(
    before,
    saying(before, `${LONG} 🎉`, (at) => at > 1),
  );
  expect([exitCode, failures]).toMatchObject([1, [{ kind: "worse", rules: ["no-emoji"] }]]);
  expect(report.findings[0]).toMatch(/97 points worse than the baseline on the rule "no-emoji"/);
});

test("replies that stop being complete fail a gate that names another rule, and its floor without a baseline", async () => {
  const suite = { gate: { metrics: ["short"], floors: { short: 0.9 }, mustPass: { rules: ["no-emoji"] } } };
  const before = recordings(tasks([100, "p"]));
  const after = saying(before, "", (at) => at < 90);
  expect((await gate(before, after, suite)).failures[0]).toMatchObject({ kind: "worse", rules: ["complete"] });
  const { report } = await scoringProject(suite).score("alone", after);
  expect(report.gate.failures.map(({ kind }) => kind)).toEqual(["floor", "must-pass"]);
});

test("a reply that ends its conversation is not better for the turns that it was spared", async () => {
  const turns = ["1", "2", "3", "4", "5", "6"];
  const reply = ({ system, lastUser }) => (lastUser < "4" ? SHORT : system === "New." ? "" : LONG);
  const suite = {
    variants: { old: { text: "Old." }, new: { text: "New." } },
    tasks: tasks([8, turns]).map((_, at) => ({ id: `t${at}`, turns })),
  };
  const { report } = await (await liveProject({ ...suite, reply })).run();
  expect(report.arms.map(({ adherence }) => adherence.rate)).toEqual([0.5, 0.5]);
  expect(report.comparisons.filter(({ verdict }) => verdict === "better")).toEqual([]);

  const written = suite.tasks.map(({ id }, task) => ({
    id,
    turns: turns.map((_, turn) => `Question ${task}.${turn}`),
  }));
  const logged = await gate(recordings(tasks([8, "pppfff"])), saying(recordings(tasks([8, "pppf"])), ""), {
    tasks: written,
  });
  expect(logged.report.comparisons.filter(({ verdict }) => verdict === "better")).toEqual([]);
});

test("failed calls leave the gate undecided in every format", async () => {
  const project = await liveProject({
    reply: ({ system, lastUser }) => (system !== "Be brief." && /[02468]$/.test(lastUser) ? { status: 400 } : SHORT),
  });
  const { directory } = await project.run();
  project.write("prompt.md", "Be very brief.");
  const result = await project.run({ baseline: directory });
  expect([result.exitCode, result.report.gate]).toMatchObject([3, { status: "undecided", passed: false }]);
  expect(renderReport(result)).toMatch(/Gate undecided\n\? "current" has 6 turns with no result/);
  expect(project.read("out/2/report.md")).toMatch(/^## suite: gate undecided/);
  expect(project.read("out/2/junit.xml")).toMatch(/failures="0" errors="1"[\s\S]*<error type="unchecked"/);
});

const FRENCH = "Je ne sais pas encore ce que nous allons faire demain, mais je vous le dirai.";
const ENGLISH = "I do not yet know what we are going to do tomorrow, but I will tell you.";
const inFrench = { rules: [{ id: "french", check: "language", is: "fr" }] };

test("a reply on which no rule was decided is in no rate, and meets no floor or must-pass rule", async () => {
  const suite = { ...inFrench, gate: { floors: { adherence: 0.9 }, mustPass: { rules: ["french"] } } };
  const { report, exitCode } = await scoringProject(suite).score("one", saying(recordings(tasks([5, "p"])), "No."));
  expect([exitCode, report.gate.status, report.arms[0].adherence.rate, report.arms[0].counts.unjudged]).toEqual([
    3,
    "undecided",
    null,
    5,
  ]);
});

test.each([
  [{ floors: { french: 0.9 } }, "passed"],
  [{ floors: { style: 0.9 } }, "passed"],
  [{ floors: { adherence: 0.9 } }, "passed"],
  [{ mustPass: { rules: ["french"] } }, "undecided"],
  [{ mustPass: { tasks: ["t0"] } }, "undecided"],
])("%j is not met by replies that are too short to check", async (gate, withOne) => {
  const project = scoringProject({ rules: [...inFrench.rules, RULES[1]], gate });
  const good = saying(recordings(tasks([20, "p"])), FRENCH);
  const status = async (text, count) => {
    const rows = saying(good, text, (at) => at < count);
    return (await project.score("out", rows)).report.gate.status;
  };
  expect([await status(ENGLISH, 4), await status("No.", 4), await status("No.", 1)]).toEqual([
    "failed",
    "undecided",
    withOne,
  ]);
});

test("a must-pass rule may have nothing to check, but may not throw on replies that fail another rule", async () => {
  const project = scoringProject();
  project.write("log.jsonl", toLines(recordings(tasks([4, "p"], [2, "f"]))));
  const status = async (onLong) => {
    const rules = [RULES[0], { id: "mine", check: ({ text }) => text === SHORT || onLong() }];
    const suite = { rules, gate: { mustPass: { rules: ["mine"] } } };
    const options = { write: false, cacheDir: project.path("cache") };
    return (await scoreConversations([project.path("log.jsonl")], suite, options)).report.gate.status;
  };
  expect([await status(() => ({ skip: "no code" })), await status(() => JSON.parse("{"))]).toEqual([
    "passed",
    "undecided",
  ]);
});

test("bad replies that are skipped, or lost from the log, leave undecided a gate that they would fail", async () => {
  const before = saying(recordings(tasks([30, "p"])), FRENCH);
  const status = async (after) => (await gate(before, after, inFrench)).status;
  expect(await status(saying(before, ENGLISH, (at) => at < 8))).toBe("failed");
  expect(await status(saying(before, "No.", (at) => at < 8))).toBe("undecided");
  expect(await status(before.slice(8))).toBe("undecided");
  expect(await status(saying(before, "No.", (at) => at < 1))).toBe("passed");
});

test.each([
  ["...", /says the same, or next to nothing/],
  [`~~~\n${LONG} 🎉\n~~~`, /now all code/],
])("replies that become %j leave the gate undecided", async (text, message) => {
  const before = recordings(tasks([12, "p"]), { varied: true });
  const { status, failures } = await gate(
    before,
    saying(before, text, (at) => at > 0),
  );
  expect([status, failures[0].message]).toEqual(["undecided", expect.stringMatching(message)]);
});

test("a rule whose only reply was empty is undecided for that reason", async () => {
  const before = recordings(tasks([12, "p"])).map((row, at) => ({ ...row, tags: at ? [] : ["pets"] }));
  const rules = [RULES[0], { ...RULES[1], when: "pets" }];
  const { failures } = await gate(
    before,
    saying(before, "", (at) => at === 0),
    { rules },
  );
  expect(failures.map(({ message }) => message).join()).toMatch(/"no-emoji" was refused, empty or cut off/);
});

test("where one rule was edited, the others are gated and it is named", async () => {
  const rules = [{ ...RULES[0], max: 0 }, RULES[1]];
  const before = recordings(tasks([12, "p"]));
  const same = await gate(before, before, {}, { rules });
  expect([same.status, same.notes.at(-1)]).toEqual(["passed", 'Not compared with a baseline: the rule "short".']);
  expect((await gate(before, recordings(tasks([12, "e"])), {}, { rules })).failures).toMatchObject([
    { rules: ["no-emoji"] },
  ]);
});

test("a dozen tasks are advised more tasks, and not more repeats", async () => {
  const { on } = await contest(tasks([12, "p p p"]), tasks([11, "p p p"], [1, "p p f"]));
  expect(on("adherence").needed).toMatchObject({ repeats: null, tasks: expect.toSatisfy((count) => count >= 150) });
});

/** The outcomes of `complete` and of two rules. Each letter after the first is a way for a reply to be worse or lost. */
const OUTCOMES = {
  p: ["pass", "pass", "pass"],
  a: ["pass", "fail", "pass"],
  b: ["pass", "pass", "fail"],
  both: ["pass", "fail", "fail"],
  skipped: ["pass", "skipped", "skipped"],
  thrown: ["pass", "error", "error"],
  refused: ["fail", "skipped", "skipped"],
  error: ["error", "error", "error"],
};

function transcriptOf(variant, task, repeat, kind) {
  const scores = ["complete", "a", "b"].map((rule, at) => ({
    rule,
    outcome: OUTCOMES[kind][at],
    evidence: TOO_SHORT_TO_TELL,
  }));
  const status = kind === "refused" || kind === "error" ? kind : "ok";
  return { ...armNamed(variant), task: `t${task}`, repeat, turns: [{ ...turnWith(scores, 0), status }] };
}

/** Each side is a list of draws for each task. Fresh draws go on down the list, and round again. */
async function statusOf(sides, { repeats, canRedraw, gate }) {
  const tally = createTally();
  const draw = (variant, task, at) =>
    transcriptOf(variant, task, at + 1, sides[variant][task][at % sides[variant][task].length]);
  for (const variant of ["before", "after"])
    for (const task of sides.before.keys())
      for (let at = 0; at < repeats; at++)
        tally.add(draw(variant, task, at), { taskHash: "", rulesHash: "", requestHash: variant });
  const input = inputFor(tally, ["after", "before"], {
    settings: { gate: { ...DEFAULT_GATE, ...gate }, budget: { low: 0, high: 0 } },
    pairs: [{ baseline: armNamed("before"), candidate: armNamed("after"), gated: true }],
    extraArms: [armNamed("before")],
    canRedraw,
  });
  const { report } = await confirmed(
    (more) => buildReport({ ...input, ...more }),
    async (draws) =>
      draws.map(({ arm, task, repeat }) => draw(arm.variant, Number(task.slice(1)), repeats + repeat - 1)),
  );
  return report.gate.status;
}

test("making replies worse, missing or unscorable never turns a failed gate into a passed one", async () => {
  const drawsOf = (...kinds) => fc.array(fc.constantFrom(...kinds), { minLength: 8, maxLength: 8 });
  const [good, bad] = [drawsOf(...Array(20).fill("p"), "a", "b"), drawsOf(...Array(8).fill("a"), "both", "p")];
  const task = fc.tuple(good, fc.oneof({ arbitrary: good, weight: 4 }, { arbitrary: bad, weight: 1 }));
  const settings = fc.record({
    repeats: fc.constantFrom(1, 3, 8),
    canRedraw: fc.boolean(),
    gate: fc.constantFrom(
      {},
      {},
      { maxBroken: 1 },
      { metrics: ["rule:a"], everyRule: false },
      { floors: { "rule:a": 0.8 } },
      { floors: { adherence: 0.8 } },
      { mustPass: { rules: ["a"], tasks: [] } },
    ),
  });
  const harm = fc.record({
    kind: fc.constantFrom("both", "skipped", "thrown", "refused", "error"),
    share: fc.constantFrom(0.1, 0.5, 1),
    onlyBad: fc.boolean(),
  });
  let failed = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.array(task, { minLength: 8, maxLength: 24 }),
      settings,
      harm,
      async (pairs, setting, { kind, share, onlyBad }) => {
        const [before, after] = [pairs.map(([draws]) => draws), pairs.map(([, draws]) => draws)];
        if ((await statusOf({ before, after }, setting)) !== "failed") return true;
        failed++;
        const isHit = (old, task, at) => ((task * 8 + at) * 0.618) % 1 < share && !(onlyBad && old === "p");
        const harmed = after.map((draws, task) => draws.map((old, at) => (isHit(old, task, at) ? kind : old)));
        return (await statusOf({ before, after: harmed }, setting)) !== "passed";
      },
    ),
    { seed: 1, numRuns: 250, endOnFailure: true },
  );
  expect(failed).toBeGreaterThan(80);
});
