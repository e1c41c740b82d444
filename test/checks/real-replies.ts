import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { publicData } from "../support/project.js";

const digest = (text) => createHash("sha256").update(text).digest("hex");
const rows = (...path) =>
  readFileSync(publicData(...path), "utf8")
    .trim()
    .split("\n")
    .map((line, index) => ({ ...JSON.parse(line), id: `${path.join("/")}:${index + 1}` }));

const SOURCES = {
  "output-styles": () =>
    [...readdirSync(publicData("output-styles", "runs")).map((name) => `runs/${name}`), "sessions.2026-08-10.jsonl"]
      .flatMap((file) => rows("output-styles", file))
      .map(({ id, prompt_id, answer }) => ({ id, task: prompt_id, text: answer })),
  "mt-bench": () =>
    ["claude-3-5-sonnet-20240620", "claude-3-opus-20240229", "gpt-4o"]
      .flatMap((model) => rows("mt-bench", `${model}.jsonl`))
      .flatMap(({ id, question_id, choices }) =>
        choices[0].turns.map((text, turn) => ({ id: `${id}#${turn}`, task: question_id, text })),
      ),
  "tau-bench": () =>
    rows("tau-bench", "gpt-4o-airline.tasks0-19.jsonl").flatMap(({ id, task_id, traj }) =>
      traj.flatMap(({ role, content }, at) =>
        role === "assistant" && content ? [{ id: `${id}#${at}`, task: task_id, text: content }] : [],
      ),
    ),
  ifeval: () =>
    rows("ifeval", "gpt4_responses.jsonl").map(({ id, prompt, response }) => ({ id, task: prompt, text: response })),
};

/** Replies of the public data. Half of each source's tasks are held out; the order is random and fixed. */
export function realReplies(source, { heldOut }) {
  return SOURCES[source]()
    .filter(({ task }) => digest(`${source} ${task}`) >= "8" === heldOut)
    .map((reply) => ({ ...reply, order: digest(reply.id) }))
    .sort((a, b) => (a.order < b.order ? -1 : 1));
}
