import { setImmediate as nextTick } from "node:timers/promises";
import { finishAll } from "../core/concurrency.js";
import { messageOf, RunStopped } from "../core/errors.js";
import type { Transcript, Turn } from "../core/transcript.js";
import type { Arm } from "../plan/arms.js";
import { type Trial, trialsOf } from "../plan/trials.js";
import { scriptConversation } from "../prompt/script.js";
import type { Script, Task } from "../prompt/types.js";
import { blankTranscript } from "./conversation.js";
import type { Lane } from "./lane.js";
import { PairedSet } from "./paired-set.js";
import { playTrial } from "./play.js";
import type { Session } from "./session.js";

/** Cached trials never wait on anything, so the event loop is let run now and then to hear Ctrl-C. */
const TRIALS_BETWEEN_YIELDS = 200;

export interface Plan {
  arms: readonly Arm[];
  tasks: readonly Task[];
  repeats: number;
}

export interface Work extends Plan {
  /** The number of trials that came before these. */
  firstIndex: number;
  /** Fills in the transcript's scores. May call a judge. */
  score(transcript: Transcript, script: Script): Promise<void>;
  onTurn?(turn: Turn): void;
  /** Once for every trial, played or not, in any order. */
  onTrial(trial: Trial, transcript: Transcript): void;
}

interface Played {
  trial: Trial;
  script: Script;
  transcript: Transcript;
  wasStopped: boolean;
}

/** Each model works through its own trials with its share of the concurrency, so a slow one holds no other up. */
export async function runTrials(session: Session, work: Work): Promise<void> {
  const models = new Set(work.arms.map(({ setup }) => setup.model));
  const busy = new Set(models);
  const shareOut = (): void => {
    const lanes = new Set([...busy].map((model) => session.laneOf(model)));
    for (const lane of lanes) lane.setShare(Math.ceil(session.concurrency / lanes.size));
  };
  shareOut();
  await finishAll(
    [...models].map(async (model) => {
      await runArms(
        session,
        work,
        work.arms.filter(({ setup }) => setup.model === model),
        session.laneOf(model),
      );
      busy.delete(model);
      shareOut();
    }),
  );
}

async function runArms(session: Session, work: Work, arms: readonly Arm[], lane: Lane): Promise<void> {
  const trials = trialsOf(work.arms, work.tasks, work.repeats, work.firstIndex);
  const sharesSystem = work.tasks.length * work.repeats > 1 || arms.length > 1;
  let started = 0;
  let set: PairedSet<Played> | undefined;

  const playAndPassOn = async (trial: Trial): Promise<void> => {
    if (session.cap && trial.arm === arms[0]) set = new PairedSet(session, session.cap, arms, trial.task, trial.repeat);
    const ownSet = set;
    const played = await playAndScore(session, work, trial, sharesSystem, ownSet?.admit);
    const finished = ownSet ? ownSet.add(played, costOf(played.transcript)) : [played];
    const isCutByCap = session.cap?.refusal !== undefined && finished.some(({ wasStopped }) => wasStopped);
    for (const one of finished)
      work.onTrial(one.trial, isCutByCap ? blankTranscript(one.trial, one.script) : one.transcript);
  };

  const failures: unknown[] = [];
  const worker = async (): Promise<void> => {
    for (let next = trials.next(); !next.done; next = trials.next()) {
      if (!arms.includes(next.value.arm)) continue;
      try {
        await playAndPassOn(next.value);
      } catch (error) {
        // Such as a full disk. The other workers finish their calls, so that those replies are kept.
        session.halt.stop({ kind: "incomplete", message: messageOf(error) });
        failures.push(error);
      }
      if (++started % TRIALS_BETWEEN_YIELDS === 0) await nextTick();
    }
  };
  await Promise.all(
    Array.from({ length: Math.min(lane.conversationsAtOnce, arms.length * work.tasks.length * work.repeats) }, worker),
  );
  if (failures.length > 0) throw failures[0];
}

async function playAndScore(
  session: Session,
  work: Work,
  trial: Trial,
  sharesSystem: boolean,
  admit?: () => Promise<void>,
): Promise<Played> {
  const script = scriptConversation(trial.arm.setup, trial.task, trial.repeat);
  const unplayed = (): Played => ({ trial, script, transcript: blankTranscript(trial, script), wasStopped: true });
  if (session.halt.reason) return unplayed();
  const played = await playTrial(session, trial, script, {
    ask: (call) => session.ask(call, admit),
    sharesSystem,
    onTurn: work.onTurn,
  });
  try {
    await work.score(played.transcript, script);
  } catch (error) {
    if (error instanceof RunStopped) return unplayed();
    throw error;
  }
  return { trial, script, ...played };
}

function costOf({ turns }: Transcript): number {
  return turns.reduce((sum, { cost }) => sum + (cost ?? 0), 0);
}
