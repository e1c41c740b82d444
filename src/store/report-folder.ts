import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError, messageOf } from "../core/errors.js";
import { isRunning } from "./durable.js";
import { OrderedFile } from "./ordered-file.js";

export const REPORTS_ROOT = "reports";

/** Every file that some kind of report has. Those that a new report lacks are removed, so that none is stale. */
const REPORT_FILES = [
  "transcripts.jsonl",
  "confirmations.jsonl",
  "scores.csv",
  "summary.csv",
  "budget.csv",
  "comparisons.csv",
  "shard.json",
  "junit.xml",
  "report.md",
  "report.html",
  "report.json",
] as const;
export type ReportFile = (typeof REPORT_FILES)[number];

const DRAFTS = /^\.draft-(\d+)-\w+$/;

/** Files are drafted in a hidden folder and moved into place at the end, `report.json` last: none is ever half written. */
export class ReportFolder {
  readonly path: string;
  private readonly drafts: string;
  private readonly isNew: boolean;
  private readonly streams: OrderedFile[] = [];

  /** Opened before the run, so that a folder which can't be written costs nothing. */
  constructor(suiteName: string, out?: string) {
    const wanted = resolve(out ?? join(REPORTS_ROOT, safeName(suiteName)));
    try {
      const created = mkdirSync(wanted, { recursive: true });
      this.isNew = out === undefined || created !== undefined;
      this.path = out === undefined ? makeDatedFolder(wanted) : wanted;
      removeAbandonedDrafts(this.path);
      this.drafts = mkdtempSync(join(this.path, `.draft-${process.pid}-`));
    } catch (error) {
      throw new InputError(`can't hold the report (${messageOf(error)}). Choose another folder with --out.`, {
        file: wanted,
      });
    }
  }

  stream(name: ReportFile, header?: string, complete?: (text: string, index: number) => string): OrderedFile {
    const file = new OrderedFile(join(this.drafts, name), header, complete);
    this.streams.push(file);
    return file;
  }

  write(name: ReportFile, content: string): void {
    writeFileSync(join(this.drafts, name), content);
  }

  writePieces(name: ReportFile, pieces: Iterable<string>): void {
    const file = this.stream(name);
    let index = 0;
    for (const piece of pieces) file.put(index++, piece);
  }

  publish(): void {
    for (const stream of this.streams) stream.finish();
    for (const name of REPORT_FILES) {
      if (existsSync(join(this.drafts, name))) renameSync(join(this.drafts, name), join(this.path, name));
      // Replies may have cost money, so they go only when others take their place.
      else if (name !== "transcripts.jsonl") rmSync(join(this.path, name), { force: true });
    }
  }

  /** Leaves nothing behind that was not published. */
  close(): void {
    for (const stream of this.streams) stream.close();
    rmSync(this.drafts, { recursive: true, force: true });
    if (this.isNew && readdirSync(this.path).length === 0) rmdirSync(this.path);
  }
}

export function safeName(name: string): string {
  return (
    name
      .replace(/[^\p{L}\p{N}_.-]+/gu, "-")
      .replace(/^[.-]+/, "")
      .slice(0, 60) || "suite"
  );
}

function makeDatedFolder(parent: string): string {
  const stamp = new Date().toISOString().slice(0, 19).replace("T", "-").replaceAll(":", "");
  for (let copy = 1; ; copy++) {
    const path = join(parent, copy === 1 ? stamp : `${stamp}-${copy}`);
    if (mkdirSync(path, { recursive: true }) !== undefined) return path;
  }
}

function removeAbandonedDrafts(folder: string): void {
  for (const name of readdirSync(folder)) {
    const owner = DRAFTS.exec(name)?.[1];
    if (owner !== undefined && !isRunning(Number(owner))) rmSync(join(folder, name), { recursive: true, force: true });
  }
}
