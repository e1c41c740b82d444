import { resolve } from "node:path";
import { Command } from "commander";
import { launchBrowser, openFile } from "../test/support/browser.js";

const command = new Command("screenshot")
  .description("Saves a picture of an HTML report.")
  .argument("<report>", "a report.html")
  .argument("<picture>", "the PNG file to write")
  .option("--width <pixels>", "of the window", Number, 1280)
  .option("--height <pixels>", "of the window", Number, 900)
  .option("--scale <factor>", "2 for a sharper picture", Number, 1)
  .option("--view <fragment>", "such as conversations?outcome=fail", "")
  .option("--whole", "the whole page, not only the window")
  .option("--dark", "in the dark theme")
  .parse();
const [report, picture] = command.args;
const { width, height, scale, view, whole, dark } = command.opts();

const browser = await launchBrowser();
try {
  const { page, problems } = await openFile(browser, resolve(report), view && `#${view}`, {
    viewport: { width, height },
    deviceScaleFactor: scale,
    colorScheme: dark ? "dark" : "light",
  });
  await page.screenshot({ path: picture, fullPage: whole });
  if (problems.length > 0) throw new Error(problems.join("\n"));
} finally {
  await browser.close();
}
