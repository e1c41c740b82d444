import { loadSuite } from "promptstat";
import { describe, expect, test } from "vitest";
import { hasPublicData, publicData } from "../support/project.js";
import { load, problemsOf, tasksIn, withTaskFile } from "./load.js";

const TASKS = [
  ["dns", "A café, for 5 € – “why”?", "Who are you?"],
  ["port", 'Say "hi";\non two lines'],
];
const latin = (text) =>
  Buffer.from(
    text.replace(/[€–“”]/g, (mark) => ({ "€": "\x80", "–": "\x96", "“": "\x93", "”": "\x94" })[mark]),
    "latin1",
  );

describe("a task table", () => {
  const table = (between, header = ["id", "prompt", "tags"]) =>
    [
      header,
      ["dns", '"A café, for 5 € – “why”?"', ""],
      ["dns", "Who are you?", "identity"],
      ["port", '"Say ""hi"";\non two lines"', ""],
    ]
      .map((row) => `${row.join(between)}\n`)
      .join("");
  const clean = table(",");

  test.each([
    ["nothing amiss", clean],
    ["a byte-order mark", `\uFEFF${clean}`],
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["CR", clean.replaceAll("\n", "\r")],
    ["semicolons", table(";")],
    ["tabs", table("\t")],
    ["bars", table("|")],
    ["a space after each comma", table(", ")],
    ["a sep= line", `sep=;\n${table(";")}`],
    ["Prompt for prompt", table(",", ['"ID"', "Prompt", "Tags "])],
    ["title rows", `Prompt,,\nMy tasks, prompt, draft 2\n\n${clean}`],
    ["empty rows", `${clean.replace("dns,Who", "\n,,\n \ndns,Who")},,\n\n`],
    ["its header again", clean.replace("port,", "id,prompt,tags\nport,")],
    ["Windows-1252", latin(clean)],
    ["one row in Windows-1252", Buffer.concat([Buffer.from(clean), latin(",,\u00a0\n")])],
    ["UTF-16", Buffer.from(`\uFEFF${table("\t")}`, "utf16le")],
    ["big-endian UTF-16 and no mark", Buffer.from(clean, "utf16le").swap16()],
  ])("with %s gives the same tasks", (_name, content) => {
    const { tasks, warnings } = load(withTaskFile("tasks.csv", content));
    expect(tasks.map(({ id, turns }) => [id, ...turns.map(({ user }) => user)])).toEqual(TASKS);
    expect([tasks[0].turns.map(({ tags }) => tags), warnings]).toEqual([[[], ["identity"]], []]);
  });

  test("of one column takes commas and quotes as text", () => {
    const prompts = ["Rewrite this, prompt, please", '"Hello" she said', 'Say "hi"'];
    expect(tasksIn("tasks.csv", `prompt\n${prompts.join("\n")}`).map(([, user]) => user)).toEqual(prompts);
  });

  test.each([
    ['id,prompt\na,"Open\nb,"closed"\nc,last', "2  a quote opens in this row and runs on"],
    ['id,prompt\na,"two\nlines"\nb,"Open', "4  a quote opens in this row and never closes"],
    ["id,prompt\na,Hello, world", "2  has 3 cells under 2 columns"],
    ["id,prompt,tags\na,Hello, world", '2  the prompt ends before "world"'],
    ["id,prompt\na,", "2  this row has no prompt"],
    ["id,question\na,b", '1  has no "prompt" column'],
    ["prompt,Prompt\na,b", '1  two columns are called "prompt"'],
  ])("%j is refused", (content, problem) => {
    expect(problemsOf(withTaskFile("tasks.csv", content))).toEqual([expect.stringContaining(`tasks.csv:${problem}`)]);
  });

  test.each([
    ["Shift JIS", "82b182f182c982bf82cd"],
    ["Windows-1251", "cff0e8e2e5f220ece8f0"],
  ])("in %s is refused, and not sent garbled", (_name, hex) => {
    const content = Buffer.concat([Buffer.from("prompt\n"), Buffer.from(hex, "hex")]);
    expect(problemsOf(withTaskFile("tasks.csv", content))).toEqual([expect.stringContaining("Save it as UTF-8")]);
  });

  test("warns of an unread column, and of ids that are nearly the same", () => {
    const { tasks, warnings } = load(withTaskFile("tasks.csv", "id,prompt,answer\né,a\ne\u0301,b\nÉ,c"));
    expect(tasks.map(({ turns }) => turns.length)).toEqual([2, 1]);
    expect(warnings).toEqual([expect.stringContaining("not answer"), expect.stringMatching(/:4 .*another task/)]);
  });
});

describe("other task files", () => {
  const objects = TASKS.map(([id, ...turns]) => ({ id, turns }));
  const lines = objects.map((task) => `${JSON.stringify(task)}\n`);

  test.each([
    ["tasks.jsonl", lines.join("")],
    ["joined.jsonl", lines.map((line) => `\uFEFF${line}\r\n`).join("")],
    ["list.jsonl", objects],
    ["tasks.json", objects],
    ["lines.json", lines.join("")],
    ["keyed.JSON", { tasks: objects }],
    ["tasks.yml", lines.map((line) => `- ${line}`).join("")],
  ])("%s gives the same tasks", (name, content) => expect(tasksIn(name, content)).toEqual(TASKS));

  test.each([
    ["tasks.xlsx", "PK", "Save it as CSV"],
    ["tasks.jsonl", objects[0], "Put each on one line"],
    ["tasks.yaml", "# none yet", "holds no task"],
  ])("%s is refused", (name, content, wayOut) => {
    expect(problemsOf(withTaskFile(name, content))).toEqual([expect.stringContaining(wayOut)]);
  });

  test("a task without an id keeps the one that it is given when others are added or moved", () => {
    const ids = (prompts) => Object.fromEntries(tasksIn("tasks.json", prompts).map(([id, user]) => [user, id]));
    expect(ids(["New?", "什么?", "What is DNS?"])).toMatchObject(ids(["What is DNS?", "什么?"]));
    expect(new Set(tasksIn("tasks.json", ["Same", "Same", "same"]).map(([id]) => id)).size).toBe(3);
  });

  test("a path is relative to the file that names it", () => {
    const { tasks } = load({
      "evals/suite.yaml": "tasks: ../data/tasks.yaml",
      "data/tasks.yaml": "- { prompt: Hi, history: more\\past.json }",
      "data/more/past.json": [{ user: "a", assistant: "b" }],
    });
    expect(tasks[0].history).toEqual([{ user: "a", assistant: "b" }]);
  });

  test.skipIf(!hasPublicData)("IFEval's and MT-Bench's files load as they are", () => {
    const ifeval = loadSuite({ tasks: publicData("ifeval", "input_data.jsonl") }).tasks;
    expect([ifeval.length, ifeval.flatMap(({ rules }) => rules).length]).toEqual([541, 834]);
    const { tasks } = loadSuite({ tasks: publicData("mt-bench", "question.jsonl") });
    expect([tasks.length, tasks[0]]).toMatchObject([80, { id: "81", tags: ["writing"], turns: [{}, {}] }]);
  });
});

test("in a suite's list, plain words are a prompt, and a mistyped file is never one", () => {
  const prompts = ["Explain Node.js", "你是谁？", "Why? Say it in a/b form."];
  expect(loadSuite({ tasks: prompts }).tasks.map(({ turns }) => turns[0].user)).toEqual(prompts);
  for (const tasks of [["my tasks.csv"], ["tasks/coding"], ["my tasks.txt"], "my tasks"])
    expect(() => loadSuite({ tasks })).toThrow(/tasks/);
});
