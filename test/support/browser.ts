import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, type BrowserContextOptions, chromium } from "playwright-core";

const onPath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)));
const executablePath = process.env.CHROME_PATH || onPath.find(existsSync);

export const NO_BROWSER = "Chromium is not installed: put it on PATH, or name it in CHROME_PATH";
/** A run of every test must never pass for want of a browser. */
export const skipsBrowser = executablePath === undefined && !process.env.PROMPTSTAT_TEST_ALL;

export function launchBrowser() {
  if (executablePath === undefined) throw new Error(NO_BROWSER);
  return chromium.launch({
    executablePath,
    args: ["--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"],
  });
}

/** Opens a file offline. `problems` gathers every error, and every request for anything but the file itself. `load` opens another in its place. */
export async function openFile(browser: Browser, file: string, fragment = "", options: BrowserContextOptions = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, offline: true, ...options });
  let url = "";
  const problems: string[] = [];
  page.setDefaultTimeout(30_000);
  page.on("pageerror", (error) => problems.push(String(error)));
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && problems.push(message.text()));
  page.on("request", (request) => request.url().startsWith(url) || problems.push(`Requested ${request.url()}`));
  async function load(next: string, place: string) {
    url = pathToFileURL(next).href;
    await page.goto(url + place);
  }
  await load(file, fragment);
  return { page, problems, load };
}
