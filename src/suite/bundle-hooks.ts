import { posix } from "node:path";
import * as z from "zod";
import { InputError } from "../core/errors.js";
import { keepStart } from "../core/format.js";
import { nearest, suggest } from "../core/suggest.js";
import type { Hook } from "../workspace/types.js";

/** Releases add events, so only a name that is nearly one of these is taken for a mistake. */
const EVENTS = (
  "SessionStart SessionEnd Setup UserPromptSubmit UserPromptExpansion PreToolUse PostToolUse PostToolUseFailure PostToolBatch " +
  "PermissionRequest PermissionDenied Notification Stop StopFailure SubagentStart SubagentStop PreCompact PostCompact " +
  "InstructionsLoaded ConfigChange CwdChanged FileChanged TaskCreated TaskCompleted TeammateIdle WorktreeCreate " +
  "WorktreeRemove Elicitation ElicitationResult"
).split(" ");

const hookSchema = z.looseObject({
  type: z.string(),
  command: z.string().optional(),
  args: z.array(z.string()).optional(),
});
const groupsSchema = z.array(z.looseObject({ matcher: z.string().optional(), hooks: z.array(hookSchema) }));

const ROOT = String.raw`\$\{?CLAUDE_(?:PLUGIN_ROOT|PROJECT_DIR)\}?`;
export const SCRIPT = /\.(?:sh|bash|zsh|py|[cm]?[jt]s|rb|pl|ps1|cmd)$/;
const MOST_SLIPS = 2;
const LONGEST_NAME = 40;

export interface DeclaredHook extends Hook {
  /** Paths from the root that its command may mean. */
  mentions: string[];
  /** The file under the root that it can't run without. */
  script?: string;
}

/** The host ignores hooks that it can't read, and the arm would then pass for one that has them. */
export function readHooks(declared: unknown, file: string, rootVariable: string): DeclaredHook[] {
  if (declared === undefined) return [];
  const parsed = z.record(z.string(), groupsSchema).safeParse(declared);
  if (!parsed.success) {
    const at = ["hooks", ...(parsed.error.issues[0]?.path ?? [])].join(".");
    const form = '"hooks": { "EVENT": [{ "hooks": [{ "type": "command", "command": "…" }] }] }';
    throw new InputError(`${at} is not in the form that Claude Code reads: ${form}`, { file });
  }
  return Object.entries(parsed.data).flatMap(([event, groups]) => {
    if (!EVENTS.includes(event) && nearest(event, EVENTS, MOST_SLIPS))
      throw new InputError(`"${event}" is no event, so its hooks would never run. ${suggest(event, EVENTS)}`, { file });
    return groups.flatMap(({ matcher, hooks }) =>
      hooks.map((hook) => ({ event, matcher, ...describe(hook, rootVariable) })),
    );
  });
}

function describe(hook: z.infer<typeof hookSchema>, rootVariable: string): Omit<DeclaredHook, "event" | "matcher"> {
  const { type, command = "", args } = hook;
  const words = args
    ? [command, ...args]
    : (command.match(/(?:"[^"]*"|'[^']*'|[^\s"';|&<>])+/g) ?? []).map((word) => word.replace(/["']/g, ""));
  const fromRoot = (word: string): string => posix.normalize(word.replace(new RegExp(`^${ROOT}/`), ""));
  const script = words.find((word) => SCRIPT.test(word));
  const isRun = script !== undefined && words.indexOf(script) < 2 && script.includes(rootVariable);
  return {
    name: script ? posix.basename(script) : keepStart(command.replace(/\s+/g, " ") || type, LONGEST_NAME),
    isCertain: type === "command" && ["if", "once", "async", "asyncRewake"].every((key) => !hook[key]),
    mentions: words.map(fromRoot).filter((path) => !/^(?:\.\.?(?:\/|$)|\/)/.test(path)),
    script: isRun ? fromRoot(script) : undefined,
  };
}
