import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Recorded, readRecorded } from "../logs/read.js";

const fileIn = (folder: string): string => join(folder, "transcripts.jsonl");

/** A committed baseline, and the report of `compare`, hold figures alone. */
export function hasTranscripts(folder: string): boolean {
  return existsSync(fileIn(folder));
}

/** A report folder's conversations. There are none where the file is missing, or the run got no reply. */
export async function* readTranscripts(
  folder: string,
  onWarning: (message: string) => void = () => {},
): AsyncGenerator<Recorded> {
  if (hasTranscripts(folder) && statSync(fileIn(folder)).size > 0)
    yield* readRecorded([fileIn(folder)], { reminderTags: [], onWarning });
}
