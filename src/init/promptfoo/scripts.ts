import { existsSync } from "node:fs";
import { basename } from "node:path";
import { compileFunction } from "node:vm";
import type { JsonObject } from "../../core/json.js";
import { remembered } from "../../core/memo.js";
import { pathFrom } from "../new-files.js";
import { type Config, Unconvertible } from "./config.js";

const PARSED = `function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}`;

/** Checks that have no built-in counterpart, each with the code that it needs. */
const READY = {
  isNotJson: [PARSED, "export const isNotJson = ({ text }) => parsed(text) === undefined;"],
  equalsJson: [
    'import { isDeepStrictEqual } from "node:util";',
    PARSED,
    "export const equalsJson = ({ text }, { value, not = false }) => isDeepStrictEqual(parsed(text), value) !== not;",
  ],
  containsJson: [
    PARSED,
    `export function containsJson({ text }, { not = false }) {
  // Any JSON object holds one that has no other within it.
  const innermost = text.match(/\\{(?:[^{}"]|"(?:[^"\\\\]|\\\\.)*")*\\}/g) ?? [];
  return innermost.some((each) => parsed(each) !== undefined) !== not;
}`,
  ],
};

const ADAPTER = `/** Makes a check of a promptfoo assertion, which returns a boolean, a score or { pass, reason }. */
const assertion =
  (test) =>
  async ({ text }, { vars = {}, config, threshold, not = false }) => {
    const result = await test(text, { vars, config });
    if (typeof result === "boolean") return result !== not;
    if (typeof result === "number")
      return { pass: (threshold === undefined ? result > 0 : result >= threshold) !== not, value: result };
    if (typeof result?.pass !== "boolean") throw new Error(\`the assertion returned \${JSON.stringify(result)}\`);
    return { pass: result.pass !== not, evidence: result.reason };
  };`;

type Rule = JsonObject & { check: string };

/** Gathers JavaScript assertions into one file of custom checks. Their code is parsed, and never run. */
export class Scripts {
  readonly file: string;
  private readonly config: Config;
  private readonly parts = new Set<string>();
  private readonly names = new Map<string, string>();

  constructor(file: string, config: Config) {
    this.file = file;
    this.config = config;
  }

  get text(): string | undefined {
    const isImport = (part: string): number => Number(part.startsWith("import "));
    const parts = [...this.parts].sort((a, b) => isImport(b) - isImport(a));
    return parts.length > 0 ? `// Converted from promptfoo's assertions.\n\n${parts.join("\n\n")}\n` : undefined;
  }

  ready(name: keyof typeof READY, options: JsonObject): Rule {
    for (const part of READY[name]) this.parts.add(part);
    return this.rule(name, options);
  }

  own(written: string, options: JsonObject, vars: JsonObject): Rule {
    const [, path, exported = "default"] = /^file:\/\/(.+?)(?::(\w+))?$/.exec(written) ?? [];
    const [file] = path === undefined ? [] : this.config.files(path);
    if (file && !existsSync(file)) throw new Unconvertible(`${written} does not exist.`);
    const code = file ? this.config.text(file) : written;
    const other = /\bcontext\??\.(?!vars\b|config\b)(\w+)/.exec(code)?.[1];
    if (other)
      throw new Unconvertible(`a javascript assertion reads context.${other}. Write it as a \`custom\` check.`);
    const name = remembered(this.names, written, () => {
      const made = `assertion${this.names.size + 1}`;
      const test = file ? `${made}Test` : functionOf(written);
      const from = file && JSON.stringify(`./${pathFrom(this.file, file)}`);
      if (from) this.parts.add(`import { ${exported} as ${test} } from ${from};`);
      this.parts.add(ADAPTER).add(`export const ${made} = assertion(${test});`);
      return made;
    });
    return this.rule(name, { ...options, vars: /\bvars\b/.test(code) && vars });
  }

  private rule(name: string, given: JsonObject): Rule {
    const options = Object.entries(given).filter(([, value]) => value !== undefined && value !== false);
    return {
      check: "custom",
      file: basename(this.file),
      export: name,
      ...(options.length > 0 && { options: Object.fromEntries(options) }),
    };
  }
}

/** One line is an expression, perhaps after declarations. More lines are a function's body. */
function functionOf(written: string): string {
  const code = written.trim();
  const line = code.replace(/;+$/, "");
  const cuts = [...line.matchAll(/;/g)].map(({ index }) => index + 1).reverse();
  const asLine = [`return ${line};`, ...cuts.map((cut) => `${line.slice(0, cut)} return ${line.slice(cut).trim()};`)];
  const body = (/\breturn\b/.test(code) && (code.includes("\n") || !parses(asLine[0] ?? "")) ? [code] : asLine).find(
    parses,
  );
  if (body === undefined) throw new Unconvertible("a javascript assertion has a syntax error.");
  if (/\b(require|import)\s*\(/.test(body))
    throw new Unconvertible("a javascript assertion loads a module. Write it as a `custom` check.");
  // Indenting would change a template literal's text.
  return `(output, context) => {\n${body.includes("`") ? body : body.replace(/^(?=.)/gm, "  ")}\n}`;
}

function parses(body: string): boolean {
  try {
    compileFunction(`"use strict";${body}`, ["output", "context"]);
    return true;
  } catch {
    return false;
  }
}
