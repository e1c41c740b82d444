/**
 * Times a report of 10,000 replies in Chromium: until it is drawn, and then a filter and a search.
 *
 *   npm run bench:html
 */
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { bundle } from "../scripts/bundle.js";
import { scoreConversations } from "../src/index.js";
import { launchBrowser } from "../test/support/browser.js";
import { prose } from "./speed/workload.js";

const REPLIES = 10_000;
const REPLY_BYTES = 800;
const VARIANTS = ["current", "shorter"];
const RUNS = 5;

/** Resolves, with the time since the page was asked for, once the next frame has been painted. */
const PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))";

async function writeReport(folder: string): Promise<string> {
  const lines = Array.from({ length: REPLIES }, (_, index) =>
    JSON.stringify({
      task: `task-${Math.floor(index / VARIANTS.length)}`,
      variant: VARIANTS[index % VARIANTS.length],
      messages: [
        { role: "user", content: `Question ${Math.floor(index / VARIANTS.length)}: why is this lookup slow?` },
        { role: "assistant", content: (index % 5 === 0 ? "Great question! " : "") + prose(REPLY_BYTES, index) },
      ],
    }),
  );
  const rules = [
    { id: "short", check: "words", max: 200 },
    { id: "no-filler", check: "forbid", phrases: ["great question"] },
  ];
  const [log, suite] = [join(folder, "log.jsonl"), join(folder, "suite.json")];
  writeFileSync(log, lines.join("\n"));
  writeFileSync(suite, JSON.stringify({ rules }));
  const { directory } = await scoreConversations([log], suite, { out: join(folder, "out"), cacheDir: folder });
  return join(directory, "report.html");
}

async function timeOnce(browser: Browser, file: string): Promise<Record<string, number>> {
  const page = await browser.newPage({ offline: true });
  // Its folder first, so that starting the tab's process is not counted.
  await page.goto(pathToFileURL(dirname(file)).href);
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Performance.enable");
  await page.goto(pathToFileURL(file).href);
  const drawn = await page.evaluate<number>(PAINTED);
  // Unlike the clock, this doesn't grow when the machine is busy with other work.
  const { metrics } = await devTools.send("Performance.getMetrics");
  const processor = 1000 * (metrics.find(({ name }) => name === "ProcessTime")?.value ?? Number.NaN);
  const tasksShown = () => page.locator("[role=status]").textContent();

  async function timeChange(selector: string, value: string, event: string): Promise<number> {
    const before = await tasksShown();
    const milliseconds = await page.evaluate<number>(`(async () => {
      const start = performance.now();
      const control = Object.assign(document.querySelector(${JSON.stringify(selector)}), { value: "${value}" });
      control.dispatchEvent(new Event("${event}"));
      return (await ${PAINTED}) - start;
    })()`);
    if ((await tasksShown()) === before) throw new Error(`Setting ${selector} changed nothing.`);
    return milliseconds;
  }

  const filter = await timeChange("[aria-label=Outcome]", "fail", "change");
  const search = await timeChange("[type=search]", "Answer 12", "input");
  await page.close();
  return { "Opened and drawn": drawn, "  processor time": processor, "A filter": filter, "A search": search };
}

await bundle();
const folder = mkdtempSync(join(tmpdir(), "promptstat-bench-"));
const browser = await launchBrowser();
try {
  const file = await writeReport(folder);
  const runs: Record<string, number>[] = [];
  for (let run = 0; run < RUNS; run++) runs.push(await timeOnce(browser, file));
  console.log(`${REPLIES} replies, ${(statSync(file).size / 1e6).toFixed(1)} MB, Chromium ${browser.version()}`);
  for (const step of Object.keys(runs[0])) {
    const times = runs.map((run) => Math.round(run[step])).sort((a, b) => a - b);
    console.log(`${step.padEnd(17)} median ${times[RUNS >> 1]} ms (${times[0]} to ${times.at(-1)})`);
  }
} finally {
  await browser.close();
  rmSync(folder, { recursive: true, force: true });
}
