import type { ArmRef, ArmReport, Passes, Report } from "../../analysis/report.js";
import type { Details, Example } from "../../analysis/report-details.js";
import type { Score } from "../../core/rule.js";
import type { Message, Turn } from "../../core/transcript.js";
import type { NextStep } from "../../wording/next-steps.js";
import type { Block, Section } from "../document.js";

/** A key of `StoredEvidence.texts`. Text that recurs, such as a system prompt, is stored once. */
export type TextId = number;

/** A stretch of a reply that broke a rule. */
export type Mark = [start: number, end: number, rule: string];

export interface StoredCall {
  id: string;
  name: string;
  /** JSON. */
  input: TextId;
}

export interface StoredMessage {
  role: Message["role"];
  content: TextId;
  marks?: Mark[];
  toolCalls?: StoredCall[];
  toolCallId?: string;
  isError?: boolean;
  clear?: boolean;
  source?: string;
}

export interface StoredTurn extends Pick<Turn, "number" | "probe" | "model" | "reason" | "words" | "simulated"> {
  /** Left out when `ok`. */
  status?: Turn["status"];
  /** Never reached, through an earlier reply's own failure, and so counted as a failure. */
  cutOff?: true;
  typed: TextId;
  pictures?: { file: string; digest: string }[];
  system?: TextId;
  toolsOffered?: true;
  messages: StoredMessage[];
  reminders?: TextId[];
  /** JSON lists, of tags and of rule ids, since most turns have the same ones. */
  tags: TextId;
  passed: TextId;
  /** The rules that failed or errored. */
  problems?: Pick<Score, "rule" | "outcome" | "evidence">[];
  picks?: Turn["picks"];
}

export interface StoredConversation {
  /** An index of `StoredEvidence.arms`. */
  arm: number;
  task: string;
  repeat: number;
  system?: TextId;
  /** JSON. */
  tools?: TextId;
  workspace?: "clean" | "foreign";
  /** Some of its text was too long to keep whole. */
  shortened?: true;
  turns: StoredTurn[];
}

export interface ConversationCount {
  all: number;
  failing: number;
}

export interface StoredEvidence {
  arms: ArmRef[];
  texts: Record<TextId, string>;
  /** Data URLs, by digest. One is absent where there was no room, or its file has changed. */
  pictures?: Record<string, string>;
  conversations: StoredConversation[];
  seen: ConversationCount;
  leftOut: ConversationCount;
}

export type PageArm = Omit<ArmReport, "tasks" | "setup">;

export interface Figures {
  report: Omit<Report, "arms"> & { arms: PageArm[] };
  /** Those of a baseline report that the report's arms are compared with. */
  earlierArms: PageArm[];
  details: Omit<Details, "examples">;
  /** As in the other formats. */
  scope: string;
  perReply: Section[];
  counts: Block[];
  next: NextStep[];
  /** For the first of the gate's failures, in their order. */
  examples: (Example | null)[];
}

/** One task's passed and scored replies under one arm, by metric. */
export type MetricCounts = Record<string, Passes>;

/** For each task that the page holds, an index of `counts` for each of `earlierArms` and then of the report's arms. */
export interface TaskCounts {
  /** Most tasks have the same few. */
  counts: MetricCounts[];
  tasks: [task: string, counts: (number | null)[]][];
}

/** What the page is given, each part as JSON in a script element of its own. */
export interface PageData {
  figures: Figures;
  evidence: StoredEvidence;
  tasks: TaskCounts;
}
