import type { Message } from "../../core/transcript.js";
import type { Vars } from "../../prompt/types.js";

export interface AppRequest {
  /** The variant's prompt. Absent where the suite gives none. */
  system?: string;
  /** The whole conversation, with the steps of earlier turns. The last user message is the one to answer. */
  messages: Message[];
  vars: Vars;
  /** The task's id. */
  task: string;
  /** Fires on a timeout or an interruption. */
  signal: AbortSignal;
}

/** A tool call that the application made. */
export interface AppStep {
  name: string;
  input?: unknown;
  result?: unknown;
  isError?: boolean;
  /** What the user was shown with the call. */
  text?: string;
}

export interface AppReply {
  text: string;
  /** Or the messages that hold the calls and results, or the AI SDK's steps. */
  steps?: readonly (AppStep | object)[];
  /** Tokens, over all of the turn's calls: `{ input, output }`, or as an SDK reports them. */
  usage?: object;
  /** US dollars, in place of the suite's `prices`. */
  cost?: number;
}

/** The user's own application, as a model. */
export type App = (request: AppRequest) => string | AppReply | Promise<string | AppReply>;
