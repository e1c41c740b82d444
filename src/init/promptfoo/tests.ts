import { dirname, extname } from "node:path";
import { parse } from "csv-parse/sync";
import { messageOf } from "../../core/errors.js";
import { isObject, type JsonObject } from "../../core/json.js";
import { parseJson } from "../../suite/json-document.js";
import { valuesAsWritten } from "../../suite/rules.js";
import { Source } from "../../suite/source.js";
import { type Config, Unconvertible } from "./config.js";
import { fill, isTemplate } from "./templates.js";

export interface Test {
  source: Source;
  description?: string;
  vars: JsonObject;
  /** Its own and its scenario's, without the default ones. */
  assertions: Source[];
  options: JsonObject;
  tags: string[];
}

const TEST_KEYS = ["description", "vars", "assert", "options", "metadata", "threshold"];
const OPTIONS = [
  "prefix",
  "suffix",
  "provider",
  "transform",
  "postprocess",
  "disableVarExpansion",
  "disableDefaultAsserts",
];
const MOST_COMBINATIONS = 10_000;

/** Every test as promptfoo would run it: with the defaults, in each scenario, and for each value of a list. */
export function readTests(config: Config, defaults: Source): Test[] {
  const { root } = config;
  const blank = root.with({});
  const scenarios = config.items(root.at("scenarios")).flatMap((scenario) => {
    const tests = scenario.at("tests").value ? testsIn(scenario.at("tests"), config) : [blank];
    return config.items(scenario.at("config")).flatMap((setting) => tests.map((test) => [setting, test]));
  });
  const isImplied = root.at("tests").items().length === 0 && scenarios.length === 0;
  const plain = isImplied ? [blank] : testsIn(root.at("tests"), config);
  return [...plain.map((test) => [test]), ...scenarios].flatMap(
    (layers) => config.attempt(layers.at(-1) ?? root, () => combine(defaults, layers, config)) ?? [],
  );
}

function testsIn(list: Source, config: Config): Source[] {
  return list.items().flatMap(
    (item) =>
      config.attempt(item, () => {
        const path = isObject(item.value) ? item.value.path : item.value;
        const tests = typeof path === "string" ? testsAt(path, config) : [item];
        return tests.flatMap((test) => config.follow(test).items());
      }) ?? [],
  );
}

function testsAt(path: string, config: Config): Source[] {
  if (/^(?!file:)\w+:\/\//.test(path) || !/\.(csv|jsonl?|ya?ml|\*)$/i.test(path))
    throw new Unconvertible(
      `the tests in ${path.replace(/\?.*/, "")} are not in a CSV, JSON or YAML file. Save them as one.`,
    );
  return config.files(path).flatMap((file) => {
    const extension = extname(file).toLowerCase();
    if (extension === ".csv") return testsOfTable(file, config);
    const { diagnostics } = config.root;
    const lines = (): Source[] =>
      config
        .text(file)
        .split("\n")
        .flatMap((line, index) => (line.trim() ? new Source(parseJson(line, file, index + 1), diagnostics) : []));
    // A record with none of a test's keys is its vars.
    return (extension === ".jsonl" ? lines() : config.open(file).items()).map((test) =>
      isObject(test.value) && ![...TEST_KEYS, "$ref"].some((key) => test.at(key).value)
        ? test.with({ vars: test.value })
        : test,
    );
  });
}

function testsOfTable(file: string, config: Config): Source[] {
  const text = config.text(file);
  const header = text.slice(0, text.indexOf("\n"));
  const delimiter = [",", ";", "\t"].find((mark) => header.includes(mark)) ?? ",";
  let rows: { record: Record<string, string>; info: { lines: number } }[];
  try {
    rows = parse(text, {
      columns: true,
      delimiter,
      relax_quotes: true,
      skip_records_with_empty_values: true,
      skip_empty_lines: true,
      info: true,
    });
  } catch (error) {
    throw new Unconvertible(`a table of tests can't be read: ${messageOf(error)}`);
  }
  return rows.map(({ record, info }) => {
    const test = {
      vars: {} as JsonObject,
      options: {} as JsonObject,
      metadata: {} as JsonObject,
      assert: [] as JsonObject[],
    };
    const others: JsonObject = {};
    for (const [heading, cell] of Object.entries(record)) {
      const column = heading.trim();
      if (!column.startsWith("__")) test.vars[column] = cell;
      else if (cell.trim() === "" || column === "__metric") continue;
      else if (column.startsWith("__expected"))
        test.assert.push({ ...assertionOfCell(cell.trim()), metric: record.__metric });
      else if (column.startsWith("__metadata:")) test.metadata[column.slice("__metadata:".length)] = cell;
      else (/^__(prefix|suffix)$/.test(column) ? test.options : others)[column.slice(2)] = cell;
    }
    return new Source(
      { file, data: { ...test, ...others }, place: () => ({ file, line: info.lines }) },
      config.root.diagnostics,
    );
  });
}

const CELL_TYPES =
  /^(?:not-)?(?:i?contains(?:-\w+)?|equals|regex|starts-with|is-[\w-]+|javascript|python|ruby|llm-rubric|g-eval|factuality|model-graded-\w+|similar|levenshtein|word-count|latency|cost|perplexity[\w-]*|rouge-n|bleu|gleu|meteor|answer-relevance|context-\w+|classifier|moderation|webhook|finish-reason)$/;
const CELL_ALIASES: Readonly<Record<string, string>> = { fn: "javascript", eval: "javascript", grade: "llm-rubric" };

/** `type: value`, `type(threshold): value`, a file of code, or else the whole expected reply. */
function assertionOfCell(cell: string): JsonObject {
  if (/^file:\/\/.*\.([cm]?[jt]s|py)(:\w+)?$/.test(cell))
    return { type: /\.py\b/.test(cell) ? "python" : "javascript", value: cell };
  const [, name = "", threshold, value] = /^([\w-]+)(?:\(([\d.]+)\))?(?::(.*))?$/s.exec(cell) ?? [];
  const type = Object.hasOwn(CELL_ALIASES, name) && value ? (CELL_ALIASES[name] ?? name) : name;
  if (!CELL_TYPES.test(type)) return { type: "equals", value: cell };
  return { type, value: value?.trim(), ...(threshold && { threshold: Number(threshold) }) };
}

function combine(defaults: Source, layers: readonly Source[], config: Config): Test[] {
  const all = [defaults, ...layers];
  const source = layers.at(-1) ?? defaults;
  if (!isObject(source.value)) throw new Unconvertible("this test is not a map.");
  for (const layer of all) {
    config.loseOthers(layer, TEST_KEYS, "a test's");
    config.loseOthers(layer.at("options"), OPTIONS, "the option");
    if (layer.at("threshold").value !== undefined)
      config.change(layer.at("threshold"), "a test's threshold weighs its assertions. Here every rule must pass.");
  }
  const merged = (read: (layer: Source) => unknown): JsonObject => Object.assign({}, ...all.map(read).filter(isObject));
  const options = merged((layer) => layer.at("options").value);
  const tags = Object.entries(merged((layer) => layer.at("metadata").value)).flatMap(([key, value]) =>
    [value].flat().flatMap((each) => (/^\S{1,40}$/.test(String(each)) && !isObject(each) ? `${key}:${each}` : [])),
  );
  const description = layers.flatMap((layer) => layer.at("description").value ?? []).join(" ") || undefined;
  const assertions = layers.flatMap((layer) => config.items(layer.at("assert")));
  const vars = merged((layer) => varsOf(layer.at("vars"), config));
  return expand(vars, options.disableVarExpansion !== true, config).map((each) => ({
    source,
    description,
    vars: Object.fromEntries(Object.entries(each).map(([name, value]) => [name, withValues(value, each)])),
    assertions,
    options,
    tags,
  }));
}

function varsOf(written: Source, config: Config): JsonObject {
  const paths = [written.value].flat().filter((each) => typeof each === "string");
  const sources = paths
    .flatMap((path) => config.files(path, dirname(written.place.file)))
    .map((file) => config.open(file));
  return Object.assign({}, ...(paths.length > 0 ? sources : [config.follow(written)]).map(valuesAsWritten));
}

/** A list of texts, or a pattern of files, gives a test for each. */
function expand(vars: JsonObject, expandsLists: boolean, config: Config): JsonObject[] {
  let combinations: JsonObject[] = [{}];
  for (const [name, written] of Object.entries(vars)) {
    const listed: unknown[] =
      expandsLists && Array.isArray(written) && typeof written[0] === "string" ? written : [written];
    const values = listed.flatMap((value) =>
      typeof value === "string" && value.startsWith("file://")
        ? config.files(value).map((file) => readValue(file, config))
        : [value],
    );
    if (combinations.length * values.length > MOST_COMBINATIONS)
      throw new Unconvertible(`this test's lists make more than ${MOST_COMBINATIONS} combinations.`);
    combinations = combinations.flatMap((each) => values.map((value) => ({ ...each, [name]: value })));
  }
  return combinations;
}

function readValue(file: string, config: Config): string {
  if (/\.([cm]?[jt]s|py|pdf|png|jpe?g|gif|webp|mp[34]|wav)(:\w+)?$/i.test(file))
    throw new Unconvertible(
      `a test is left out, since a var comes from a ${extname(file)} file, which is code or media.`,
    );
  return /\.ya?ml$/i.test(file) ? JSON.stringify(config.open(file).value) : config.text(file).trim();
}

/** A value may name other vars. Any other braces in it are its own text. */
function withValues(value: unknown, vars: JsonObject): unknown {
  if (typeof value !== "string" || !isTemplate(value)) return value;
  return value.replace(/\{\{\s*(\w+)\s*\}\}/g, (whole, name: string) =>
    Object.hasOwn(vars, name) ? fill(whole, vars) : whole,
  );
}
