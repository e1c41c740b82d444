import { compareWithLabels, type RuleAgreement } from "../analysis/agreement.js";
import { EXIT } from "../core/errors.js";
import { plural } from "../core/format.js";
import { fingerprint } from "../core/hash.js";
import type { Score } from "../core/rule.js";
import { loneTurn, NONE } from "../core/transcript.js";
import type { Recording } from "../plan/recordings.js";
import { Session, using } from "../run/session.js";
import type { Activity, SessionOptions } from "../run/types.js";
import { type LabelledReply, readLabels } from "../suite/labels.js";
import { openSuite, type SuiteSource } from "../suite/load.js";
import { checkOptions, SESSION } from "./options.js";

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
  source: SuiteSource,
  options: AgreeOptions = {},
): Promise<AgreeResult> {
  checkOptions(options, [...SESSION, "batch", "fresh", "rule"]);
  const suite = await openSuite(source);
  const { rows, unlabelled } = readLabels(labelsFile, suite, options.rule);
  const needs = { rules: [...new Set(rows.map(({ rule }) => rule))], prices: suite.prices };
  return using(new Session(options).open(needs), async (session) => {
    if (options.fresh) session.models.folder.startFresh(fingerprint([labelsFile, suite.name]));
    const scores: (Score | undefined)[] = [];
    for await (const { index, transcript } of session.score(asRecordings(rows)))
      scores[index] = transcript.turns[0]?.scores.find(({ rule }) => rule === rows[index]?.rule.id);
    const scored = rows.map((row, index) => [row, scores[index] ?? unasked(row)] as const);
    const isComplete = scored.every(([, { outcome }]) => outcome !== "error");
    const { activity, stops, wasInterrupted } = session.finish();
    const leftOut = unlabelled > 0 ? [`Left out ${plural(unlabelled, "row")} with no label.`] : [];
    return {
      rules: compareWithLabels(scored),
      activity: { calls: activity.calls, cached: activity.cached, spent: activity.spent },
      warnings: [...suite.warnings, ...session.models.warnings, ...leftOut],
      stops,
      exitCode: wasInterrupted ? EXIT.interrupted : isComplete ? EXIT.ok : EXIT.incomplete,
    };
  });
}

async function* asRecordings(rows: readonly LabelledReply[]): AsyncGenerator<Recording> {
  for (const { rule, question, reply } of rows) {
    // A label says that the rule applies, whatever tags it asks for.
    const tags = rule.when.filter((tag) => !rule.unless.includes(tag));
    const turns = [loneTurn(question, reply, tags)];
    const transcript = { model: NONE, variant: NONE, reminder: NONE, task: NONE, repeat: 1, turns };
    yield { transcript, rules: [[rule]], hashes: { taskHash: "", rulesHash: "" } };
  }
}

function unasked({ rule }: LabelledReply): Score {
  return { rule: rule.id, outcome: "error", evidence: "the run stopped before the judge was asked" };
}
