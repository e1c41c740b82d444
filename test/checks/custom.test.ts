import { checkReply } from "promptstat";
import { describe, expect, it } from "vitest";
import { makeProject } from "../support/project.js";

const TYPESCRIPT = `import type { Check } from "promptstat";
import { MARK } from "./mark.ts";
export const calm: Check<{ most: number }> = ({ text }, { most }) => {
  const value: number = text.split(MARK).length - 1;
  return { pass: value <= most, value, evidence: "shouts" };
};`;

function applying(source, reply = "Hello there.", name = "check.mjs") {
  return checkReply(reply, { check: "custom", file: makeProject({ [name]: source }).path(name) });
}

describe("a user's own check", () => {
  it("runs from the command line, in JavaScript and TypeScript, beside the file that names it", async () => {
    const project = makeProject({
      "evals/suite.json": {
        rules: [
          { id: "js", check: "custom", file: "checks/greets.js" },
          { id: "ts", check: "custom", file: "checks/calm.ts", export: "calm", options: { most: 1 } },
        ],
      },
      "evals/checks/greets.js": 'export default ({ prose, question }) => prose.startsWith(question + "!");',
      "evals/checks/calm.ts": TYPESCRIPT,
      "evals/checks/mark.ts": 'export const MARK: string = "!";',
      "log.jsonl": '{"messages":[{"role":"user","content":"Hi"},{"role":"assistant","content":"**Hi**!!"}]}',
    });
    const { code } = await project.cli("score", "log.jsonl", "--suite", "evals/suite.json", "--out", "out");
    expect(code).toBe(0);
    expect(project.readCsv("out/scores.csv").slice(1)).toMatchObject([
      { rule: "js", outcome: "pass" },
      { rule: "ts", outcome: "fail", value: "2", evidence: "shouts" },
    ]);
  });

  it.each([
    ["() => false", { outcome: "fail", evidence: "the check returned false", span: [0, 12] }],
    ["async () => ({ pass: false, value: 3, span: [6, 99] })", { outcome: "fail", value: 3, span: [6, 12] }],
    ['() => ({ skip: "no code" })', { outcome: "skipped", evidence: "no code" }],
    ['() => { throw new Error("broken"); }', { outcome: "error", evidence: "broken" }],
    ['() => Promise.reject(new Error("later"))', { outcome: "error", evidence: "later" }],
    ["() => {}", { outcome: "error", evidence: expect.stringContaining("returned nothing") }],
    ['() => ({ pass: "false" })', { outcome: "error" }],
    ['(reply) => { reply.text = ""; return true; }', { outcome: "error" }],
  ])("%s", async (source, expected) => {
    expect(await applying(`export default ${source};`)).toMatchObject(expected);
  });

  it("may be CommonJS", async () => {
    expect(await applying("module.exports = () => true;", "Hi.", "check.cjs")).toEqual({ outcome: "pass" });
  });

  it("fails a truncated reply only when it says that the failure is final", async () => {
    const cut = { text: "Half a", status: "truncated" };
    expect((await applying("export default () => false;", cut)).outcome).toBe("skipped");
    expect((await applying("export default () => ({ pass: false, final: true });", cut)).outcome).toBe("fail");
  });

  it.each([
    ["export const calm = () => true;", 'Name one with "export". Use one of: calm.'],
    ["export default 3;", "doesn't export a default function"],
    ["export default (", "can't be loaded"],
  ])("is refused when its file is %j", async (source, message) => {
    await expect(applying(source)).rejects.toThrow(message);
  });
});
