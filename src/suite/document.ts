import type { LineCounter } from "yaml";
import { InputError, type Place, type Problem } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";

export type Path = readonly (string | number)[];

/** Parsed data that remembers where each part was written. */
export interface Document {
  file: string;
  data: unknown;
  place(path: Path): Place;
  /** A number or boolean as it was typed, such as `1.10`. */
  written?(path: Path): string | undefined;
  /** What is valid, but probably not what its author meant. */
  doubts?: readonly Problem[];
  /** It was given as an object, so `file` can't be read to get it again. */
  isObject?: boolean;
}

export type PlaceAt = (offset: number) => Place;

/** @internal */
export function placeIn(file: string, lines: LineCounter, offset: number): Required<Place> {
  const { line, col } = lines.linePos(offset);
  return { file, line: Math.max(line, 1), column: Math.max(col, 1) };
}

export function tooDeep(place: Place): InputError {
  return new InputError(`is nested more than ${LIMITS.nesting} levels deep, which is the limit. Flatten it.`, place);
}
