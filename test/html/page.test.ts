import { ablateVariant, compareReports, ProviderError } from "promptstat";
import { describe, expect, test } from "vitest";
import { scoreMany } from "./large.js";
import { containing, open, openUsual, TASKS } from "./open.js";
import { LONG, MENDED, PROMPTS, reportingProject } from "./reports.js";
// Their tests run as part of this file, so that all share one browser.
import "./finding-replies.js";
import "./states.js";

const ONLY = (variant) => ({ variants: { v: { text: PROMPTS[variant] } } });

describe("the figures", () => {
  test("the first screen has the finding and the report's own difference", async () => {
    const result = await reportingProject().run("out");
    const { page, sees } = await open(result);
    await sees("h1", ["“new” is 35 points better than “old”."]);
    await sees(".support", containing("92% against 58% (95% interval"));
    await sees(".badge", ["No gate"]);

    const { low, high } = result.report.comparisons.find(({ metric }) => metric === "adherence");
    const row = page.locator("#differences tr", { hasText: "Adherence" });
    expect(await row.textContent()).toContain(`+34.6+${(low * 100).toFixed(1)} to +${(high * 100).toFixed(1)}▲better`);
    expect((await row.boundingBox()).y).toBeLessThan(750);
  });

  test("every section is drawn", async () => {
    const { page, sees } = await openUsual();
    await sees('[aria-label="By rule"] tbody tr', ["short58%96%", "no-emoji100%96%", "complete100%100%"]);
    expect(await page.locator("#turns .band").count()).toBe(2);
    expect(await page.locator("#turns .point").count()).toBe(4);
    await sees("#bytes .unbeaten .label", ["new"]);
    await sees("#bytes .signposts span", ["low 8 KB", "high 16 KB"]);
    await sees("#bytes .key", ["prompt 36 B", "prompt 35 B"]);
    expect((await page.locator("#bytes .segment").first().boundingBox()).width).toBeGreaterThan(300);
    await sees("#lengths .signposts", ["limit 5"]);
    await sees("#cost tbody tr", containing("old2,600260$", "new2,600260$"));
    await sees(".diff del", ["any"]);
    await sees(".diff ins", ["no"]);
  });

  test("one runaway reply still shows past the limit", async () => {
    const reply = ({ question }) => (question === "Start t1." ? LONG.repeat(50) : "Fine.");
    const { page } = await open(await reportingProject().run("out", ONLY("new"), { reply }));
    const bar = await page.locator("#lengths .spread rect").last().boundingBox();
    expect(bar.width).toBeGreaterThan(5);
    expect(bar.x).toBeGreaterThan((await page.locator("#lengths .bound").boundingBox()).x);
  });

  test("a failed gate says why, and shows the baseline's figures but not its replies", async () => {
    const project = reportingProject();
    await project.run("before", ONLY("new"));
    const { sees, follow } = await open(await project.run("after", ONLY("old"), { baseline: project.path("before") }));
    await sees(".badge", ["✕ Gate failed"]);
    await sees('[aria-label="By rule"] thead th', ["v (baseline)", "v"]);
    await follow("header", "See the failing replies");
    await sees(TASKS, [...MENDED, "stuck"]);
    await sees(".names h4", ["v1 of 2 replies passed “short”"]);
    await sees("article .count", ["v (baseline): 2 of 2 replies passed “short”. Its replies are not in this report."]);
  });

  test("a run in which nothing changed passes, with no differences or conversations to show", async () => {
    const project = reportingProject();
    await project.run("before", ONLY("new"));
    const { sees } = await open(await project.run("after", ONLY("new"), { baseline: project.path("before") }));
    await sees(".badge", ["✓ Gate passed"]);
    await sees("#adherence tbody th", ["vunchanged, so not run again"]);
    await sees("#differences, #conversations", []);
  });

  test("a comparison sets two reports' replies and prompts side by side", async () => {
    const project = reportingProject();
    await project.run("before", ONLY("old"));
    await project.run("after", ONLY("new"));
    const { sees } = await open(
      await compareReports(["before", "after"].map(project.path), { out: project.path("c") }),
    );
    await sees(".names h4", containing("v (before)", "v (after)"));
    await sees(".diff ins", ["no"]);
  });

  test("an ablation has a row for each section, which leads to the replies without it", async () => {
    const project = reportingProject();
    const sections = [
      { id: "name", text: "You are Quill." },
      { id: "length", text: "Be brief." },
    ];
    const reply = ({ system }) => (system.includes("brief") ? "Fine." : LONG);
    const options = project.options("out", { variants: { v: { sections } } }, reply);
    const { sees, follow } = await open(await ablateVariant(project.path("suite.json"), options));
    await sees("#sections tbody th a", ["name", "length"]);
    await sees("#sections .verdict", [expect.not.stringContaining("worse"), "▼worse"]);
    // No rule names either section, but the second was shown to matter.
    await sees('#sections td[data-heading="Without it"]', [
      expect.stringContaining("untested"),
      "▼worseholds up short",
    ]);
    expect(project.read("out/report.md")).not.toContain("worse, untested");
    await follow("#sections", "length");
    await sees(".turn:first-of-type .reply", ["Fine.", LONG]);
  });

  test("failed calls are marked as missing, never as a rate", async () => {
    const reply = () => {
      throw new ProviderError("rejected", "The request was too odd.");
    };
    const { sees } = await open(await reportingProject().run("out", {}, { reply }));
    await sees(".badge", ["No gate", "! Incomplete"]);
    await sees('[aria-label="Failed calls"] tbody tr', containing("too odd", "too odd"));
    await sees('#adherence td[data-heading="Estimate"]', ["not scored", "not scored"]);
  });
});

describe("conversations", () => {
  test("each filter narrows the tasks", async () => {
    const { page, sees, choose } = await openUsual("#conversations");
    const clear = () => page.getByRole("button", { name: "Clear filters" }).click();
    await sees("[role=status]", ["13 of 13 tasks"]);
    await choose("Outcome", "Failed");
    await sees(TASKS, ["party", ...MENDED, "stuck"]);
    await choose("Setup", "new");
    await sees(TASKS, ["party", "stuck"]);
    await choose("Rule", "short");
    await sees(TASKS, ["stuck"]);
    await choose("Turn", "2");
    await sees("[role=status]", ["No task matches these filters."]);
    await clear();
    await choose("Tag", "closing");
    await sees(TASKS, ["party", "steady"]);
    await clear();
    await page.getByLabel("Only tasks that flipped").check();
    await sees(TASKS, ["party", ...MENDED]);
    await clear();
    await page.getByRole("searchbox").fill("$5 (ROUGH");
    await sees(TASKS, ["steady"]);
    await sees(".found", ["$5 (rough", "$5 (rough"]);
  });

  test("a cell, a point, a line and a bar each lead to the replies behind them", async () => {
    const { page, sees, follow, view } = await openUsual();
    await follow("#rules", /^no-emoji, new/);
    await sees(TASKS, ["party"]);
    await sees(".turn[open] .reply", ["Done.", "Done 🎉"]);
    await sees("mark", ["🎉"]);
    await expect.poll(async () => (await page.locator("mark").boundingBox()).y).toBeLessThan(800);

    await follow("#turns", /^new, turn 1/);
    await sees(TASKS, ["stuck"]);
    await follow("#bytes", /^new: 35 B/);
    await sees(TASKS, ["party", "stuck"]);

    // A gain is explained by the baseline's failures, and first by those that were mended.
    await page.locator("#differences .target").first().click();
    await sees(TASKS, [...MENDED, "stuck"]);
    expect(view()).toEqual({ arm: "old", beside: "new", outcome: "fail" });
    await sees("mark", ["six seven"]);

    await page.locator("#lengths .spread").last().locator("rect").last().click();
    await sees(TASKS, ["stuck"]);
    expect(view()).toEqual({ arm: "new", words: "7-7" });
  });

  test("the view lives in the fragment, through a reload and Back", async () => {
    const { page, sees, choose, follow, view } = await openUsual("#conversations?arm=new&outcome=fail&task=stuck");
    await sees("article h3", ["stuck"]);
    await choose("Rule", "no-emoji");
    await expect.poll(view).toEqual({ arm: "new", rule: "no-emoji", outcome: "fail" });
    await page.reload();
    await sees(TASKS, ["party"]);
    await follow("#rules", /^short, old/);
    await sees("article h3", ["t1"]);
    await page.goBack();
    await sees(TASKS, ["party"]);
  });

  test("a fragment that names what the report lacks says so", async () => {
    const { sees } = await openUsual("#conversations?arm=gone&words=x&measure=y&from=z&search=%E0%A4%A&task=t1");
    await sees("[role=status]", ["No task matches these filters. (t1 is not among them)"]);
  });

  test("the keyboard alone reaches a task, its turns and its request", async () => {
    const { page, sees } = await openUsual();
    async function tabTo(selector) {
      for (let presses = 0; presses < 20; presses++) {
        await page.keyboard.press("Tab");
        if (await page.locator(`${selector}:focus-visible`).count()) return;
      }
      throw new Error(`Tab never reached ${selector}`);
    }
    await tabTo('nav a[href="#conversations"]');
    await page.keyboard.press("Enter");
    await sees("h2:focus", ["Conversations"]);
    await tabTo("[type=checkbox]");
    await page.keyboard.press("Space");
    await tabTo(".task-list button");
    for (const key of ["ArrowDown", "ArrowDown", "ArrowUp"]) await page.keyboard.press(key);
    await sees("article h3", ["t1"]);
    await sees("button:focus b", ["t1"]);
    await tabTo(".request summary");
    await page.keyboard.press("Enter");
    await sees(".request pre", [PROMPTS.old, "Start t1."]);
  });

  test("reminders and tool calls stand apart from what was typed, and the request is the one sent", async () => {
    const project = reportingProject({ "folder/notes.txt": "Buy milk." });
    const suite = {
      ...ONLY("new"),
      reminders: { after: { place: "after", text: "Mind the rules." } },
      tasks: [{ id: "files", workspace: "folder", turns: ["Hello.", "Read my notes."] }],
    };
    let sent = [];
    function reply({ system, messages, question }) {
      sent = [system, ...messages.map(({ content }) => content)];
      if (question.startsWith("Hello")) return "Hi.";
      const call = { id: "1", name: "read", input: { path: "notes.txt" } };
      return messages.at(-1).role === "tool" ? "Milk 🥛" : { text: "Looking.", toolCalls: [call], stop: "tools" };
    }
    const { page, sees, texts } = await open(await project.run("out", suite, { reply }));
    await sees(".typed .text", ["Hello.", "Read my notes."]);
    const reminder = "Reminder after the user’s words";
    await sees(".aside summary", [reminder, reminder, "Tool call: read", "Tool result"]);
    await sees(".aside .text", containing("Mind the rules.", "Mind the rules.", "notes.txt", "Buy milk."));
    await sees("mark", ["🥛"]);

    await page.getByText("Exact request").last().click();
    await page.locator(".request pre").first().waitFor();
    const [system, tools, ...messages] = await texts(".request pre");
    expect(JSON.parse(tools).map(({ name }) => name)).toContain("read");
    expect([system, ...messages]).toEqual(sent.toSpliced(-1, 0, '{"path":"notes.txt"}'));
  });

  test("markup in a reply, a prompt or a name is shown as text", async () => {
    const markup = "</script><!--<script>document.title='x'</script><img src=missing.png><b id=made>$& &amp;</b>";
    const suite = {
      description: markup,
      variants: { [markup]: { text: markup }, other: { text: "Hi." } },
      rules: [{ id: "</title><i id=made>", check: "forbid", phrases: ["amp"], in: "all" }],
      tasks: [{ id: markup, prompt: markup, tags: ["<u/id=made>"] }],
    };
    const result = await reportingProject().run("out", suite, { reply: () => `${markup}\u001b[31m\u2028.` });
    const { page, sees, follow } = await open(result);
    await follow("#adherence", markup);
    await sees(".reply", [`${markup}␛[31m\u2028.`, `${markup}␛[31m\u2028.`]);
    await sees(".question, article h3, .typed .text", [markup, markup, markup]);
    await sees(".diff del", [`${markup}\n`]);
    expect(await page.locator("#made, img").count()).toBe(0);
    expect(await page.title()).toBe("suite · promptstat");
  });

  test("a very long reply keeps the words that broke a rule, and says what is missing", async () => {
    const half = "resolver ".repeat(7000);
    const { sees } = await open(await scoreMany(1, () => `${half}Great question. ${half}`));
    await sees("mark", ["Great question", "Great question"]);
    await sees(".reply", containing("characters left out of this page", "characters left out of this page"));
  });
});

test("24 arms with long and Chinese names fit a phone, a tablet and a desktop", async () => {
  const names = ["current", "a_name_with_no_place_to_break_".repeat(3), "简洁的中文客服提示词（第三版）", "none"];
  const suite = {
    models: ["claude-haiku-5-5", "claude-opus-5-5", "openai:meta-llama/Llama-3.3-70B-Instruct-Turbo-Free"],
    variants: Object.fromEntries(names.map((name) => [name, { sections: [{ id: name, text: name }] }])),
    reminders: { none: null, "last-word": { place: "after" } },
    tasks: names.map((id) => ({ id, turns: [id, "Go on."] })),
  };
  const reply = ({ system, question }) => (system.length > question.length ? `${question} 🎉` : "好。");
  const { page } = await open(await reportingProject().run("out", suite, { reply }), "", { colorScheme: "dark" });
  expect(await page.locator('[aria-label="Adherence by model and variant"] tbody td').count()).toBe(24);
  for (const width of [360, 800, 1280]) {
    await page.setViewportSize({ width, height: 800 });
    await expect.poll(() => page.evaluate("document.documentElement.scrollWidth"), { timeout: 15_000 }).toBe(width);
  }
});
