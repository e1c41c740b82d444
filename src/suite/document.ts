import type { Place } from "../core/errors.js";

export type Path = readonly (string | number)[];

/** Parsed data that remembers where each part was written. */
export interface Document {
  file: string;
  data: unknown;
  place(path: Path): Place;
  /** A number or boolean as it was typed, such as `1.10`. */
  written?(path: Path): string | undefined;
}
