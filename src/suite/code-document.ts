import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Place } from "../core/errors.js";
import { isObject } from "../core/json.js";
import { LIMITS } from "../core/limits.js";
import { compile, isCodeFile, readSource } from "../core/modules/compile.js";
import type { ModuleLoader, Wanted } from "../core/modules/load.js";
import { readTextFile } from "../core/text-file.js";
import { DEFINED_AT } from "./definition.js";
import type { Document, Path } from "./document.js";
import { parseDocument } from "./source.js";

const MOST_HOPS = 20;

const SUITE: Wanted = {
  kind: "suite",
  example: "defineSuite({ rules, tasks })",
  fits: (value) => isObject(value) && !(value instanceof Promise),
  onlyDefault: true,
};

export function readSuiteFile(file: string, modules: ModuleLoader): Document {
  if (!isCodeFile(file)) return parseDocument(readTextFile(file, LIMITS.tableBytes), file);
  if (!existsSync(file)) readSource(file);
  return { file, data: modules.read(file, "default", SUITE), place: placesIn(file) };
}

export function objectDocument(data: object): Document {
  const definedAt = (data as { [DEFINED_AT]?: Place } | undefined)?.[DEFINED_AT];
  if (definedAt && existsSync(definedAt.file))
    return { file: definedAt.file, data, isObject: true, place: placesIn(definedAt.file, definedAt.line) };
  const file = resolve("suite");
  return { file, data, isObject: true, place: () => ({ file }) };
}

/** As much of Babel's syntax tree as is read here. */
interface Syntax {
  type: string;
  loc: { start: { line: number; column: number } };
  name?: string;
  value?: Syntax | string | number;
  key?: Syntax;
  callee?: Syntax;
  expression?: Syntax;
  declaration?: Syntax;
  init?: Syntax;
  arguments?: Syntax[];
  properties?: Syntax[];
  elements?: (Syntax | null)[];
}

interface Visited {
  node: Syntax;
  scope: { getBinding(name: string): { path: Visited } | undefined };
}

/** Where a value is written, and the parts of it that are written out. */
interface Written {
  line: number;
  column: number;
  parts: Map<string, Written>;
}

/** Of the default export, or of the `defineSuite` on a line. What is computed has the place of the nearest thing that is not. */
function placesIn(file: string, line?: number): Document["place"] {
  let root: Written | undefined;
  return (path: Path) => {
    root ??= findSuite(file, line);
    let found = root;
    for (const part of path) {
      const inner = found.parts.get(String(part));
      if (!inner) break;
      found = inner;
    }
    return { file, line: found.line, column: found.column };
  };
}

function findSuite(file: string, line: number | undefined): Written {
  let root: Written = { line: line ?? 1, column: 1, parts: new Map() };
  const visitor = {
    ExportDefaultDeclaration({ node, scope }: Visited): void {
      if (line === undefined) root = written(node, node.declaration, scope);
    },
    CallExpression({ node, scope }: Visited): void {
      if (node.callee?.name === "defineSuite" && node.loc.start.line === (line ?? node.loc.start.line))
        root = written(node, node, scope);
    },
  };
  // Before any other plugin rewrites the tree.
  const pre = ({ path }: { path: { traverse(visitor: object): void } }): void => path.traverse(visitor);
  try {
    compile(file, readSource(file), { plugin: () => ({ pre }) });
  } catch {
    // The file has gone or changed since it was loaded. Its name must do.
  }
  return root;
}

function written(at: Syntax, value: Syntax | undefined, scope: Visited["scope"], hops = 0): Written {
  const { line, column } = at.loc.start;
  const parts = new Map<string, Written>();
  if (!value || hops > MOST_HOPS) return { line, column: column + 1, parts };
  const behind =
    value.type === "Identifier"
      ? scope.getBinding(value.name ?? "")?.path.node.init
      : value.callee?.name === "defineSuite"
        ? value.arguments?.[0]
        : value.type.startsWith("TS") && value.expression;
  if (behind) return written(at, behind, scope, hops + 1);
  for (const property of value.properties ?? []) {
    const inner = typeof property.value === "object" ? property.value : undefined;
    if (property.key)
      parts.set(String(property.key.name ?? property.key.value), written(property, inner, scope, hops + 1));
  }
  for (const [index, item] of (value.elements ?? []).entries()) {
    if (!item || item.type === "SpreadElement") break;
    parts.set(String(index), written(item, item, scope, hops + 1));
  }
  return { line, column: column + 1, parts };
}
