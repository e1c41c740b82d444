import { checkReply } from "promptstat";
import { expect, test } from "vitest";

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
