/** A text that several conversations may use, and that takes room only once. */
export interface SharedText {
  id: number;
  text: string;
  bytes: number;
}

export interface Candidate {
  /** Its place in the order of arrival. */
  order: number;
  arm: number;
  task: string;
  repeat: number;
  /** The rules that it failed. */
  broken: string[];
  hasError: boolean;
  json: string;
  bytes: number;
  texts: SharedText[];
}

export interface Choice {
  conversations: Candidate[];
  texts: Set<SharedText>;
  bytes: number;
}

/** What is most worth reading and fits in `room` bytes. Each task that is kept also takes `bytesPerTask`. */
export function chooseConversations(candidates: readonly Candidate[], room: number, bytesPerTask: number): Choice {
  // First repeats first, so that what is kept covers as many tasks as it can.
  const queue = candidates.toSorted((a, b) => a.repeat - b.repeat || a.order - b.order);
  const kept = new Set<Candidate>();
  const texts = new Set<SharedText>();
  const repeatsByTask = new Map<string, Set<number>>();
  const arms = new Set<number>();
  const armRules = new Set<string>();
  let bytes = 0;

  function keepIfRoom(candidate: Candidate): void {
    const repeats = repeatsByTask.get(candidate.task);
    let cost = candidate.bytes + (repeats ? 0 : bytesPerTask + Buffer.byteLength(candidate.task));
    for (const text of candidate.texts) if (!texts.has(text)) cost += text.bytes;
    if (bytes + cost > room) return;
    bytes += cost;
    kept.add(candidate);
    for (const text of candidate.texts) texts.add(text);
    for (const rule of candidate.broken) armRules.add(`${candidate.arm} ${rule}`);
    arms.add(candidate.arm);
    repeatsByTask.set(candidate.task, (repeats ?? new Set<number>()).add(candidate.repeat));
  }

  const priorities: ((candidate: Candidate) => boolean)[] = [
    // A rare failure must not be crowded out by a common one.
    ({ arm, broken }) => broken.some((rule) => !armRules.has(`${arm} ${rule}`)),
    ({ arm }) => !arms.has(arm),
    ({ broken }) => broken.length > 0,
    ({ task, repeat }) => repeatsByTask.get(task)?.has(repeat) ?? false,
    ({ hasError }) => hasError,
    () => true,
  ];
  for (const isNext of priorities) {
    for (const candidate of queue) if (!kept.has(candidate) && isNext(candidate)) keepIfRoom(candidate);
  }
  return { conversations: candidates.filter((candidate) => kept.has(candidate)), texts, bytes };
}
