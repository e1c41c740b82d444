import { describe, expect, test } from "vitest";
import { containing, open, openUsual, PHONE, TASKS } from "./open.js";
import { LONG, PROMPTS, reportingProject } from "./reports.js";

const STATUS = "[role=status]";
const COUNTS = ".task-list .number";

describe("finding replies", () => {
  test("counts, order, repeats and flips follow the filter", async () => {
    const asked = new Map();
    // Under "new", "a" is too long on its second repeat and has an emoji on its first. "b" only ever has an emoji.
    function reply({ system, question }) {
      const key = system + question;
      asked.set(key, (asked.get(key) ?? 0) + 1);
      if (question === "c") return LONG;
      if (system === PROMPTS.old) return "Fine.";
      return question === "a" && asked.get(key) === 2 ? LONG : "🎉";
    }
    const suite = { repeats: 2, tasks: ["b", "c", "a"].map((id) => ({ id, prompt: id })) };
    const { page, sees, follow } = await open(await reportingProject().run("out", suite, { reply, concurrency: 1 }));
    await follow("#rules", /^short, new.* 3 of 6 replies failed/);
    await sees(STATUS, ["3 replies in 2 tasks"]);
    await sees(TASKS, ["a", "c"]);
    await sees(COUNTS, ["2/2 → 1/2", "0/2 → 0/2"]);
    // The repeat that is not shown fails another rule, so a bare "passed" would be untrue.
    await sees(".pair", ["Replies passed “short”: old → new"]);
    await sees(".names small", ["2 of 2 replies passed “short”", "1 of 2 replies passed “short”"]);
    await sees("article option", ["2, with a failure"]);
    await sees(".reply", ["Fine.", LONG]);
    await page.evaluate(`location.hash = "conversations?rule=short&flipped=1"`);
    await sees(TASKS, ["a"]);
    await sees("article option", ["1", "2, with a failure"]);
  });

  test("the list names its one pair, and leads to the failures of the others", async () => {
    const variants = { old: { text: PROMPTS.old }, new: { text: PROMPTS.new }, third: { text: "Third." } };
    const reply = ({ system, question }) => ((system === "Third.") === (question === "a") ? LONG : "Fine.");
    const tasks = ["a", "b", "c"].map((id) => ({ id, prompt: id }));
    const result = await reportingProject().run("out", { variants, tasks }, { reply });
    const { sees, follow, choose } = await open(result, "#conversations?outcome=fail");
    await sees(".pair", ["Replies passed: old → third"]);
    await sees(STATUS, ["3 replies in 3 tasks"]);
    await follow(".elsewhere", "new (2 tasks)");
    await sees(".pair", ["Replies passed: old → new"]);
    await sees(TASKS, ["b", "c"]);
    await choose("Beside", "third");
    await sees(".pair", ["Replies passed: new → third"]);
  });

  test("the page opens on the pair that its headline is about", async () => {
    const variants = { old: { text: PROMPTS.old }, same: { text: "Same." }, bad: { text: "Bad." } };
    const reply = ({ system, question }) => (system === "Bad." || question === "Start t1." ? LONG : question);
    const { sees, follow } = await open(await reportingProject().run("out", { variants }, { reply }));
    await sees("h1", containing("“bad” is"));
    await follow(".next", "Read the replies");
    await sees(".pair", containing("old → bad"));
  });

  test("a search says where it matched, and can be kept to replies", async () => {
    const tasks = [
      { id: "asked", prompt: "Is a walrus big?" },
      { id: "said", prompt: "Name an animal." },
    ];
    const reply = ({ question }) => (question.startsWith("Name") ? "A walrus." : "Yes.");
    const result = await reportingProject().run("out", { tasks }, { reply });
    const { sees, choose } = await open(result, "#conversations?search=walrus");
    await sees(STATUS, ["Found in 2 tasks: 2 replies, 1 question"]);
    await sees(".task-list small", ["Reply: A walrus.", "Question: Is a walrus big?"]);
    await choose("Search in", "Replies");
    await sees(TASKS, ["said"]);
  });

  test("Back undoes a task, a filter or a whole search, and gives the focus back", async () => {
    const { page, sees, choose, follow, view } = await openUsual();
    await follow("#rules", /^short, old/);
    await sees("h2:focus", ["Conversations"]);
    await page.locator(TASKS, { hasText: "t3" }).click();
    await choose("Setup", "new");
    await page.getByRole("searchbox").pressSequentially("stuck");
    await expect.poll(() => view().search).toBe("stuck");
    await page.goBack();
    await expect.poll(view).toEqual({ arm: "new", rule: "short", outcome: "fail" });
    await page.goBack();
    await sees("article h3", ["t3"]);
    await page.goBack();
    await sees("article h3, button:focus b", ["t1", "t1"]);
    await page.goBack();
    await sees("#rules a:focus", ["58%"]);
    expect((await page.locator("#rules a:focus").boundingBox()).y).toSatisfy((y) => y > 0 && y < 800);
  });

  test("on a phone a link lands on the reply, and no menu is cut", async () => {
    const { page, sees, follow } = await openUsual("#conversations?arm=new&rule=no-emoji&outcome=fail", PHONE);
    const inSight = () =>
      expect.poll(async () => (await page.locator("mark").boundingBox()).y).toSatisfy((y) => y > 0 && y < 680);
    await inSight();
    await sees(".turn:not([open]) .side", ["old: ✓ Passed ", "new: ✓ Passed "]);
    await follow("#rules", /^short, new/);
    await sees(".turn[open] h5", ["old", "new"]);
    await page.goBack();
    await follow("#rules", /^no-emoji, new/);
    await inSight();
    const cut = await page
      .locator("nav a, select")
      .evaluateAll((all) =>
        all.filter((each) => each.getBoundingClientRect().right > innerWidth).map((each) => each.textContent),
      );
    expect(cut).toEqual([]);
  });

  test("a folded turn's outcomes stand under their own names", async () => {
    const { page, sees } = await openUsual("#conversations?turn=2&task=t1");
    await sees(".turn:not([open]) .outcome", ["✕ Failed", "✓ Passed"]);
    const lefts = (selector) =>
      page.locator(selector).evaluateAll((all) => all.map((each) => each.getBoundingClientRect().left));
    expect(await lefts(".turn:not([open]) .outcome")).toEqual(await lefts(".names h4"));
  });

  test("every place that breaks a rule is marked", async () => {
    const rules = [
      { id: "no-lists", check: "markdown", element: "list", max: 0 },
      { id: "plain", check: "forbid", phrases: ["delve"] },
    ];
    const reply = () => "Delve.\n\n- a\n\nTwo.\n\n- b\n\nThree.\n\n- c\n\nWe delve.\n\n- d";
    const suite = { variants: { v: { text: "Hi." } }, rules, tasks: [{ prompt: "Go." }] };
    const { sees } = await open(await reportingProject().run("out", suite, { reply }));
    await sees("mark", containing("Delve", "a", "b", "c", "delve", "d"));
  });
});
