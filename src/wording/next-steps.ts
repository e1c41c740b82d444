import { type Step, stepsAfter } from "../analysis/next-steps.js";
import type { Comparison, Report } from "../analysis/report.js";
import { preferenceOf } from "../core/metric.js";
import { type ArmPhrases, phraseArms } from "./arms.js";

export interface NextStep {
  /** Without its last stop, since a command or a link may follow. */
  text: string;
  command?: string;
  /** The failing replies that it is about, for a page to link to. */
  replies?: { rule: string; task?: string };
}

/** What a shell takes as one word, and `--filter` as one name. */
const PLAIN_WORD = /^\w[\w./:@+-]*$/;

/** Without `folder`, a command reads the latest report. */
export function nextSteps(report: Report, folder?: string): NextStep[] {
  const names = phraseArms(report.arms.filter(({ extra }) => !extra));
  return stepsAfter(report).map((step) => wordStep(step, names, folder));
}

function wordStep(step: Step, names: ArmPhrases, folder: string | undefined): NextStep {
  switch (step.kind) {
    case "retry":
      return { text: "Mend what made calls fail, and run again. The replies that did come are cached" };
    case "mend-rule":
      return { text: "Mend the rule that gave errors, and run again" };
    case "accept-rise":
      return { text: "If the rise is intended, raise gate.maxRise in this change, and put it back in the next" };
    case "until-clear":
      return { text: `${toTell(step.open, names)}, run again with`, command: "--until-clear" };
    case "add-tasks":
      return { text: `${toTell(step.open, names)}, add tasks, above all ones on which replies may break a rule` };
    case "against":
      return { text: "To check your next edit of the prompt, run again with", command: "--against HEAD" };
    case "read": {
      const { rule, task } = step;
      const filters = Object.entries({ rule, task }).flatMap(([kind, name]) =>
        name && PLAIN_WORD.test(name) ? `--filter ${kind}=${name}` : [],
      );
      const command = ["promptstat failures", ...(folder ? [shellWord(folder)] : []), ...filters].join(" ");
      if (preferenceOf(rule) !== undefined) return { text: "Read the replies that lost with", command };
      return { text: "Read the failing replies with", command, replies: { rule, task } };
    }
  }
}

/** It names what is open, since the findings above it may be clear about something else. */
function toTell(open: Comparison, names: ArmPhrases): string {
  const { opening, baseline, candidate } = names.pair(open);
  return `${opening}${opening ? "to" : "To"} tell whether ${candidate} is better or worse than ${baseline}`;
}

function shellWord(path: string): string {
  if (/^[\w./][\w./:@+-]*$/.test(path)) return path;
  return process.platform === "win32" ? `"${path}"` : `'${path.replaceAll("'", String.raw`'\''`)}'`;
}
