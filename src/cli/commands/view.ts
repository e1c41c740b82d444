import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Command } from "commander";
import { InputError } from "../../core/errors.js";
import { forTerminal } from "../../report/escape.js";
import { note, print } from "../output.js";

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: "open", win32: "explorer.exe" };

export function addView(program: Command): void {
  program
    .command("view")
    .description("open the latest HTML report in a browser")
    .argument("[report]", "a report folder, or a folder of them (default: reports/)")
    .option("--no-open", "only print its path")
    .action(async (path: string | undefined, flags: { open: boolean }) => {
      const page = await findPage(path);
      print(forTerminal(page));
      if (flags.open) await openInBrowser(page);
    });
}

async function findPage(path: string | undefined): Promise<string> {
  if (path?.endsWith(".html") && existsSync(path)) return resolve(path);
  // `compare` and `--baseline` take a folder's report.json for the folder, so this does too.
  const root = path !== undefined && basename(path) === "report.json" ? dirname(path) : path;
  const { latestReport } = await import("../../api/find-report.js");
  const folder = latestReport(root, (candidate) => existsSync(join(candidate, "report.html")));
  if (folder === undefined)
    throw new InputError(`There is no report in ${path ?? "reports/"}. Make one with: promptstat run SUITE`);
  return resolve(folder, "report.html");
}

async function openInBrowser(page: string): Promise<void> {
  const { spawn } = await import("node:child_process");
  const opener = process.env.BROWSER || OPENERS[process.platform] || "xdg-open";
  spawn(opener, [pathToFileURL(page).href], { detached: true, stdio: "ignore" })
    .on("error", () => note("No browser could be started, so open that file yourself."))
    .unref();
}
