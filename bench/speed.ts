/**
 * Times promptstat, promptfoo and a bare SDK loop against one loopback server.
 *
 *   npm run bench -- [CASE...] [--runs N] [--no-promptfoo]
 */
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, networkInterfaces, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { bundle } from "../scripts/bundle.js";
import { isolated, promptfooObstacle } from "../test/support/promptfoo.js";
import { startServer } from "../test/support/server.js";
import { CASES, type Case, type CaseName, TARGETS } from "./speed/cases.js";
import { forgetReplies, type Measure, measure, type Program } from "./speed/programs.js";
import { crowdCache, prose, writeWorkload } from "./speed/workload.js";

/** A run this long varies little, and is not repeated. */
const LONG_RUN_SECONDS = 25;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: "string", default: "3" }, "no-promptfoo": { type: "boolean" } },
});
const unknown = positionals.find((name) => !(name in CASES));
if (unknown) throw new Error(`There is no case "${unknown}". Choose from: ${Object.keys(CASES).join(", ")}.`);

const obstacle = flags["no-promptfoo"] ? "promptfoo was left out" : promptfooObstacle();
const hasNetwork = Object.values(networkInterfaces()).some((addresses) => addresses?.some(({ internal }) => !internal));
if (!obstacle && hasNetwork) {
  // promptfoo posts an event even with its telemetry off, so everything runs where there is only loopback.
  const again = isolated(process.execPath, [...process.execArgv, ...process.argv.slice(1)]);
  process.exit(spawnSync(...again, { stdio: "inherit" }).status ?? 1);
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

async function runCase(scratch: string, subject: Case): Promise<Map<Program, Measure>> {
  const { tasks, turns = 1, cached, delayMs, replyBytes = 800 } = subject;
  const server = await startServer({ record: false, delayMs, reply: (_, index) => prose(replyBytes, index) });
  const folder = writeWorkload(scratch, subject);
  const programs = subject.programs.filter((program) => !(obstacle && program.startsWith("promptfoo")));
  const samples = new Map(programs.map((program) => [program, [] as Measure[]]));
  // A program that failed, or that missed its cache, must not be timed as if it had done the job.
  async function measureMaking(expected: number, program: Program): Promise<Measure> {
    const before = server.load.calls;
    const measured = await measure(program, folder, server.env);
    const calls = server.load.calls - before;
    if (calls !== expected) throw new Error(`${program} made ${calls} calls, not ${expected}.`);
    return measured;
  }
  if (cached) for (const program of programs) await measureMaking(tasks * turns, program);
  if (subject.otherReplies) {
    crowdCache(folder, subject.otherReplies);
    // The first run to meet these replies indexes them, which a run that had drawn them would have done.
    const { seconds } = await measureMaking(0, "promptstat");
    console.log(`| ${subject.title}, indexing them | promptstat | ${seconds.toFixed(2)} | |`);
  }
  // In turns, so that a change in the machine's load falls on all alike.
  for (let run = 0; run < Number(flags.runs); run++) {
    for (const [program, taken] of samples) {
      if (taken[0]?.seconds > LONG_RUN_SECONDS) continue;
      if (!cached) forgetReplies(folder);
      const makesCalls = program === "bare loop" || (!cached && subject !== CASES.start);
      taken.push(await measureMaking(makesCalls ? tasks * turns : 0, program));
    }
  }
  await server.close();
  rmSync(folder, { recursive: true });
  const middle = (taken: Measure[]): Measure => ({
    seconds: median(taken.map(({ seconds }) => seconds)),
    mebibytes: median(taken.map(({ mebibytes }) => mebibytes)),
  });
  return new Map([...samples].map(([program, taken]) => [program, middle(taken)]));
}

await bundle();
console.log(`Node ${process.version}, ${availableParallelism()} cores${obstacle ? `; ${obstacle}` : ""}\n`);
console.log("| Case | Program | Seconds | Peak MiB |\n|---|---|--:|--:|");
const scratch = mkdtempSync(join(tmpdir(), "promptstat-bench-"));
const results = new Map<string, Map<Program, Measure>>();
try {
  for (const name of (positionals.length > 0 ? positionals : Object.keys(CASES)) as CaseName[]) {
    const measures = await runCase(scratch, CASES[name]);
    results.set(name, measures);
    for (const [program, { seconds, mebibytes }] of measures)
      console.log(`| ${CASES[name].title} | ${program} | ${seconds.toFixed(2)} | ${mebibytes.toFixed(0)} |`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

console.log("\n| Measure | Result | Target | |\n|---|--:|---|---|");
for (const { title, unit, of, over, most = Infinity, least = 0 } of TARGETS) {
  const figure = ([name, program]: typeof of) => results.get(name)?.get(program)?.[unit] ?? Number.NaN;
  const result = figure(of) / (over ? figure(over) : 1);
  if (Number.isNaN(result)) continue;
  const target = least > 0 ? `at least ${least}` : `at most ${most}`;
  console.log(
    `| ${title} | ${result.toPrecision(3)} | ${target} | ${result >= least && result <= most ? "met" : "missed"} |`,
  );
}
