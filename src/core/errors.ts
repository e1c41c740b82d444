import { isAbsolute, relative } from "node:path";
import { remembered } from "./memo.js";

/** Lines and columns count from 1. */
export interface Place {
  file: string;
  line?: number;
  column?: number;
}

export interface Problem {
  place?: Place;
  /** The cause, then the way out. */
  message: string;
}

const MOST_PROBLEMS_SHOWN = 50;
const MOST_REPEATS = 3;

/** Something that the user can mend: bad usage, a bad file or a missing package. The CLI exits 2. */
export class InputError extends Error {
  override readonly name = "InputError";
  readonly problems: readonly Problem[];

  constructor(problems: string | readonly Problem[], place?: Place) {
    const list = typeof problems === "string" ? [{ place, message: problems }] : problems;
    const lines = list.slice(0, MOST_PROBLEMS_SHOWN).map(describeProblem);
    if (list.length > lines.length) lines.push(`…and ${list.length - lines.length} more.`);
    super(lines.join("\n"));
    this.problems = list;
  }
}

/** What is wrong in many places of one file is said at the first. */
export function withoutRepeats(problems: readonly Problem[]): Problem[] {
  const keyOf = ({ place, message }: Problem): string => `${place?.file}\n${message}`;
  const alike = new Map<string, Problem[]>();
  for (const problem of problems) remembered(alike, keyOf(problem), () => []).push(problem);
  return problems.flatMap((problem) => {
    const same = alike.get(keyOf(problem)) ?? [];
    if (same.length <= MOST_REPEATS || problem.place?.line === undefined) return problem;
    if (problem !== same[0]) return [];
    const lines = same.slice(1, MOST_REPEATS + 1).map(({ place }) => place?.line);
    const more = same.length - 1 > lines.length ? ` and ${same.length - 1 - lines.length} more` : "";
    return { ...problem, message: `${problem.message} The same goes for lines ${lines.join(", ")}${more}.` };
  });
}

/** A call was not made because the run, or its model's part of it, is ending. The turn is unreached, not an error. */
export class RunStopped extends Error {
  override readonly name = "RunStopped";
}

export function describeProblem({ place, message }: Problem): string {
  if (!place) return message;
  const where = [displayPath(place.file), place.line, place.column].filter((part) => part !== undefined);
  return `${where.join(":")}  ${message}`;
}

/** A path as the user would type it from the working directory. */
export function displayPath(path: string): string {
  if (!isAbsolute(path)) return path;
  const near = relative(process.cwd(), path);
  return near.startsWith("../..") ? path : near || ".";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

export const EXIT = { ok: 0, gateFailed: 1, badInput: 2, incomplete: 3, interrupted: 130 } as const;

/** Throws if one of these options is given, and names it by its flag. `when` follows "has no effect". */
export function refuseUnused<Options>(
  options: Options,
  names: readonly (keyof Options & string)[],
  when: string,
): void {
  const flag = names.find((name) => options[name] !== undefined)?.replace(/[A-Z]/g, "-$&");
  if (flag) throw new InputError(`--${flag.toLowerCase()} has no effect ${when}. Remove it.`);
}

export function refuseNewer(version: number | undefined, knownVersion: number, place: Place): void {
  if (version !== undefined && version > knownVersion)
    throw new InputError(unreadVersion(version, knownVersion), place);
}

/** Why a file or a line can't be read, and the way out. */
export function unreadVersion(version: number | string, knownVersion: number): string {
  return `has format version ${version}, and this promptstat reads up to ${knownVersion}. Upgrade promptstat.`;
}
