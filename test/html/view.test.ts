import { chmodSync, existsSync, utimesSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { makeProject } from "../support/project.js";

/** Report folders, oldest first. A browser that only writes down its arguments stands in for the user's. */
function projectWith(...folders) {
  const project = makeProject({ browser: '#!/bin/sh\nprintf "%s\\n" "$@" > draft && mv draft opened\n' });
  chmodSync(project.path("browser"), 0o755);
  folders.forEach((folder, age) => {
    project.write(`${folder}/report.json`, {});
    project.write(`${folder}/report.html`, "");
    utimesSync(project.path(`${folder}/report.json`), age + 1, age + 1);
  });
  const view = (args = [], browser = "browser") =>
    project.start(["view", ...args], { BROWSER: project.path(browser) }).finished;
  return { ...project, view };
}

test("opens the latest report of any suite, whatever its folder is called", async () => {
  const project = projectWith("reports/z/9", "reports/a b; $(c) #1/1");
  const page = project.path("reports/a b; $(c) #1/1/report.html");
  project.write("reports/baselines/newer/report.json", {});
  expect(await project.view()).toMatchObject({ code: 0, stdout: `${page}\n`, stderr: "" });
  await expect.poll(() => existsSync(project.path("opened")), { timeout: 30_000 }).toBe(true);
  expect(project.read("opened")).toBe(`${pathToFileURL(page).href}\n`);
});

test.each(["reports/a", "reports/a/2", "reports/a/2/report.html", "reports/a/2/report.json"])(
  "--no-open prints the path of the page that %s names",
  async (path) => {
    const project = projectWith("reports/a/1", "reports/a/2", "reports/b/1");
    const { stdout, stderr } = await project.view([path, "--no-open"], "missing");
    expect({ stdout, stderr }).toEqual({ stdout: `${project.path("reports/a/2/report.html")}\n`, stderr: "" });
  },
);

test("without a browser it still gives the path", async () => {
  const project = projectWith("reports/a/1");
  const { code, stdout, stderr } = await project.view([], "missing");
  expect({ code, stdout }).toEqual({ code: 0, stdout: `${project.path("reports/a/1/report.html")}\n` });
  expect(stderr).toContain("open that file yourself");
});

test("without a report it says how to make one", async () => {
  const { code, stderr } = await projectWith().view();
  expect(code).toBe(2);
  expect(stderr).toContain("There is no report in reports/. Make one with: promptstat run SUITE");
});
