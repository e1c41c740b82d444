import { isDeepStrictEqual } from "node:util";
import { plural } from "../core/format.js";
import { excerpt } from "../text/excerpt.js";
import type { BundleSubject } from "./bundle-subject.js";
import { describeCoverage } from "./coverage.js";
import type { InitRule, SuiteDraft } from "./draft-suite.js";
import { pathFrom } from "./new-files.js";
import { FREE_MODEL, PAID_MODEL } from "./next-step.js";

export interface SuitePlan extends SuiteDraft {
  file: string;
  promptFile: string;
  tasksFile: string;
  bundle?: BundleSubject;
  /** Empty where the user named none. */
  models: readonly string[];
  /** The model that drafted it, and what its tags mean. */
  drafter?: { model: string; conditions: Record<string, string> };
}

/** More would bury the rules that run. */
const MOST_JUDGE_RULES = 12;
const MOST_UNTESTED_LINES = 200;
const MOST_SOURCES = 3;
const LONGEST_QUOTATION = 160;
const PLAIN_SCALAR = /^(?!(?:true|false|null|yes|no|on|off|y|n)$)(?:[a-z]|\.\.?\/)[\w./-]*$/i;

export function suiteText(plan: SuitePlan): string {
  const from = (path: string): string => pathFrom(plan.file, path);
  const cite = ({ file, line }: InitRule["sources"][number]["place"]): string =>
    file === plan.promptFile ? `line ${line}` : `${pathFrom(plan.promptFile, file)}:${line}`;
  const judged = plan.judgeRules.slice(0, MOST_JUDGE_RULES);
  const unlisted = plan.judgeRules.length - judged.length;
  const isFree = plan.models.length === 0;
  const prompt = from(plan.promptFile);
  const { bundle } = plan;
  const question = bundle
    ? `Does the ${bundle.kind} change what Claude Code does?`
    : `Is ${prompt.replace(/^(?:\.\.\/)+/, "")} followed, and does a reminder on each turn help?`;
  const lines = [
    `# Drafted by \`promptstat init${plan.drafter ? " --draft-with" : ""}\`. Check each rule against the line above it, and edit freely.`,
    `description: ${flow(question)}`,
    "",
    ...(isFree ? ["# Free, but tiny. For an answer about your own model, name it here or pass --model."] : []),
    `models: ${flow(isFree ? [FREE_MODEL] : plan.models)}`,
    "",
    ...(bundle ? bundleArms(bundle, from(bundle.folder)) : promptArms(prompt)),
    "",
    ...(plan.drafter ? drafterLines(plan.drafter, plan.rules) : []),
    "rules:",
    ...plan.rules.flatMap(({ rule, sources, remarks }, index) => [
      ...sources
        .slice(0, isDeepStrictEqual(sources, plan.rules[index - 1]?.sources) ? 0 : MOST_SOURCES)
        .map(({ place, text }) => comment(`${cite(place)}: ${excerpt(text, LONGEST_QUOTATION).slice(1, -1)}`)),
      ...(sources.length === 0 ? remarks.map((remark) => comment(remark)) : []),
      `  - ${flow(rule)}${sources.length > 0 && remarks.length > 0 ? ` # ${remarks.join("; ")}` : ""}`,
    ]),
    ...skillRules(bundle?.skills ?? []),
  ];
  if (judged.length > 0) {
    lines.push(
      "",
      "  # No rule was drafted from these. Use a built-in check where one fits, or uncomment one and `judge` below.",
      ...judged.map(({ rule, sources }) => comment(`- ${flow(rule)} # ${sources.map(({ place }) => cite(place))}`)),
      ...(unlisted > 0
        ? [comment(`Not listed: ${plural(unlisted, "other instruction")}, mostly harder to judge from one reply.`)]
        : []),
      "",
      `# judge: ${flow(plan.models[0] ?? PAID_MODEL)} # one more call for each reply and rule`,
    );
  }
  lines.push(
    "",
    "# Add real requests from your users: they tell you more than these can.",
    `tasks: ${flow(from(plan.tasksFile))}`,
    ...(plan.coverage.length > 0 ? ["", comment(describeCoverage(plan.coverage), "")] : []),
    ...plan.coverage
      .filter(({ status }) => status !== "tested")
      .slice(0, MOST_UNTESTED_LINES)
      .map(({ place, text, status, why }) =>
        comment(
          `${cite(place)}, ${status === "partly" ? "in part" : status}${why ? ` (${why})` : ""}: ${excerpt(text).slice(1, -1)}`,
          "",
        ),
      ),
  );
  return `${lines.join("\n")}\n`;
}

function promptArms(prompt: string): string[] {
  return [
    "variants: # each is compared with the first; to test an edit, add the edited copy",
    `  current: ${flow(prompt.startsWith("../") ? prompt : `./${prompt}`)}`,
    "  none: null # no system prompt: what the model does anyway",
    "",
    "reminders:",
    "  none: null",
    '  last-word: { place: after } # points back to the prompt after each message; add text: "…" for your own words',
  ];
}

function bundleArms({ kind, style }: BundleSubject, folder: string): string[] {
  return [
    "variants:",
    "  stock: null # Claude Code as it comes",
    `  shipped: ${flow({ [kind]: folder || ".", ...(style && { style }) })}`,
  ];
}

function skillRules(skills: readonly string[]): string[] {
  if (skills.length === 0) return [];
  return [
    "",
    "  # To test when a skill fires, tag the tasks that call for it with its name, and uncomment its rules.",
    ...skills.flatMap((name) => [
      comment(`- ${flow({ id: `${name}-fires`, check: "skill", require: [name], when: name })}`),
      comment(`- ${flow({ id: `${name}-stays-out`, check: "skill", forbid: [name], unless: name })}`),
    ]),
  ];
}

function drafterLines({ model, conditions }: NonNullable<SuitePlan["drafter"]>, rules: readonly InitRule[]): string[] {
  const tags = Object.entries(conditions).map(([tag, meaning]) => `${tag}: ${meaning}`);
  const isJudged = rules.some(({ rule }) => rule.check === "judge");
  if (isJudged) tags.push("tempts:ID: written to tempt that judged rule. Without its `when`, every reply is judged.");
  return [
    ...(isJudged ? [`judge: ${flow(model)} # one more call for each reply and judged rule`, ""] : []),
    ...(tags.length > 0
      ? ["# The tasks' tags, for any that you add:", ...tags.map((tag) => comment(`  ${tag}`, ""))]
      : []),
  ];
}

function flow(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(flow).join(", ")}]`;
  if (typeof value === "object" && value !== null)
    return `{ ${Object.entries(value)
      .map(([key, item]) => `${key}: ${flow(item)}`)
      .join(", ")} }`;
  if (typeof value === "string" && PLAIN_SCALAR.test(value)) return value;
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[\p{Cc}\u2028\u2029\ufeff]/gu, escaped);
}

/** Nothing in the prompt's words or a file's name can end the comment. */
function comment(text: string, indent = "  "): string {
  return `${indent}# ${text.replace(/[\p{Cc}\u2028\u2029\ufeff]/gu, " ")}`;
}
