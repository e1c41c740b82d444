import { remembered } from "../core/memo.js";
import type { Turn } from "../core/transcript.js";
import { type Series, seriesFor } from "./series.js";

/** The replies to one question, by the depth at which it was asked. */
export type ByDepth = Map<number, Series>;

/** The passes and failures of one rate, by how deep in a conversation each reply was. */
export class DepthTally {
  readonly turns: ByDepth = new Map();
  readonly probes = new Map<string, ByDepth>();
  readonly allProbes: ByDepth = new Map();
  readonly rotated = new Map<number, ByDepth>();

  add({ number, probe, origin }: Turn, task: number, passed: boolean): void {
    seriesFor(probe === undefined ? this.turns : this.allProbes, number).add(task, passed);
    if (probe !== undefined) seriesFor(remembered(this.probes, probe, newByDepth), number).add(task, passed);
    if (origin !== undefined) seriesFor(remembered(this.rotated, origin, newByDepth), number).add(task, passed);
  }
}

const newByDepth = (): ByDepth => new Map();
