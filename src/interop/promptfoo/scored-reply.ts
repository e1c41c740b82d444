import type { Score } from "../../core/rule.js";
import { replyText, type Turn, type TurnStatus } from "../../core/transcript.js";

/** What the provider hands to assertions for each turn, as `metadata.promptstat.turns`. */
export interface ScoredReply {
  turn: number;
  probe?: string;
  user: string;
  reply: string;
  status: TurnStatus;
  scores: Score[];
}

export function toScoredReply(turn: Turn): ScoredReply {
  const { number, probe, typed, status, scores } = turn;
  return { turn: number, probe, user: typed, reply: replyText(turn), status, scores };
}
