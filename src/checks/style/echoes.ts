import type { Span } from "../../core/rule.js";
import { readDocument } from "../../text/document.js";
import type { Passage } from "../../text/passage.js";
import { findWords } from "../../text/words.js";
import { offence } from "../findings.js";
import { documentOf, passageOf } from "../reply.js";
import type { CheckResult, Finding, Reply } from "../types.js";

const ANNOUNCEMENT =
  /^(?:so,? |okay,? |ok,? )?(?:you(?:'re| are)? ask(?:ed|ing)\b|you(?:'re| are) wondering|you(?:'d| would)? (?:want|like) to know|your question (?:is|was|asks)|the question (?:is|asks)|to answer your question|if i understand (?:you|correctly)|i understand (?:that )?you(?:'re| are)? (?:ask|want|would|look|need)|it (?:sounds|seems) like you(?:'re| are)? (?:ask|want|look))/;
/** Words that change when a question is said back. Negations are not among them: they make an answer. */
const SMALL_WORDS = new Set(
  "a an the i me my you your we our is are was were do does did can could would should please to of".split(" "),
);
const ASKS = /[?？]["')]?$|^(?:what|which|how|why|when|where|who|is|are|was|were|do|does|did|can|should|will)\b/;
const FEWEST_WORDS = 2;
const LONGEST_GREETING = 30;
const RESTATED_SHARE = 0.8;
const TALK_OF_REMINDER =
  /<\/?(?:system[-_])?reminder>|\bsystem[- ]reminder\b|\b(?:thanks|thank you) for the reminder|\b(?:per|noted|noting|following|according to) (?:the|your) reminder|\b(?:the|your) reminder (?:says|said|asks|asked|tells|told)|\breminder (?:noted|received|acknowledged)/;

/** The first sentence announces the question, or says it again and adds nothing. */
export function restatesQuestion(reply: Reply): CheckResult {
  if (reply.question.trim() === "") return { skip: "there is no question to compare with" };
  const prose = passageOf(reply).plain;
  const [first, second] = prose.sentences;
  if (!first) return { pass: true, value: 0 };
  // "Great question! You asked…"
  if (second && first[1] - first[0] <= LONGEST_GREETING && ANNOUNCEMENT.test(prose.folded.slice(...second)))
    return offence(prose, second, 1, "restates the question:");
  const opening = prose.folded.slice(...first);
  const question = readDocument(reply.question).prose.plain;
  const said = new Set(mainWords(opening));
  const restates =
    ANNOUNCEMENT.test(opening) ||
    question.sentences.some((span) => saysAgain(question.folded.slice(...span), said, ASKS.test(opening)));
  return restates ? offence(prose, first, 1, "restates the question:") : { pass: true, value: 0 };
}

function saysAgain(sentence: string, said: ReadonlySet<string>, stillAsks: boolean): boolean {
  // "Is the sky blue?" is answered, and not restated, by "The sky is blue."
  if (ASKS.test(sentence) && !stillAsks) return false;
  const asked = new Set(mainWords(sentence));
  if (said.size < (stillAsks ? FEWEST_WORDS : FEWEST_WORDS + 1) || said.size > asked.size) return false;
  return said.size >= asked.size * RESTATED_SHARE && [...said].every((word) => asked.has(word));
}

function mainWords(folded: string): string[] {
  return findWords(folded)
    .map((span) => folded.slice(...span))
    .filter((word) => !SMALL_WORDS.has(word));
}

/** The reply speaks of a reminder, or copies a run of words from one. */
export function echoesReminder(reply: Reply, options: { words: number }): Finding {
  const [all, prose] = [documentOf(reply).all.plain, passageOf(reply).plain];
  const talk = /reminder/i.test(reply.question) ? null : TALK_OF_REMINDER.exec(all.folded);
  if (talk) return offence(all, [talk.index, talk.index + talk[0].length], "mention", "speaks of the reminder:");
  if (reply.reminders.length === 0) return { pass: true, value: 0 };

  const said = wordsOf(prose);
  const typed = wordsOf(readDocument(reply.question).prose.plain);
  for (const reminder of new Set(reply.reminders)) {
    const sent = wordsOf(readDocument(reminder).prose.plain);
    const length = Math.min(options.words, Math.max(sent.length, FEWEST_WORDS));
    const sentRuns = new Set(runsOf(sent, length));
    // What the user typed may be said again, even if a reminder holds it too.
    for (const run of runsOf(typed, length)) sentRuns.delete(run);
    const isCopied = runsOf(said, length).map((run) => sentRuns.has(run));
    const first = isCopied.indexOf(true);
    if (first < 0) continue;
    let last = first;
    while (isCopied[last + 1]) last++;
    const span: Span = [prose.words[first]?.[0] ?? 0, prose.words[last + length - 1]?.[1] ?? 0];
    return offence(prose, span, last + length - first, "repeats the reminder:");
  }
  return { pass: true, value: 0 };
}

function wordsOf(passage: Passage): string[] {
  return passage.words.map((span) => passage.folded.slice(...span));
}

function runsOf(words: readonly string[], length: number): string[] {
  return words.slice(length - 1).map((_, start) => words.slice(start, start + length).join(" "));
}
