import { lossAsScore } from "../analysis/pick-tally.js";
import type { Report } from "../analysis/report.js";
import { InputError } from "../core/errors.js";
import { preferenceMetric } from "../core/metric.js";
import type { Score } from "../core/rule.js";
import { type ArmId, type FailingReply, type JudgedPick, replyText, setupName } from "../core/transcript.js";
import { readFilters } from "../plan/filters.js";
import { requireCount } from "../plan/select.js";
import { folderOf, latestReport } from "./find-report.js";
import { checkOptions } from "./options.js";
import { readReport } from "./read-report.js";
import { hasTranscripts, readTranscripts } from "./transcripts.js";

export interface FailuresOptions {
  /** Each is `rule=`, `task=`, `variant=`, `reminder=` or `model=`, then names between commas, in which `*` is any text. `rule=prefer:ID` lists lost picks. */
  filter?: readonly string[];
  /** The most to return. By default, all. */
  limit?: number;
}

export interface FailuresResult {
  directory: string;
  failures: FailingReply[];
  /** Of the replies that pass the filters: all that failed, all that were scored, and those that met an error instead. */
  counts: { failed: number; scored: number; errors: number };
  warnings: string[];
}

const ARM_KEYS = ["model", "variant", "reminder"] as const;

/** A report's failing replies, with their questions. By default, the latest report's. */
export async function listFailures(path?: string, options: FailuresOptions = {}): Promise<FailuresResult> {
  checkOptions(options, ["filter", "limit", "dryRun"]);
  const { filter = [], limit } = options;
  requireCount("limit", limit);
  const found = latestReport(path, hasTranscripts) ?? path;
  if (found === undefined) throw new InputError("There is no report in reports/. Make one with: promptstat run SUITE");
  const report = readReport(found);
  const chosen = readFilters(namesIn(report), filter);
  const keeps = (kind: Kind, name: string): boolean => chosen.get(kind)?.has(name) ?? true;
  const keepsArm = (arm: ArmId): boolean => ARM_KEYS.every((key) => keeps(key, arm[key]));
  const directory = folderOf(found);
  if (!hasTranscripts(directory))
    throw new InputError("holds figures and no replies. Name the folder that `run` or `score` wrote.", { file: found });

  const failures: FailingReply[] = [];
  const counts = { failed: 0, scored: 0, errors: 0 };
  for await (const { transcript } of readTranscripts(directory)) {
    const { model, variant, reminder, task, repeat, turns } = transcript;
    if (!keepsArm(transcript) || !keeps("task", task)) continue;
    for (const turn of turns) {
      const own = turn.scores.filter(({ rule, outcome }) => keeps("rule", rule) && outcome !== "skipped");
      // A lost pick breaks no rule, so it is listed only when asked for.
      const picks = (turn.picks ?? []).filter(({ id }) => chosen.get("rule")?.has(preferenceMetric(id)));
      const scores = [...own, ...picks.map(asScore)];
      const broke = scores.filter(({ outcome }) => outcome === "fail");
      if (broke.length === 0 && scores.some(({ outcome }) => outcome === "error")) counts.errors++;
      else if (scores.length > 0) counts.scored++;
      if (broke.length === 0 || ++counts.failed > (limit ?? counts.failed)) continue;
      const toolCalls = turn.messages.flatMap((message) => (message.role === "assistant" && message.toolCalls) || []);
      const place = { model, variant, reminder, task, repeat, turn: turn.number, probe: turn.probe };
      failures.push({ ...place, question: turn.typed, reply: replyText(turn), toolCalls, broke });
    }
  }
  const warnings = report.arms
    .filter((arm) => arm.unchanged && keepsArm(arm))
    .map(
      (arm) =>
        `"${setupName(arm)}" on ${arm.model} was not run, and its figures are the baseline's. To read its replies, run the suite without --baseline.`,
    );
  return { directory, failures, counts, warnings };
}

function asScore(pick: JudgedPick): Score {
  if (pick.outcome === "loss") return lossAsScore(pick);
  return { rule: preferenceMetric(pick.id), outcome: pick.outcome === "error" ? "error" : "pass" };
}

type Kind = "rule" | "task" | keyof ArmId;

function namesIn({ rules, arms, preferences = [] }: Report): Record<Kind, string[]> {
  const ofArms = (key: keyof ArmId): string[] => [...new Set(arms.map((arm) => arm[key]))];
  return {
    rule: [...rules.map(({ id }) => id), ...preferences.map(({ id }) => preferenceMetric(id))],
    task: [...new Set(arms.flatMap(({ tasks }) => tasks.map(({ id }) => id)))],
    variant: ofArms("variant"),
    reminder: ofArms("reminder"),
    model: ofArms("model"),
  };
}
