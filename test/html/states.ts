import { ProviderError } from "promptstat";
import { describe, expect, test } from "vitest";
import { filler, scoreMany } from "./large.js";
import { containing, open, PHONE, TASKS } from "./open.js";
import { LONG, PROMPTS, reportingProject } from "./reports.js";

const STATUS = "[role=status]";
const ONE = { variants: { v: { text: PROMPTS.new } } };
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

/** Each state is opened on a phone, which it must fit. */
async function openOnPhone(result, fragment = "") {
  const opened = await open(result, fragment, PHONE);
  expect(await opened.page.evaluate("document.documentElement.scrollWidth")).toBe(PHONE.viewport.width);
  return opened;
}

describe("each state of the page", () => {
  test("probes alone give the chart and the drift, for one rule too", async () => {
    const history = ["one", "two", "three"].flatMap((content) => [
      { role: "user", content },
      { role: "assistant", content: "Noted." },
    ]);
    const tasks = Array.from({ length: 8 }, (_, index) => ({
      id: `t${index}`,
      history,
      turns: ["Go on."],
      probes: [{ user: `Probe ${index}.`, at: [0, 4] }],
    }));
    const reply = ({ system, messages }) => (system === PROMPTS.old && messages.length > 1 ? LONG : "Fine.");
    const { page, sees, choose, follow } = await openOnPhone(await reportingProject().run("out", { tasks }, { reply }));
    expect(await page.locator("#turns .point").count()).toBe(4);
    await sees('[aria-label="Drift"] b', ["−25.0", "0.00"]);
    await choose("Rate", "Rule no-emoji");
    await sees('[aria-label="Drift"] b', ["0.00", "0.00"]);
    await choose("Rate", "Rule short");
    await follow("#turns", /^old, turn 5.* 8 of 8 replies failed/);
    await sees(STATUS, ["8 replies in 8 tasks"]);
    await sees(".turn[open] .reply", [LONG, "Fine."]);
  });

  test("failed calls leave the gate undecided, and lead to their reason", async () => {
    function reply({ question }) {
      if (/^Start t[1-6]\./.test(question)) throw new ProviderError("rejected", `Too odd: ${question}`);
      return "Fine.";
    }
    const suite = { ...ONE, gate: { floors: { adherence: 0.5 } } };
    const { sees, follow } = await openOnPhone(await reportingProject().run("out", suite, { reply }));
    await sees(".badge", ["? Gate undecided", "! Incomplete"]);
    await sees("h1", ["6 of 20 turns have no result, because a call or a rule gave an error."]);
    await sees(".next span", containing("Mend what made calls fail"));
    await sees("header .notice h2", ["Why the gate is undecided"]);
    await follow("#adherence", "not scored");
    await sees(".outcome-line", containing("! Not scored the call failed · Too odd", "! Not scored never reached"));
    await sees(".outcome.pass", []);
  });

  test("a reply that no rule judged is not shown as passed, and a turn that a refusal cut off is a failure", async () => {
    const rules = [{ id: "short", check: "words", max: 5, when: ["closing"] }];
    const reply = ({ question }) => (question === "Start party." ? { text: "", stop: "refusal" } : "Fine.");
    const result = await reportingProject().run("out", { ...ONE, rules }, { reply });
    const { sees, follow, choose } = await openOnPhone(result);
    await follow("#adherence", "v");
    expect(result.report.arms[0].adherence.failed).toBe(2);
    await sees(STATUS, ["2 replies in 1 task"]);
    await choose("Outcome", "Passed");
    await sees(STATUS, ["1 reply in 1 task"]);
    await sees(".turn:not([open]) .outcome", ["! Not scored"]);
  });

  test("a broken task is named, quoted before and after, and one link away", async () => {
    const project = reportingProject();
    const suite = (text) => ({ variants: { v: { text } }, repeats: 5 });
    const reply = ({ system, question }) => (system === PROMPTS.new && question === "Start t3." ? LONG : "Fine.");
    await project.run("before", suite(PROMPTS.old), { reply });
    const result = await project.run("after", suite(PROMPTS.new), { reply, baseline: project.path("before") });
    const { sees, follow } = await openOnPhone(result);
    await sees(".badge", ["✕ Gate failed"]);
    await sees("h1", ["“v” broke the rule “short” on the task “t3”."]);
    await follow(".next", "Read the replies that fail “short”");
    await sees(STATUS, ["5 replies in 1 task"]);
    await sees(".task-list .number", ["10/10 → 5/10"]);
  });

  test("a picture is shown beside the words that it came with", async () => {
    const project = reportingProject({ "receipt.png": Buffer.from(PIXEL, "base64") });
    const tasks = [{ id: "receipt", prompt: "What is the total?", images: ["receipt.png"] }];
    const { page, sees } = await openOnPhone(await project.run("out", { tasks }));
    await sees(".typed figcaption", ["receipt.png"]);
    await expect.poll(() => page.locator(".typed img").evaluate((image) => image.naturalWidth)).toBe(1);
  });

  test("parallel tool calls each have their own result, which is readable and can be searched for", async () => {
    const tools = [
      { name: "lookup_order", description: "Orders", result: { status: "lost", notes: ["Left\nat door"] } },
      { name: "get_customer", description: "People", result: '{"id":12345678901234567890}' },
    ];
    const toolCalls = tools.map(({ name }, index) => ({ id: `call${index}`, name, input: { id: "A100" } }));
    const reply = ({ messages }) =>
      messages.at(-1).role === "tool" ? "Lost." : { text: "", toolCalls, stop: "tools" };
    const result = await reportingProject().run("out", { tools, ...ONE, tasks: ["Where is it?"] }, { reply });
    const { sees } = await openOnPhone(result, "#conversations?search=get_cust");
    await sees(STATUS, ["Found in 1 task: 1 tool call"]);
    await sees(".found", ["get_cust"]);
    await sees(".exchange", [
      "Tool call: lookup_orderid: A100Tool resultstatus: lost\nnotes:\n  - Left\n    at door",
      "Tool call: get_customerid: A100Tool resultid: 12345678901234567890",
    ]);
  });

  test("a page that could not hold everything says what it left out", async () => {
    const result = await scoreMany(400, (task, arm) => (task === 399 ? "Great question." : filler(task, arm, 15_000)));
    const { page, sees } = await openOnPhone(result, "#conversations?outcome=fail");
    await sees(TASKS, ["t399"]);
    expect(await page.locator("#conversations .notice").textContent()).toMatch(
      /^To stay under 10 MB, this page left out \d+ of 800 conversations\. Every conversation with a failure is here\./,
    );
  });
});
