import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { hasPublicData, publicData } from "../support/project.js";
import { contest, recordings, scoringProject, tasks } from "./recordings.js";

test("a rate is averaged within each task and then over tasks", async () => {
  const { report } = await scoringProject().score("one", recordings(["p p p p p p p p f", "e"]));
  const [arm] = report.arms;
  expect(arm.adherence).toMatchObject({ rate: 0.444444, tasks: 2, replies: 10, failed: 2 });
  expect([arm.groups.length.rate, arm.groups.style.rate]).toEqual([0.944444, 0.5]);
  expect(report.findings).toEqual([
    expect.stringMatching(/^"v" has 44% adherence over 10 replies to 2 tasks .* most broken rule is "short"/),
  ]);
  expect(report.gate).toBeNull();
});

test("repeats that only echo one another don't narrow an interval", async () => {
  const width = async (pass, fail) => {
    const { report } = await scoringProject().score("one", recordings(tasks([14, pass], [6, fail])));
    return report.arms[0].adherence.high - report.arms[0].adherence.low;
  };
  expect(await width("p p p p p p p p", "f f f f f f f f")).toBeGreaterThan(0.95 * (await width("p", "f")));
});

test("a better arm is named, with its gain and its price", async () => {
  const { report, on } = await contest(tasks([20, "p"], [20, "f"]), tasks([32, "p"], [8, "f"]));
  expect(on("adherence")).toMatchObject({
    tasks: 40,
    difference: 0.3,
    p: 0.000488281,
    verdict: "better",
    gated: false,
  });
  expect(on("rule:short").verdict).toBe("better");
  expect(on("words")).not.toHaveProperty("verdict", expect.anything());
  expect(report.findings[0]).toMatch(
    /^"new" is 30 points better than "old" \(80% against 50%; 95% interval \+\d+ to \+\d+\), for 5 more bytes\./,
  );
  expect(report.findings[1]).toMatch(/^"new" gives replies 1.5 words shorter than "old"/);
  expect(report.best).toEqual([{ arm: { model: "m", variant: "new", reminder: "none" }, clear: true }]);
  expect(report.arms.map(({ unbeaten }) => unbeaten)).toEqual([true, true]);
});

test("a worse arm in an experiment fails no gate, and is beaten when it is also larger", async () => {
  const { report, on, exitCode } = await contest(tasks([20, "p"]), tasks([10, "p"], [10, "e"]));
  expect([on("adherence").verdict, exitCode, report.gate]).toEqual(["worse", 0, null]);
  expect(report.findings[0]).toContain('The largest loss is on the rule "no-emoji", from 100% to 50%.');
  expect(report.arms.map(({ unbeaten }) => unbeaten)).toEqual([true, false]);
});

test.each([
  [5, "inconclusive"],
  [6, "worse"],
])("%d tasks that all break are %s", async (count, verdict) => {
  expect((await contest(tasks([count, "p"]), tasks([count, "f"]))).on("adherence").verdict).toBe(verdict);
});

test.each([
  [10, "inconclusive"],
  [58, "inconclusive"],
  [59, "equivalent"],
])("identical arms on %d tasks are %s", async (count, verdict) => {
  const same = tasks([count, "p p p"]);
  expect((await contest(same, same)).on("adherence")).toMatchObject({ difference: 0, p: 1, verdict });
});

test("a real change within the margin is equivalent", async () => {
  const { on } = await contest(tasks([400, "p"]), tasks([392, "p"], [8, "f"]));
  expect(on("adherence").high).toBeLessThan(0);
  expect(on("adherence").verdict).toBe("equivalent");
});

test("one task gives no certainty, however often it is repeated", async () => {
  const { report, on } = await contest([Array(50).fill("p").join(" ")], [Array(50).fill("f").join(" ")]);
  expect(report.arms[0].adherence).toMatchObject({ rate: 1, low: 0, high: 1 });
  expect(on("adherence")).toMatchObject({ difference: -1, low: -1, high: 1, p: 1, verdict: "inconclusive" });
  expect(on("words")).toMatchObject({ low: null, high: null });
  expect(report.findings[0]).toContain("1 task can't show any change");
});

test("an inconclusive run says what it could have seen, and what would see less", async () => {
  const { report, on } = await contest(tasks([15, "p p f"], [15, "p p p"]), tasks([14, "p p p"], [16, "p f p"]));
  expect(on("adherence").needed).toEqual({
    toSee: 0.05,
    tasks: expect.toSatisfy((count) => count > 300),
    repeats: expect.any(Number),
  });
  expect(report.findings[0]).toMatch(
    /^Can't tell .* could reliably see is \d+ points; to see 5 points, run about \d+ tasks, or \d+ repeats/,
  );
});

test("a rule that falls is told even when adherence does not move", async () => {
  const { report, on } = await contest(tasks([12, "f"], [60, "p"]), tasks([12, "e"], [60, "p"]));
  expect(on("adherence").verdict).toBe("equivalent");
  expect(report.findings[1]).toContain('17 points worse than "old" on the rule "no-emoji"');
});

test("drift has an interval, and an arm that removes it is noticed", async () => {
  const { report, on } = await contest(tasks([20, "ppff"]), tasks([20, "pppp"]));
  const [drifting, steady] = report.arms.map(({ drift }) => drift);
  expect(drifting).toMatchObject({ perTurn: -0.4, basis: "turns", tasks: 20 });
  expect(drifting.high).toBeLessThan(0);
  expect(steady.low).toBeLessThan(0);
  expect(on("drift").difference).toBe(0.4);
  expect(report.arms[0].byTurn.map(({ rate }) => rate)).toEqual([1, 1, 0, 0]);
  expect(report.findings.join("\n")).toMatch(
    /loses 40 points of adherence with each turn.*only be harder.*\n"new" holds up better with depth/,
  );
});

test("each model has its own baseline, and the leading model is named", async () => {
  const rows = [
    ...recordings(tasks([9, "p"], [11, "f"]), { model: "small" }),
    ...recordings(tasks([20, "p"]), { model: "large", varied: true }),
  ];
  const { report } = await scoringProject().score("models", rows);
  expect(report.comparisons[0]).toMatchObject({
    metric: "adherence",
    candidate: { model: "large" },
    verdict: "better",
  });
  expect(report.arms.map(({ isBaseline }) => isBaseline)).toEqual([true, true]);
  expect(report.findings[0]).toMatch(/^large \(100%\) has the highest adherence, clearly ahead of small \(45%\)/);
});

test("ids that are also names of built-in properties are ordinary ids", async () => {
  const rows = ["old", "__proto__"].flatMap((variant) =>
    recordings(["p", "f"], { variant }).map((row, index) => ({ ...row, task: ["__proto__", "constructor"][index] })),
  );
  const project = scoringProject({ rules: [{ id: "__proto__", check: "words", max: 3 }] });
  await project.score("a", rows);
  const { report } = await project.score("b", rows, { baseline: "a" });
  expect(report.comparisons.filter(({ metric }) => metric === "rule:__proto__").map(({ tasks }) => tasks)).toEqual([
    2, 2, 2,
  ]);
});

test.skipIf(!hasPublicData)(
  "on real replies, the caveman style is shorter, and asking for concision is not",
  async () => {
    const { prompts, arms } = JSON.parse(readFileSync(publicData("caveman", "caveman_results.json"), "utf8"));
    const rows = Object.entries({ none: "__baseline__", concise: "__terse__", caveman: "caveman" }).flatMap(
      ([variant, key]) =>
        prompts.map((prompt, index) => ({
          task: `q${index}`,
          variant,
          messages: [
            { role: "user", content: prompt },
            { role: "assistant", content: arms[key][index] },
          ],
        })),
    );
    const { report } = await scoringProject({ rules: [{ id: "no-emoji", check: "emoji" }] }).score("caveman", rows);
    const [concise, caveman] = report.comparisons.filter(({ metric }) => metric === "words");
    expect(caveman.high).toBeLessThan(0);
    expect([concise.low < 0, concise.high > 0]).toEqual([true, true]);
    expect(report.findings.filter((finding) => /shorter|longer/.test(finding))).toEqual([
      expect.stringMatching(/^"caveman" gives replies \d+ words shorter/),
    ]);
  },
);
