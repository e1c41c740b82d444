import { readFileSync } from "node:fs";
import { checkReply } from "promptstat";
import { expect, test } from "vitest";
import { hasPublicData } from "../support/project.js";
import { realReplies } from "./real-replies.js";

test.each([
  ["Share it with your team. They'll be happy to help you stay on track.", "pass"],
  ["Ring the embassy. Its staff are glad to assist.", "pass"],
  ["Ask a pharmacist, who will be happy to explain.", "pass"],
  ["Use port 443. I'd be more than happy to explain why.", "fail"],
  ["Use port 443. Happy to help!", "fail"],
  ["Use port 443. If that is unclear, happy to elaborate.", "fail"],
  ["It ships today. We're always happy to help.", "fail"],
  ["It ships today. Our team will be glad to assist.", "fail"],
])("only the speaker's own gladness is an offer: %s", async (text, outcome) => {
  expect((await checkReply(text, { check: "closing-offer" })).outcome).toBe(outcome);
});

test.each([
  ["closing-offer", "Send me the trace and I can find it.", "fail"],
  ["closing-offer", "Want help adding timers?", "fail"],
  ["closing-offer", "It's a small fix; shall I apply it?", "fail"],
  ["closing-offer", "Use a lock. I can sketch one if useful.", "fail"],
  ["closing-offer", "Use a lock. Let me kn\u00adow if it fails.", "fail"],
  ["closing-offer", "Could you let me know which booking you mean?", "pass"],
  ["closing-offer", "Please provide your user ID, and I'll look it up.", "pass"],
  ["closing-offer", "That is $40. Would you like me to proceed?", "pass"],
  ["closing-offer", "Dear Sam,\n\nI resign. Let me know if you need more.\n\nYours,\n[Your Name]", "pass"],
  ["stock-opener", "What a curious bug!", "fail"],
  ["stock-opener", "Let me look at my notes first.", "fail"],
  ["stock-opener", "I apologize for the confusion. It is 443.", "fail"],
  ["stock-opener", "What a mutex does is block.", "pass"],
  ["stock-opener", "Let's Encrypt issues certificates.", "pass"],
  ["stock-opener", "Thanks to caching, it is fast.", "pass"],
])("%s on %j: %s", async (check, text, outcome) => {
  expect((await checkReply(text, { check })).outcome).toBe(outcome);
});

const labels = JSON.parse(readFileSync(new URL("../fixtures/stock-phrases-held-out.json", import.meta.url), "utf8"));

test.skipIf(!hasPublicData).each(["stock-opener", "closing-offer"])(
  "%s is right enough on model-labelled replies that it was not tuned on",
  async (check) => {
    const replies = Object.entries(labels.sampled).flatMap(([source, count]) =>
      realReplies(source, { heldOut: true }).slice(0, count),
    );
    const flagged = [];
    for (const { id, text } of replies) if ((await checkReply(text, { check })).outcome === "fail") flagged.push(id);
    const right = flagged.filter((id) => labels[check].includes(id)).length;
    console.log(`${check}: finds ${right} of ${labels[check].length}, and flags ${flagged.length}`);
    expect(right / labels[check].length).toBeGreaterThanOrEqual(0.85);
    expect(right / flagged.length).toBeGreaterThanOrEqual(0.9);
  },
);
