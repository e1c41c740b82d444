import { closeSync, mkdtempSync, openSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { remembered } from "../core/memo.js";
import { armKey, replyText, type Transcript } from "../core/transcript.js";
import { type Recording, Recordings } from "../plan/recordings.js";
import { comparesArms, isPairwise, matchWithin } from "../plan/rivalry.js";
import { readAt, writeAll } from "../store/durable.js";
import { allRules } from "../suite/rules.js";
import { describeUnmatched, noSecondDraw } from "../wording/preferences.js";

/** Reads the logs into `recordings`, and gives each conversation those of the baseline arm that it is judged against. */
export async function* readWithRivals(recordings: Recordings, paths: readonly string[]): AsyncGenerator<Recording> {
  const { suite, fields } = recordings;
  if (!isPairwise(suite)) return yield* recordings.read(paths);
  const { preferences } = suite;
  const comparing = allRules(suite).find(comparesArms);
  const stored = new StoredReplies();
  try {
    // A log may hold its arms in any order, so all of it is read before any is judged.
    const firstPass = new Recordings(suite, fields);
    for await (const { transcript } of firstPass.read(paths)) stored.put(transcript);
    const matches = matchWithin(firstPass.arms.ids, firstPass.arms.baseline(suite));
    const baselines = new Map(matches.map(({ baseline, candidate }) => [armKey(candidate), armKey(baseline)]));
    let unmatched = 0;
    for await (const recording of recordings.read(paths)) {
      const { task, repeat } = recording.transcript;
      const arm = armKey(recording.transcript);
      const baseline = baselines.get(arm);
      const other = baseline ? stored.get(baseline, task, repeat) : comparing && stored.another(arm, task, repeat);
      if (baseline && !other) unmatched++;
      if (!baseline && !other && comparing) recordings.warnings.add(noSecondDraw(comparing.id));
      const lack = baseline ? "the baseline lacks this conversation" : "the baseline has no second repeat";
      const opponents = baseline && other ? [other] : [];
      yield { ...recording, rivals: { reference: other ?? lack, preferences, opponents } };
    }
    if (unmatched > 0) recordings.warnings.add(describeUnmatched(unmatched));
  } finally {
    stored.close();
  }
}

/** Questions and replies, kept in a temporary file so that memory holds only their places. */
class StoredReplies {
  private readonly folder = mkdtempSync(join(tmpdir(), "promptstat-replies-"));
  private readonly descriptor = openSync(join(this.folder, "replies"), "w+");
  /** By arm and task, and then by repeat. */
  private readonly places = new Map<string, Map<number, [offset: number, length: number]>>();
  private size = 0;

  put({ system: _, tools: __, ...transcript }: Transcript): void {
    const turns = transcript.turns.map((turn) => ({
      ...turn,
      messages: [{ role: "assistant", content: replyText(turn) }],
      reminders: [],
      scores: [],
    }));
    const bytes = Buffer.from(JSON.stringify({ ...transcript, turns }));
    writeAll(this.descriptor, bytes);
    const repeats = remembered(this.places, armKey(transcript) + transcript.task, () => new Map());
    repeats.set(transcript.repeat, [this.size, bytes.length]);
    this.size += bytes.length;
  }

  get(arm: string, task: string, repeat: number): Transcript | undefined {
    const place = this.places.get(arm + task)?.get(repeat);
    return place && JSON.parse(readAt(this.descriptor, ...place).toString());
  }

  /** The same repeat as a run would take, where the log has it. */
  another(arm: string, task: string, repeat: number): Transcript | undefined {
    const [one, two] = this.places.get(arm + task)?.keys() ?? [];
    const any = one === repeat ? two : one;
    return this.get(arm, task, repeat > 1 ? repeat - 1 : 2) ?? (any === undefined ? any : this.get(arm, task, any));
  }

  close(): void {
    closeSync(this.descriptor);
    rmSync(this.folder, { recursive: true, force: true });
  }
}
