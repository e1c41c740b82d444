export const EFFORTS = ["low", "medium", "high", "xhigh", "max"] as const;
export type Effort = (typeof EFFORTS)[number];

export interface Model {
  /** In full, such as `anthropic:claude-haiku-5-5`. */
  id: string;
  /** The prefix of its id. */
  provider: string;
  /** The id without its provider; empty for plain `local`. */
  name: string;
  /** What reports call it: the suite's `label`, else the id as it was written. */
  label: string;
  family?: string;
  baseUrl?: string;
  /** The environment variable that holds this server's key, in place of the provider's usual one. */
  apiKeyEnv?: string;
  /** Sent with each request. `env` names the variable that holds a value. */
  headers?: Record<string, string | { env: string }>;
  maxTokens: number;
  effort?: Effort;
  temperature?: number;
  /** Without tools, a workspace is put in the first message. */
  tools: boolean;
  /** @internal It is reached through a program that has tools of its own, and is handed the workspace itself. */
  isHost?: boolean;
  /** Passed as it is to a promptfoo provider, or added to an OpenAI-compatible request. */
  config?: Record<string, unknown>;
  /** @internal The user's own code answers. */
  app?: AppSource;
}

/** @internal Where an application is. Without `inline`, the model's name is its file. */
export interface AppSource {
  /** A function, or a whole provider, that a suite in code gave. */
  inline?: { value: unknown; print: { files: string[]; untraced: string[]; fromCwd: string[]; followed: boolean } };
  /** Where that function is in its suite's file, and the code as it was read. */
  inSuite?: { file: string; path: readonly (string | number)[]; sources: ReadonlyMap<string, string> };
  /** By full path. */
  watch?: string[];
  /** The suite's folder. */
  folder?: string;
  /** Of an earlier version: its git ref, and the folder that stands for the working directory. */
  at?: string;
  cwd?: string;
  /** The environment, as that version's suite left it. */
  env?(): Env;
  /** Sets an earlier version apart, where its fingerprint may not. */
  salt?: string;
}

/** @internal */
export const APP_PROVIDER = "app";

/** @internal Whether a model's id names the user's own code, for where a report or a file gives only the id. */
export function namesOwnCode(id: string): boolean {
  return id.trim().startsWith(`${APP_PROVIDER}:`);
}

/** @internal It is told each task's id and `vars`, and calls tools of its own. A user's `Provider` does neither. */
export function isApplication({ app }: Model): boolean {
  return app !== undefined && typeof app.inline?.value !== "object";
}

/** Tokens. The kinds don't overlap: `input` holds none that were read from or written to the prompt cache. */
export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** US dollars for a million tokens of each kind. */
export type Price = Record<keyof Usage, number>;

/** What a call costs in a batch, as a share of its direct price. */
export const BATCH_SHARE = 0.5;

export const NO_USAGE: Readonly<Usage> = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
  };
}

/** One unknown cost makes the sum unknown. */
export function addCost(a: number | null, b: number | null): number | null {
  return a === null || b === null ? null : a + b;
}

/** Environment variables: `process.env`, or what a caller gave in its place. */
export type Env = Readonly<Record<string, string | undefined>>;
