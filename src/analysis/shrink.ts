/** The search for a shorter prompt. It only proposes: what it finds is confirmed by the gate, on other tasks. */

import { remembered } from "../core/memo.js";
import { ADHERENCE } from "../core/metric.js";
import type { Transcript } from "../core/transcript.js";
import { sum } from "../stats/moments.js";
import { type Counts, stratifiedP } from "../stats/same-tasks.js";
import { repliesByRule } from "./arm-tally.js";
import type { Passes, Shrink } from "./report.js";

// A section kept by mistake costs some bytes, and one cut by mistake changes behaviour, so these lean toward keeping.
/** A cut is given up as soon as some rule has fallen with this p, corrected for the number of rules. */
const HOPELESS = 0.005;
/** A rule whose own p is under this gets more draws, and at the last look keeps its sections. */
const SUSPICIOUS = { whileDrawing: 0.25, atLast: 0.1 };
/** For the rules that name none of the sections, shared among them. */
const SIDE_EFFECT = 0.04;
/** Replies on which a section's own rule is decided before the section may go: wanted, and at the least. */
const REPLIES = { wanted: 40, fewest: 6 };
const FIRST_TASKS = 4;
const MOST_DOUBLINGS = 6;

export interface Candidate {
  id: string;
  bytes: number;
  /** The rules that name it. */
  rules: readonly string[];
}

export interface Draws {
  task: string;
  repeats: readonly [first: number, last: number];
}

export interface Searcher {
  /** In a random order. */
  tasks: readonly string[];
  repeats: number;
  /** In draws of one task. */
  allowance: number;
  /** Plays the prompt without these sections, on every model. Undefined once the run has stopped. */
  draw(removed: readonly string[], draws: readonly Draws[]): Promise<Transcript[] | undefined>;
}

/** One prompt's replies so far. */
interface Sample {
  removed: readonly string[];
  /** By task. */
  repeats: Map<string, number>;
  /** By rule, and then by model and task. */
  passes: Map<string, Map<string, { task: string; passes: Passes }>>;
}

interface Group {
  sections: Candidate[];
  /** Its sections came through a full trial with others unsuspected, so this one allows for their number. */
  wasScreened?: boolean;
}

type Outcome = { fell: string[]; wasFull: boolean } | "holds" | "unsettled";

/**
 * Tries to cut every candidate at once. When a cut fails, the sections whose rules fell are tried one by one and the
 * rest together, or else it is halved. Each trial is made on top of the cuts so far, so of two twins only one can go.
 */
export async function searchCuts(
  candidates: readonly Candidate[],
  searcher: Searcher,
): Promise<{ removed: string[]; kept: Shrink["kept"] }> {
  const search = new Search(searcher);
  const [removed, kept]: [string[], Shrink["kept"]] = [[], []];
  const waiting: Group[] =
    candidates.length > 0 ? [{ sections: candidates.toSorted((a, b) => b.bytes - a.bytes) }] : [];
  for (let group = waiting.shift(); group; group = waiting.shift()) {
    const { sections } = group;
    const outcome = await search.tryCut([...removed, ...sections.map(({ id }) => id)], group);
    if (outcome === "holds") removed.push(...sections.map(({ id }) => id));
    else if (outcome === "unsettled") kept.push(...sections.map(({ id }) => ({ id, why: outcome })));
    else if (sections.length > 1) waiting.unshift(...divide(sections, outcome));
    else kept.push(...sections.map(({ id }) => ({ id, why: "needed" as const, rules: outcome.fell })));
  }
  return { removed, kept };
}

function divide(sections: Candidate[], { fell, wasFull }: { fell: string[]; wasFull: boolean }): Group[] {
  const blamed = sections.filter(({ rules }) => rules.some((rule) => fell.includes(rule)));
  if (blamed.length === 0) return [0, 1].map((half) => ({ sections: sections.filter((_, at) => at % 2 === half) }));
  const rest = sections.filter((section) => !blamed.includes(section));
  const singles = blamed.map((section) => ({ sections: [section] }));
  return rest.length > 0 ? [{ sections: rest, wasScreened: wasFull }, ...singles] : singles;
}

class Search {
  private readonly searcher: Searcher;
  private readonly whole = sampleOf([]);
  private left: number;

  constructor(searcher: Searcher) {
    this.searcher = searcher;
    this.left = searcher.allowance;
  }

  async tryCut(removed: readonly string[], { sections, wasScreened }: Group): Promise<Outcome> {
    const { tasks, repeats } = this.searcher;
    const cut = sampleOf(removed);
    const own = new Set(sections.flatMap(({ rules }) => rules));
    const ownShare = wasScreened ? 1 / own.size : 1;
    const fallen = (ownLevel: number, otherLevel: number): string[] => {
      const tests = [...cut.passes.keys()].map((rule) => ({ rule, p: stratifiedP(this.countsOf(cut, rule)) }));
      const others = tests.filter(({ rule }) => !own.has(rule)).length;
      return tests.flatMap(({ rule, p }) => (p < (own.has(rule) ? ownLevel : otherLevel / others) ? rule : []));
    };
    const isHopeless = (): boolean => fallen(HOPELESS / own.size, HOPELESS).length > 0;
    const scarce = (replies: number): string[] => [...own].filter((rule) => repliesOf(cut, rule) < replies);

    // One repeat of a few tasks, then twice as many each time, since most cuts that fail do so plainly.
    for (let size = FIRST_TASKS; ; size *= 2) {
      const times = Math.min(repeats, Math.ceil(size / tasks.length));
      if (!(await this.drawUpTo(cut, tasks.slice(0, size), () => times))) return "unsettled";
      if (isHopeless()) return { fell: fallen(SUSPICIOUS.atLast / 2, SIDE_EFFECT), wasFull: false };
      if (size >= tasks.length * repeats) break;
    }
    for (let doublings = 0; doublings < MOST_DOUBLINGS; doublings++) {
      const suspects = fallen(SUSPICIOUS.whileDrawing * ownShare, SUSPICIOUS.whileDrawing);
      const unclear = suspects.filter(
        (rule) => repliesOf(cut, rule) < 2 * Math.max(REPLIES.wanted, tasks.length * repeats),
      );
      const open = [...scarce(REPLIES.wanted), ...unclear];
      const some = [
        ...new Set(open.flatMap((rule) => [...(cut.passes.get(rule)?.values() ?? [])].map(({ task }) => task))),
      ];
      // What is merely wanted must leave enough for the trials still to come.
      const spare = scarce(REPLIES.fewest).length > 0 ? 0 : this.searcher.allowance / 3;
      if (some.length === 0 || !(await this.drawUpTo(cut, some, (drawn) => 2 * drawn, spare))) break;
      if (isHopeless()) break;
    }
    const fell = fallen(SUSPICIOUS.atLast * ownShare, SIDE_EFFECT);
    if (fell.length > 0) return { fell, wasFull: !isHopeless() };
    const unseen = scarce(REPLIES.fewest);
    if (unseen.length === 0) return "holds";
    return sections.length > 1 ? { fell: unseen, wasFull: true } : "unsettled";
  }

  /** Brings the cut, and the whole prompt where it is behind, to so many repeats. False where that can't be paid for. */
  private async drawUpTo(
    cut: Sample,
    tasks: readonly string[],
    times: (drawn: number) => number,
    spare = 0,
  ): Promise<boolean> {
    const wanted = tasks.map((task) => [task, times(cut.repeats.get(task) ?? 0)] as const);
    const lacking = [this.whole, cut].map((sample) => ({
      sample,
      draws: wanted.flatMap(([task, last]): Draws | [] => {
        const first = (sample.repeats.get(task) ?? 0) + 1;
        return first <= last ? { task, repeats: [first, last] } : [];
      }),
    }));
    const count = sum(lacking.flatMap(({ draws }) => draws.map(({ repeats: [first, last] }) => last - first + 1)));
    if (count > this.left - spare) return false;
    this.left -= count;
    for (const { sample, draws } of lacking) {
      const transcripts = draws.length > 0 ? await this.searcher.draw(sample.removed, draws) : [];
      if (!transcripts) {
        this.left = 0;
        return false;
      }
      for (const { task, repeats } of draws) sample.repeats.set(task, repeats[1]);
      for (const transcript of transcripts) add(sample, transcript);
    }
    return true;
  }

  private countsOf(cut: Sample, rule: string): Counts[] {
    return [...(cut.passes.get(rule) ?? [])].flatMap(([stratum, { passes: after }]) => {
      const before = this.whole.passes.get(rule)?.get(stratum)?.passes;
      return before ? { before, after } : [];
    });
  }
}

function sampleOf(removed: readonly string[]): Sample {
  return { removed, repeats: new Map(), passes: new Map() };
}

function add({ passes }: Sample, transcript: Transcript): void {
  const { model, task } = transcript;
  const byRule = [...repliesByRule(transcript)];
  const isClean = byRule.every(([, [passed, scored]]) => passed === scored);
  if (byRule.length > 0) byRule.push([ADHERENCE, [Number(isClean), 1]]);
  for (const [rule, [passed, scored]] of byRule) {
    const strata = remembered(passes, rule, () => new Map());
    const [earlierPassed = 0, earlierScored = 0] = strata.get(`${model} ${task}`)?.passes ?? [];
    strata.set(`${model} ${task}`, { task, passes: [earlierPassed + passed, earlierScored + scored] });
  }
}

function repliesOf({ passes }: Sample, rule: string): number {
  return sum(Array.from(passes.get(rule)?.values() ?? [], ({ passes }) => passes[1]));
}
