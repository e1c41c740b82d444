/** The project's own copy of Claude Code, which is only ever run with a made-up key and a new home, against loopback. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { makeProject, repository } from "./project.js";

const packages = join(repository, "test", "peers", "claude-code", "node_modules", "@anthropic-ai");

export const claudeProgram = join(packages, `claude-code-${process.platform}-${process.arch}`, "claude");

export const claudeObstacle = existsSync(claudeProgram)
  ? undefined
  : "Claude Code is not installed: npm ci --ignore-scripts --prefix test/peers/claude-code";

/** Nothing is inherited. Temporary folders go inside the home folder, as they do on Windows. */
export function isolated(server, homeFiles = {}) {
  const home = makeProject({ "tmp/.keep": "", ...homeFiles });
  const env = {
    ...Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined])),
    HOME: home.dir,
    TMPDIR: home.path("tmp"),
    PROMPTSTAT_CLAUDE: claudeProgram,
    ANTHROPIC_API_KEY: server.env.ANTHROPIC_API_KEY,
    ANTHROPIC_BASE_URL: server.url,
    CLAUDE_CODE_MAX_RETRIES: "0",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  };
  return { home, env };
}
