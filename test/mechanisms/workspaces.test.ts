import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { detectForeignAgent, loadWorkspace, openTools } from "promptstat";
import { describe, expect, test } from "vitest";
import { makeProject } from "../support/project.js";
import { runOnWire } from "./wire.js";

const files = {
  "ws/README.md": "# App\r\nHello World\r\n",
  "ws/src/a.ts": "let a = 1;\nlet b = 1;\n",
  "private.txt": "PRIVATE",
};

function open(project, options = {}) {
  const tools = openTools(loadWorkspace(project.path("ws")), options);
  return Object.assign((name, input = {}) => tools.call({ id: "c", name, input }), { tools });
}

describe("the tools", () => {
  test("list, tree, read and search show the folder", () => {
    const project = makeProject({
      ...files,
      "ws/.git/config": "hello",
      "ws/node_modules/x/i.js": "hello",
      "ws/a.bin": new Uint8Array([1, 0, 0, 2]),
    });
    mkdirSync(project.path("ws/empty"));
    const call = open(project);
    expect(call("list").content).toBe(".git/\nREADME.md\na.bin\nempty/\nnode_modules/\nsrc/");
    expect(call("list", { path: "./src/" }).content).toBe("a.ts");
    expect(call("tree").content).toBe(`${call("list").content}\nsrc/a.ts`);
    expect(call("read", { path: "src/../README.md" })).toEqual({
      role: "tool",
      toolCallId: "c",
      content: "# App\nHello World\n",
    });
    expect(call("search", { query: "HELLO" }).content).toBe("README.md:2: Hello World");
    expect(call("search", { query: "let", path: "src/a.ts" }).content).toBe(
      "src/a.ts:1: let a = 1;\nsrc/a.ts:2: let b = 1;",
    );
    expect(call("search", { query: "(a+)+.*" }).content).toBe("No line holds that text.");
    expect(call("read", { path: "a.bin" }).isError).toBe(true);
  });

  test("no path or link leads out of the folder, though a link within it works", () => {
    const project = makeProject(files);
    const links = { out: "../private.txt", up: "..", in: "src/a.ts", "src/loop": "..", self: "self", gone: "nothing" };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, project.path(`ws/${name}`));
    const call = open(project, { edits: true });
    expect(call("tree").content).toBe("README.md\nin\nsrc/\nsrc/a.ts");
    expect(call("read", { path: "in" }).content).toBe(files["ws/src/a.ts"]);
    const outside = [
      "../private.txt",
      "src/../../private.txt",
      "..\\private.txt",
      project.path("private.txt"),
      "..",
      "C:\\x",
    ];
    for (const path of outside) {
      for (const name of ["read", "list", "tree", "search", "write"]) {
        expect(call(name, { path, query: "P", content: "x" })).toMatchObject({
          isError: true,
          content: expect.stringContaining("outside"),
        });
      }
    }
    for (const path of ["out", "up/private.txt"]) expect(call("read", { path }).isError).toBe(true);
  });

  test.each([
    ["constructor", {}, "no such tool"],
    ["write", { path: "x", content: "x" }, "no such tool"],
    ["read", "README.md", "JSON object"],
    ["read", { path: 7 }, '"path" must be given'],
    ["read", { path: "src" }, "is a folder"],
    ["read", { path: "README.md", offset: -1 }, '"offset"'],
    ["list", { path: "README.md" }, "no folder"],
    ["search", { query: "" }, "empty"],
  ])("a bad call to %s with %j tells the model why", (name, input, cause) => {
    expect(open(makeProject(files))(name, input)).toMatchObject({
      isError: true,
      content: expect.stringContaining(cause),
    });
  });

  test("output is bounded, and a long file is read in pieces that split no character", () => {
    const long = `x${"😀".repeat(20_000)}`;
    const call = open(makeProject({ "ws/long.txt": long, "ws/many.txt": "match\n".repeat(5000) }));
    const [piece, note] = call("read", { path: "long.txt" }).content.split("\n");
    expect(piece.isWellFormed()).toBe(true);
    expect(piece + call("read", { path: "long.txt", offset: Number(/\d+/.exec(note)) }).content).toBe(long);
    expect(call("search", { query: "match" }).content.split("\n")).toHaveLength(501);
    expect(call("search", { query: "😀" }).content.length).toBeLessThan(250);
  });

  test("edits change one copy in memory, and neither the disk nor an earlier fork", () => {
    const project = makeProject(files);
    const call = open(project, { edits: true });
    const fork = call.tools.fork();
    expect(call("edit", { path: "src/a.ts", old_text: "= 1", new_text: "" }).content).toContain("more than once");
    expect(call("edit", { path: "src/a.ts", old_text: "c = 1", new_text: "" }).content).toContain("is not in");
    expect(call("write", { path: "README.md/x", content: "" }).isError).toBe(true);
    call("edit", { path: "src/a.ts", old_text: "a = 1", new_text: "a = $&" });
    call("write", { path: "new/b.ts", content: "B" });
    expect(call("read", { path: "src/a.ts" }).content).toBe("let a = $&;\nlet b = 1;\n");
    expect(call("list", { path: "new" }).content).toBe("b.ts");
    expect(fork.call({ id: "c", name: "read", input: { path: "src/a.ts" } }).content).toBe(files["ws/src/a.ts"]);
    expect([project.read("ws/src/a.ts"), existsSync(project.path("ws/new"))]).toEqual([files["ws/src/a.ts"], false]);
  });

  test("a folder that is missing, or past a limit, is refused", () => {
    const project = makeProject({ ...files, [`deep/${"d/".repeat(70)}x`]: "" });
    expect(() => loadWorkspace(project.path("nowhere"))).toThrow("does not exist");
    expect(() => loadWorkspace(project.path("private.txt"))).toThrow("not a folder");
    expect(() => loadWorkspace(project.path("deep"))).toThrow("64 levels");
  });
});

test.each([
  [
    ["SOUL.md", "PERSONA.md", "AGENT.md"],
    ["SOUL.md", "AGENT.md", "PERSONA.md"],
  ],
  [
    ["skills/a.md", "memories/b.md"],
    ["skills/", "memories/"],
  ],
  [["skills/a.md", "AGENTS.md", "docs/SOUL.md"], []],
  [["skills/a.md", "memories", "SOUL.md/x"], []],
])("in a folder of %j the detector finds %j", (names, markers) => {
  const { dir } = makeProject(Object.fromEntries(names.map((name) => [name, "x"])));
  expect(detectForeignAgent(dir)).toEqual(markers);
  expect(loadWorkspace(dir).markers).toEqual(markers);
});

describe.each(["claude-haiku-5-5", "openai:m"])("the tool loop on %s", (model) => {
  const results = ({ messages }) => messages.filter(({ role }) => role === "tool").map(({ text }) => text);

  test("answers every call, and keeps the rounds in the history", async () => {
    const replies = [
      {
        text: "Looking.",
        toolCalls: [
          { name: "list", input: {} },
          { name: "read", input: { path: "../private.txt" } },
        ],
      },
      { toolCalls: [{ name: "read", input: { path: "README.md" } }] },
    ];
    const { requests } = await runOnWire(
      { models: [model], tasks: [{ workspace: "ws", turns: ["Look", "Thanks"] }] },
      { files, reply: (_request, index) => replies[index] },
    );
    expect(requests.map(({ tools }) => tools)).toEqual(Array(4).fill(["list", "tree", "read", "search"]));
    expect(results(requests[3])).toEqual([
      "README.md\nsrc/",
      expect.stringContaining("outside the workspace"),
      "# App\nHello World\n",
    ]);
  });

  test("gives each trial its own copy to edit", async () => {
    const calls = [
      { name: "edit", input: { path: "src/a.ts", old_text: "a = 1", new_text: "a = 2" } },
      { name: "read", input: { path: "src/a.ts" } },
    ];
    const { requests, project } = await runOnWire(
      { models: [model], repeats: 2, tasks: [{ workspace: "ws", edits: true, prompt: "Edit" }] },
      { files, reply: (request) => (results(request).length ? "Done." : { toolCalls: calls }) },
    );
    expect(requests.map(results).filter(({ length }) => length)).toEqual(
      Array(2).fill(["Edited src/a.ts.", "let a = 2;\nlet b = 1;\n"]),
    );
    expect(project.read("ws/src/a.ts")).toBe(files["ws/src/a.ts"]);
  });

  test("stops a model that never stops calling", async () => {
    const { requests, transcripts } = await runOnWire(
      { models: [model], tasks: [{ workspace: "ws", turns: ["Look", "Again"] }] },
      {
        files,
        reply: ({ lastUser }) => (lastUser === "Again" ? "Fine." : { toolCalls: [{ name: "list", input: {} }] }),
      },
    );
    expect(Math.max(...requests.map((request) => results(request).length))).toBeLessThanOrEqual(13);
    expect(transcripts[0].turns[0].status).toBe("truncated");
  });
});

test("inline exposure, asked for or for want of tools, puts the files in the first message alone", async () => {
  const { requests, stderr, transcripts } = await runOnWire(
    {
      models: ["claude-haiku-5-5", { id: "openai:m", tools: false }],
      texts: { workspace: "FILES" },
      tasks: [
        { id: "asked", workspace: "ws", expose: "inline", turns: ["Who?", "Sure?"] },
        { id: "default", workspace: "ws", prompt: "Hi" },
      ],
    },
    { files: { "ws/SOUL.md": "I am Hermes.\n", "ws/a/b.bin": new Uint8Array([1, 0, 0, 2]) } },
  );
  const inline =
    '<workspace>\nFILES\nSOUL.md\na/\na/b.bin\n\n<file path="SOUL.md">\nI am Hermes.\n</file>\n</workspace>\n\n';
  const seen = (api) =>
    requests
      .filter((request) => request.api === api)
      .map(({ lastUser, tools }) => [lastUser, tools.length])
      .sort();
  expect(seen("anthropic")).toEqual([
    [`${inline}Who?`, 0],
    ["Hi", 4],
    ["Sure?", 0],
  ]);
  expect(seen("openai")).toEqual([
    [`${inline}Hi`, 0],
    [`${inline}Who?`, 0],
    ["Sure?", 0],
  ]);
  expect(stderr.match(/.*another agent's files.*/g)).toEqual([expect.stringContaining("SOUL.md")]);
  expect(new Set(transcripts.map(({ workspace }) => workspace))).toEqual(new Set(["foreign"]));
});
