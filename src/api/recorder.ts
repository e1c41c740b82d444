import type { TaskHashes } from "../analysis/arm-tally.js";
import { createTally, type Tally } from "../analysis/tally.js";
import type { Transcript } from "../core/transcript.js";
import { transcriptLine } from "../logs/write.js";
import { scoreRows, scoresHeader } from "../report/csv.js";
import { Evidence } from "../report/html/evidence.js";
import type { OrderedFile } from "../store/ordered-file.js";
import type { ReportFolder } from "../store/report-folder.js";
import type { Suite } from "../suite/types.js";

/** Takes each scored trial as it finishes: counts it, writes it out, and keeps no more than a report needs. */
export class Recorder {
  readonly tally: Tally;
  readonly evidence = new Evidence();
  private readonly transcripts: OrderedFile;
  private readonly scores: OrderedFile;
  private readonly columns: { probes: boolean };

  constructor(folder: ReportFolder, { probes, mustPassTasks }: { probes: boolean; mustPassTasks: readonly string[] }) {
    this.columns = { probes };
    this.tally = createTally(mustPassTasks);
    this.transcripts = folder.stream("transcripts.jsonl");
    this.scores = folder.stream("scores.csv", scoresHeader(this.columns));
  }

  /** `index` is the trial's place in the files. One that never began is only counted. */
  add(index: number, transcript: Transcript, hashes: TaskHashes): void {
    this.tally.add(transcript, hashes);
    const neverBegan = transcript.turns.every(({ scores }) => scores.length === 0);
    this.transcripts.put(index, neverBegan ? "" : transcriptLine(transcript, hashes));
    this.scores.put(index, neverBegan ? "" : scoreRows(transcript, this.columns));
    if (!neverBegan) this.evidence.add(transcript);
  }
}

export function recorderSettings(suite: Suite): { probes: boolean; mustPassTasks: readonly string[] } {
  return { probes: suite.tasks.some(({ probes }) => probes.length > 0), mustPassTasks: suite.gate.mustPass.tasks };
}
