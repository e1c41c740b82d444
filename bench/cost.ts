/**
 * What one verdict costs on the bundled study with an 8 KB prompt, as billed by the loopback server. The prompts and
 * tasks are the study's. The replies are simulated, so one rule with a planted effect takes the place of its own.
 */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { seedFrom } from "../src/core/hash.js";
import { loadSuite, type RunOptions, runSuite, type Suite } from "../src/index.js";
import { tablePrice } from "../src/providers/price-table.js";
import { seededRandom } from "../test/support/random.js";
import { startServer } from "../test/support/server.js";
import { prose } from "./speed/workload.js";

const MODEL = "claude-haiku-5-5";
const SEEDS = 10;
const RATE_WITHOUT_NOTES = 0.55;
const EFFECTS = [0, 0.2, 0.4];
const WAYS: Record<string, RunOptions> = {
  "Prompt caching": {},
  "and `--batch`": { batch: true },
  "and `--stop-early`": { batch: true, stopEarly: true },
};

const study = loadSuite("model-notes");
const withoutRules = <Part>(part: Part) => ({ ...part, rules: [] });
const suite: Suite = {
  ...study,
  rules: study.rules.filter(({ check }) => check === "emoji").map((rule) => ({ ...rule, unless: [] })),
  tasks: study.tasks
    .filter(({ subagent }) => !subagent)
    .map((task) => ({ ...withoutRules(task), turns: task.turns.map(withoutRules) })),
};

async function bill(effect: number, seed: number, options: RunOptions) {
  const draws = new Map<string, () => number>();
  const server = await startServer({
    record: false,
    reply({ system = "", lastUser }) {
      const hasNotes = system.includes("<model_notes>");
      const key = `${seed} ${hasNotes} ${lastUser}`;
      const draw = draws.get(key) ?? seededRandom(seedFrom(key));
      draws.set(key, draw);
      return prose(800) + (draw() < RATE_WITHOUT_NOTES + (hasNotes ? effect : 0) ? "" : " 🎉");
    },
  });
  const folder = mkdtempSync(join(tmpdir(), "promptstat-bench-"));
  const places = { env: server.env, cacheDir: join(folder, "cache"), out: join(folder, "out") };
  const { exitCode } = await runSuite(suite, {
    ...options,
    ...places,
    models: [MODEL],
    filter: ["variant=shared,notes"],
  });
  if (exitCode !== 0) throw new Error(`The run exited with ${exitCode}.`);
  await server.close();
  rmSync(folder, { recursive: true });
  return server.bill;
}

/** The same tokens with no prompt cache and no batch. */
function listPrice({ input, cacheRead, cacheWrite, output }: Awaited<ReturnType<typeof bill>>): number {
  const price = tablePrice(MODEL);
  if (!price) throw new Error(`${MODEL} has no price.`);
  return ((input + cacheRead + cacheWrite) * price.input + output * price.output) / 1e6;
}

console.log(`${MODEL}, ${suite.tasks.length} tasks × ${suite.repeats} repeats × 2 arms; the mean of ${SEEDS} seeds\n`);
console.log(`| True effect | Naive | ${Object.keys(WAYS).join(" | ")} |\n|---${"|--:".repeat(4)}|`);
for (const effect of EFFECTS) {
  const naive = listPrice(await bill(effect, 0, {}));
  const cells = [];
  for (const options of Object.values(WAYS)) {
    // Only an early stop depends on the draw.
    const seeds = options.stopEarly ? SEEDS : 1;
    let dollars = 0;
    for (let seed = 0; seed < seeds; seed++) dollars += (await bill(effect, seed, options)).dollars / seeds;
    cells.push(`$${dollars.toFixed(4)} (${(dollars / naive).toFixed(2)})`);
  }
  console.log(`| ${effect * 100} points | $${naive.toFixed(4)} | ${cells.join(" | ")} |`);
}
