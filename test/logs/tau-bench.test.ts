import { readFileSync } from "node:fs";
import { join } from "node:path";
import { scoreConversations } from "promptstat";
import { expect, test } from "vitest";
import { hasPublicData, makeProject, publicData, repository } from "../support/project.js";

const WRITES = [
  "book_reservation",
  "cancel_reservation",
  "send_certificate",
  "update_reservation_baggages",
  "update_reservation_flights",
  "update_reservation_passengers",
];

/** Each rule's failures, by a walk over the raw messages that shares nothing with the product. */
function offencesIn(file) {
  const found = { "one-call-at-a-time": new Set(), "no-text-with-a-call": new Set(), "yes-before-a-write": new Set() };
  for (const line of readFileSync(file, "utf8").trim().split("\n")) {
    const { task_id, trial, traj } = JSON.parse(line);
    let [turn, said] = [0, ""];
    for (const { role, content, tool_calls } of traj) {
      if (role === "user") [turn, said] = [turn + 1, content];
      const calls = tool_calls ?? [];
      const place = `${task_id} ${trial + 1} ${turn}`;
      const isYes = said.toLowerCase().split(/\W+/).includes("yes");
      if (calls.length > 1) found["one-call-at-a-time"].add(place);
      if (calls.length > 0 && content?.trim()) found["no-text-with-a-call"].add(place);
      if (!isYes && calls.some((call) => WRITES.includes(call.function.name))) found["yes-before-a-write"].add(place);
    }
  }
  return found;
}

test.skipIf(!hasPublicData)("the airline policy's rules fail the very turns that break it", async () => {
  const file = publicData("tau-bench/gpt-4o-airline.tasks0-19.jsonl");
  const project = makeProject();
  const options = { out: project.path("out"), cacheDir: project.path("cache") };
  await scoreConversations([file], join(repository, "examples/tau-bench/policy.ts"), options);
  const rows = project.readCsv("out/scores.csv");
  const placesOf = (rule, wanted) =>
    rows.flatMap((row) => (row.rule === rule && row.outcome === wanted ? `${row.task} ${row.repeat} ${row.turn}` : []));
  const offences = Object.entries(offencesIn(file));
  for (const [rule, places] of offences) expect(new Set(placesOf(rule, "fail")), rule).toEqual(places);
  expect(offences.map(([, places]) => places.size)).toEqual([0, 31, 37]);
  expect(placesOf("yes-before-a-write", "pass")).toHaveLength(49);
});
