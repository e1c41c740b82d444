import type { Transcript, Turn } from "../core/transcript.js";

export const TRANSCRIPT_FORMAT_VERSION = 1;

export interface TrialHashes {
  taskHash: string;
  rulesHash: string;
  requestHash?: string;
}

/** A conversation as a log gives it, before the names that it lacks are filled in. */
export interface Conversation extends Partial<Omit<Transcript, "turns">> {
  turns: Turn[];
  hashes?: TrialHashes;
}

export interface Found {
  conversation: Conversation;
  line: number;
}

export function textOrNothing(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** A record that can't be read. The reader adds its file and line. */
export class BadRecord extends Error {}
