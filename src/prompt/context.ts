import { labelled, SEPARATOR, wording } from "./texts.js";
import { CONTEXT_TYPES, type ContextState, type ContextType, type Texts } from "./types.js";

/** Fixed, so that a suite sends the same bytes on any day and any machine. */
const DEFAULT_DATE = "2026-01-01";
const DEFAULT_CWD = "/workspace";

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/;
const INSTRUCTION_FILES = ["AGENTS.md", "DEEPCODE.md", "CLAUDE.md"];
const MTIME_TOLERANCE_MS = 1000;
const MOST_PATHS_SHOWN = 5;
const TEST_FRESH_MS = 10 * 60 * 1000;

export interface ContextOptions {
  /** Default `all`. */
  types?: "all" | readonly ContextType[];
  texts?: Texts;
}

/** Undefined when there is nothing to say. */
type Part = string | undefined | { problem: string };

const PARTS: Record<ContextType, (state: ContextState, texts: Texts) => Part> = {
  date: datePart,
  cwd: ({ cwd = DEFAULT_CWD }, texts) => labelled(texts, "context.cwd", cwd),
  "agents-md-missing": ({ rootFiles }, texts) =>
    rootFiles?.every((name) => !INSTRUCTION_FILES.includes(name))
      ? wording(texts, "context.agents-md-missing")
      : undefined,
  "todos-pending": todosPart,
  "external-file-modified": changedFilesPart,
  "plan-mode-active": ({ mode }, texts) => (mode === "plan" ? wording(texts, "context.plan-mode-active") : undefined),
  "no-test-yet": untestedPart,
};

/** The body of a context reminder, empty when no part fires. A part that can't be built becomes a warning. */
export function buildContextReminder(
  state: ContextState,
  { types = "all", texts = {} }: ContextOptions = {},
): { text: string; warnings: string[] } {
  const parts: string[] = [];
  const warnings: string[] = [];
  for (const type of CONTEXT_TYPES) {
    const part = types === "all" || types.includes(type) ? PARTS[type](state, texts) : undefined;
    if (typeof part === "object") warnings.push(`The ${type} reminder is left out: ${part.problem}`);
    else if (part) parts.push(part);
  }
  return { text: parts.join(SEPARATOR), warnings };
}

function datePart({ date = DEFAULT_DATE }: ContextState, texts: Texts): Part {
  const time = parseTime(date);
  if (time === undefined) return notADate(date);
  return labelled(texts, "context.date", new Date(time).toISOString().slice(0, 10));
}

function todosPart({ todos = [] }: ContextState, texts: Texts): Part {
  if ("unreadable" in todos) return { problem: todos.unreadable };
  const open = todos
    .filter(({ status }) => status !== "completed")
    .map(({ status, content, activeForm }) =>
      status === "in_progress" ? `- ${activeForm || content} (in progress)` : `- ${content}`,
    );
  if (open.length === 0) return undefined;
  return [labelled(texts, "context.todos-pending", `${open.length} of ${todos.length}`), ...open].join("\n");
}

function changedFilesPart({ files = [] }: ContextState, texts: Texts): Part {
  const changed = files.filter(
    ({ readMtime, mtime }) => mtime === null || Math.abs(mtime - readMtime) > MTIME_TOLERANCE_MS,
  );
  if (changed.length === 0) return undefined;
  const lines = changed.slice(0, MOST_PATHS_SHOWN).map(({ path }) => `- ${path}`);
  if (changed.length > lines.length) lines.push(`and ${changed.length - lines.length} more`);
  return [wording(texts, "context.external-file-modified"), ...lines].filter(Boolean).join("\n");
}

function untestedPart({ edits = 0, lastTest, date = DEFAULT_DATE }: ContextState, texts: Texts): Part {
  if (edits <= 0) return undefined;
  if (lastTest !== undefined) {
    const now = parseTime(date);
    if (now === undefined) return notADate(date);
    if (lastTest > now) return { problem: `lastTest is later than now (${date}). Set date to a full time after it.` };
    if (now - lastTest < TEST_FRESH_MS) return undefined;
  }
  return labelled(texts, "context.no-test-yet", String(edits));
}

function notADate(date: string): Part {
  return { problem: `"${date}" is not a date. Write it as 2026-03-01 or 2026-03-01T09:30:00Z.` };
}

/** An ISO date or time, in milliseconds since 1970. With no zone it is UTC, where `Date` would use the machine's. */
export function parseTime(text: string): number | undefined {
  const [, day, clock = "00:00", zone = "Z"] = ISO_TIME.exec(text) ?? [];
  const time = Date.parse(`${day}T${clock}${zone}`);
  // `Date` reads 30 February as 2 March.
  return day && !Number.isNaN(time) && new Date(day).toISOString().startsWith(day) ? time : undefined;
}
