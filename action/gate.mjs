import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync, writeSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { annotate, input, inputLines, setOutput } from "./runner.mjs";

const BAD_USAGE = 2;
const UNDECIDED = 3;
const SWITCHES = ["strict", "until-clear"];
const { CACHE_DIR, REPORT_DIR, IS_FORK } = process.env;

const switchOf = (name) => input(name.toUpperCase().replace("-", "_")).toLowerCase();

/** The project's own copy, so that CI and a developer's machine run the same version. */
function findProgram() {
  const require = createRequire(join(process.cwd(), "package.json"));
  try {
    const manifest = require.resolve("promptstat/package.json");
    return join(dirname(manifest), require(manifest).bin.promptstat);
  } catch {
    return undefined;
  }
}

function commandLine() {
  const option = (flag, value) => (value ? [`${flag}=${value}`] : []);
  return [
    "run",
    ...option("--baseline", input("BASELINE")),
    ...option("--against", input("AGAINST")),
    ...option("--max-cost", input("MAX_COST")),
    ...inputLines("MODELS").flatMap((model) => option("--model", model)),
    ...SWITCHES.filter((name) => switchOf(name) === "true").map((name) => `--${name}`),
    ...inputLines("ARGS"),
    ...option("--cache-dir", CACHE_DIR),
    ...option("--out", REPORT_DIR),
    "--",
    input("SUITE"),
  ];
}

function refuse(message) {
  annotate("error", message);
  return BAD_USAGE;
}

function runGate() {
  // An earlier step's report must not be taken for this one's.
  rmSync(REPORT_DIR, { recursive: true, force: true });
  mkdirSync(CACHE_DIR, { recursive: true });
  const program = findProgram();
  if (!program)
    return refuse("promptstat is not installed here. Add it to package.json, and run npm ci before this step.");
  if (!input("SUITE")) return refuse('The action needs a "suite", such as evals/support.yaml.');
  const unclear = SWITCHES.find((name) => !["true", "false", ""].includes(switchOf(name)));
  if (unclear) return refuse(`"${unclear}" must be true or false.`);
  // The output quotes a model, whose words must not be taken for the runner's commands.
  const token = randomUUID();
  writeSync(1, `::stop-commands::${token}\n`);
  const { status } = spawnSync(process.execPath, [program, ...commandLine()], { stdio: ["ignore", 1, 1] });
  writeSync(1, `\n::${token}::\n`);
  if (status === BAD_USAGE && IS_FORK === "true")
    annotate(
      "error",
      "Nothing was gated. A fork's pull request gets no secrets, so it has no API key: skip this job for forks, as the example workflow does.",
    );
  // A program that was killed, as for want of memory, has decided nothing.
  if (status === null || status === UNDECIDED)
    annotate("error", "The gate is undecided. The job's log says what it lacks.");
  return status ?? UNDECIDED;
}

// The last step exits with this, once the cache, the report and the comment are safe.
setOutput("exit-code", runGate());
