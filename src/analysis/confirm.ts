import { remembered } from "../core/memo.js";
import { type ArmId, armKey, type Transcript } from "../core/transcript.js";
import { type Counts, evidenceOfBreak, stratifiedP } from "../stats/same-tasks.js";
import { repliesByRule, rulesNotMet } from "./arm-tally.js";
import { exampleOfBreak } from "./examples.js";
import type { Passes } from "./report.js";
import type { Example } from "./report-details.js";
import { addPasses, type Cell, fallOf, looksBroken, type OpenSuspect, worstFirst } from "./suspects.js";

/** How many fresh draws the earlier arm and the later have had after each round. Most suspects end in the first. */
const ROUNDS = [
  [0, 1],
  [1, 1],
  [2, 1],
  [2, 2],
  [3, 3],
  [5, 5],
  [8, 8],
  [12, 12],
  [16, 16],
  [24, 24],
] as const;
const CHEAP_ROUNDS = 4;
/** Of the tasks that outlast the cheap rounds, this many are pursued at once, since a few are enough to fail the gate. */
const PURSUED_AT_ONCE = 10;

/** Of each arm, for one task. */
export const MOST_FRESH_DRAWS = 24;
/** A baseline that can't be run again is put down to luck only where luck would do as well this often. */
const ORDINARY_LUCK = 0.25;
/** And never for a task that passes no more of its fresh draws than this. */
const MOST_STRAY_PASSES = 2;

export interface Draw {
  arm: ArmId;
  task: string;
  repeat: number;
  label: string;
}

/** Plays and scores one round, and gives its conversations in the order asked. */
export type Redraw = (draws: readonly Draw[]) => Promise<readonly (Transcript | undefined)[]>;

/** What fresh draws made of a suspect. It is plain data, so a shard can store it. */
export interface Confirmation extends Pick<Cell, "task" | "rule" | "failsOn"> {
  arm: ArmId;
  fresh: Counts;
  /**
   * `unscored`: it stopped passing because the rule is now skipped. `unsettled`: the draws ran out. `interrupted`: a
   * call failed or the run stopped. `dropped`: the gate had failed already. Where only the later arm can be drawn,
   * it `persists` in failing, or is `noisy`: it passes often enough for the baseline to have been lucky.
   */
  result: "broken" | "cleared" | "unscored" | "unsettled" | "interrupted" | "dropped" | "persists" | "noisy";
  /** Every rule that the later arm's draws failed, or that one of them left unfinished. */
  failedRules?: string[];
  example?: Example;
}

/** One task of one pair. Its suspects share the draws. */
interface Inquiry {
  lead: OpenSuspect;
  open: OpenSuspect[];
  round: number;
  before: Transcript[];
  after: Transcript[];
}

/** Draws each suspect's task again under both arms until it is cleared or confirmed. Only these draws are evidence. */
export async function confirmSuspects(
  suspects: readonly OpenSuspect[],
  redraw: Redraw,
  maxBroken: number,
): Promise<Confirmation[]> {
  const byTask = new Map<string, Inquiry>();
  for (const lead of suspects.toSorted(worstFirst)) {
    const start = (): Inquiry => ({ lead, open: [], round: 0, before: [], after: [] });
    remembered(byTask, armKey(lead.arms.after) + lead.task, start).open.push(lead);
  }
  const found: Confirmation[] = [];
  const brokenByArm = new Map<string, Set<string>>();
  const brokenUnder = (arm: ArmId): Set<string> => remembered(brokenByArm, armKey(arm), () => new Set());
  const close = (inquiry: Inquiry, decide: (suspect: OpenSuspect) => Confirmation["result"] | undefined): void => {
    inquiry.open = inquiry.open.filter((suspect) => {
      const result = decide(suspect);
      if (result) found.push(confirmationOf(suspect, inquiry, result));
      if (result === "broken") brokenUnder(suspect.arms.after).add(suspect.task);
      return !result;
    });
  };

  for (;;) {
    const waiting = [...byTask.values()].filter(({ open }) => open.length > 0);
    const hasFailed = [...brokenByArm.values()].some(({ size }) => size > maxBroken);
    const pursued = waiting.filter(({ round }) => round >= CHEAP_ROUNDS + Number(hasFailed)).slice(0, PURSUED_AT_ONCE);
    const active = [...waiting.filter(({ round }) => round < CHEAP_ROUNDS), ...pursued];
    if (active.length === 0) {
      for (const inquiry of waiting) close(inquiry, () => "dropped");
      return found;
    }
    const lacking = await drawRound(active, redraw);
    for (const inquiry of active) {
      inquiry.round++;
      close(inquiry, (suspect) => (lacking.has(inquiry) ? "interrupted" : weigh(suspect, inquiry)));
    }
  }
}

/** Gives those for which a draw was lost. */
async function drawRound(inquiries: readonly Inquiry[], redraw: Redraw): Promise<Set<Inquiry>> {
  const wanted = inquiries.flatMap((inquiry) => {
    const [before, after] = ROUNDS[inquiry.round] ?? [0, 0];
    const totals = { before, after };
    // The arms take turns, so that a service which changes over time favours neither.
    return Array.from({ length: Math.max(before, after) }, (_, index) => index + 1).flatMap((repeat) =>
      (["after", "before"] as const).flatMap((side) => {
        const arm = inquiry.lead.arms[side];
        return arm && repeat > inquiry[side].length && repeat <= totals[side] ? { inquiry, side, arm, repeat } : [];
      }),
    );
  });
  const drawn = await redraw(
    wanted.map(({ inquiry: { lead }, arm, repeat }) => ({
      arm,
      task: lead.task,
      repeat,
      label: lead.label,
    })),
  );
  const lacking = new Set<Inquiry>();
  for (const [index, { inquiry, side }] of wanted.entries()) {
    const transcript = drawn[index];
    if (transcript && inquiry.open.every(({ rule }) => isUsable(transcript, rule))) inquiry[side].push(transcript);
    else lacking.add(inquiry);
  }
  return lacking;
}

function isUsable({ turns }: Transcript, rule: string): boolean {
  const began = turns.some(({ scores }) => scores.length > 0);
  return began && !turns.some(({ scores }) => scores.some((score) => score.rule === rule && score.outcome === "error"));
}

function weigh(suspect: OpenSuspect, inquiry: Inquiry): Confirmation["result"] | undefined {
  const fresh = freshCounts(suspect, inquiry);
  const all = { before: addPasses(suspect.before, fresh.before), after: addPasses(suspect.after, fresh.after) };
  if (!suspect.arms.before) {
    if (!looksBroken(all)) return "cleared";
    // The draws still to come are counted as failures, so a lucky start ends nothing.
    const atWorst = addPasses(suspect.after, [fresh.after[0], MOST_FRESH_DRAWS]);
    const luck = stratifiedP([{ before: suspect.before, after: atWorst }]) * (1 + suspect.hardCells);
    if (fresh.after[0] > MOST_STRAY_PASSES && luck >= ORDINARY_LUCK) return "noisy";
    return inquiry.round < ROUNDS.length ? undefined : "persists";
  }
  if (evidenceOfBreak(fresh) >= suspect.bar) {
    const failed = inquiry.after.filter((transcript) => outcomeOf(transcript, suspect) === false).length;
    return failed > fresh.after[1] / 2 ? "broken" : "unscored";
  }
  // One unlucky draw of the earlier arm does not clear a task that the later has never passed.
  if (all.after[0] === 0 && fresh.before[1] < 2) return undefined;
  // The second test is for old replies that no longer show what the earlier arm does, and would take long to outweigh.
  if (!looksBroken(all) || (inquiry.round > CHEAP_ROUNDS && fallOf(fresh) < 0.25)) return "cleared";
  if (inquiry.round < ROUNDS.length) return undefined;
  return looksBroken(fresh) ? "unsettled" : "cleared";
}

/** A draw on which the rule was skipped did not pass it, under either arm. */
function freshCounts(suspect: OpenSuspect, { before, after }: Inquiry): Counts {
  const count = (draws: readonly Transcript[]): Passes => [
    draws.filter((transcript) => outcomeOf(transcript, suspect)).length,
    draws.length,
  ];
  return { before: count(before), after: count(after) };
}

function outcomeOf(transcript: Transcript, { rule, failsOn }: Cell): boolean | undefined {
  const [passed, scored] = repliesByRule(transcript).get(rule) ?? [0, 0];
  if (scored === 0) return undefined;
  return failsOn === "any" ? passed === scored : passed > scored / 2;
}

function confirmationOf(suspect: OpenSuspect, inquiry: Inquiry, result: Confirmation["result"]): Confirmation {
  const { task, rule, failsOn, arms } = suspect;
  const example = result === "broken" ? exampleOfBreak(rule, inquiry.before, inquiry.after) : undefined;
  const failedRules = [...new Set(inquiry.after.flatMap(({ turns }) => turns.flatMap(rulesNotMet)))];
  return { arm: arms.after, task, rule, failsOn, fresh: freshCounts(suspect, inquiry), result, failedRules, example };
}
