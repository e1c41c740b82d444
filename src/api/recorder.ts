import type { Report } from "../analysis/report.js";
import type { ReportInput } from "../analysis/report-input.js";
import { createTally, type Tally } from "../analysis/tally.js";
import { InputError } from "../core/errors.js";
import { armKey, replyText, type ScoredTrial, type Transcript, type Turn } from "../core/transcript.js";
import { TranscriptLines } from "../logs/write.js";
import { type Analysis, buildReport } from "../report/build.js";
import { scoreRows, scoresHeader } from "../report/csv.js";
import { Evidence } from "../report/html/evidence.js";
import type { SessionOutcome } from "../run/session.js";
import type { OrderedFile } from "../store/ordered-file.js";
import { ReportFolder } from "../store/report-folder.js";
import { checkedOut } from "../suite/git-history.js";
import type { Suite } from "../suite/types.js";
import { publish } from "./publish.js";
import { exitCodeOf, type Result } from "./result.js";
import type { OutputOptions, ScoredConversation } from "./types.js";

export interface RecorderSettings {
  name: string;
  commit: Report["commit"];
  probes: boolean;
  mustPassTasks: readonly string[];
}

/** Takes scored trials as they finish: counts them, writes them out, and keeps no more than a report needs. */
export class Recorder {
  readonly tally: Tally;
  readonly folder?: ReportFolder;
  /** A call failed, or a rule could not be decided, so the figures lack something that was planned. */
  hasGaps = false;
  /** The arms whose own code crashed. That is a gap too, except in the earlier side of a gated pair. */
  private readonly crashed = new Set<string>();
  private readonly files?: { transcripts: OrderedFile; scores: OrderedFile; evidence: Evidence };
  private readonly settings: RecorderSettings;
  private readonly onConversation: OutputOptions["onConversation"];
  private readonly lines = new TranscriptLines();
  private count = 0;
  private fresh?: { file: OrderedFile; lines: TranscriptLines; count: number };

  constructor(settings: RecorderSettings, { out, write = true, onConversation }: OutputOptions) {
    if (!write && out !== undefined) throw new InputError("`out` names a folder, so it can't go with `write: false`.");
    this.settings = settings;
    this.onConversation = onConversation;
    this.tally = createTally(settings.mustPassTasks);
    this.folder = write ? new ReportFolder(settings.name, out) : undefined;
    this.files = this.folder && {
      transcripts: this.folder.stream("transcripts.jsonl", "", (draft, index) => this.lines.complete(draft, index)),
      scores: this.folder.stream("scores.csv", scoresHeader(settings)),
      evidence: new Evidence(),
    };
  }

  /** One round. In the files, its trials follow those of the rounds before. */
  async record(round: AsyncIterable<ScoredTrial>): Promise<void> {
    const first = this.count;
    for await (const { index, transcript, hashes } of round) {
      this.count++;
      this.tally.add(transcript, hashes);
      this.hasGaps ||= transcript.turns.some(isGap);
      if (transcript.turns.some(({ crashed }) => crashed)) this.crashed.add(armKey(transcript));
      const began = transcript.turns.some(({ scores }) => scores.length > 0);
      this.files?.transcripts.put(first + index, began ? this.lines.draft(first + index, transcript, hashes) : "");
      this.files?.scores.put(first + index, began ? scoreRows(transcript, this.settings) : "");
      if (began) this.files?.evidence.add(transcript);
      if (began && this.onConversation) await this.onConversation(forCaller(transcript));
    }
  }

  /** A draw that was made to confirm a suspect is kept to be read, and is in no figure. */
  keepFreshDraw({ transcript, hashes }: ScoredTrial): void {
    if (!this.folder || !transcript.turns.some(({ scores }) => scores.length > 0)) return;
    this.fresh ??= { file: this.folder.stream("confirmations.jsonl"), lines: new TranscriptLines(), count: 0 };
    const { file, lines } = this.fresh;
    const index = this.fresh.count++;
    file.put(index, lines.complete(lines.draft(index, transcript, hashes), index));
  }

  /** May be called after any round. `isWhole` is false where some planned trial was never made. */
  analyse(setup: Omit<ReportInput, "tally" | "complete">, isWhole: boolean): Analysis {
    // A shard has no gated pairs, so the earlier code is known as the extra arms that are not today's.
    const noise = setup.pairs?.flatMap(({ gated, candidate }) => (gated ? [] : candidate)) ?? [];
    const todays = [...noise, ...(setup.reruns?.map(({ arm }) => arm) ?? [])].map(armKey);
    const isEarlier = (key: string): boolean => !todays.includes(key) && !!setup.extraArms?.map(armKey).includes(key);
    const complete = isWhole && !this.hasGaps && [...this.crashed].every(isEarlier);
    return buildReport({ ...setup, tally: this.tally, complete });
  }

  /** Writes the folder, if there is to be one. */
  finish({ report, details }: Analysis, outcome: Partial<SessionOutcome>, baseline?: Report): Result {
    const { folder, files } = this;
    report.commit = this.settings.commit;
    if (outcome.activity) details.activity = outcome.activity;
    if (folder && files) publish(folder, report, details, files.evidence, baseline);
    const exitCode = exitCodeOf(report, outcome.wasInterrupted);
    return { report, details, directory: folder?.path ?? "", stops: outcome.stops ?? [], exitCode };
  }

  close(): void {
    this.folder?.close();
  }
}

/** @internal */
export function recorderSettings({ name, file, tasks, gate }: Suite): RecorderSettings {
  return {
    name,
    commit: checkedOut(file),
    probes: tasks.some(({ probes }) => probes.length > 0),
    mustPassTasks: gate.mustPass.tasks,
  };
}

function isGap({ status, scores, picks, crashed }: Turn): boolean {
  if (crashed) return false;
  const isError = ({ outcome }: { outcome: string }): boolean => outcome === "error";
  return status === "error" || scores.some(isError) || picks?.some(isError) === true;
}

/** A copy, since turns share their messages with other trials. */
function forCaller({ model, variant, reminder, task, repeat, system, turns }: Transcript): ScoredConversation {
  const shown = turns.map((turn) => {
    const { number, probe, typed: question, status, reason, messages, scores, usage, cost, milliseconds } = turn;
    return {
      number,
      probe,
      question,
      reply: replyText(turn),
      status,
      reason,
      messages,
      scores,
      usage,
      cost,
      milliseconds,
    };
  });
  return { model, variant, reminder, task, repeat, system, turns: structuredClone(shown) };
}
