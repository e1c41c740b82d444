import { join } from "node:path";
import { afterAll, beforeEach, expect, onTestFinished } from "vitest";
import { launchBrowser, NO_BROWSER, openFile, skipsBrowser } from "../support/browser.js";
import { reportingProject } from "./reports.js";

const DESKTOP = { width: 1280, height: 800 };

let launching: ReturnType<typeof launchBrowser> | undefined;
// A new tab costs Chromium more than most of these tests do, so they share one.
let tab: Awaited<ReturnType<typeof openFile>> | undefined;
beforeEach(({ skip }) => skip(skipsBrowser, NO_BROWSER));
afterAll(async () => (await launching?.catch(() => undefined))?.close());

/** Opens a run's page. The test fails if the page logs an error or requests anything. */
export async function open({ directory }, fragment = "", { viewport = DESKTOP, colorScheme = "light" } = {}) {
  const file = join(directory, "report.html");
  launching ??= launchBrowser();
  if (tab) {
    await Promise.all([tab.page.setViewportSize(viewport), tab.page.emulateMedia({ colorScheme })]);
    await tab.load(file, fragment);
  } else tab = await openFile(await launching, file, fragment, { viewport, colorScheme });
  const { page, problems } = tab;
  onTestFinished(() => expect(problems.splice(0)).toEqual([]));
  const texts = (selector) => page.locator(selector).allTextContents();
  return {
    page,
    texts,
    /** Waits until the elements that match have these texts. */
    sees: (selector, expected) =>
      expect.poll(() => texts(selector), { timeout: 15_000, interval: 10 }).toEqual(expected),
    choose: (label, value) => page.getByRole("combobox", { name: label, exact: true }).selectOption(value),
    follow: (within, name) => page.locator(within).getByRole("link", { name }).first().click(),
    view: () => Object.fromEntries(new URLSearchParams(page.url().split("?")[1])),
  };
}

export const openUsual = async (...rest) => open(await reportingProject().run("out"), ...rest);
export const containing = (...parts) => parts.map((part) => expect.stringContaining(part));
export const TASKS = ".task-list b";
export const PHONE = { viewport: { width: 375, height: 700 } };
