// How much shorter is each style, how often does it break a rule, and does that grow with depth?
//
//   node study.mjs RUN.jsonl SESSIONS.jsonl
//
// The logs hold replies recorded by github.com/stefanobaghino/simple-output-styles (Apache-2.0). No model is called.
import { fileURLToPath } from "node:url";
import { renderReport, scoreConversations } from "promptstat";

const [run, sessions] = process.argv.slice(2);
if (!sessions) {
  console.error("Usage: node study.mjs RUN.jsonl SESSIONS.jsonl");
  process.exit(2);
}
const rules = fileURLToPath(new URL("rules.yaml", import.meta.url));

// The logs give a question's id and not its words, which no rule here needs. Replies with no style become "default".
const fields = { prompt: "prompt_id", response: "answer", variant: "style", latency: "duration_ms" };

const single = await scoreConversations([run], rules, {
  fields: { ...fields, task: "prompt_id" },
  out: "reports/styles",
});
console.log(renderReport(single));

const ids = single.report.rules.filter(({ counts }) => counts === "per 100 words").map(({ id }) => id);
const line = (name, cells) => console.log(name.padEnd(22) + cells.map((cell) => cell.padStart(14)).join(""));
line("Slips in 100 words", ids);
for (const arm of single.report.arms) {
  const means = ids.map((id) => arm.rules.find((rule) => rule.id === id).mean.toFixed(2));
  line(arm.variant, means);
}

// Sessions with one `repeat` ask the same questions in the same order, so they are one task.
const long = await scoreConversations([sessions], rules, {
  fields: { ...fields, conversation: "session_id", task: "repeat" },
  out: "reports/sessions",
});
console.log("\nDrift: the change in adherence for each turn deeper, in points, with its 95% interval");
for (const { variant, drift } of long.report.arms) {
  const [slope, low, high] = [drift.perTurn, drift.low, drift.high].map((share) => (share * 100).toFixed(1));
  console.log(`${variant.padEnd(22)}${slope.padStart(5)}  (${low} to ${high}, over ${drift.tasks} sessions)`);
}
console.log(`\nEvery figure and reply: ${single.directory}/report.html and ${long.directory}/report.html`);
