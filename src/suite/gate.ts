import type { BudgetBounds } from "../core/budget.js";
import { formatBytes } from "../core/format.js";
import { DEFAULT_GATE, type GateSettings } from "../core/gate.js";
import { ADHERENCE, MEASURES, measureOf, preferenceMetric, preferenceOf, ruleMetric, ruleOf } from "../core/metric.js";
import { COMPLETE_RULE } from "../core/rule.js";
import { suggest } from "../core/suggest.js";
import { toList } from "./rules.js";
import { suiteKeys } from "./schema.js";
import type { Source } from "./source.js";
import type { Suite } from "./types.js";

const DEFAULT_BUDGET: BudgetBounds = { low: 8 * 1024, high: 16 * 1024 };

export function readBudget(source: Source): BudgetBounds {
  if (source.value === undefined || !source.parse(suiteKeys.budget.nullable())) return DEFAULT_BUDGET;
  const [low, high] = [readSize(source.at("low")), readSize(source.at("high"))];
  const bounds = {
    low: low ?? Math.min(DEFAULT_BUDGET.low, high ?? DEFAULT_BUDGET.low),
    high: high ?? DEFAULT_BUDGET.high,
  };
  if (bounds.low > bounds.high) {
    source.problem(
      `the budget's low bound (${formatBytes(bounds.low)}) is above its high bound (${formatBytes(bounds.high)}). Raise \`high\`.`,
    );
  }
  return bounds;
}

function readSize(source: Source): number | undefined {
  if (typeof source.value !== "string") return source.value as number | undefined;
  const [, amount, unit] =
    /^(\d+(?:\.\d+)?) *([km]?)(?:i?b)?$/i.exec(source.value.trim().replace(/,(?=\d{3})/g, "")) ?? [];
  if (amount === undefined)
    return source.problem(`${source.key}: "${source.value}" is not a size. Write bytes, or such as 16KB.`);
  return Math.floor(Number(amount) * 1024 ** ["", "k", "m"].indexOf(unit?.toLowerCase() ?? ""));
}

/** Names are checked only when `known` is given: with a faulty rule or task missing, they would be false alarms. */
export function readGate(source: Source, known?: Pick<Suite, "rules" | "tasks" | "preferences">): GateSettings {
  const gate = source.value === undefined ? undefined : source.parse(suiteKeys.gate.nullable());
  if (!gate) return DEFAULT_GATE;
  const ruleIds = [...new Set([COMPLETE_RULE, ...(known?.rules ?? []).map(({ id }) => id)])];
  const rates = [ADHERENCE, ...new Set(known?.rules.map(({ group }) => group))];

  const checked = (at: Source, kind: string, name: string, choices: readonly string[]): string => {
    if (known && !choices.includes(name)) at.problem(`the suite has no ${kind} "${name}". ${suggest(name, choices)}`);
    return name;
  };
  const preferenceIds = known?.preferences.map(({ id }) => id) ?? [];
  const metric = (at: Source, name: string): string => {
    if (rates.includes(name)) return name;
    const preference = ruleIds.includes(name) ? undefined : preferenceIds.includes(name) ? name : preferenceOf(name);
    if (preference !== undefined) return preferenceMetric(checked(at, "preference", preference, preferenceIds));
    if (measureOf(name) && known && !ruleIds.includes(name)) {
      at.problem(`"${name}" is not a rate. Limit it with gate.maxRise, as in { ${name}: 20% }.`);
      return name;
    }
    const id = ruleIds.includes(name) ? name : (ruleOf(name) ?? name);
    return ruleMetric(checked(at, "rule or group", id, id === name ? [...rates, ...ruleIds] : ruleIds));
  };
  const floored = (at: Source, name: string): string => {
    const found = metric(at, name);
    if (preferenceOf(found) !== undefined)
      at.problem("a preference compares two setups, so it has no floor. Name it in gate.metrics.");
    return found;
  };
  // A suite that only scores recorded conversations lists no tasks to check against.
  const taskIds = known?.tasks.length ? known.tasks.map(({ id }) => id) : toList(gate.mustPass?.tasks);
  const metrics = toList(gate.metrics).map((name, index) => metric(source.at("metrics", index), name));
  return {
    margin: gate.margin ?? DEFAULT_GATE.margin,
    metrics: metrics.length > 0 ? [...new Set(metrics)] : DEFAULT_GATE.metrics,
    everyRule: metrics.length > 0 ? false : undefined,
    maxBroken: gate.maxBroken,
    floors: Object.fromEntries(
      Object.entries(gate.floors ?? {}).map(([name, floor]) => [floored(source.at("floors", name), name), floor]),
    ),
    mustPass: {
      rules: toList(gate.mustPass?.rules).map((id, index) =>
        checked(source.at("mustPass", "rules", index), "rule", id, ruleIds),
      ),
      tasks: toList(gate.mustPass?.tasks).map((id, index) =>
        checked(source.at("mustPass", "tasks", index), "task", id, taskIds),
      ),
    },
    maxGrowth: readGrowth(source.at("maxGrowth")),
    maxRise: gate.maxRise && readRises(source.at("maxRise")),
  };
}

function readRises(source: Source): GateSettings["maxRise"] {
  const named = MEASURES.filter((measure) => source.at(measure).value !== undefined);
  if (named.length === 0) return source.problem("maxRise limits nothing. Write such as { words: 20% }, or remove it.");
  return Object.fromEntries(named.map((measure) => [measure, readRise(source.at(measure))]));
}

/** A bare number is a share, like `margin`. One over 1 was probably meant as a percentage. */
function readRise(source: Source): number | undefined {
  const { value } = source;
  const percent = /^([-+]?\d+(?:\.\d+)?) *%$/.exec(String(value).trim().replace("−", "-"))?.[1];
  const isShare = typeof value === "number" && Math.abs(value) < 1;
  if (percent === undefined && !isShare)
    return source.problem(`${source.key}: "${value}" is not a percentage. Write such as 20%, or -10% for a saving.`);
  const share = isShare ? value : Number(percent) / 100;
  return share > -1 ? share : source.problem(`${source.key}: no reply can save ${value}. Ask for less than 100%.`);
}

function readGrowth(source: Source): GateSettings["maxGrowth"] {
  const percent = /^(\d+(?:\.\d+)?) *%$/.exec(String(source.value))?.[1];
  if (percent !== undefined) return { share: Number(percent) / 100 };
  const bytes = readSize(source);
  return bytes === undefined ? undefined : { bytes };
}
