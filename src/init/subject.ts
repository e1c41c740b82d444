import { words } from "./patterns.js";

export const TASK_SETS = ["coding", "writing", "support", "identity"] as const;
export type TaskSet = (typeof TASK_SETS)[number];

const SIGNS: Record<TaskSet, string> = {
  coding: `${words(`code(?!(?: blocks?| of\\b| fences?))(?<!(?:promo|discount|zip|postal|coupon|dress) code), coding, codebase, software, programm\\w+,
    developers?, engineer\\w*, git, commits?, pull requests?, repo(?:sitory)?, refactor\\w*, debug\\w*, bugs?, diffs?, apis?,
    functions?, lint\\w*, npm, tests, typescript, javascript, python, rust, java, react, sql, compiler?, terminal, cli`)}|代码|编程|工程师|コード|코드|código`,
  writing: `${words(`essays?, articles?, blog\\w*, copywrit\\w+, editor, editing, proofread\\w*, drafts?, newsletters?, stor(?:y|ies),
    writer, writing (?:assistant|coach|partner), rewrit\\w+, translat\\w+, grammar, marketing`)}|写作|文案|文章`,
  support: `${words(`customers?, support, refunds?, orders, billing, subscriptions?, tickets?, help ?desk, shipping, returns,
    escalat\\w+, bookings?, warranty, complaints?, callers?, guests?, clientes?, clients?, kunden?`)}|客服|客户|お客様|고객`,
  identity:
    words(`identity, persona, your name, who you are, who (?:made|built|created) you, underlying model, base model,
    in character, impersonat\\w+`),
};

/** The files in which coding agents look for their instructions. */
const CODING_FILE =
  /(?:^|[/\\])(?:(?:CLAUDE|AGENTS|GEMINI|copilot-instructions)\b[^/\\]*|\.\w+rules|[^/\\]*\.mdc)$|\.claude[/\\]/;
const FILE_WEIGHT = 3;

/** The task set whose signs the prompt shows most. Writing, the most general, wins a tie. */
export function subjectOf(prompt: string, file: string): TaskSet {
  const text = prompt.toLowerCase();
  const count = (set: TaskSet): number =>
    (text.match(new RegExp(SIGNS[set], "g"))?.length ?? 0) +
    (set === "coding" && CODING_FILE.test(file) ? FILE_WEIGHT : 0);
  // One mention of a name doesn't make a prompt about identity.
  const scores = TASK_SETS.map((set) => ({
    set,
    score: count(set) - Number(set === "identity") + (set === "writing" ? 0.5 : 0),
  }));
  return scores.reduce((best, next) => (next.score > best.score ? next : best)).set;
}
