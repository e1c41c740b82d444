import { execFile } from "node:child_process";
import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { launchBrowser, openFile, skipsBrowser } from "./support/browser.js";
import { testsAll } from "./support/peers.js";
import { repository } from "./support/project.js";
import { serve } from "./support/serve.js";

/** To build from git, npm fetches every development dependency, so that route needs the registry and is asked for. */
const triesGit = testsAll;
const MOST_BYTES = 50 * 1024 * 1024;
const MINUTES = 60_000;

const scratch = mkdtempSync(join(tmpdir(), "promptstat-package-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

function run(cwd, [program, ...args], env = {}) {
  // Under `npm test` these would point a child npm back at the checkout.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(npm_|VITEST|GIT_|NODE_PATH)/.test(name));
  const options = { cwd, env: { ...Object.fromEntries(inherited), ...env }, maxBuffer: 2 ** 26 };
  return new Promise((resolve) =>
    execFile(program, args, options, (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr })),
  );
}

async function succeed(cwd, command, env) {
  const { code, stdout, stderr } = await run(cwd, command, env);
  expect(code, `${command.join(" ")}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => lstatSync(join(folder, name)).isFile())
    .sort();

/** Building empties dist/, which the other tests are using, so it happens in a copy. */
function copyOfCheckout(name) {
  const copy = join(scratch, name);
  const leftOut = ["node_modules", "dist", ".git", ".promptstat", "reports", "test"];
  for (const entry of readdirSync(repository).filter((entry) => !leftOut.includes(entry)))
    cpSync(join(repository, entry), join(copy, entry), { recursive: true });
  return copy;
}

function borrow(project, name) {
  mkdirSync(dirname(join(project, "node_modules", name)), { recursive: true });
  symlinkSync(join(repository, "node_modules", name), join(project, "node_modules", name), "junction");
}

async function installPacked(project) {
  const copy = copyOfCheckout("packed");
  symlinkSync(join(repository, "node_modules"), join(copy, "node_modules"), "junction");
  const tarball = (await succeed(copy, ["npm", "pack", "--silent"])).trim().split("\n").at(-1);
  // npm keeps the dependencies that it finds in place, and so needs no registry.
  const { packages } = JSON.parse(readFileSync(join(repository, "package-lock.json"), "utf8"));
  const { dependencies } = packages[""];
  writeFileSync(join(project, "package.json"), JSON.stringify({ private: true, type: "module", dependencies }));
  for (const [path, { dev, devOptional }] of Object.entries(packages)) {
    if (path && !dev && !devOptional) cpSync(join(repository, path), join(project, path), { recursive: true });
  }
  await succeed(project, ["npm", "rebuild", "--ignore-scripts"]);
  await succeed(project, ["npm", "install", "--offline", "--no-audit", join(copy, tarball)]);
}

async function installFromGit(project) {
  const copy = copyOfCheckout("cloned");
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  for (const args of [["init"], ["add", "."], [...author, "commit", "-m", "Copy"]])
    await succeed(copy, ["git", ...args]);
  const url = `git+${pathToFileURL(copy)}`;
  await succeed(project, ["npm", "install", "--no-audit", url], { HOME: userInfo().homedir });
}

const CONSUMER = `
import { type Check, checkReply, estimateRun, initSuite, loadSuite, type Report } from "promptstat";
import { ConversationProvider, followsRules, suiteTests } from "promptstat/promptfoo";

export const check: Check = (reply) => ({ pass: reply.text.length > 0 });
export const rate = (report: Report) => report.arms[0]?.adherence;
export const entries = [ConversationProvider, followsRules, suiteTests, estimateRun, initSuite];
// @ts-expect-error: the types are real ones
export const wrong = () => loadSuite(1);
const { outcome } = await checkReply("Hello, this is written in English.", { check: "language", is: "fr" });
console.log(outcome, loadSuite("quickstart").name, entries.map((entry) => typeof entry).join());
`;

/** Each line that is marked must be a type error, and no other may be. */
const SUITE = `
import { type App, type Check, defineSuite, type Provider, runSuite } from "promptstat";

interface Customer { name: string }
const buildPrompt = ({ name }: Customer) => name;
const calm: Check<{ most: number }> = ({ text }, { most }) => text.length < most;
const agent: App = async ({ messages }) => ({ text: "Hi", steps: [{ name: "f", input: messages }] });
const provider: Provider = { server: "mine", complete: async () => ({ text: "Hi", stop: "end" }) };
const customer: Customer = { name: "Ada" };
const suite = defineSuite({
  models: ["local", agent, provider, ({ system }) => system ?? "", { id: ({ task }) => task, label: "b", watch: ["a"] }],
  variants: { a: ({ model, vars }) => model + buildPrompt(vars), b: "b.md", c: null, d: { module: "d.ts", export: "d" } },
  rules: [
    { id: "a", check: (reply) => !reply.prose.includes("!"), when: "a" },
    { id: "b", check: calm, options: { most: 1 } },
    { id: "c", check: "words", max: 60 },
    { id: "d", check: "emoji" },
  ],
  tasks: ["Hi there", { vars: customer, turns: [{ user: "Hi", rules: [{ id: "e", check: ({ text }) => text === "" }] }] }],
});
export const runs = () => [runSuite(suite), runSuite({ rules: [{ id: "a", check: (reply) => reply.text === "" }] })];
${[
  "rulez: []",
  'rules: [{ id: "a", check: "word", max: 1 }]',
  'rules: [{ id: "a", check: "words", mx: 1 }]',
  'rules: [{ id: "a", check: "words", max: 1, phrases: ["b"] }]',
  'rules: [{ id: "a", check: "forbid" }]',
  'rules: [{ id: "a", check: (reply) => reply.prse === "" }]',
  'rules: [{ id: "a", check: () => true, max: 1 }]',
  'rules: [{ id: "a", check: () => "yes" }]',
  'tasks: [{ turns: [{ user: "Hi", rules: [{ id: "a", check: "words", maxx: 1 }] }] }]',
  'models: [{ id: "local", max_tokens: 1 }]',
  "models: [() => 1]",
  'variants: { a: { txt: "Hi" } }',
  "variants: { a: () => 1 }",
  "gate: { margn: 0.1 }",
]
  .map((keys) => `// @ts-expect-error\ndefineSuite({ ${keys} });`)
  .join("\n")}
`;

const MATCHERS = `
import "promptstat/vitest";
import { expect, test } from "vitest";
import suite from "./evals/code.js";

test("matchers", async () => {
  await expect(suite).toFitBudget();
  await expect("evals/code.ts").toFitBudget();
  await expect("one two").not.toFollowRule({ check: "words", max: 1 });
  await expect("quickstart").toFitBudget();
});
`;

describe.for([
  ["npm pack", installPacked, true],
  ["a git URL", installFromGit, triesGit],
])("installed from %s", ([route, install, isTried]) => {
  const project = join(scratch, `project from ${route}`);
  const write = (name, text) => writeFileSync(join(project, name), text);
  const promptstat = (...args) => [join(project, "node_modules", ".bin", "promptstat"), ...args];
  const own = join(project, "node_modules", "promptstat");
  const check = test.runIf(isTried);
  let bytes: number;

  beforeAll(async () => {
    if (!isTried) return;
    mkdirSync(project);
    write("package.json", '{ "private": true, "type": "module" }');
    await install(project);
    bytes = filesIn(project).reduce((sum, name) => sum + lstatSync(join(project, name)).size, 0);
    for (const name of ["vitest", "@types/node"]) borrow(project, name);
  }, 15 * MINUTES);

  check("it is small, and brings no optional package", () => {
    expect(bytes).toBeLessThan(MOST_BYTES);
    expect(["node-llama-cpp", "promptfoo"].filter((name) => existsSync(join(own, "..", name)))).toEqual([]);
  });

  check("every bundled file is there, and every suite loads with its workspaces", async () => {
    for (const folder of ["evals", "variants"])
      expect(filesIn(join(own, folder))).toEqual(filesIn(join(repository, folder)));
    const suites = readdirSync(join(own, "evals")).flatMap((name) => /^(.+)\.yaml$/.exec(name)?.[1] ?? []);
    const { env } = await serve();
    await succeed(project, promptstat("run", ...suites, "--model", "claude-haiku-5-5", "--limit", "1"), env);
    expect(readdirSync(join(project, "reports")).sort()).toEqual(suites.sort());
  });

  check("a missing optional package gives its install command, and init gives it in advance", async () => {
    write("bot.md", "No emoji.");
    const install = /npm install --save-dev --save-exact node-llama-cpp@\d/;
    expect(await succeed(project, promptstat("init", "bot.md"))).toMatch(install);
    expect(readFileSync(join(project, "evals", "bot.yaml"), "utf8")).not.toContain("node_modules");
    const attempt = (...flags) => run(project, promptstat("run", "evals/bot.yaml", "--out", "failed", ...flags));
    expect(await attempt()).toMatchObject({ code: 2, stderr: expect.stringMatching(install) });
    expect(await attempt("--model", "promptfoo:echo")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("npm install --save-dev promptfoo"),
    });
  });

  test.runIf(isTried && !skipsBrowser)("the HTML report draws itself", async () => {
    const { env } = await serve({ reply: () => "我是 Quill。" });
    const flags = ["--model", "openai:mock", "--limit", "3", "--out", "drawn"];
    await succeed(project, promptstat("run", "quickstart", ...flags), env);
    const browser = await launchBrowser();
    try {
      const { page, problems } = await openFile(browser, join(project, "drawn", "report.html"));
      await page.waitForSelector("svg");
      expect(problems).toEqual([]);
    } finally {
      await browser.close();
    }
  });

  check("a strict TypeScript project compiles against every entry, and runs", async () => {
    write("consumer.ts", CONSUMER);
    write("suite.ts", SUITE);
    mkdirSync(join(project, "evals"), { recursive: true });
    write("evals/beside.md", "Be brief.");
    write(
      "evals/code.ts",
      'import { defineSuite } from "promptstat";\nexport default defineSuite({ variants: { v: "beside.md" } });',
    );
    write("matchers.test.ts", MATCHERS);
    const compilerOptions = { strict: true, skipLibCheck: false, module: "NodeNext", types: ["node"], outDir: "out" };
    write("tsconfig.json", JSON.stringify({ compilerOptions, files: ["consumer.ts", "suite.ts", "matchers.test.ts"] }));
    const tool = (...path) => [process.execPath, join(repository, "node_modules", ...path)];
    await succeed(project, tool("typescript", "bin", "tsc"));
    expect(await succeed(project, [process.execPath, "out/consumer.js"])).toMatch(/^fail quickstart (function,?){5}\n/);
    await succeed(project, [...tool("vitest", "vitest.mjs"), "run", "matchers.test.ts"]);
  });
});
