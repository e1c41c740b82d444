import { spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "csv-parse/sync";
import { onTestFinished } from "vitest";

export const repository = fileURLToPath(new URL("../..", import.meta.url));

/** Public data lives beside the repository. Tests that read it use `skipIf(!hasPublicData)`. */
export const publicData = (...path) => join(repository, "..", "shared", "data", ...path);
export const hasPublicData = existsSync(publicData());

/** A throwaway folder of files (text, bytes, or an object written as JSON) in which the built CLI runs. */
export function makeProject(files = {}, env = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "promptstat-test-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  const path = (name) => join(dir, name);
  const read = (name) => readFileSync(path(name), "utf8");

  function write(name, content) {
    mkdirSync(dirname(path(name)), { recursive: true });
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(path(name), isRaw ? content : JSON.stringify(content, null, 2));
  }

  function start(args, moreEnv = {}) {
    const child = spawn(process.execPath, [join(repository, "dist", "cli.js"), ...args], {
      cwd: dir,
      // Reading the machine's certificates takes a tenth of a short run, which reaches only loopback.
      env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...env, ...moreEnv },
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"])
      child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
    const finished = new Promise((resolve) => {
      child.on("close", (code) => resolve({ code, ...output, json: () => JSON.parse(output.stdout) }));
    });
    return { child, finished };
  }

  for (const [name, content] of Object.entries(files)) write(name, content);
  return {
    dir,
    path,
    read,
    write,
    start,
    cli: (...args) => start(args).finished,
    readJson: (name) => JSON.parse(read(name)),
    readCsv: (name) => parse(read(name), { columns: true }),
    readLines: (name) =>
      read(name)
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
  };
}
