import { execFileSync } from "node:child_process";
import { ablateVariant, runSuite } from "promptstat";
import { makeProject } from "../support/project.js";
import { serve } from "../support/serve.js";

export const SHORT = "Fine.";
export const LONG = "This one goes on for far too long.";

export const questions = (count) =>
  Array.from({ length: count }, (_, index) => ({ id: `t${index}`, prompt: `Question ${index}` }));

/** A stand-in model that is short when its prompt says "brief". */
export const obedient = ({ system = "" }) => (system.includes("brief") ? SHORT : LONG);

/** A suite around `prompt.md`, with a loopback server behind it. Each run has a report folder of its own. */
export async function liveProject({ prompt = "Be brief.", reply = obedient, ...changes } = {}) {
  const server = await serve(reply);
  const suite = {
    models: ["claude-sonnet-5-5"],
    variants: { current: "../prompt.md" },
    rules: [{ id: "short", check: "words", max: 3 }],
    tasks: questions(12),
    ...changes,
  };
  const project = makeProject({ "prompt.md": prompt, "evals/suite.json": suite }, server.env);
  let runs = 0;
  const calling =
    (command) =>
    async ({ suite: file = "evals/suite.json", ...options } = {}) => {
      const before = server.requests.length;
      const defaults = { env: server.env, cacheDir: project.path(".promptstat"), out: project.path(`out/${++runs}`) };
      const result = await command(project.path(file), { ...defaults, ...options });
      return { ...result, sent: server.requests.slice(before) };
    };
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
      cwd: project.dir,
      encoding: "utf8",
    });
  return {
    ...project,
    server,
    git,
    run: calling(runSuite),
    ablate: calling(ablateVariant),
    editSuite: (edits) => project.write("evals/suite.json", { ...suite, ...edits }),
    commit(...paths) {
      git("init", "--quiet");
      git("add", "--", ...(paths.length > 0 ? paths : ["."]));
      git("commit", "--quiet", "--message", "A version");
    },
  };
}

export const adherenceOf = ({ comparisons }) => comparisons.filter(({ metric }) => metric === "adherence");
export const failuresOf = ({ gate }) => gate.failures.map(({ kind }) => kind);
