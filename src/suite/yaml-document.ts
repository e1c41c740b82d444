import {
  Composer,
  type CST,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  Parser,
  type YAMLError,
  type Document as YamlDocument,
} from "yaml";
import { InputError, messageOf, type Place } from "../core/errors.js";
import { formatBytes, formatCount } from "../core/format.js";
import { LIMITS } from "../core/limits.js";
import type { Document, Path } from "./document.js";
import { tooDeep } from "./json-document.js";

const QUOTE_IT = "If this is text, put it in quotes, or under `|` on lines of its own.";

const ADVICE: Partial<Record<YAMLError["code"], string>> = {
  TAB_AS_INDENT: "Indent with spaces.",
  DUPLICATE_KEY: "Keep one of them.",
  BAD_INDENT: "Check the indentation, and that each bracket is closed.",
  MISSING_CHAR: "Check the quotes, brackets and indentation here and just above.",
  BAD_DQ_ESCAPE: "Use single quotes, in which a backslash is plain text.",
};

export function parseYaml(text: string, file: string): Document {
  if (text.length > LIMITS.yamlBytes) {
    const limit = formatBytes(LIMITS.yamlBytes);
    throw new InputError(`is over the limit of ${limit} for YAML. Keep large task sets in JSONL or CSV.`, { file });
  }
  const lines = new LineCounter();
  const placeAt = (offset: number): Place => {
    const { line, col } = lines.linePos(offset);
    return { file, line: Math.max(line, 1), column: Math.max(col, 1) };
  };
  const tokens = [...new Parser(lines.addNewLine).parse(text)];
  for (const token of tokens) refuseDeepNesting(token, 0, placeAt);

  const composer = new Composer({ merge: true, stringKeys: true, logLevel: "silent" });
  const [document, ...others] = [...composer.compose(tokens, true, text.length)] as [
    YamlDocument.Parsed,
    ...YamlDocument.Parsed[],
  ];
  const second = others.find(({ contents }) => !isScalar(contents) || contents.value !== null);
  if (second)
    throw new InputError("`---` starts a second document here. Keep one to a file.", placeAt(second.range[0]));
  refuseFaults(document, placeAt);

  return {
    file,
    data: toData(document, file),
    place: (path) => placeAt(find(document, path).offset),
    written(path) {
      const { node } = find(document, path);
      return isScalar(node) ? node.source : undefined;
    },
  };
}

function refuseDeepNesting(
  token: CST.Token | null | undefined,
  depth: number,
  placeAt: (offset: number) => Place,
): void {
  if (token?.type === "document") refuseDeepNesting(token.value, depth, placeAt);
  if (!token || !("items" in token)) return;
  if (depth >= LIMITS.nesting) throw tooDeep(placeAt(token.offset));
  for (const item of token.items) {
    refuseDeepNesting(item.key, depth + 1, placeAt);
    refuseDeepNesting(item.value, depth + 1, placeAt);
  }
}

function refuseFaults(document: YamlDocument, placeAt: (offset: number) => Place): void {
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
    return document.toJS({ maxAliasCount: LIMITS.yamlAliases });
  } catch (error) {
    const message = /Excessive alias/.test(messageOf(error))
      ? `expands to more than ${formatCount(LIMITS.yamlAliases)} aliases, which is the limit. Use \`defaults\` for what tasks share.`
      : `is not valid YAML. ${messageOf(error)}. ${QUOTE_IT}`;
    throw new InputError(message, { file });
  }
}

/** The node at a path, and where its key or item starts; as near as the document goes, for a path that is absent. */
function find(document: YamlDocument, path: Path): { node?: unknown; offset: number } {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const part of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === part) : undefined;
    const start = pair ? pair.key : isSeq(node) ? node.items[Number(part)] : undefined;
    if (!isNode(start)) return { offset };
    offset = (start as Node).range?.[0] ?? offset;
    node = pair ? pair.value : start;
  }
  return { node, offset };
}
