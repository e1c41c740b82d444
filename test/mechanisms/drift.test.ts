import { expect, test } from "vitest";
import { runOnWire, sentByTurn, textsOf } from "./wire.js";

const history = [
  { user: "h1", assistant: "a1" },
  { user: "h2", assistant: "a2" },
];
const block = "\n\n<reminder>\nR\n</reminder>";

test("scripted history costs no call, carries its reminders, and is not scored", async () => {
  const { requests, project } = await runOnWire({
    reminders: { r: { text: "R", every: 2 } },
    tasks: [{ history, prompt: "q" }],
  });
  expect(requests.map(textsOf)).toEqual([[`h1${block}`, "a1", "h2", "a2", `q${block}`]]);
  expect(new Set(project.readCsv("out/scores.csv").map(({ turn }) => turn))).toEqual(new Set(["3"]));
});

test("a probe is asked on a fork at each depth, and never enters the history", async () => {
  const { requests, transcripts } = await runOnWire({
    reminders: { r: { text: "R", from: 4 } },
    tasks: [
      { history, turns: ["q3", "q4"], probes: [{ id: "who", user: "P", at: [0, 1, 3, 4, 9], tags: ["identity"] }] },
    ],
  });
  const scripted = ["h1", "a1", "h2", "a2"];
  expect(requests.map(textsOf).sort()).toEqual(
    [
      ["P"],
      ["h1", "a1", "P"],
      [...scripted, "q3"],
      [...scripted, "q3", "OK.", `P${block}`],
      [...scripted, "q3", "OK.", `q4${block}`],
      [...scripted, "q3", "OK.", `q4${block}`, "OK.", `P${block}`],
    ].sort(),
  );
  const probes = transcripts[0].turns.filter(({ probe }) => probe === "who");
  expect(probes.map(({ number, tags }) => [number, ...tags])).toEqual(
    [1, 2, 4, 5].map((number) => [number, "identity"]),
  );
});

test("what a probe edits stays on its fork", async () => {
  const calls = {
    P: { name: "write", input: { path: "a.txt", content: "changed" } },
    q: { name: "read", input: { path: "a.txt" } },
  };
  const { requests } = await runOnWire(
    { tasks: [{ workspace: "ws", edits: true, prompt: "q", probes: [{ user: "P", at: 0 }] }] },
    {
      files: { "ws/a.txt": "original" },
      reply: ({ messages }) => (messages.length === 1 ? { toolCalls: [calls[messages[0].text]] } : "Done."),
    },
  );
  expect(requests.findLast(({ messages }) => messages[0].text === "q").messages.at(-1).text).toBe("original");
});

test("rotation puts each turn at each depth once, in the same order in every arm", async () => {
  const turns = ["1", "2", "3", "4", "5", "6"];
  const { transcripts } = await runOnWire({
    variants: { a: { text: "A" }, b: { text: "B" } },
    repeats: 6,
    tasks: [{ id: "t", rotate: true, turns }],
  });
  const orders = (name) =>
    transcripts
      .filter(({ variant }) => variant === name)
      .sort((a, b) => a.repeat - b.repeat)
      .map(sentByTurn);
  expect(orders("b")).toEqual(orders("a"));
  for (const order of orders("a")) expect(order.toSorted()).toEqual(turns);
  for (const depth of turns.keys())
    expect(
      orders("a")
        .map((order) => order[depth])
        .sort(),
    ).toEqual(turns);
  for (const transcript of transcripts)
    expect(transcript.turns.map(({ origin }) => String(origin))).toEqual(sentByTurn(transcript));
});

test("with one repeat, rotation still mixes the order over the tasks", async () => {
  const tasks = Array.from({ length: 20 }, (_, index) => ({ id: `t${index}`, turns: ["easy", "middling", "hard"] }));
  const { transcripts } = await runOnWire({ defaults: { rotate: true }, tasks });
  expect(new Set(transcripts.map((transcript) => sentByTurn(transcript)[0])).size).toBe(3);
});
