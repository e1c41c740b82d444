import { appendFileSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { testsAll } from "../support/peers.js";
import { makeProject, repository } from "../support/project.js";
import { seededRandom } from "../support/random.js";
import { serve } from "../support/serve.js";
import { RUN, repliesOf, suiteOf, TWO_VARIANTS } from "./suites.js";

const [TASKS, TURNS, CONCURRENCY] = [25, 4, 4];
const REPLIES = TASKS * TURNS * 2;
const COMMAND = [...RUN, "--concurrency", `${CONCURRENCY}`, "--timeout", "2"];
const SOON = { "retry-after-ms": "10" };
const FAULTS = [
  { status: 429, headers: SOON },
  { status: 529, headers: SOON },
  { status: 500, headers: SOON },
  { fault: "cut" },
  { fault: "early" },
  { fault: "stream-error" },
  { fault: "stall" },
];

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((file) => statSync(file).isFile());

function expectWholeReport(project) {
  if (!existsSync(project.path("out/report.json"))) return;
  expect(project.readJson("out/report.json").arms).toHaveLength(2);
  expect(project.read("out/report.html").trimEnd()).toMatch(/<\/html>$/);
  expect(project.read("out/junit.xml").trimEnd()).toMatch(/<\/testsuites>$/);
  expect(project.readCsv("out/scores.csv").length % 2).toBe(0);
  expect(project.readLines("out/transcripts.jsonl").length).toBeLessThanOrEqual(TASKS * 2);
}

test.each(testsAll ? [1, 2, 3] : [1])(
  "server faults, kills, torn files and a full disk lose nothing (seed %i)",
  async (seed) => {
    const random = seededRandom(seed);
    const answered = [];
    let onAnswer = () => {};
    const server = await serve((request) => {
      if (random() < 0.08) return { text: "Half of a reply.", ...FAULTS[Math.floor(random() * FAULTS.length)] };
      onAnswer();
      return { text: `reply-${answered.push(request) - 1} ${"x".repeat(2000)}`, delayMs: random() * 10 };
    });
    const project = makeProject({ "suite.json": suiteOf(TASKS, { turns: TURNS, variants: TWO_VARIANTS }) }, server.env);
    const segments = () => filesIn(project.path(".promptstat/replies"));
    const idOf = ({ system, lastUser }) => `${system} ${lastUser}`;
    const stored = () =>
      segments().flatMap((file) =>
        [...readFileSync(file, "utf8").matchAll(/"reply-(\d+) .*\n/g)].map(([, n]) => Number(n)),
      );

    let inFlightAtKills = 0;
    for (const mishap of ["kill", "full disk", "kill", "kill", "full disk", "kill", "none"]) {
      const before = { answered: answered.length, stored: mishap === "kill" && !answered.length ? [] : stored() };
      // The cache sets 1 MiB aside, and a few replies fit beside that.
      const room = 1024 * 1024 + 40_000 + Math.floor(random() * 20_000);
      const used = filesIn(project.dir)
        .filter((file) => !file.endsWith("reserve"))
        .reduce((sum, file) => sum + statSync(file).size, 0);
      const disk = {
        NODE_OPTIONS: `--require ${join(repository, "test/support/small-disk.cjs")}`,
        DISK_BYTES: `${used + room}`,
      };
      const running = project.start(COMMAND, mishap === "full disk" ? disk : {});
      const killAt = answered.length + 6 + Math.floor(random() * 20);
      onAnswer = () => {
        if (mishap === "kill" && answered.length === killAt)
          setTimeout(() => running.child.kill("SIGKILL"), random() * 10);
      };
      const { code, stderr } = await running.finished;

      expect(code, stderr).toBe({ kill: null, "full disk": 3, none: 0 }[mishap]);
      if (mishap === "full disk") expect(stderr).toMatch(/no space left/);
      expectWholeReport(project);
      const askedAgain = new Set(answered.slice(before.answered).map(idOf));
      expect(before.stored.map((index) => idOf(answered[index])).filter((id) => askedAgain.has(id))).toEqual([]);
      const lost = answered.length - before.answered - (stored().length - before.stored.length);
      expect(lost).toBeLessThanOrEqual(mishap === "kill" ? CONCURRENCY : 0);
      inFlightAtKills += lost;
      if (mishap === "kill") appendFileSync(segments().at(-1), `{"key":"${"0".repeat(32)}","time":1,"completion":{"te`);
    }

    expect(answered).toHaveLength(REPLIES + inFlightAtKills);
    const conversations = project.readLines("out/transcripts.jsonl");
    expect(conversations.flatMap(repliesOf)).toHaveLength(REPLIES);
    for (const { messages } of conversations) {
      for (const [at, { role, content }] of messages.entries()) {
        if (role !== "assistant") continue;
        const sent = answered[Number(/^reply-(\d+) /.exec(content)[1])];
        expect([sent.system, ...sent.messages.map(({ text }) => text)]).toEqual(
          messages.slice(0, at).map((m) => m.content),
        );
      }
    }
  },
);
