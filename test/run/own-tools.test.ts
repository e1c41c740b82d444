import { loadSuite, saveBaseline } from "promptstat";
import { describe, expect, it } from "vitest";
import { liveProject } from "../analysis/live.js";
import { application } from "./application.js";

const input = { type: "object", properties: { id: { type: "string" } }, required: ["id"] };
const lookup = { name: "lookup", description: "Gets an order", input };

/** Calls the tool that the user names, with the id that follows, and then repeats the result. */
function obeys({ messages, lastUser }) {
  const last = messages.at(-1);
  const [name, id] = lastUser.split(" ");
  return last.role === "tool" ? `Got ${last.text}` : { toolCalls: [{ name, input: { id } }] };
}

const resultsOf = ({ messages }) => messages.filter(({ role }) => role === "tool").map(({ content }) => content);

describe("canned results", () => {
  it.each(["claude-haiku-5-5", "openai:gpt-4o"])("answer by the arguments and the task on %s", async (model) => {
    const { run } = await application(
      {
        models: [model],
        tools: [{ ...lookup, results: [{ when: { id: "A1" }, result: "first" }], result: { status: "shipped" } }],
        tasks: [
          { id: "plain", turns: ["lookup A1", "lookup B2"] },
          { id: "own", prompt: "lookup A1", toolResults: { lookup: { results: ["a", "b"] } } },
          {
            id: "some",
            turns: ["lookup A1", "lookup B2"],
            toolResults: { lookup: { results: [{ when: { id: "B2" }, result: 0 }] } },
          },
          { id: "wrong", prompt: "refund A1" },
        ],
      },
      obeys,
    );
    const { byTask, sent, exitCode } = await run();
    expect(exitCode).toBe(0);
    expect(sent[0].tools).toEqual(["lookup"]);
    expect(resultsOf(byTask.plain)).toEqual(["first", '{"status":"shipped"}']);
    expect(resultsOf(byTask.own)).toEqual(['{"results":["a","b"]}']);
    expect(resultsOf(byTask.some)).toEqual(["first", "0"]);
    expect(resultsOf(byTask.wrong)).toEqual(["There is no such tool. Use one of: lookup."]);
    expect((await run()).sent).toEqual([]);
  });

  it.each([
    [[{ type: "function", function: { name: "lookup", description: "Gets an order", parameters: input } }]],
    [[{ type: "function", name: "lookup", description: "Gets an order", parameters: input, strict: false }]],
    [{ tools: [{ name: "lookup", description: "Gets an order", input_schema: input }] }],
  ])("go with a file of definitions as it is, and their lack is a warning", async (definitions) => {
    const tasks = [
      { id: "known", prompt: "lookup A1", toolResults: { lookup: "lost" } },
      { id: "bare", prompt: "lookup A1" },
    ];
    const { run } = await application({ tools: "tools.json", tasks }, obeys, {
      "tools.json": JSON.stringify(definitions),
    });
    const { sent, byTask, report } = await run();
    expect(sent[0].body.tools).toEqual([{ name: "lookup", description: "Gets an order", input_schema: input }]);
    expect(resultsOf(byTask.known)).toEqual(["lost"]);
    expect(byTask.bare.messages.find(({ role }) => role === "tool").isError).toBe(true);
    expect(report.warnings.join()).toContain('"lookup" had no result');
  });
});

describe("a module behind a tool", () => {
  const COUNTER = `import { label } from "./label.js";
export function lookup({ id }, { state, vars }) {
  globalThis.toolCalls++;
  if (id === "bad") throw new Error("No such order.");
  if (id === "slow") return new Promise(() => {});
  state.count = (state.count ?? 0) + 1;
  return [label, vars.name, state.count, Math.random()].join(" ");
}`;
  const files = { "tools.js": COUNTER, "label.js": 'export const label = "old";' };
  const tools = [{ ...lookup, module: "tools.js" }];
  const starts = (line) => resultsOf(line).map((result) => result.replace(/ \S+$/, ""));

  it("has state for each conversation, and runs again only when its code or the conversation changes", async () => {
    const task = { id: "a", vars: { name: "Ada" }, turns: ["lookup A1", "lookup A1"] };
    const { run, estimate, project } = await application({ tools, repeats: 2, tasks: [task] }, obeys, files);
    globalThis.toolCalls = 0;
    expect((await run()).lines.map(starts)).toEqual(Array(2).fill(["old Ada 1", "old Ada 2"]));
    expect((await run()).sent).toEqual([]);
    expect(globalThis.toolCalls).toBe(4);

    const suite = JSON.parse(project.read("suite.json"));
    suite.tasks[0].turns.push("lookup B2");
    project.write("suite.json", JSON.stringify(suite));
    expect(starts((await run()).byTask.a)).toEqual(["old Ada 1", "old Ada 2", "old Ada 3"]);

    project.write("label.js", 'export const label = "new";');
    globalThis.toolCalls = 0;
    expect((await estimate()).calls).toBeGreaterThan(0);
    expect(globalThis.toolCalls).toBe(0);
    expect(starts((await run()).byTask.a)[0]).toBe("new Ada 1");
  });

  it("tells the model what it throws, and costs one turn when it hangs", async () => {
    const tasks = ["bad", "slow", "fine"].map((id) => ({ id, prompt: `lookup ${id}` }));
    const { byTask, report, exitCode } = await (await application({ tools, tasks }, obeys, files)).run({
      timeout: 1.5,
    });
    expect(byTask.bad.messages.at(-1).content).toBe("Got No such order.");
    expect(report.warnings.join()).toMatch(/"lookup" threw at \S*tools.js:4/);
    expect(byTask.slow.turns[0]).toMatchObject({ status: "error", reason: expect.stringContaining("gave no result") });
    expect(byTask.fine.turns[0].status).toBe("ok");
    expect(exitCode).toBe(3);
  });

  it("runs as it was, with its old description, under --against", async () => {
    const rules = [{ id: "old", check: "require", phrases: ["old"] }];
    const project = await liveProject({ reply: obeys, tools, rules, tasks: ["lookup A1"] });
    for (const [name, text] of Object.entries(files)) project.write(`evals/${name}`, text);
    project.commit();
    project.write("evals/label.js", 'export const label = "new";');
    project.editSuite({ tools: [{ ...tools[0], description: "Finds one" }] });
    const { sent } = await project.run({ against: "HEAD" });
    const lines = project.readLines("out/1/transcripts.jsonl");
    const first = (variant) => resultsOf(lines.find((line) => line.variant === variant))[0].split(" ")[0];
    expect([first("current@HEAD"), first("current")]).toEqual(["old", "new"]);
    expect(new Set(sent.map(({ body }) => body.tools[0].description))).toEqual(new Set(["Gets an order", "Finds one"]));
  });
});

it("a baseline is not run again with tools that have changed, which would clear them", async () => {
  const tools = [{ ...lookup, module: "tools.js" }];
  const project = await liveProject({ reply: obeys, tools, tasks: ["lookup A1"] });
  project.write("evals/tools.js", 'export default () => "shipped";');
  const baseline = project.path("baseline.json");
  saveBaseline({ from: (await project.run()).directory, to: baseline });
  expect((await project.run({ baseline })).exitCode).toBe(0);
  project.write("evals/tools.js", 'export default () => "far too many words";');
  const { report } = await project.run({ baseline });
  expect(report.gate.suspects).toMatchObject([{ rule: "short", status: "unconfirmed" }]);
  expect(report.warnings.join()).toContain("tools have changed");
});

describe("tools that can't work", () => {
  it.each([
    [{ id: "openai:gpt-4o", tools: false }, "it is offered no tools"],
    ["claude-code:claude-haiku-5-5", "it has tools of its own"],
    ["app:./agent.js", "it has tools of its own"],
  ])("are refused before any call on %j", async (model, cause) => {
    const suite = { models: ["claude-haiku-5-5", model], tools: [lookup], tasks: ["lookup A1"] };
    const { run, server } = await application(suite, obeys, { "agent.js": 'export default () => "Hi";' });
    await expect(run()).rejects.toThrow(cause);
    expect(server.requests).toEqual([]);
  });

  it.each([
    [{ tools: [lookup, lookup] }, "two tools are named"],
    [{ tools: [{ ...lookup, name: "look up" }] }, "at most 64 letters"],
    [{ tools: [{ ...lookup, input: { id: "string" } }] }, "must be a JSON Schema"],
    [{ tools: [{ ...lookup, results: [{ when: { idd: 1 }, result: 1 }] }] }, 'no argument "idd"'],
    [{ tools: [{ ...lookup, results: [{ when: { id: 1 } }] }] }, "result"],
    [{ tools: [{ ...lookup, result: 1, module: () => 2 }] }, "would never run"],
    [{ tools: [{ ...lookup, module: "absent.js" }] }, "there is no file"],
    [{ tools: [{ type: "web_search_20250305", name: "web_search" }] }, "provider's own"],
    [{ tools: [lookup], tasks: [{ prompt: "Hi", toolResults: { lokup: 1 } }] }, 'no tool "lokup"'],
  ])("are refused as they are read: %j", (suite, cause) => {
    expect(() => loadSuite(suite)).toThrow(cause);
  });

  it("are pointed out where a rule misspells one", () => {
    const rules = [
      { id: "a", check: "tools", forbid: ["lokup"] },
      { id: "b", check: "tools", forbid: ["lookup"], args: { lookup: { order: 1 } } },
    ];
    expect(loadSuite({ tools: [lookup], rules, tasks: ["Hello there"] }).warnings).toEqual([
      expect.stringContaining('no task offers a tool "lokup"'),
      expect.stringContaining('no argument "order"'),
    ]);
  });
});
