import { formatCount, keepStart, plural } from "../core/format.js";
import { type FailingReply, setupName } from "../core/transcript.js";
import type { Styled } from "./document.js";
import { forProse, joinParts, usable } from "./terminal-blocks.js";
import { paragraph, type TerminalOptions } from "./terminal-text.js";

const LONGEST = { question: 400, reply: 4000, toolCall: 200 };

interface Found {
  failures: readonly FailingReply[];
  counts: { failed: number; scored: number; errors: number };
}

export function renderFailures({ failures, counts }: Found, requested: TerminalOptions): string {
  const options = forProse(usable(requested));
  const { failed, scored, errors } = counts;
  const summary = [
    scored === 0 ? "No reply was scored." : `${formatCount(failed)} of ${plural(scored, "reply", "replies")} failed.`,
    failed > failures.length &&
      `The first ${formatCount(failures.length)} are shown; see others with --limit or --filter.`,
    errors > 0 && `${formatCount(errors)} more could not be scored; the report says why.`,
  ];
  return joinParts([
    ...failures.map((failure) => drawFailure(failure, options)),
    paragraph([{ text: summary.filter(Boolean).join(" "), tone: "strong" }], options),
  ]);
}

function drawFailure(failure: FailingReply, options: TerminalOptions): string[] {
  const { model, task, repeat, turn, probe, question, toolCalls, broke } = failure;
  const place = `${probe === undefined ? `turn ${turn}` : `probe ${probe} at turn ${turn}`}, repeat ${repeat}`;
  return [
    ...paragraph(
      [
        { text: task, tone: "strong" },
        { text: ` · ${setupName(failure)} · ${model} · ${place}`, tone: "dim" },
      ],
      options,
    ),
    ...paragraph([{ text: keepStart(question, LONGEST.question) }], options, "  > ", "  > "),
    ...toolCalls.flatMap(({ name, input }) =>
      paragraph(
        [{ text: keepStart(`${name} ${JSON.stringify(input) ?? ""}`, LONGEST.toolCall), tone: "dim" }],
        options,
        "  → ",
        "    ",
      ),
    ),
    ...replyLines(failure).flatMap((parts) => (parts.length > 0 ? paragraph(parts, options, "  │ ", "  │ ") : "  │")),
    ...broke.flatMap(({ rule, evidence }) =>
      paragraph([{ text: rule, tone: "bad" }, { text: evidence ? `: ${evidence}` : "" }], options, "  ✗ ", "    "),
    ),
  ];
}

/** Its own lines are kept, since a rule may be about them. A span that is the whole reply points at nothing. */
function replyLines({ reply, broke }: FailingReply): Styled[][] {
  const text = keepStart(reply, LONGEST.reply);
  const spans = broke.flatMap(({ span }) => (span && span[1] - span[0] < reply.length ? [span] : []));
  let start = 0;
  return text.split("\n").map((line) => {
    const [from, to] = [start, start + line.length];
    start = to + 1;
    if (line.trim() === "") return [];
    const edges = [...new Set([from, to, ...spans.flat().filter((at) => at > from && at < to)])].sort((a, b) => a - b);
    return edges.slice(1).map((end, index) => {
      const at = edges[index] as number;
      return {
        text: text.slice(at, end),
        tone: spans.some((span) => span[0] <= at && at < span[1]) ? "warn" : undefined,
      };
    });
  });
}
