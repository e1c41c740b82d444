import type { Span } from "../../core/rule.js";
import { findMatches } from "../../text/matches.js";
import { forEachSegment } from "../../text/segments.js";
import { trimmed } from "../../text/sentences.js";
import { countFinding, lengthFinding } from "../findings.js";
import type { Bounds, Scope } from "../options.js";
import { documentOf, passageOf } from "../reply.js";
import type { Finding, Reply } from "../types.js";

type Options = Bounds & Scope;

/** Outside these ranges a character may join its neighbour, as accents, emoji and Indic signs do. */
const MAY_COMBINE =
  /[^\t\n -\u02ff\u0370-\u0482\u2010-\u2027\u3000-\u3029\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff\uac00-\ud7a3\uff01-\uff5e]/;

export function words(reply: Reply, options: Options): Finding {
  const passage = passageOf(reply, options);
  const finding = countFinding(passage.wordCount, options, ["word"]);
  return finding.final ? lengthFinding(passage, passage.words, options, ["word"]) : finding;
}

export function sentences(reply: Reply, options: Options): Finding {
  const passage = passageOf(reply, options);
  return lengthFinding(passage, passage.sentences, options, ["sentence"]);
}

export function lines(reply: Reply, options: Options): Finding {
  const passage = passageOf(reply, options);
  return lengthFinding(passage, findMatches(passage.text, /\S[^\n]*/g), options, ["line"]);
}

export function paragraphs(reply: Reply, options: Options): Finding {
  const { all, outline } = documentOf(reply);
  const found = options.in === "all" ? betweenBlankLines(all.text) : outline.paragraphs;
  return lengthFinding(all, found, options, ["paragraph"]);
}

export function characters(reply: Reply, options: Options): Finding {
  const passage = passageOf(reply, options);
  const [start, end] = trimmed(passage.text, 0, passage.text.length);
  let count = end - start;
  let limit = start + (options.max ?? 0);
  if (MAY_COMBINE.test(passage.text)) {
    count = 0;
    forEachSegment("grapheme", passage.text, [start, end], (at) => {
      if (count++ === options.max) limit = at;
    });
  }
  const finding = countFinding(count, options, ["character"]);
  return finding.final ? { ...finding, span: passage.inSource([limit, end]) } : finding;
}

function betweenBlankLines(text: string): Span[] {
  const found: Span[] = [];
  for (const [start, end] of findMatches(text, /\S[^\n]*/g)) {
    const last = found.at(-1);
    if (last && !text.slice(last[1] + 1, start).includes("\n")) found[found.length - 1] = [last[0], end];
    else found.push([start, end]);
  }
  return found;
}
