import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { LIMITS } from "../../core/limits.js";
import type { Env, Model } from "../../core/model.js";
import type { Arrangement } from "./arrangement.js";
import { type Access, homeVariables } from "./environment.js";
import { type Folder, makeFolder } from "./folder.js";
import type { Program } from "./program.js";

const READING_TOOLS = ["Read", "Glob", "Grep"];

export interface Launch {
  program: string;
  args: string[];
  env: Env;
  arrangement: Arrangement;
  folder: Folder;
  sessionId: string;
  /** The flags that name the session, which a fork replaces. */
  sessionArgs: string[];
  /** The folders in which the host stores this trial's sessions. */
  sessionFolders(): string[];
  /** Removes all that it wrote. */
  clear(): void;
}

export function planLaunch(program: Program, model: Model, arrangement: Arrangement, access: Access): Launch {
  const folder = makeFolder(arrangement);
  const sessionId = randomUUID();
  const { bundle, hasProbes } = arrangement;
  const tools = toolArgs(arrangement);
  const hasSkills = bundle !== undefined || arrangement.tools?.includes("Skill");
  const args = [
    ...["--print", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"],
    // Partial messages show that a long reply is still coming.
    "--include-partial-messages",
    ...(bundle ? ["--include-hook-events"] : []),
    `--model=${model.name}`,
    ...(model.effort ? ["--effort", model.effort] : []),
    ...tools,
    ...["--permission-mode", "dontAsk", "--max-turns", String(LIMITS.toolRounds + 1), "--strict-mcp-config"],
    ...(hasSkills ? [] : ["--disable-slash-commands"]),
    ...folder.args,
  ];
  const env = {
    ...access.env,
    ...confinement(folder, { ...access, needsHome: access.needsHome || program.needsHome }, arrangement),
    // A hook's input need not name the model, so this is where it can look.
    ANTHROPIC_MODEL: model.name,
    CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
    CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(model.maxTokens),
  };
  const config = access.configFolder ?? join(folder.home, ".claude");
  const sessionFolders = (): string[] => {
    const projects = join(config, "projects");
    const names = existsSync(projects) ? readdirSync(projects) : [];
    // The host names each after its working directory, which has this trial's random name in it.
    return names.filter((name) => name.includes(basename(folder.root))).map((name) => join(projects, name));
  };
  return {
    program: program.file,
    args,
    env,
    arrangement,
    folder,
    sessionId,
    // Hooks read the stored session, and a probe is forked from it.
    sessionArgs: bundle || hasProbes ? ["--session-id", sessionId] : ["--no-session-persistence"],
    sessionFolders,
    clear() {
      for (const path of [...sessionFolders(), join(config, "session-env", sessionId)])
        rmSync(path, { recursive: true, force: true });
      folder.remove();
    },
  };
}

function toolArgs({ hasTools, tools = [] }: Arrangement): string[] {
  if (!hasTools) return ["--tools", ""];
  const offered = tools.filter((tool) => !tool.startsWith("mcp__")).map((tool) => tool.replace(/\(.*/s, ""));
  return ["--tools", [...new Set([...READING_TOOLS, ...offered])].join()];
}

/** Points all that the host and its hooks write by habit at the trial's own folder. */
function confinement({ root, home, temporary }: Folder, access: Access, { bundle }: Arrangement): Env {
  const moved = homeVariables(access.env, home);
  const scratch = { TMPDIR: temporary, TMP: temporary, TEMP: temporary, CLAUDE_CODE_TMPDIR: temporary };
  if (!access.needsHome) return { ...scratch, ...moved };
  return {
    ...scratch,
    ...(access.configFolder === undefined && { CLAUDE_CONFIG_DIR: moved.CLAUDE_CONFIG_DIR }),
    CLAUDE_CODE_PLUGIN_CACHE_DIR: join(home, ".claude", "plugins"),
    ...(bundle && process.platform !== "win32" && { CLAUDE_CODE_SHELL_PREFIX: writeShell(root, moved) }),
  };
}

/** The host keeps the user's home, and runs each hook's command through this, which gives it the trial's. */
function writeShell(root: string, variables: Record<string, string>): string {
  const file = join(root, "shell.sh");
  const exports = Object.entries(variables).map(
    ([name, value]) => `export ${name}='${value.replaceAll("'", `'\\''`)}'`,
  );
  const shell = existsSync("/bin/bash") ? "/bin/bash" : "/bin/sh";
  writeFileSync(file, ["#!/bin/sh", ...exports, `exec ${shell} -c "$1"\n`].join("\n"), { mode: 0o700 });
  return file;
}
