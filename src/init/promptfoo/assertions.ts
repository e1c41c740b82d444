import { findCheck } from "../../checks/catalog.js";
import { isObject, type JsonObject } from "../../core/json.js";
import type { Source } from "../../suite/source.js";
import { parseYaml } from "../../suite/yaml-document.js";
import { slug } from "../../text/excerpt.js";
import { escapeRegExp } from "../../text/matches.js";
import { type Config, Unconvertible } from "./config.js";
import type { Scripts } from "./scripts.js";
import { fill } from "./templates.js";

export type WrittenRule = JsonObject & { id: string; check: string };

export interface AssertionContext {
  config: Config;
  scripts: Scripts;
  vars: JsonObject;
  /** What the test or a provider does to a reply before it is checked. */
  transform: unknown;
  /** The grader that the test names. */
  grader?: Source;
  /** The `model` of a judge rule, if it is not the suite's judge. */
  judgeFor(assertion: Source, grader: Source | undefined): string | undefined;
}

interface Parts {
  value: unknown;
  isNegated: boolean;
  source: Source;
  context: AssertionContext;
}

type Options = JsonObject & { check: string };

/** These match as promptfoo's do, within words and in the reply as written, which `require` and `forbid` don't. */
function matching(pattern: string, isNegated: boolean, flags?: string): Options {
  return { check: "regex", pattern, ...(flags && { flags }), ...(isNegated && { max: 0 }), in: "all" };
}

function containing(which: "one" | "any" | "all", flags?: string): (parts: Parts) => Options[] {
  return ({ value, isNegated }) => {
    const patterns = (which === "one" ? [textOf(value)] : listOf(value)).map(escapeRegExp);
    if (which !== "all") return [matching(patterns.join("|"), isNegated, flags)];
    if (!isNegated) return patterns.map((pattern) => matching(pattern, false, flags));
    return [matching(`^${patterns.map((pattern) => `(?=.*${pattern})`).join("")}.`, true, `${flags ?? ""}s`)];
  };
}

function judged(word: (value: string) => string): (parts: Parts) => Options[] {
  return ({ value, isNegated, source, context }) => {
    const own = source.at("provider");
    const model = context.judgeFor(source, own.value === undefined ? context.grader : own);
    if (source.at("threshold").value !== undefined)
      context.config.change(source, "a judge gives pass or fail, so a rubric's threshold is not used.");
    const rule = word([value].flat().map(textOf).join("\n").trim());
    return [
      { check: "judge", rule: isNegated ? `The reply does not meet this: ${rule}` : rule, ...(model && { model }) },
    ];
  };
}

const CONVERTERS: Readonly<Record<string, (parts: Parts) => Options[]>> = {
  contains: containing("one"),
  "contains-any": containing("any"),
  "contains-all": containing("all"),
  icontains: containing("one", "i"),
  "icontains-any": containing("any", "i"),
  "icontains-all": containing("all", "i"),
  regex: ({ value, isNegated }) => [matching(textOf(value), isNegated)],
  "starts-with": ({ value, isNegated }) => [matching(`^${escapeRegExp(textOf(value))}`, isNegated)],
  equals: ({ value, isNegated, context }) => [
    typeof value === "object" && value !== null
      ? context.scripts.ready("equalsJson", { value, not: isNegated })
      : matching(`^${escapeRegExp(textOf(value))}$`, isNegated),
  ],
  "is-json": ({ value, isNegated, context }) => {
    if (isNegated && value) throw new Unconvertible("not-is-json with a schema has no counterpart.");
    if (isNegated) return [context.scripts.ready("isNotJson", {})];
    const schema = typeof value === "string" && value ? parseYaml(value, context.config.root.place.file).data : value;
    return [{ check: "json", ...(Boolean(schema) && { schema }) }];
  },
  "contains-json": ({ value, isNegated, context }) => {
    if (value)
      throw new Unconvertible("contains-json with a schema has no counterpart. For a whole reply: check: json.");
    return [context.scripts.ready("containsJson", { not: isNegated })];
  },
  "word-count": ({ value, isNegated }) => {
    if (isNegated) throw new Unconvertible("not-word-count has no counterpart. Give `words` a min or a max.");
    const { min, max } = isObject(value) ? value : { min: Number(value), max: Number(value) };
    return [{ check: "words", min, max, in: "all" }];
  },
  javascript: ({ value, isNegated, source, context }) => [
    context.scripts.own(
      textOf(value),
      { threshold: source.at("threshold").value, config: source.at("config").value, not: isNegated },
      context.vars,
    ),
  ],
  "llm-rubric": judged((rubric) => rubric),
  "g-eval": judged((criteria) => criteria),
  "model-graded-closedqa": judged((criterion) => criterion),
  factuality: judged((facts) => `The reply does not disagree with this statement of fact: ${facts}`),
  "model-graded-factuality": judged((facts) => `The reply does not disagree with this statement of fact: ${facts}`),
};

const ASSERTION_KEYS = [
  "type",
  "value",
  "metric",
  "weight",
  "threshold",
  "provider",
  "transform",
  "config",
  "assert",
  "description",
];

/** The rules that one assertion comes to, whose ids may still clash. None where it is listed as lost. */
export function convertAssertion(source: Source, context: AssertionContext): WrittenRule[] {
  const { config } = context;
  const convert = (): WrittenRule[] => {
    const {
      type: written,
      metric,
      weight,
      threshold,
      transform,
    } = isObject(source.value) ? source.value : ({} as JsonObject);
    if (typeof written !== "string") throw new Unconvertible("this assertion has no type.");
    if (weight === 0) throw new Unconvertible("an assertion of weight 0 never fails, so it is no rule.");
    if (changesReply([transform, context.transform]))
      throw new Unconvertible("an assertion reads the reply through a transform. Write it as a `custom` check.");
    config.loseOthers(source, ASSERTION_KEYS, "an assertion's");
    if (written === "assert-set") {
      if (Number(threshold) < 1)
        throw new Unconvertible("an assert-set that only partly has to pass has no counterpart.");
      return config.items(source.at("assert")).flatMap((each) => convertAssertion(each, context));
    }
    const type = written.replace(/^not-/, "");
    const converter = Object.hasOwn(CONVERTERS, type) ? CONVERTERS[type] : undefined;
    if (!converter) throw new Unconvertible(`the assertion ${written} has no counterpart. ${wayOutFor(type)}`);
    const value = resolved(source.at("value").value, type, context);
    const id = slug(typeof metric === "string" ? fill(metric, context.vars) : "") || written;
    return converter({ value, isNegated: type !== written, source, context }).map((rule) => ({
      id,
      ...checked(rule, written),
    }));
  };
  return config.attempt(source, convert) ?? [];
}

function changesReply(transforms: readonly unknown[]): boolean {
  return transforms.flat().some((code) => code && !/^\s*(return )?output(\.trim\(\))?;?\s*$/.test(String(code)));
}

function wayOutFor(type: string): string {
  return /^(cost|latency)$/.test(type)
    ? "Reports give it for each setup, and `gate.maxRise` limits its rise."
    : "With promptfoo installed, `check: promptfoo` runs those that read only the reply.";
}

function resolved(value: unknown, type: string, context: AssertionContext): unknown {
  if (Array.isArray(value)) return value.map((each) => resolved(each, type, context));
  if (typeof value !== "string") return value;
  if (!value.startsWith("file://")) return fill(value, context.vars);
  if (type === "javascript") return value;
  const [file = ""] = context.config.files(value);
  if (/\.([cm]?[jt]s|py|rb)(:[\w.]+)?$/.test(file))
    throw new Unconvertible(`an assertion's value comes from code, ${value}.`);
  return /\.(json|ya?ml)$/i.test(file) ? context.config.open(file).value : context.config.text(file).trim();
}

function textOf(value: unknown): string {
  if (value === undefined || value === null || value === "") throw new Unconvertible("an assertion has no value.");
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

function listOf(value: unknown): string[] {
  const cells = (text: string): string[] =>
    [...text.matchAll(/\s*(?:"((?:[^"\\]|\\.)*)"|([^,]+))/g)].map(
      ([, quoted, bare = ""]) => quoted?.replace(/\\(.)/g, "$1") ?? bare.trim(),
    );
  const list = Array.isArray(value) ? value.map(textOf) : cells(textOf(value)).filter(Boolean);
  if (list.length === 0) throw new Unconvertible("an assertion has no value.");
  return list;
}

function checked(rule: Options, type: string): Options {
  const { check, ...options } = JSON.parse(JSON.stringify(rule));
  const issue = findCheck(check)?.options.safeParse(options).error?.issues[0];
  if (issue) throw new Unconvertible(`this ${type} assertion makes no valid rule: ${issue.message}`);
  return { check, ...options };
}
