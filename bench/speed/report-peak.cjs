// Preloaded into each timed process, since a parent can't ask Node for a child's peak memory.
process.on("exit", () => {
  require("node:fs").appendFileSync(process.env.BENCH_PEAK_FILE, `${process.resourceUsage().maxRSS}\n`);
});
