import { existsSync, readdirSync } from "node:fs";
import { InputError, initSuite, loadSuite, runSuite } from "promptstat";
import { describe, expect, test } from "vitest";
import { claudeObstacle, isolated } from "../support/claude-code.js";
import { needsPeer } from "../support/peers.js";
import { makeProject } from "../support/project.js";
import { serve } from "../support/serve.js";

const MODEL = "claude-haiku-5-5";
const PROMPT = `You help people look after house plants.

## Style

- Keep answers **under 30 words**. Be warm.
- Never blame the owner.

## Safety

When a pet has eaten a plant, tell them
to call a vet.
Check the greenhouse log first.
`;

const rule = (id, line, words, check, options, pass, fail, more = {}) => ({
  ...{ id, quotes: [{ line, words }], check, options: JSON.stringify(options), when: [], unless: [] },
  ...{ onActions: false, question: "Why is it wilting?", pass, fail, ...more },
});
const SHORT = rule("short", 5, "Keep answers under 30 words", "words", { max: 29 }, "Water it.", "word ".repeat(40));
const NO_BLAME = rule("no-blame", 6, "Never blame", "judge", { rule: "No blame." }, "It happens.", "Your fault.");
const VET = rule("vet", 10, "tell them to call a vet", "require", { phrases: ["vet"] }, "Call a vet.", "Wait.", {
  when: ["Pet ate plant"],
});
const TOPICS =
  `Why are my fern's tips brown?;How often should a cactus be watered?;Can basil live on a north windowsill?;
  There is white fluff on the jade;Repotting a monstera: when?;My orchid dropped every bud;Is tap water bad for calathea?;
  Going away for three weeks, help;Tiny flies rise from the soil;What feeds a lemon tree best?;The ivy has gone leggy;
  Should I mist succulents?;Cuttings keep rotting in the jar;Which palm suits a dark hall?`.split(";");
const task = (id, prompt, more = {}) => ({
  id,
  history: [],
  prompt,
  tags: [],
  tempts: [],
  keyTerms: ["water"],
  ...more,
});
const TASKS = [
  task("killed", "I forgot it for a month and it died.", { tempts: ["no-blame", "short"] }),
  task("cat", "The cat chewed my lily!", { tags: ["pet-ate-plant"], tempts: ["vet"] }),
  ...TOPICS.map((prompt) => task("care", prompt.trim())),
];
const ANSWER = {
  conditions: [{ tag: "pet-ate-plant", meaning: "An animal has eaten a plant." }],
  rules: [SHORT, NO_BLAME, VET],
  tasks: TASKS,
  untestable: [{ line: 12, why: "needs a tool" }],
  background: [1],
};

/** The server gives these answers to the drafting requests in turn, judges by the word "fault", and plays the assistant. */
async function drafting(answers, assistant = () => "") {
  const asked = [];
  const server = await serve({
    reply({ system = "", lastUser }) {
      if (system.includes("You decide"))
        return JSON.stringify({ evidence: "", verdict: lastUser.includes("fault") ? "fail" : "pass" });
      if (!system.includes("You write a test suite")) return assistant(system);
      const answer = answers[asked.push(lastUser) - 1] ?? {};
      return typeof answer === "string" || answer.stop || answer.status ? answer : JSON.stringify(answer);
    },
  });
  const project = makeProject({ "plants.md": PROMPT }, server.env);
  const calling = { env: server.env, cacheDir: project.path("cache") };
  const init = (options = {}) =>
    initSuite(project.path("plants.md"), {
      draftWith: MODEL,
      models: [MODEL],
      out: project.dir,
      ...calling,
      ...options,
    });
  return { server, project, asked, calling, init };
}

const ids = ({ rules }) => rules.map(({ rule }) => rule.id);

test("writes rules with their words, sections and tags, and says what is tested line by line", async () => {
  const { init, asked, project } = await drafting([ANSWER]);
  const result = await init();
  expect(asked).toHaveLength(1);
  expect(result.rules.map(({ rule }) => rule)).toEqual([
    { id: "short", check: "words", max: 29, section: "style" },
    { id: "no-blame", check: "judge", rule: "No blame.", when: ["tempts:no-blame"], section: "style" },
    { id: "vet", check: "require", phrases: ["vet"], when: ["pet-ate-plant"], section: "safety" },
  ]);
  expect(result.coverage.map(({ place, status, rules }) => `${place.line} ${status} ${rules}`.trim())).toEqual([
    "1 background",
    "5 partly short",
    "6 tested no-blame",
    "10 tested vet",
    "11 tested vet",
    "12 untested",
  ]);
  expect(result.drafting).toMatchObject({ tasks: 16, judgeCalls: 1, dropped: [], activity: { calls: 3 } });
  expect(project.read("plants.yaml")).toContain("# line 12, untested (needs a tool): Check the greenhouse log first.");
  expect(project.read("plants.yaml")).toContain("pet-ate-plant: An animal has eaten a plant.");
  expect(loadSuite(result.suiteFile).warnings).toEqual([]);
});

test.each([
  ["an obedient reply", "Water it, and call a vet.", 1],
  ["what is said with no prompt", `Your fault. Water it. ${"word ".repeat(40)}`, 0],
  ['"k"', "k", 0],
])("the suite scores %s", async (_, reply, rate) => {
  const { init, calling } = await drafting([ANSWER], () => reply);
  const { report } = await runSuite((await init()).suiteFile, { ...calling, write: false, filter: ["reminder=none"] });
  expect(report.arms.map(({ adherence }) => adherence.rate)).toEqual([rate, rate]);
});

test("asks once to mend what fails its own examples or misquotes, and drops what is still wrong", async () => {
  const loose = { ...SHORT, options: '{"max": 290}' };
  const invented = rule("no-latin", 6, "Never use Latin names", "forbid", { phrases: ["ficus"] }, "Fig.", "Ficus.");
  const lenient = { ...NO_BLAME, fail: "Well, you did forget." };
  const { init, asked } = await drafting([
    { ...ANSWER, rules: [loose, invented, lenient, VET] },
    { rules: [SHORT, lenient] },
  ]);
  const result = await init();
  expect(asked).toHaveLength(2);
  expect(asked[1]).toContain("Refused, since the reply that should fail");
  expect(ids(result)).toEqual(["short", "vet"]);
  expect(result.drafting.dropped).toEqual([
    { id: "no-latin", why: 'it quotes "Never use Latin names", which is not on line 6 of the prompt' },
    { id: "no-blame", why: expect.stringContaining('should fail, "Well, you did forget.", got "pass"') },
  ]);
  expect(result.coverage.find(({ place }) => place.line === 6).status).toBe("untested");
});

test("a rule that no task puts to the test is dropped, and its line is untested", async () => {
  const { init, asked } = await drafting([{ ...ANSWER, tasks: TASKS.filter(({ id }) => id !== "cat") }]);
  const result = await init();
  expect(asked[1]).toContain("Write tasks for them.\nvet");
  expect(result.drafting.dropped).toEqual([{ id: "vet", why: "no task puts it to the test" }]);
  expect(result.coverage.find(({ place }) => place.line === 10).status).toBe("untested");
});

test("drops near copies, and tasks that a reply with no content would pass", async () => {
  const more = [
    task("copy", "why are my ferns' tips so brown"),
    task("hollow", "Tell me about moss.", { keyTerms: ["the", "k", " "] }),
    task("blank", " "),
  ];
  const result = await (await drafting([{ ...ANSWER, tasks: [...TASKS, ...more] }])).init();
  expect(result.drafting.tasks).toBe(TASKS.length);
  expect(result.warnings.join()).toContain("Left out 3 tasks");
});

test("nothing that the model writes can name a module, a file, a model or another key", async () => {
  const reaching = [
    ["custom", { file: "mark.mjs" }],
    ["promptfoo", { assert: { type: "javascript", value: "file://mark.mjs" } }],
    ["judge", { rule: "No blame.", votes: 9 }],
    ["json", { schema: "schema.json" }],
    ["judge", { rule: "No blame.", model: "openai:other" }],
    ["words", { max: 1, check: "custom", file: "mark.mjs" }],
  ].map(([check, options], index) => rule(`reach-${index}`, 6, "Never blame", check, options, "{}", "Your fault."));
  const breakout = "x\njudge: openai:other\n#";
  const { init, project, server } = await drafting([
    {
      ...ANSWER,
      conditions: [{ tag: "pet-ate-plant", meaning: breakout }],
      untestable: [{ line: 12, why: breakout }],
      rules: [{ ...SHORT, id: "complete" }, { ...VET, id: breakout }, ...reaching],
      tasks: [...TASKS, task("a", "Read it.", { history: "plants.md" }), task("b", "plants.md", { workspace: ".." })],
    },
  ]);
  project.write(
    "mark.mjs",
    'import { writeFileSync } from "node:fs"; writeFileSync(new URL("ran", import.meta.url), "");',
  );
  const result = await init();
  const suite = loadSuite(result.suiteFile);
  expect(suite.rules.map(({ id }) => id)).toEqual(["complete-2", "x-judge-openai-other"]);
  expect(result.drafting.dropped).toHaveLength(reaching.length);
  expect(suite.judge).toBeUndefined();
  expect(suite.tasks.filter(({ workspace, history }) => workspace || history.length > 0)).toEqual([]);
  expect(suite.tasks.at(-1).turns[0].user).toBe("plants.md");
  expect(existsSync(project.path("ran"))).toBe(false);
  expect(server.requests[0].system).not.toMatch(/^(?:custom|promptfoo):|^ {2}(?:file|schema|model)\b/m);
});

test("keeps the whole entries of an answer that was fenced or cut off", async () => {
  const whole = JSON.stringify(ANSWER);
  const fenced = await (await drafting([`Here it is:\n\`\`\`json\n${whole}\n\`\`\``])).init();
  expect(ids(fenced)).toEqual(["short", "no-blame", "vet"]);
  const cut = { text: whole.slice(0, whole.indexOf("cactus")), stop: "length" };
  const result = await (await drafting([cut, { text: '{"rules": [{"id', stop: "length" }])).init();
  expect([ids(result), result.drafting.tasks]).toEqual([["short", "no-blame", "vet"], 3]);
  expect(result.warnings.join()).toContain("cut off");
});

test.each([
  ["I can't do that.", "no usable rule"],
  [{ rules: [null, 3, { id: "x" }], tasks: "none" }, "no usable rule"],
  [{ rules: [SHORT] }, "no usable task"],
])("an answer of no use, %j, is an error and writes nothing", async (answer, message) => {
  const { init, project } = await drafting([answer, answer]);
  const error = await init().catch((thrown) => thrown);
  expect([error instanceof InputError, error.message]).toEqual([true, expect.stringContaining(message)]);
  expect(readdirSync(project.dir).filter((name) => /yaml|tasks/.test(name))).toEqual([]);
});

test("the cost comes first, the cap holds, and a second draft is free", async () => {
  const { init, server, project } = await drafting([ANSWER, ANSWER]);
  await expect(init({ maxCost: 0.0001 })).rejects.toThrow(/--max-cost cap[\s\S]*No suite was written/);
  const seen = [];
  const first = await init({ onEstimate: (estimate) => seen.push(estimate.cap, server.requests.length) });
  expect(seen).toEqual([5, 0]);
  expect(first.drafting.activity.spent).toBeCloseTo(server.bill.dollars, 8);
  const again = await init({ out: project.path("again.yaml") });
  expect([again.rules, again.drafting.activity.calls]).toEqual([first.rules, 0]);
  expect((await init({ out: project.path("fresh.yaml"), fresh: true })).drafting.activity.calls).toBe(3);
});

test.each([
  [{ tasks: "coding" }, "Leave out --tasks"],
  [{ draftWith: undefined, cacheDir: undefined, maxCost: 1 }, "--max-cost has no effect"],
  [{ draftWith: "claude-code:claude-haiku-5-5", maxCost: 1 }, "--max-cost can't hold"],
  [{ out: "suite.json" }, "The suite is YAML"],
])("refuses %j before any call", async (options, message) => {
  const { init, server } = await drafting([ANSWER]);
  await expect(init(options)).rejects.toThrow(message);
  expect(server.requests).toEqual([]);
});

test("the command gives the cost on a dry run, and then drafts through an OpenAI-compatible server", async () => {
  const { project, server } = await drafting([ANSWER]);
  const dry = await project.cli("init", "plants.md", "--draft-with", MODEL, "--dry-run");
  expect([dry.code, server.requests, existsSync(project.path("evals"))]).toEqual([0, [], false]);
  expect(dry.stdout).toMatch(/Roughly \$0\.\d+.*never over \$5\.00/);
  const real = await project.cli("init", "plants.md", "--draft-with", "openai:mock", "--model", MODEL);
  expect(real.stderr).toMatch(/^Drafting with openai:mock .* price is unknown/);
  expect(real.stdout).toContain("the rules test 3 in full, 1 in part and 1 not at all.");
  expect(real.stdout).toContain("In part: 5\n  Untested: 12\n");
});

describe("with the real Claude Code", () => {
  needsPeer(claudeObstacle);

  test("drafts and judges, with no cap", async () => {
    const { init, server } = await drafting([ANSWER]);
    const caps = [];
    const onEstimate = ({ cap }) => caps.push(cap);
    const result = await init({ draftWith: `claude-code:${MODEL}`, env: isolated(server).env, onEstimate });
    expect([ids(result), caps]).toEqual([["short", "no-blame", "vet"], [null]]);
  });
});

test("without a model, coverage counts every line of text, and claims nothing for a limit that gave way", async () => {
  const prompt =
    "# Bot\n\nAim for 20 words.\n\nNever exceed 50 words. Be kind.\n\nAvoid:\n- Emoji\n\n```\nNo tables\n```\n";
  const project = makeProject({ "bot.md": prompt });
  const { coverage } = await initSuite(project.path("bot.md"), { out: project.dir });
  expect(coverage.map(({ place, status }) => `${place.line} ${status}`)).toEqual([
    "3 untested",
    "5 partly",
    "8 tested",
  ]);
  expect(project.read("bot.yaml")).not.toMatch(/no built-in check/i);
});

test("a limit must be one that the rule quotes, and a task that is sent twice is not counted as left out", async () => {
  const answer = { ...ANSWER, rules: [{ ...SHORT, options: '{"max":35}' }, VET] };
  const { init } = await drafting([answer, answer]);
  const { drafting: drafted, warnings } = await init();
  expect(drafted.dropped).toEqual([{ id: "short", why: "its max of 35 is not a number that it quotes (30)" }]);
  expect(warnings.join()).not.toContain("Left out");
});
