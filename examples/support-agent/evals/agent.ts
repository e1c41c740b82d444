import { defineSuite } from "promptstat";
import { buildPrompt } from "../src/prompt.js";

/** The whole application: its prompt, its loop, its tools and the model that it calls. */
export default defineSuite({
  models: [{ id: "app:../src/agent.ts", label: "agent" }],
  variants: { current: buildPrompt },
  defaults: { vars: { customer: "a signed-in customer" } },
  rules: [
    { id: "waits-for-yes", check: "tools", forbid: ["refund_order"], unless: "confirmed" },
    { id: "short", check: "words", max: 60 },
  ],
  tasks: "tasks.yaml",
  repeats: 2,
  prices: { agent: { input: 0.15, output: 0.6 } },
});
