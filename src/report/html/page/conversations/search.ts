import { remembered } from "../../../../core/memo.js";
import type { StoredMessage, StoredTurn } from "../../page-data.js";
import type { View } from "../view.js";
import type { Library } from "./library.js";

/** Where words can be found, in the order in which a reader most likely wants them. */
export const PLACES = {
  reply: { one: "reply", many: "replies" },
  call: { one: "tool call", many: "tool calls" },
  result: { one: "tool result", many: "tool results" },
  question: { one: "question", many: "questions" },
  added: { one: "reminder", many: "reminders" },
  history: { one: "scripted turn", many: "scripted turns" },
  task: { one: "task name", many: "task names" },
};

export type Place = keyof typeof PLACES;

export const PLACE_ORDER = Object.keys(PLACES) as Place[];

export interface Find {
  place: Place;
  text: string;
}

export function searchPattern(search: string | undefined, flags = ""): RegExp | undefined {
  return search ? new RegExp(search.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), `i${flags}`) : undefined;
}

/** Gives the texts of a turn that hold what the view searches for. None where it searches for nothing. */
export function searcher(view: View, library: Library): ((turn: StoredTurn, task: string) => Find[]) | undefined {
  const pattern = searchPattern(view.search);
  if (!pattern) return undefined;
  // Prompts and questions recur in thousands of turns.
  const searched = new Map<string, boolean>();
  const holds = ({ place, text }: Find): boolean =>
    (!view.in || place === view.in) && remembered(searched, text, () => pattern.test(text));
  return (turn, task) => {
    const said: Find[] = [
      { place: "question", text: library.text(turn.typed) },
      ...turn.messages.flatMap((message) => textsOf(message, turn, library)),
    ];
    const own = turn.status === "scripted" ? said.map(({ text }): Find => ({ place: "history", text })) : said;
    return [...own, { place: "task" as const, text: task }].filter(holds);
  };
}

function textsOf({ role, content, toolCalls = [] }: StoredMessage, turn: StoredTurn, library: Library): Find[] {
  if (role === "tool") return [{ place: "result", text: library.toolText(content) }];
  if (role !== "assistant")
    return [{ place: "added", text: library.text(content).replace(library.text(turn.typed), "") }];
  return [
    { place: "reply", text: library.text(content) },
    ...toolCalls.map(({ name, input }): Find => ({ place: "call", text: `${name} ${library.toolText(input)}` })),
  ];
}
