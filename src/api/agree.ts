import pLimit from "p-limit";
import { compareWithLabels, type RuleAgreement } from "../analysis/agreement.js";
import { EXIT, RunStopped } from "../core/errors.js";
import { plural } from "../core/format.js";
import { fingerprint } from "../core/hash.js";
import type { Score } from "../core/rule.js";
import { loneTurn } from "../core/transcript.js";
import { type Activity, Session, type SessionOptions } from "../run/session.js";
import { createScorer, type Scorer } from "../score/scorer.js";
import { type LabelledReply, readLabels } from "../suite/labels.js";
import { toSuite } from "../suite/load.js";
import type { Suite } from "../suite/types.js";

export interface AgreeOptions extends SessionOptions {
  /** The id of the rule that the labels are for, unless the suite has only one or the rows name theirs. */
  rule?: string;
  /** Ask the judge again. Later runs then use the new verdicts. */
  fresh?: boolean;
}

export interface AgreeResult {
  rules: RuleAgreement[];
  /** A judge's calls, and their cost. */
  activity: Pick<Activity, "calls" | "cached" | "spent">;
  warnings: string[];
  /** Why some of a judge's calls were never made. */
  stops: string[];
  /** What the CLI exits with: 0, 3 when a rule gave an error, or 130 when interrupted. */
  exitCode: number;
}

/** Compares a suite's rules with the labels in a CSV or TSV file. Only a judge is ever called. */
export async function measureAgreement(
  labelsFile: string,
  source: string | Suite,
  options: AgreeOptions = {},
): Promise<AgreeResult> {
  const suite = toSuite(source);
  const { rows, unlabelled } = readLabels(labelsFile, suite, options.rule);
  const labelledRules = [...new Set(rows.map(({ rule }) => rule))];
  const session = new Session({ ...suite, rules: labelledRules, tasks: [] }, options);
  try {
    await session.open([]);
    const scorer = await createScorer(labelledRules, session.askJudge);
    if (options.fresh) session.folder.startFresh(fingerprint([labelsFile, suite.name]));
    const limit = pLimit(session.judgedAtOnce);
    const scored = await limit.map(rows, async (row) => [row, await scoreRow(scorer, row)] as const);
    session.halt.throwIfRefused();

    const isComplete = scored.every(([, { outcome }]) => outcome !== "error");
    if (isComplete) session.folder.finishFresh();
    const { calls, cached, spent } = session.activity;
    const leftOut = unlabelled > 0 ? [`Left out ${plural(unlabelled, "row")} with no label.`] : [];
    return {
      rules: compareWithLabels(scored),
      activity: { calls, cached, spent },
      warnings: [...suite.warnings, ...session.warnings, ...leftOut],
      stops: session.stops,
      exitCode: session.halt.wasInterrupted ? EXIT.interrupted : isComplete ? EXIT.ok : EXIT.incomplete,
    };
  } finally {
    await session.close();
  }
}

async function scoreRow(scorer: Scorer, { rule, question, reply }: LabelledReply): Promise<Score> {
  // A label says that the rule applies, whatever tags it asks for.
  const tags = rule.when.filter((tag) => !rule.unless.includes(tag));
  const turn = loneTurn(question, reply, tags);
  try {
    await scorer.score(turn, [rule], []);
  } catch (error) {
    if (!(error instanceof RunStopped)) throw error;
  }
  const unasked: Score = { rule: rule.id, outcome: "error", evidence: "the run stopped before the judge was asked" };
  return turn.scores.find((score) => score.rule === rule.id) ?? unasked;
}
