import { addUsage } from "../core/model.js";
import { replyText, type Turn, toolCallsIn } from "../core/transcript.js";
import { stripReminder } from "../prompt/strip.js";
import { joinReplies } from "./messages.js";
import type { Conversation, Logged } from "./types.js";

/** Hosts add any number of these to a message, whatever the suite's own reminders are called. */
const HOST_TAG = "system-reminder";
const MOST_HOST_REMINDERS = 64;

const callsTool = ({ message }: Logged): boolean => toolCallsIn([message]).length > 0;

/** What the user typed, and the reminders that were put around it. */
export function separateReminders(sent: string, tags: readonly string[]): { typed: string; reminders: string[] } {
  let typed = sent;
  const reminders: string[] = [];
  const strip = (tag: string, place: "before" | "after"): boolean => {
    if (!typed.includes(`<${tag}>`)) return false;
    const { text, body } = stripReminder(typed, { tag, place });
    if (body === undefined) return false;
    typed = text;
    reminders.push(body);
    return true;
  };
  const stripHosts = (): void => {
    for (const place of ["before", "after"] as const)
      while (reminders.length < MOST_HOST_REMINDERS && strip(HOST_TAG, place));
  };
  stripHosts();
  for (const tag of new Set(tags)) if (tag !== HOST_TAG && !strip(tag, "after")) strip(tag, "before");
  stripHosts();
  return { typed, reminders };
}

/** Divides a conversation into its system prompt and its turns. */
export function toConversation(log: readonly Logged[], reminderTags: readonly string[]): Conversation {
  const opening = log.findIndex(({ message }) => message.role !== "system");
  const prompt = opening < 0 ? log : log.slice(0, opening);
  const model = log.find((entry) => entry.model !== undefined)?.model;
  const unread: string[] = [];
  const turns = splitAtQuestions(withWholeReplies(log.slice(prompt.length)), reminderTags).map((entries, index) => {
    const turn = toTurn(entries, index + 1, reminderTags);
    const what = entries.find((entry) => entry.unread !== undefined)?.unread;
    if (what !== undefined && turn.status !== "scripted" && turn.status !== "error") {
      unread.push(what);
      Object.assign(turn, { status: "error", reason: `The log has ${what}.` });
    }
    const answeredBy = entries.findLast((entry) => entry.model !== undefined)?.model ?? model;
    return answeredBy === model ? turn : { ...turn, model: answeredBy };
  });
  // A log doesn't say what was offered, but a call in any turn proves it.
  if (log.some(callsTool)) for (const turn of turns) turn.toolsOffered = true;
  return {
    model,
    ...(prompt.length > 0 && { system: prompt.map(({ message }) => message.content).join("\n\n") }),
    turns,
    ...(unread.length > 0 && { unread }),
  };
}

/** Calls that are items of their own join the reply that made them. A result shows a call, even if none was read. */
function withWholeReplies(log: readonly Logged[]): Logged[] {
  const whole: Logged[] = [];
  let hasCalled = false;
  for (const entry of log) {
    const last = whole.at(-1);
    const { message } = entry;
    hasCalled ||= callsTool(entry);
    if (entry.isCallItem && last?.message.role === "assistant" && last.isRepeated === entry.isRepeated && !last.stop)
      whole[whole.length - 1] = joinReplies(last, entry);
    else if (message.role === "tool" && !hasCalled)
      whole.push({ ...entry, unread: "a tool's result without its call" });
    else whole.push(entry);
  }
  return whole;
}

/** A turn starts when the user speaks after a reply. A reminder sent on its own after a tool result is not speech. */
function splitAtQuestions(log: readonly Logged[], reminderTags: readonly string[]): Logged[][] {
  const turns: Logged[][] = [];
  let replied = true;
  for (const [index, entry] of log.entries()) {
    const { role, content } = entry.message;
    const isOnlyReminder = (): boolean =>
      log[index - 1]?.message.role !== "assistant" && separateReminders(content, reminderTags).typed.trim() === "";
    if (index === 0 || (role === "user" && replied && !isOnlyReminder())) {
      turns.push([]);
      replied = false;
    }
    turns.at(-1)?.push(entry);
    replied ||= role === "assistant";
  }
  return turns;
}

function toTurn(entries: readonly Logged[], number: number, reminderTags: readonly string[]): Turn {
  const messages = entries.filter((entry) => entry.reason === undefined).map(({ message }) => message);
  const questions = messages
    .filter(({ role }) => role === "user")
    .map(({ content }) => separateReminders(content, reminderTags));
  const usages = entries.flatMap(({ usage }) => usage ?? []);
  const times = entries.flatMap(({ milliseconds }) => milliseconds ?? []);
  return {
    number,
    typed: questions.flatMap(({ typed }) => (typed.trim() === "" ? [] : typed)).join("\n\n"),
    tags: [],
    messages,
    reminders: [
      ...questions.flatMap(({ reminders }) => reminders),
      ...messages.filter(({ role }) => role === "system").map(({ content }) => content),
    ],
    toolsOffered: false,
    ...outcome(entries, replyText({ messages })),
    ...(usages.length > 0 && { usage: usages.reduce(addUsage), cost: null }),
    ...(times.length > 0 && { milliseconds: times.reduce((total, time) => total + time) }),
    scores: [],
  };
}

function outcome(entries: readonly Logged[], text: string): Pick<Turn, "status" | "reason"> {
  const last = entries.findLast(({ message }) => message.role === "assistant");
  if (!last) return { status: "unreached", reason: "The log has no reply to this message." };
  if (last.isRepeated) return { status: "scripted" };
  if (last.stop === "error") return { status: "error", reason: last.reason ?? "The log records a failed call." };
  if (last.stop) return { status: last.stop };
  // A hand-over, or a log of one call, ends in a tool call: that is the reply.
  return { status: text.trim() !== "" || callsTool(last) ? "ok" : "empty" };
}
