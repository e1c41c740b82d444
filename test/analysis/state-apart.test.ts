import { afterEach, expect, test } from "vitest";
import { LONG, liveProject, questions, SHORT } from "./live.js";

afterEach(() => {
  delete process.env.TONE_OF_TEST;
  delete globalThis.toneOfTest;
});

/** Each leaves `tone()` to give the word. */
const HOLDERS = {
  "an assigned variable": (word) =>
    `process.env.TONE_OF_TEST = "${word}"; const tone = () => process.env.TONE_OF_TEST;`,
  "a default variable": (word) =>
    `process.env.TONE_OF_TEST ??= "${word}"; const tone = () => process.env.TONE_OF_TEST;`,
  "a lazy global": (word) => `const tone = () => (globalThis.toneOfTest ??= "${word}");`,
};

async function gate(project, file, code) {
  project.write(file, code("brief"));
  project.commit();
  project.write(file, code("thorough"));
  return project.run({ against: "HEAD" });
}

test.each(Object.keys(HOLDERS))("each side's prompt has %s of its own", async (name) => {
  const project = await liveProject({ variants: { current: { module: "../prompt.mjs" } }, tasks: questions(1) });
  const { sent } = await gate(project, "prompt.mjs", (word) => `${HOLDERS[name](word)} export default () => tone();`);
  expect(new Set(sent.map(({ system }) => system))).toEqual(new Set(["brief", "thorough"]));
  expect(process.env.TONE_OF_TEST ?? globalThis.toneOfTest).toBe("thorough");
});

test("each side's tools have their own variables, globals and state, and only today's are cached as today's", async () => {
  const reply = ({ body }) => {
    const results = JSON.stringify(body.messages).match(/tool_result/g) ?? [];
    if (results.length < 2) return { toolCalls: [{ name: "lookup", input: {} }] };
    return JSON.stringify(body.messages).includes("brief brief 2") ? SHORT : LONG;
  };
  const project = await liveProject({ reply, tools: [{ name: "lookup", module: "tool.mjs" }], tasks: questions(1) });
  const code = (word) =>
    `${HOLDERS["a default variable"](word)}
    export default (_, { state }) => [tone(), globalThis.toneOfTest ??= "${word}", state.n = (state.n ?? 0) + 1].join(" ");`;
  const { report } = await gate(project, "evals/tool.mjs", code);
  expect(report.arms.map(({ adherence }) => adherence.rate)).toEqual([0, 1]);
  expect((await project.run()).report.arms[0].adherence.rate).toBe(0);
});

test("a package that only the earlier code imports has a way out", async () => {
  const project = await liveProject({ variants: { current: { module: "../prompt.mjs" } } });
  const code = (word) => `${word === "brief" ? 'import "left-behind";' : ""} export default "Hi";`;
  await expect(gate(project, "prompt.mjs", code)).rejects.toThrow(/today's node_modules.*--no-save/);
});
