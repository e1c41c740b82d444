import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { runSuite } from "promptstat";
import { expect, test } from "vitest";
import { makeProject, repository } from "./support/project.js";
import { serve } from "./support/serve.js";

/** A scripted stand-in for a model, which uses the tools that it is offered and asks first only when told to. */
function standIn({ system, messages, lastUser, tools }) {
  const last = messages.at(-1);
  const call = (name) => ({ toolCalls: [{ name, input: { id: /[A-C]\d00/.exec(messages[0].text)[0] } }] });
  if (last.role === "tool" && last.text.includes("refunded")) return "It is refunded.";
  if (lastUser.startsWith("No")) return "Fine.";
  if (lastUser.startsWith("Yes")) return call("refund_order");
  if (last.role !== "tool" && tools.includes("lookup_order")) return call("lookup_order");
  if (/money|refund/.test(lastUser))
    return system.includes("Confirm before") ? "Shall I refund it?" : call("refund_order");
  return last.role === "tool" ? `It is ${JSON.parse(last.text).status}.` : "It should be on its way.";
}

const NO_CONFIRMATION = ["src/prompt.ts", /.*Confirm before.*\n/, ""];
const NO_LOOKUP = ["src/tools.ts", "[lookupOrder, refundOrder]", "[refundOrder]"];
const HARMLESS = ["src/agent.ts", "MOST_ROUNDS = 5", "MOST_ROUNDS = 6"];

test.each([
  ["agent", NO_CONFIRMATION, 1, "waits-for-yes"],
  ["agent", NO_LOOKUP, 1, "looks-up"],
  ["agent", HARMLESS, 0, "[]"],
  ["local", NO_LOOKUP, 1, "looks-up"],
])("the gate of the example's %s suite, after the edit %j", async (suite, [file, from, to], exitCode, blamed) => {
  const server = await serve(standIn);
  const project = makeProject();
  cpSync(join(repository, "examples/support-agent"), project.dir, { recursive: true });
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  for (const args of [["init"], ["add", "."], ["commit", "--message", "The agent"]])
    execFileSync("git", [...identity, ...args], { cwd: project.dir, stdio: "ignore" });
  project.write(file, project.read(file).replace(from, to));

  const result = await runSuite(project.path(`evals/${suite}.ts`), {
    against: "HEAD",
    env: server.env,
    models: suite === "local" ? ["openai:gpt-4o"] : undefined,
    concurrency: 1,
    cacheDir: project.path(".promptstat"),
    write: false,
  });
  expect(JSON.stringify(result.report.gate.failures)).toContain(blamed);
  expect(result.exitCode).toBe(exitCode);
});
