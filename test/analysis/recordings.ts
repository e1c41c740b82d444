import { compareReports, scoreConversations } from "promptstat";
import { makeProject } from "../support/project.js";

export const RULES = [
  { id: "short", check: "words", max: 3 },
  { id: "no-emoji", check: "emoji" },
];

/** A reply that passes, that is too long, and that has an emoji. */
const REPLIES = { p: "Fine.", f: "This one goes on too long.", e: "Fine 🎉" };

/**
 * Recorded conversations from a sketch, one string for each task: a letter of `REPLIES` for each turn, and a space
 * between repeats. With `varied`, no two tasks get the same reply.
 */
export function recordings(sketch, { system = "Be brief.", varied = false, ...arm } = {}) {
  return sketch.flatMap((repeats, task) =>
    repeats.split(" ").map((turns, repeat) => ({
      model: "m",
      variant: "v",
      ...arm,
      task: `t${task}`,
      repeat: repeat + 1,
      messages: [
        { role: "system", content: system },
        ...[...turns].flatMap((letter, turn) => [
          { role: "user", content: `Question ${task}.${turn}` },
          { role: "assistant", content: varied ? REPLIES[letter].replace(/^\w+/, `$&${task}`) : REPLIES[letter] },
        ]),
      ],
    })),
  );
}

/** As in `tasks([8, "p"], [2, "f"])`. */
export const tasks = (...runs) => runs.flatMap(([count, sketch]) => Array(count).fill(sketch));

export const toLines = (rows) => `${rows.map((row) => JSON.stringify(row)).join("\n")}\n`;

/** A project that scores recordings into report folders by name, and compares those. */
export function scoringProject(suite = {}) {
  const project = makeProject();
  let comparisons = 0;
  return {
    ...project,
    score(name, rows, { baseline, strict, ...changes } = {}) {
      project.write(`${name}.jsonl`, toLines(rows));
      project.write("suite.json", { rules: RULES, ...suite, ...changes });
      return scoreConversations([project.path(`${name}.jsonl`)], project.path("suite.json"), {
        out: project.path(name),
        cacheDir: project.path("cache"),
        baseline: baseline && project.path(baseline),
        strict,
      });
    },
    compare: (names, options = {}) =>
      compareReports(names.map(project.path), { out: project.path(`compared${comparisons++}`), ...options }),
  };
}

/** The report of two variants, "old" and "new", scored together. */
export async function contest(before, after, suite = {}) {
  const rows = [
    ...recordings(before, { variant: "old", varied: true }),
    ...recordings(after, { variant: "new", system: "Be very brief.", varied: true }),
  ];
  const { report, exitCode } = await scoringProject(suite).score("both", rows);
  return { report, exitCode, on: (metric) => report.comparisons.find((comparison) => comparison.metric === metric) };
}
