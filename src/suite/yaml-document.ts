import {
  type Alias,
  Composer,
  type CST,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Pair,
  Parser,
  type YAMLError,
  type YAMLMap,
  type Document as YamlDocument,
} from "yaml";
import { InputError, messageOf, type Place } from "../core/errors.js";
import { formatBytes } from "../core/format.js";
import { LIMITS } from "../core/limits.js";
import { memoised } from "../core/memo.js";
import { type Document, type Path, type PlaceAt, placeIn, tooDeep } from "./document.js";
import { QUOTE_IT, reviewYaml } from "./yaml-review.js";

const ADVICE: Partial<Record<YAMLError["code"], string>> = {
  TAB_AS_INDENT: "Indent with spaces.",
  BAD_INDENT: "Check the indentation, and that each bracket is closed.",
  MISSING_CHAR: "Check the quotes, brackets and indentation here and just above.",
  BAD_DQ_ESCAPE: "Use single quotes, in which a backslash is plain text.",
};

export function parseYaml(text: string, file: string): Document {
  if (Buffer.byteLength(text) > LIMITS.yamlBytes) {
    const limit = formatBytes(LIMITS.yamlBytes);
    throw new InputError(`is over the limit of ${limit} for YAML. Keep large task sets in JSONL or CSV.`, { file });
  }
  const lines = new LineCounter();
  const placeAt: PlaceAt = (offset) => placeIn(file, lines, offset);
  const tokens = tokensOf(text, lines, placeAt);
  const composer = new Composer({ merge: true, stringKeys: true, uniqueKeys: false, logLevel: "silent" });
  const [document, ...others] = [...composer.compose(tokens, true, text.length)] as [
    YamlDocument.Parsed,
    ...YamlDocument.Parsed[],
  ];
  const second = others.find(({ contents }) => !isScalar(contents) || contents.value !== null);
  if (second)
    throw new InputError("`---` starts a second document here. Keep one to a file.", placeAt(second.range[0]));
  refuseFaults(document, placeAt);
  const doubts = reviewYaml(document.contents, text, placeAt);

  const find = finderIn(document);
  return {
    file,
    doubts,
    data: toData(document, file),
    place: (path) => placeAt(find(path).offset),
    written(path) {
      const { node } = find(path);
      return isScalar(node) ? node.source : undefined;
    },
  };
}

/** Word by word, so that nesting is refused where it gets too deep, and not after the whole file. */
function tokensOf(text: string, lines: LineCounter, placeAt: PlaceAt): CST.Token[] {
  const parser = new Parser(lines.addNewLine);
  const tokens: CST.Token[] = [];
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    tokens.push(...parser.next(lexeme));
    const pastLimit =
      parser.stack.length > LIMITS.nesting && parser.stack.filter((token) => "items" in token)[LIMITS.nesting];
    if (pastLimit) throw tooDeep(placeAt(pastLimit.offset));
  }
  return [...tokens, ...parser.end()];
}

function refuseFaults(document: YamlDocument, placeAt: PlaceAt): void {
  // An unknown tag is only a warning to YAML, but `!important: x` would lose its first word.
  const faults = [...document.errors, ...document.warnings.filter(({ code }) => code === "TAG_RESOLVE_FAILED")];
  const firstOnEachLine = new Map<number | undefined, { place: Place; message: string }>();
  for (const { pos, message, code } of faults) {
    const place = placeAt(pos[0]);
    const cause = code === "NON_STRING_KEY" ? "Braces or brackets start a map or a list" : message;
    if (!firstOnEachLine.has(place.line)) {
      firstOnEachLine.set(place.line, { place, message: `is not valid YAML. ${cause}. ${ADVICE[code] ?? QUOTE_IT}` });
    }
  }
  if (firstOnEachLine.size > 0) throw new InputError([...firstOnEachLine.values()]);
}

function toData(document: YamlDocument, file: string): unknown {
  try {
    // The review has counted the aliases.
    return document.toJS({ maxAliasCount: -1 });
  } catch (error) {
    throw new InputError(`is not valid YAML. ${messageOf(error)}. ${QUOTE_IT}`, { file });
  }
}

/** Gives the node at a path, and where its key or item starts; as near as the document goes, for a path that is absent. */
function finderIn(document: YamlDocument): (path: Path) => { node?: unknown; offset: number } {
  const pairsOf = memoised(
    (map: YAMLMap) => new Map<unknown, Pair>(map.items.map((pair) => [isScalar(pair.key) && pair.key.value, pair])),
  );
  const targetOf = memoised((alias: Alias) => alias.resolve(document));
  return (path) => {
    let node: unknown = document.contents;
    let offset = document.contents?.range?.[0] ?? 0;
    for (const part of path) {
      if (isAlias(node)) node = targetOf(node);
      const pair = isMap(node) ? pairsOf(node).get(part) : undefined;
      const start = pair ? pair.key : isSeq(node) ? node.items[Number(part)] : undefined;
      if (!isNode(start)) return { offset };
      offset = start.range?.[0] ?? offset;
      node = pair ? pair.value : start;
    }
    return { node, offset };
  };
}
