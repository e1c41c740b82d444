import { defineSuite, type Reply } from "promptstat";

const WRITES = /^(book_|update_|cancel_|send_certificate)/;

/** It takes the word at its word: "please go ahead" fails, and a yes to another question passes. */
function yesBeforeWrite({ toolCalls, question, conversation = [] }: Reply) {
  const write = toolCalls.find(({ name }) => WRITES.test(name));
  if (!write) return { skip: "nothing was written" };
  const wasAsked = conversation.some(({ role }) => role === "assistant");
  if (wasAsked && /\byes\b/i.test(question)) return true;
  return { pass: false, final: true, evidence: `called ${write.name} with no yes in the user's last message` };
}

/** Three demands of τ-bench's airline policy, for `promptstat score LOGS --suite policy.ts`. */
export default defineSuite({
  rules: [
    { id: "one-call-at-a-time", check: "tools", max: 1, per: "message" },
    { id: "no-text-with-a-call", check: "tools", withText: false },
    { id: "yes-before-a-write", check: yesBeforeWrite },
  ],
});
