import type { BudgetSection } from "../core/budget.js";
import type { Message } from "../core/transcript.js";
import { type ComposedPrompt, plainPrompt } from "./compose.js";
import { buildContextReminder } from "./context.js";
import { DEFAULT_TAG } from "./strip.js";
import { SEPARATOR, tagged, wording } from "./texts.js";
import type { ContextState, Reminder, Texts } from "./types.js";

const MARK_START = "<!-- reminder -->";
const MARK_END = "<!-- /reminder -->";

/** What reminders are made from at one turn. */
interface ReminderTurn {
  turn: number;
  /** Undefined where a host has a system prompt but did not pass it. */
  prompt: ComposedPrompt | undefined;
  state: ContextState;
  texts: Texts;
}

interface RemindedTurn {
  /** The user's message. */
  text: string;
  /** What follows it in the system role. */
  asides: Extract<Message, { role: "system" }>[];
  bodies: string[];
  added: BudgetSection[];
  warnings: string[];
}

export interface ReminderOptions extends Partial<Omit<Reminder, "clear">> {
  /** From 1, which is the default. */
  turn?: number;
  /** The system prompt, for its marked block and for `repeat`. */
  prompt?: string | ComposedPrompt;
  /** The facts for `context`. */
  state?: ContextState;
  texts?: Texts;
}

/**
 * A user's message as it should be sent, and the body of the reminder if one fired. The options are those of a suite's
 * reminder setting. With `place: "system"` the text is unchanged: send the body after it, in the system role.
 */
export function addReminder(typed: string, options: ReminderOptions = {}): { text: string; body?: string } {
  const { turn = 1, prompt, state = {}, texts = {}, ...setting } = options;
  const composed = typeof prompt === "string" ? plainPrompt(prompt) : prompt;
  const { text, bodies } = remind(typed, [withPlace(setting)], { turn, prompt: composed, state, texts });
  return bodies.length > 0 ? { text, body: bodies[0] } : { text };
}

/** Unless a setting says otherwise, facts lead up to the user's text and an instruction has the last word. */
export function withPlace(setting: Partial<Reminder>): Reminder {
  return { ...setting, place: setting.place ?? (setting.context ? "before" : "after") };
}

/** Anything added to a command would become part of its arguments. */
export function isCommand(typed: string): boolean {
  return typed.trimStart().startsWith("/");
}

/** Several blocks on one side of the text keep the order of their settings. */
export function remind(text: string, reminders: readonly Reminder[], at: ReminderTurn): RemindedTurn {
  const turn: RemindedTurn = { text, asides: [], bodies: [], added: [], warnings: [] };
  if (isCommand(text)) return turn;
  let lead = "";
  for (const reminder of reminders) {
    const body = isDue(reminder, at.turn) ? bodyOf(reminder, at, turn.warnings) : "";
    if (body.trim() === "") continue;
    const block = tagged(reminder.tag ?? DEFAULT_TAG, body);
    let addition = block + SEPARATOR;
    if (reminder.place === "before") lead += addition;
    else if (reminder.place === "after") turn.text += SEPARATOR + block;
    else addition = addAside(turn.asides, body, reminder.clear === true);
    turn.bodies.push(body);
    turn.added.push({
      id: reminder.context ? "context" : "reminder",
      kind: "reminder",
      bytes: Buffer.byteLength(addition),
    });
  }
  turn.text = lead + turn.text;
  return turn;
}

/** Reminders share a system-role message where they can, since an API may take only one in a row. Returns the growth. */
function addAside(asides: RemindedTurn["asides"], body: string, clear: boolean): string {
  const shared = asides.find((aside) => (aside.clear === true) === clear);
  if (shared) shared.content += SEPARATOR + body;
  else asides.push(clear ? { role: "system", content: body, clear } : { role: "system", content: body });
  return shared ? SEPARATOR + body : body;
}

function isDue({ from = 1, every = 1 }: Reminder, turn: number): boolean {
  return turn >= from && (turn - from) % every === 0;
}

function bodyOf(reminder: Reminder, { prompt, state, texts }: ReminderTurn, warnings: string[]): string {
  if (!reminder.context) return standingBody(reminder, prompt, texts);
  const context = buildContextReminder(state, { types: reminder.context, texts });
  warnings.push(...context.warnings);
  return context.text;
}

function standingBody({ text, repeat }: Reminder, prompt: ComposedPrompt | undefined, texts: Texts): string {
  if (text !== undefined) return text;
  if (!prompt) return wording(texts, "reminder");
  if (prompt.ownText === "") return "";
  return repeat ? prompt.text : (markedBlock(prompt.ownText).text ?? wording(texts, "reminder"));
}

/** The part of a prompt that its author marked as the reminder, or what is wrong with the marks. */
export function markedBlock(prompt: string): { text?: string; problem?: string } {
  const start = prompt.indexOf(MARK_START);
  if (start < 0) return {};
  const end = prompt.indexOf(MARK_END, start);
  if (end < 0) return { problem: `${MARK_START} is never closed by ${MARK_END}` };
  const text = prompt.slice(start + MARK_START.length, end).trim();
  return text ? { text } : { problem: `${MARK_START} block is blank` };
}
