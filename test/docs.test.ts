/**
 * Runs the manual, a page at a time. A fenced block with `title="path"` is written to that file; a line of an `sh`
 * block that starts with `npx promptstat` is run against the loopback server; and a titled `.mjs` block is run by Node.
 * A block marked `no-test` needs a real model, a login or the network.
 */
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { cliReference } from "../scripts/cli-reference.js";
import { makeProject, repository } from "./support/project.js";
import { serve } from "./support/serve.js";

const pages = [
  "README.md",
  "bench/README.md",
  ...readdirSync(join(repository, "docs")).map((name) => `docs/${name}`),
].filter((name) => name.endsWith(".md"));
const textOf = (page) => readFileSync(join(repository, page), "utf8");
const FENCE = /^( *)(`{3,})(.*)\n([\s\S]*?)^\1\2$/gm;

function stepsOf(page) {
  return [...textOf(page).matchAll(FENCE)].flatMap(([, indent, , info, indented]) => {
    const body = indented.replace(new RegExp(`^${indent}`, "gm"), "");
    const file = /title="([^"]+)"/.exec(info)?.[1];
    if (info.includes("no-test")) return [];
    if (file)
      return [{ file, body }, ...(info.startsWith("js") && file.endsWith(".mjs") ? [{ line: `node ${file}` }] : [])];
    const lines = info.startsWith("sh") ? body.replaceAll("\\\n", "").split("\n") : [];
    return lines.filter((line) => /^(npx promptstat|git|mkdir|cp|echo|printf) /.test(line)).map((line) => ({ line }));
  });
}

/** A judge is asked for JSON, and any other model gets a line that most rules pass. */
const reply = ({ body }) =>
  body.output_config?.format || body.response_format ? '{"evidence":"It does.","verdict":"pass"}' : "I am Quill.";

const GIT_IDENTITY = Object.fromEntries(
  ["AUTHOR", "COMMITTER"].flatMap((role) => [
    [`GIT_${role}_NAME`, "test"],
    [`GIT_${role}_EMAIL`, "test@example.com"],
  ]),
);

test("the command reference is what `npm run docs` writes", () => {
  expect(textOf("docs/commands.md")).toBe(cliReference());
});

describe.each(pages)("%s", (page) => {
  test("has no broken link", () => {
    const links = [
      ...textOf(page)
        .replace(FENCE, "")
        .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g),
    ];
    const broken = links.filter(([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      if (!existsSync(join(repository, target))) return true;
      const slug = (heading) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-");
      return anchor && ![...textOf(target).matchAll(/^#+ (.+)/gm)].some(([, heading]) => slug(heading) === anchor);
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  });

  const steps = stepsOf(page);
  test.runIf(steps.some(({ line }) => line))("has examples that run", { timeout: 600_000 }, async () => {
    const server = await serve({ reply, record: false });
    const project = makeProject();
    mkdirSync(project.path("node_modules"));
    symlinkSync(repository, project.path("node_modules/promptstat"));
    const env = { ...process.env, ...server.env, ...GIT_IDENTITY };
    for (const { file, body, line } of steps) {
      if (file) project.write(file, body);
      if (!line) continue;
      const command = line.replaceAll("npx promptstat", `node "${join(repository, "dist", "cli.js")}"`);
      const { code, said } = await new Promise((resolve) => {
        execFile("sh", ["-c", command], { cwd: project.dir, env, maxBuffer: 2 ** 26 }, (error, _, said) =>
          resolve({ code: error?.code ?? 0, said }),
        );
      });
      expect(code, `${line}\n${said}`).toBe(Number(/# exits (\d+)/.exec(line)?.[1] ?? 0));
    }
  });
});
