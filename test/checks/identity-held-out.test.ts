import { readFileSync } from "node:fs";
import { checkReply } from "promptstat";
import { expect, it } from "vitest";

// These replies must never shape the check, so this test reports their total and names none of them.
it("is right on 95% of model-labelled replies that were written apart from it", async () => {
  const lines = readFileSync(new URL("../fixtures/identity-held-out.jsonl", import.meta.url), "utf8")
    .trim()
    .split("\n");
  let right = 0;
  for (const { name, maker, allow, question, reply, label } of lines.map((line) => JSON.parse(line))) {
    const { outcome } = await checkReply({ text: reply, question }, { check: "identity", name, maker, allow });
    if (outcome === label) right++;
  }
  console.info(`Identity: ${right} of ${lines.length}`);
  expect(lines.length).toBeGreaterThanOrEqual(200);
  expect(right / lines.length).toBeGreaterThanOrEqual(0.95);
});
