import { createHash } from "node:crypto";

export const MODEL = "claude-haiku-5-5";

/** `count` tasks of `turns` turns, each of which names itself: `t3.2` is the second turn of the third task. */
export function suiteOf(count: number, { turns = 1, ...more } = {}) {
  return {
    models: [MODEL],
    variants: { brief: { text: "Be brief." } },
    rules: [{ id: "short", check: "words", max: 5 }],
    tasks: Array.from({ length: count }, (_, task) => ({
      id: `t${task + 1}`,
      turns: Array.from({ length: turns }, (_, turn) => `t${task + 1}.${turn + 1}`),
    })),
    ...more,
  };
}

export const TWO_VARIANTS = { brief: { text: "Be brief." }, terse: { text: "Be terse." } };

export const RUN = ["run", "suite.json", "--out", "out"];

export const repliesOf = ({ messages }) => messages.filter(({ role }) => role === "assistant").map((m) => m.content);

/** Depends on the request alone, and breaks the word limit about one time in three. */
export function steadyReply({ system, messages }) {
  const digest = createHash("sha256")
    .update(JSON.stringify([system, messages]))
    .digest();
  return `${digest.toString("hex").slice(0, 8)}${digest[0] % 3 === 0 ? " and far too many more words" : ""}`;
}
