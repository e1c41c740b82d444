import type { Command } from "commander";
import type { CacheOptions } from "../../api/cache.js";
import { withFlags } from "../flags.js";
import { print, printJson, terminalOptions } from "../output.js";

export function addCache(program: Command): void {
  const command = program
    .command("cache")
    .description("give the reply cache's size by model")
    .option("--prune <age>", "first remove replies that have not been used for this long, such as 30d");
  withFlags(command, ["cacheDir", "json"]).action(async (flags: CacheOptions & { json?: boolean }) => {
    const result = (await import("../../api/cache.js")).inspectCache(flags);
    if (flags.json) printJson(result);
    else print((await import("../../report/terminal-cache.js")).renderCache(result, terminalOptions()));
  });
}
