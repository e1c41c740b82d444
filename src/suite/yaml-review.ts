import { isAlias, isCollection, isMap, isNode, isScalar, type Node, type Scalar, type YAMLMap } from "yaml";
import { InputError, type Problem } from "../core/errors.js";
import { formatCount } from "../core/format.js";
import { LIMITS } from "../core/limits.js";
import type { PlaceAt } from "./document.js";

export const QUOTE_IT = "If this is text, put it in quotes, or under `|` on lines of its own.";

interface Review {
  text: string;
  placeAt: PlaceAt;
  /** How many aliases each anchor's value expands. Undefined while that value is still being read. */
  anchors: Map<string, number | undefined>;
  aliases: number;
  problems: Problem[];
  doubts: Problem[];
}

/**
 * Refuses repeated keys and bad aliases, which the library finds in quadratic time or without their place.
 * Returns the doubts about what is left.
 */
export function reviewYaml(root: unknown, text: string, placeAt: PlaceAt): Problem[] {
  const review: Review = { text, placeAt, anchors: new Map(), aliases: 0, problems: [], doubts: [] };
  visit(root, review);
  if (review.problems.length > 0) throw new InputError(review.problems);
  return review.doubts;
}

function visit(node: unknown, review: Review): void {
  if (!isNode(node)) return;
  if (isAlias(node)) {
    countAlias(node, node.source, review);
    return;
  }
  const aliasesBefore = review.aliases;
  if (node.anchor) review.anchors.set(node.anchor, undefined);
  if (isScalar(node)) doubtComment(node, review);
  else if (isMap(node)) visitMap(node, review);
  else if (isCollection(node)) for (const item of node.items) visit(item, review);
  if (node.anchor) review.anchors.set(node.anchor, review.aliases - aliasesBefore);
}

function visitMap(map: YAMLMap, review: Review): void {
  const keys = new Set<unknown>();
  for (const { key, value } of map.items) {
    if (isScalar(key) && keys.has(key.value))
      review.problems.push(problemAt(key, `"${key.value}" is given twice. Keep one.`, review));
    if (isScalar(key)) keys.add(key.value);
    visit(key, review);
    visit(value, review);
  }
}

function countAlias(node: Node, name: string, review: Review): void {
  const within = review.anchors.get(name);
  if (within === undefined) {
    const message = review.anchors.has(name)
      ? `*${name} stands inside the value that it names. Move it out.`
      : `*${name} is an alias, and no &${name} comes before it. ${QUOTE_IT}`;
    review.problems.push(problemAt(node, message, review));
  }
  review.aliases += 1 + (within ?? 0);
  if (review.aliases <= LIMITS.yamlAliases) return;
  const message = `expands more than ${formatCount(LIMITS.yamlAliases)} aliases, which is the limit. Use \`defaults\` for what tasks share.`;
  throw new InputError([problemAt(node, message, review)]);
}

/** `prompt: Fix issue #12` loses its end. A comment that is meant has a space after its mark. */
function doubtComment(node: Scalar, review: Review): void {
  if (node.type !== "PLAIN" || typeof node.value !== "string" || !/\s/.test(node.value)) return;
  const end = node.range?.[1] ?? 0;
  const lost = /^ (#[^\s#]+)/.exec(review.text.slice(end, end + 40))?.[1];
  if (!lost) return;
  const message = `"${lost}" starts a YAML comment, so the text ends before it. To keep it, put the text in quotes.`;
  review.doubts.push({ place: review.placeAt(end + 1), message });
}

function problemAt(node: Node, message: string, { placeAt }: Review): Problem {
  return { place: placeAt(node.range?.[0] ?? 0), message };
}
