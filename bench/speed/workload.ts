/** One job, written out for each of the three programs: a 4 KB prompt, five simple checks, 32 calls at once. */
import { randomBytes } from "node:crypto";
import { mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const CONCURRENCY = 32;
/** promptfoo 0.121 sends newer models a temperature, which they refuse. */
const MODEL = "claude-sonnet-5";

const SENTENCES = [
  "A resolver asks the root servers first, and then follows each referral down to the zone that holds the name.",
  "Most answers come from a cache, so the whole walk is rare.",
  "When a lookup is slow, check the **time to live** and the distance to the server.",
  "You can run `dig +trace` to watch each step.",
  "Short lifetimes make changes spread quickly, at the price of more queries.",
];

/** Ordinary prose of this many bytes, which differs with `index` so that nothing can be remembered between replies. */
export function prose(bytes: number, index = 0): string {
  let text = `Answer ${index}.`;
  for (let at = index; text.length < bytes; at++)
    text += (at % 4 === 0 ? "\n\n" : " ") + SENTENCES[at % SENTENCES.length];
  return `${text.slice(0, bytes - 1).trimEnd()}.`;
}

export interface Workload {
  tasks: number;
  turns?: number;
}

export function writeWorkload(parent: string, { tasks, turns = 1 }: Workload): string {
  const folder = mkdtempSync(join(parent, "case-"));
  const write = (name: string, value: unknown) => writeFileSync(join(folder, name), JSON.stringify(value));
  const system = prose(4096);
  const conversations = Array.from({ length: tasks }, (_, task) =>
    Array.from({ length: turns }, (_, turn) => `Question ${task}.${turn}: why is this lookup slow?`),
  );

  write("bare.json", { model: MODEL, system, concurrency: CONCURRENCY, conversations });
  const lines = conversations.map((turns, index) => JSON.stringify({ id: `task-${index}`, turns }));
  writeFileSync(join(folder, "tasks.jsonl"), lines.join("\n"));
  write("suite.json", {
    models: [{ id: MODEL, maxTokens: 1024 }],
    variants: { current: { text: system } },
    rules: [
      { id: "short", check: "words", max: 150 },
      { id: "no-filler", check: "forbid", phrases: ["great question"] },
      { id: "on-topic", check: "require", phrases: ["resolver"] },
      { id: "no-emoji", check: "emoji" },
      { id: "no-headings", check: "markdown", element: "heading", max: 0 },
    ],
    tasks: "tasks.jsonl",
  });

  const history =
    '{% for earlier in _conversation %}{"role":"user","content":{{ earlier.input | dump }}},' +
    '{"role":"assistant","content":{{ earlier.output | dump }}},{% endfor %}';
  writeFileSync(
    join(folder, "prompt.txt"),
    `[{"role":"system","content":${JSON.stringify(system)}},${turns > 1 ? history : ""}{"role":"user","content":{{ question | dump }}}]`,
  );
  write("promptfooconfig.json", {
    prompts: ["file://prompt.txt"],
    providers: [{ id: `anthropic:messages:${MODEL}`, label: MODEL, config: { max_tokens: 1024 } }],
    defaultTest: {
      assert: [
        { type: "word-count", value: { max: 150 } },
        { type: "not-icontains", value: "great question" },
        { type: "icontains", value: "resolver" },
        { type: "not-regex", value: "[\\u2600-\\u27bf]|[\\ud83c-\\ud83e][\\udc00-\\udfff]" },
        { type: "not-regex", value: "(^|\\n)#+ " },
      ],
    },
    tests: conversations.flatMap((turns, task) =>
      turns.map((question) => ({ vars: { question }, metadata: { conversationId: `task-${task}` } })),
    ),
  });
  return folder;
}

/** Adds replies to the cache as a thousand earlier runs would have left them. */
export function crowdCache(folder: string, replies: number): void {
  const root = join(folder, ".promptstat", "replies");
  const rest = JSON.stringify({
    time: Date.now(),
    completion: { text: prose(400), stop: "end" },
    cost: 0,
    saved: 0,
  }).slice(1);
  for (let run = 0; run < 1000; run++) {
    const lines = Array.from({ length: replies / 1000 }, () => `{"key":"${randomBytes(16).toString("hex")}",${rest}\n`);
    writeFileSync(join(root, readdirSync(root)[0], `${run}.jsonl`), `{"formatVersion":1}\n${lines.join("")}`);
  }
}
