import { fileURLToPath } from "node:url";
import { findCheck } from "../src/checks/catalog.js";
import type { Rule } from "../src/core/rule.js";
import type { Turn } from "../src/core/transcript.js";
import { Scorer } from "../src/score/scorer.js";

type Written = { check: string; [option: string]: unknown };

const KB = 1024;
const LARGE = 1024 * KB;
const SMALL = LARGE / 8;

const FIVE_RULES: Written[] = [
  { check: "words", max: 60 },
  { check: "sentences", max: 5 },
  { check: "emoji" },
  { check: "forbid", phrases: ["Great question", "I hope this helps", "delve", "as an AI"] },
  { check: "markdown", element: "heading", max: 0 },
];

/** Between them these reach every way of reading a reply. */
const MANY_RULES: Written[] = [
  ...FIVE_RULES,
  { check: "characters", max: 500 },
  { check: "lines", max: 10 },
  { check: "paragraphs", max: 3, in: "all" },
  { check: "sentence-length", max: 20 },
  { check: "list-items", max: 5, per: "list" },
  { check: "require", phrases: ["a a b"], at: "end" },
  { check: "forbid", phrases: ["a"], at: "end" },
  { check: "language", is: "en" },
  { check: "case", is: "lower" },
  { check: "stock-opener" },
  { check: "closing-offer" },
  { check: "restates-question" },
  { check: "echoes-reminder" },
  { check: "number", is: 443 },
  { check: "answer", is: "443" },
  { check: "json" },
  { check: "intact", text: "a a a a b" },
  { check: "forbid-characters", characters: "—;" },
  { check: "regex", pattern: "\\bTODO\\b", max: 0 },
  { check: "identity", name: "Quill" },
  { check: "ifeval", instruction: "detectable_format:number_highlighted_sections", args: { num_highlights: 2 } },
  { check: "ifeval", instruction: "detectable_content:number_placeholders", args: { num_placeholders: 2 } },
  { check: "ifeval", instruction: "detectable_format:number_bullet_lists", args: { num_bullets: 2 }, loose: true },
  {
    check: "ifeval",
    instruction: "length_constraints:number_sentences",
    args: { relation: "at least", num_sentences: 2 },
  },
];

const MARKDOWN = `## How DNS works

A **resolver** turns a name such as \`example.com\` into an address, e.g. 192.0.2.1. It asks a chain of servers, and keeps each answer for as long as its *time to live* allows.

1. It asks a root server, which names the servers for the top-level domain.
2. Those name the domain's own servers (see [RFC 1034](https://www.rfc-editor.org/rfc/rfc1034)).
3. The last of them gives the record, and the resolver passes it on.

\`\`\`sh
dig +trace example.com
\`\`\`

| Record | Holds |
|---|---|
| A | An IPv4 address |
| MX | A mail server |

Most look-ups take under 20 ms, since the answer is already cached. If one doesn't, check that port 53 is open.

`;

/** Each is repeated to fill a reply. Most are shapes that make a careless reader quadratic. */
const SHAPES: Record<string, string> = {
  Markdown: MARKDOWN,
  Chinese: "解析器把域名转换成地址并且缓存每一个答案",
  Thai: "ตัวแก้ชื่อจะแปลงชื่อเป็นที่อยู่ ",
  "one word": "a",
  "one sentence": "a ",
  hyphens: "a-",
  digits: "1,",
  spaces: " ",
  "blank lines": "\n",
  "short lines": "a\n",
  "full stops": ".",
  initials: "A. ",
  names: "I'm Quill, not Atlas, ",
  quotes: '"a “',
  tildes: "~~a ",
  "open brackets": "[",
  "nested quotes": "> ",
  "nested lists": "- ",
  "list items": "- a\n",
  "open emphasis": "*a ",
  "open links": "[a](",
  "open tags": "<a b=",
  backticks: "`a``",
  "table cells": "|a|\n|-|\n",
  emoji: "👩‍👩‍👧",
  accents: "\u0301",
};

export interface ScoringResult {
  /** Five ordinary rules on a 1 KB Markdown reply. */
  millisecondsPerReply: number;
  /** `ratio` is the time for each byte of a 1 MB reply over that of a 128 KB one: 1 is linear, and 8 quadratic. */
  scaling: { shape: string; milliseconds: number; ratio: number }[];
}

async function measureScoring(): Promise<ScoringResult> {
  const scoreFive = await scoringWith(FIVE_RULES);
  const replies = Array.from({ length: 2000 }, (_, index) => fill(`Reply ${index}.\n\n${MARKDOWN}`, KB));
  const millisecondsPerReply = fastest(5, () => replies.forEach(scoreFive)) / replies.length;

  const scoreMany = await scoringWith(MANY_RULES);
  const scaling = Object.entries(SHAPES).map(([shape, unit]) => {
    const [small, large] = [SMALL, LARGE].map((bytes) => `${fill(unit, bytes)}z`) as [string, string];
    // Each run gets a text of its own, or it would reuse the last one's reading.
    const base = fastest(3, (run) => scoreMany(small + run));
    const milliseconds = fastest(2, (run) => scoreMany(large + run));
    return { shape, milliseconds, ratio: milliseconds / base / (LARGE / SMALL) };
  });
  return { millisecondsPerReply, scaling };
}

function printScoring({ millisecondsPerReply, scaling }: ScoringResult): void {
  console.log(`Five rules on a 1 KB Markdown reply: ${millisecondsPerReply.toFixed(3)} ms of CPU`);
  console.log(`${MANY_RULES.length} rules on a 1 MB reply, and its time per byte over a 128 KB reply's:`);
  for (const { shape, milliseconds, ratio } of scaling)
    console.log(`  ${shape.padEnd(14)} ${milliseconds.toFixed(0).padStart(5)} ms  ×${ratio.toFixed(2)}`);
}

async function scoringWith(written: Written[]): Promise<(text: string) => void> {
  const rules = written.map(({ check, ...options }, index): Rule => {
    const definition = findCheck(check);
    if (!definition) throw new Error(`There is no check "${check}".`);
    return {
      id: `rule-${index}`,
      check,
      group: definition.group,
      options: definition.options.parse(options),
      when: [],
      unless: [],
      place: { file: "bench.yaml" },
    };
  });
  const scorer = new Scorer(() => Promise.reject(new Error("No rule here has a judge.")));
  await scorer.load(rules);
  return (content) => {
    const turn: Turn = {
      number: 1,
      typed: "What does a DNS resolver do?",
      tags: [],
      messages: [{ role: "assistant", content }],
      reminders: ["Answer in under 60 words, with no emoji."],
      toolsOffered: false,
      status: "ok",
      scores: [],
    };
    scorer.scoreAll({ transcript: { turns: [turn] }, rules: [rules] });
    const failure = turn.scores.find(({ outcome }) => outcome === "error");
    if (failure) throw new Error(`${failure.rule} gave an error: ${failure.evidence}`);
  };
}

function fill(unit: string, bytes: number): string {
  return Buffer.alloc(bytes, unit).toString();
}

/** The least of several timings, in CPU time, so that other work on the machine counts for little. */
function fastest(runs: number, work: (run: number) => void): number {
  const timings = Array.from({ length: runs }, (_, run) => {
    const start = process.cpuUsage();
    work(run);
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  });
  return Math.min(...timings);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) printScoring(await measureScoring());
