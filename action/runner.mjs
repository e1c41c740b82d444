// What the action's scripts need of GitHub's runner. They are plain JavaScript because an action is never built.
import { appendFileSync } from "node:fs";

export const input = (name) => (process.env[`INPUT_${name}`] ?? "").trim();

export const inputLines = (name) =>
  input(name)
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** The value must be one line. */
export function setOutput(name, value) {
  appendFileSync(process.env.GITHUB_OUTPUT, `${name}=${value}\n`);
}

/** Shows an `error` or a `warning` on the run's page. */
export function annotate(level, message) {
  process.stdout.write(`::${level}::${message.replace(/[%\r\n]/g, encodeURIComponent)}\n`);
}
