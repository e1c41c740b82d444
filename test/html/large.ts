import { scoreConversations } from "promptstat";
import { makeProject } from "../support/project.js";

const RULES = [
  { id: "no-filler", check: "forbid", phrases: ["great question"] },
  { id: "no-emoji", check: "emoji" },
];

/** Scores one reply to each task under "old" and under "new". */
export async function scoreMany(tasks, replyTo) {
  const lines = Array.from({ length: tasks }, (_, task) =>
    ["old", "new"].map((variant) => {
      const messages = [
        { role: "user", content: `Question ${task}` },
        { role: "assistant", content: replyTo(task, variant) },
      ];
      return JSON.stringify({ task: `t${task}`, variant, messages });
    }),
  );
  const project = makeProject({ "suite.json": { rules: RULES }, "log.jsonl": lines.flat().join("\n") });
  const result = await scoreConversations([project.path("log.jsonl")], project.path("suite.json"), {
    out: project.path("out"),
    cacheDir: project.path("cache"),
  });
  return { ...result, html: project.read("out/report.html") };
}

/** Different for each task and variant, so that the page can't store it once for all. */
export const filler = (task, variant, length) => `${task} ${variant} `.padEnd(length, "resolver ");
