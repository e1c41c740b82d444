import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { importOptional } from "./packages.js";

/** As much of promptfoo's API as we call. It is optional and large, so its own types are not imported. */
export interface Promptfoo {
  BaseAssertionTypesSchema: { options: readonly string[] };
  assertions: { runAssertions(input: { prompt: string; providerResponse: object; test: object }): Promise<Grade> };
  cache: { withCacheEnabled<Result>(enabled: boolean, work: () => Promise<Result>): Promise<Result> };
  loadApiProvider(id: string, context: { basePath: string; options: { config: object } }): Promise<PromptfooProvider>;
}

export interface Grade {
  pass: boolean;
  score: number;
  reason: string;
  namedScores?: Record<string, number>;
  componentResults?: Grade[];
  metadata?: { graderError?: boolean };
}

export interface PromptfooProvider {
  config?: Record<string, unknown>;
  callApi(prompt: string, context: object, options: { abortSignal: AbortSignal }): Promise<PromptfooResponse>;
  cleanup?(): void | Promise<void>;
}

export interface PromptfooResponse {
  output?: unknown;
  error?: string;
  finishReason?: string;
  isRefusal?: boolean;
  cost?: number;
  cached?: boolean;
  tokenUsage?: {
    prompt?: number;
    completion?: number;
    total?: number;
    completionDetails?: { cacheReadInputTokens?: number; cacheCreationInputTokens?: number };
  };
  metadata?: { http?: { status?: number; headers?: Record<string, string> }; [key: string]: unknown };
}

/** promptfoo takes these from the environment alone. They keep replies off its servers, and its log off stdout. */
const QUIET_SETTINGS = [
  "PROMPTFOO_DISABLE_TELEMETRY",
  "PROMPTFOO_DISABLE_UPDATE",
  "PROMPTFOO_DISABLE_SHARING",
  "PROMPTFOO_DISABLE_REMOTE_GENERATION",
  "PROMPTFOO_DISABLE_DEBUG_LOG",
  "PROMPTFOO_LOG_TO_STDERR",
];

export function importPromptfoo(neededBy: string): Promise<Promptfoo> {
  for (const name of QUIET_SETTINGS) process.env[name] ??= "true";
  return importOptional("promptfoo", neededBy);
}

/** The files that a provider's id names, as `file://agent.mjs:call` and `exec:python agent.py` do. */
export function scriptsIn(id: string): string[] {
  const whole = /^file:\/\/(.+?)(?::[\w$.]+)?$/s.exec(id)?.[1];
  const paths = whole ? [whole] : (id.replaceAll("file://", "").match(/[^\s:"']+\.[a-z]\w*/g) ?? []);
  return paths.filter((path) => existsSync(path) && statSync(path).isFile()).map((path) => resolve(path));
}
