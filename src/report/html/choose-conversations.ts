import type { StoredConversation } from "./page-data.js";

/** A text that several conversations may use, and that takes room only once. */
export interface SharedText {
  id: number;
  text: string;
  bytes: number;
}

export interface Candidate {
  conversation: StoredConversation;
  texts: SharedText[];
  /** The rules that it failed. */
  broken: string[];
  hasError: boolean;
  /** Without its texts. */
  bytes: number;
}

export interface Choice {
  candidates: Candidate[];
  texts: Iterable<SharedText>;
  bytes: number;
}

/** What is most worth reading and fits in `room` bytes. */
export function chooseConversations(candidates: readonly Candidate[], room: number): Choice {
  const kept = new Set<Candidate>();
  const texts = new Set<SharedText>();
  const rulesByArm = new Map<number, Set<string>>();
  const repeatsByTask = new Map<string, number[]>();
  let bytes = 0;

  function keepIfRoom(candidate: Candidate): void {
    let cost = candidate.bytes;
    for (const text of candidate.texts) if (bytes + cost <= room && !texts.has(text)) cost += text.bytes;
    if (bytes + cost > room) return;
    bytes += cost;
    kept.add(candidate);
    for (const text of candidate.texts) texts.add(text);
    const { arm, task, repeat } = candidate.conversation;
    const rules = rulesByArm.get(arm) ?? new Set();
    for (const rule of candidate.broken) rules.add(rule);
    rulesByArm.set(arm, rules);
    const repeats = repeatsByTask.get(task) ?? [];
    if (!repeats.includes(repeat)) repeats.push(repeat);
    repeatsByTask.set(task, repeats);
  }

  const priorities: ((candidate: Candidate) => boolean)[] = [
    // A rare failure must not be crowded out by a common one.
    ({ conversation, broken }) => broken.some((rule) => !rulesByArm.get(conversation.arm)?.has(rule)),
    ({ conversation }) => !rulesByArm.has(conversation.arm),
    ({ broken }) => broken.length > 0,
    // The same trial under another arm, to be read beside a failure.
    ({ conversation }) => repeatsByTask.get(conversation.task)?.includes(conversation.repeat) ?? false,
    ({ hasError }) => hasError,
    () => true,
  ];
  // First repeats first, so that what is kept covers as many tasks as it can.
  const queue = candidates.toSorted((a, b) => a.conversation.repeat - b.conversation.repeat);
  for (const isNext of priorities) {
    for (const candidate of queue) if (isNext(candidate) && !kept.has(candidate)) keepIfRoom(candidate);
  }
  return { candidates: candidates.filter((candidate) => kept.has(candidate)), texts, bytes };
}
