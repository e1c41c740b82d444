import type { BudgetSection } from "../core/budget.js";
import type { Place } from "../core/errors.js";
import type { Model } from "../core/model.js";
import type { Rule } from "../core/rule.js";
import type { Message, Picture, ToolSpec } from "../core/transcript.js";
import type { Bundle, Todo, Workspace } from "../workspace/types.js";

export interface Section {
  id: string;
  text: string;
}

export interface Guard {
  name: string;
  maker?: string;
  /** Replaces the default wording. */
  text?: string;
}

export interface Guidance {
  /** `{premise}` is filled in. */
  premise?: string;
  policies?: Record<string, string>;
}

export type Delivery = "output-style" | "append" | "replace" | "claude-md";

/** A task's own values. Their types are the user's to know. */
// biome-ignore lint/suspicious/noExplicitAny: so that `buildPrompt(vars)` fits a function with named fields
export type Vars = any;

/** Builds a variant's text for one task. `model` is the id in full, such as `anthropic:claude-haiku-5-5`. */
export type PromptFunction = (context: { model: string; vars: Vars }) => string;

/** What a system prompt is made from. No sections and no host means no system prompt. */
export interface Variant {
  host?: readonly Section[];
  /** The host sections to drop, in place of the default list. */
  replace?: readonly string[];
  sections?: readonly Section[];
  /** By model family. Null gives that family the variant with no notes. */
  notes?: Readonly<Record<string, string | null>>;
  guard?: Guard;
  guidance?: Guidance;
  /** Default true. */
  subagentBlock?: boolean;
  /** How Claude Code is given the variant. */
  deliver?: Delivery;
  /** The prompt file's front matter, delimiters included. Only Claude Code is ever sent it. */
  frontMatter?: string;
  /** @internal The prompt file or module, as the suite names it. */
  file?: string;
  /** @internal A Claude Code plugin or project, in place of any text. */
  bundle?: Bundle;
  /** @internal Gives the text, in place of `sections`. */
  build?(modelId: string, task: Task): string;
  /** @internal What `build` gives for the suite's models and tasks, where its sections must be known. */
  builds?: readonly string[];
  /** @internal Its text has `{{name}}` to fill in. This is where it says so. */
  template?: Place;
}

export const CONTEXT_TYPES = [
  "date",
  "cwd",
  "agents-md-missing",
  "todos-pending",
  "external-file-modified",
  "plan-mode-active",
  "no-test-yet",
] as const;
export type ContextType = (typeof CONTEXT_TYPES)[number];

export interface Reminder {
  place: "after" | "before" | "system";
  /** Default `reminder`. */
  tag?: string;
  /** Default 1. */
  every?: number;
  /** Default 1. */
  from?: number;
  /** With `place: system`, shown for its own turn only. */
  clear?: boolean;
  text?: string;
  repeat?: "prompt";
  context?: "all" | readonly ContextType[];
}

/** Times are milliseconds since 1970. */
export interface ContextState {
  /** YYYY-MM-DD, or a full ISO time, which is then also "now" for `lastTest`. */
  date?: string;
  cwd?: string;
  mode?: string;
  /** `unreadable` holds the reason why a todos file gave no list; that part is then left out with a warning. */
  todos?: readonly Todo[] | { unreadable: string };
  /** Files that the model has read: the mtime then, and now (null when the file is gone). */
  files?: readonly { path: string; readMtime: number; mtime: number | null }[];
  edits?: number;
  lastTest?: number;
  /** Names at the root of the workspace. A task's `workspace` supplies them. */
  rootFiles?: readonly string[];
}

export interface TaskTurn {
  /** Absent on a turn that only gives a directive. */
  user?: string;
  images?: readonly Picture[];
  /** A model writes it as the conversation goes, and `user` is a stand-in. */
  simulated?: boolean;
  tags: readonly string[];
  rules: readonly Rule[];
  directive?: string;
  /** Takes over from this turn on. */
  model?: Model;
  /** Laid over the state so far, key by key, from this turn on. */
  state?: ContextState;
  /** What the system prompt should hold or lack at this turn, and whether the turn should be blocked. */
  expect?: { includes?: readonly string[]; excludes?: readonly string[]; blocked?: boolean };
}

export interface Probe {
  id: string;
  user: string;
  /** Asked after this many turns, scripted ones included; 0 is before any. Depths past the end are left out. */
  at: readonly number[];
  tags: readonly string[];
  rules: readonly Rule[];
}

export interface PastTurn {
  user: string;
  /** The tool calls and results that came before `assistant`. */
  steps?: readonly Message[];
  /** Empty where the turn ended with a tool's result. */
  assistant: string;
}

/**
 * Answers one call of a tool with text, or with a value that is sent as JSON. `state` starts empty in each
 * conversation, and all of its tools share it. `signal` fires on a timeout or an interruption.
 */
export type ToolFunction = (
  input: Vars,
  context: { vars: Vars; task: string; state: Vars; signal: AbortSignal },
) => unknown;

/** One of the suite's own tools. A call gets the first of `results` that fits it, or else goes to `code`. */
export interface OwnTool {
  spec: ToolSpec;
  results: readonly { when?: Record<string, unknown>; result?: unknown }[];
  code?: {
    run: ToolFunction;
    fingerprint: string;
    /** The files in which it is written. */
    entries: readonly string[];
    isInline: boolean;
    /** By full path. */
    watch?: readonly string[];
    /** It reads files that can't be followed, and has no `watch`. */
    isUntraced: boolean;
    /** As in `ModuleFiles`. */
    fromCwd: readonly string[];
  };
}

export interface Simulation {
  brief: string;
  model: Model;
}

export interface Task {
  id: string;
  tags: readonly string[];
  vars?: Readonly<Record<string, unknown>>;
  rules: readonly Rule[];
  history: readonly PastTurn[];
  turns: readonly TaskTurn[];
  probes: readonly Probe[];
  rotate: boolean;
  state?: ContextState;
  workspace?: Workspace;
  expose: "tools" | "inline";
  edits: boolean;
  tools?: readonly OwnTool[];
  /** A digest of those that are the task's own, and so part of what it asks. */
  addedTools?: string;
  simulate?: Simulation;
  /** `fileModel` is a model that only the agent file's front matter names. */
  subagent?: { prompt: string; model?: Model; fileModel?: string };
}

/** Replacements for default wording, by the keys of `DEFAULT_TEXTS`. */
export type Texts = Readonly<Record<string, string>>;

/** @internal What a suite gives every arm that runs on a host. */
export interface HostAccess {
  /** Beyond those that read. */
  tools: readonly string[];
  /** Some variant is a plugin or a project. */
  hasBundle: boolean;
  hasProject: boolean;
}

/** All that decides what an arm sends. */
export interface Setup {
  model: Model;
  variant: Variant;
  reminders: readonly Reminder[];
  texts: Texts;
  /** @internal */
  host?: HostAccess;
  /** @internal Of an earlier arm: by id, the tasks that had other `vars`, tools or another subagent prompt. */
  tasks?: ReadonlyMap<string, Task>;
}

/** One turn of a conversation, as far as it can be known before any reply. */
export interface Step {
  /** `scripted` carries its own reply. `blocked` sends nothing. A live step with `probe` stays out of the history. */
  kind: "scripted" | "live" | "blocked";
  number: number;
  probe?: string;
  origin?: number;
  typed: string;
  simulated?: boolean;
  tags: readonly string[];
  /** The task's and the turn's own; the suite's rules apply as well. */
  rules: readonly Rule[];
  model: Model;
  system?: string;
  /** The user's message as sent, then any system-role reminder, then a scripted reply. */
  messages: Message[];
  reminders: readonly string[];
  /** The bytes of the system prompt, then of all that was added to what was typed. */
  sections: readonly BudgetSection[];
  /** Why the turn is blocked. */
  question?: string;
  builtAsExpected?: boolean;
}

export interface Script {
  /** @internal What a host adds to the first request from the variant's and the workspace's files. */
  hostSections?: readonly BudgetSection[];
  steps: Step[];
  /** All that are offered: the workspace's, then those of `ownTools`. */
  tools?: readonly ToolSpec[];
  ownTools?: readonly OwnTool[];
  warnings: readonly string[];
}
