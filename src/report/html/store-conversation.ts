import { basename } from "node:path";
import { turnsCutOff } from "../../analysis/arm-tally.js";
import { keepStart } from "../../core/format.js";
import type { Score, Span } from "../../core/rule.js";
import { type Message, picturesIn, type Transcript, type Turn } from "../../core/transcript.js";
import type { Mark, StoredConversation, StoredMessage, StoredTurn, TextId } from "./page-data.js";
import { detach, shorten } from "./shorten.js";

/** Characters. A prompt gets more room than a reply or a tool's result, because many trials share it. */
const LONGEST = { sent: 100_000, reply: 16_000, note: 2_000 };

interface Writer {
  share(text: string): TextId;
  shortened: boolean;
}

/** The page's compact form of a transcript, with its texts handed to `share`. */
export function storeConversation(transcript: Transcript, arm: number, share: Writer["share"]): StoredConversation {
  const writer: Writer = { share, shortened: false };
  const { task, repeat, system, tools, workspace } = transcript;
  const cutOff = new Set(turnsCutOff(transcript)?.turns);
  return {
    arm,
    task,
    repeat,
    workspace,
    system: system === undefined ? undefined : storeSent(system, writer),
    tools: tools?.length ? share(JSON.stringify(tools)) : undefined,
    turns: transcript.turns.map((turn) => storeTurn(turn, cutOff.has(turn), writer)),
    shortened: writer.shortened || undefined,
  };
}

function storeSent(text: string, writer: Writer, limit = LONGEST.sent): TextId {
  if (text.length <= limit) return writer.share(text);
  writer.shortened = true;
  return writer.share(shorten(text, limit).text);
}

function storeNote(text: string | undefined): string | undefined {
  return text && detach(keepStart(text, LONGEST.note));
}

function storeTurn(turn: Turn, isCutOff: boolean, writer: Writer): StoredTurn {
  const problems = turn.scores.filter(({ outcome }) => outcome === "fail" || outcome === "error");
  const passed = turn.scores.filter(({ outcome }) => outcome === "pass").map(({ rule }) => rule);
  const pictures = picturesIn(turn.messages).map(({ file, digest }) => ({ file: basename(file), digest }));
  return {
    number: turn.number,
    probe: turn.probe,
    model: turn.model,
    status: turn.status === "ok" ? undefined : turn.status,
    reason: storeNote(turn.reason),
    cutOff: isCutOff || undefined,
    words: turn.words,
    typed: storeSent(turn.typed, writer),
    simulated: turn.simulated,
    pictures: pictures.length > 0 ? pictures : undefined,
    system: turn.system === undefined ? undefined : storeSent(turn.system, writer),
    toolsOffered: turn.toolsOffered || undefined,
    messages: storeMessages(turn.messages, problems, writer),
    reminders: turn.reminders.length > 0 ? turn.reminders.map((body) => storeSent(body, writer)) : undefined,
    tags: writer.share(JSON.stringify(turn.tags)),
    picks: turn.picks?.map((pick) => ({ ...pick, reason: storeNote(pick.reason) })),
    passed: writer.share(JSON.stringify(passed)),
    problems:
      problems.length > 0
        ? problems.map(({ rule, outcome, evidence }) => ({ rule, outcome, evidence: storeNote(evidence) }))
        : undefined,
  };
}

function storeMessages(messages: readonly Message[], problems: readonly Score[], writer: Writer): StoredMessage[] {
  // Spans point into the turn's assistant messages joined by blank lines.
  let offset = 0;
  return messages.map((message) => {
    if (message.role === "user") return { role: "user", content: storeSent(message.content, writer) };
    if (message.role === "tool") return { ...message, content: storeSent(message.content, writer, LONGEST.reply) };
    if (message.role === "system") return { ...message, content: storeSent(message.content, writer) };
    const marks = marksWithin(problems, offset, message.content.length);
    if (message.content !== "") offset += message.content.length + "\n\n".length;
    const toolCalls = message.toolCalls?.map(({ id, name, input }) => ({
      id,
      name,
      input: storeSent(JSON.stringify(input ?? null), writer),
    }));
    const isLong = message.content.length > LONGEST.reply;
    const kept = isLong ? shorten(message.content, LONGEST.reply, marks) : { text: message.content, marks };
    writer.shortened ||= isLong;
    const content = writer.share(kept.text);
    return { role: "assistant", content, marks: marks.length > 0 ? kept.marks : undefined, toolCalls };
  });
}

function marksWithin(problems: readonly Score[], offset: number, length: number): Mark[] {
  const marks: Mark[] = [];
  const add = ([from, to]: Span, rule: string): void => {
    const [start, end] = [Math.max(0, from - offset), Math.min(length, to - offset)];
    if (start < end) marks.push([start, end, rule]);
  };
  // Each rule's own span comes first, since a shortened reply keeps the words around only the first few marks.
  for (const { span, rule } of problems) if (span) add(span, rule);
  for (const { moreSpans = [], rule } of problems) for (const span of moreSpans) add(span, rule);
  return marks;
}
