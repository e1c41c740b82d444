import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync, writeSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { annotate, input, inputLines, setOutput } from "./runner.mjs";

const BAD_USAGE = 2;
const INTERRUPTED = 130;
const { CACHE_DIR, REPORT_DIR } = process.env;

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
    ...(input("STRICT").toLowerCase() === "true" ? ["--strict"] : []),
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
  if (!/^(true|false|)$/i.test(input("STRICT"))) return refuse('"strict" must be true or false.');
  // The output quotes a model, whose words must not be taken for the runner's commands.
  const token = randomUUID();
  writeSync(1, `::stop-commands::${token}\n`);
  const { status } = spawnSync(process.execPath, [program, ...commandLine()], { stdio: ["ignore", 1, 1] });
  writeSync(1, `\n::${token}::\n`);
  return status ?? INTERRUPTED;
}

// The last step exits with this, once the cache, the report and the comment are safe.
setOutput("exit-code", runGate());
