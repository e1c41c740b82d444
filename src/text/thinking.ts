import { maskCode } from "./document.js";
import { escapeRegExp } from "./matches.js";

/** How families of models open and close their reasoning. */
const MARKS = new Map([
  ...["think", "thinking", "thought", "reasoning", "seed:think"].map((tag) => [`<${tag}>`, `</${tag}>`] as const),
  ["[think]", "[/think]"],
  ["◁think▷", "◁/think▷"],
  ["<|begin_of_thought|>", "<|end_of_thought|>"],
  ["<|start_thinking|>", "<|end_thinking|>"],
  ["<|channel>thought", "<channel|>"],
  ["<|channel|>analysis", "<|channel|>final<|message|>"],
]);
const anyOf = (marks: Iterable<string>): string => [...marks].map(escapeRegExp).join("|");
const OPENING = new RegExp(String.raw`^\s*(${anyOf(MARKS.keys())})`, "i");
const ANY_OPENING = new RegExp(anyOf(MARKS.keys()), "i");
const CLOSING = new RegExp(anyOf(MARKS.values()), "i");
/** One that a sentence only mentions stands after a word and a space, or in quotes, or the sentence goes on. */
const LONE_CLOSING = new RegExp(
  String.raw`(?<![^.!?。\s] |(?:^|\s)["'“‘(])(?:${CLOSING.source})(?!["'”’),]| (?:is|and|or|tag|token|marks|ends|closes)\b)\s*`,
  "i",
);

/** The visible part of a reply that starts with reasoning. A block that is never closed takes all the rest. */
export function withoutThinking(text: string): string {
  let rest = afterLoneClosing(text);
  for (let opening = OPENING.exec(rest); opening; opening = OPENING.exec(rest)) {
    const mark = MARKS.get(opening[1]?.toLowerCase() ?? "") ?? "";
    const closing = new RegExp(`${escapeRegExp(mark)}\\s*`, "i").exec(rest);
    if (!closing) return "";
    rest = rest.slice(closing.index + closing[0].length);
  }
  return rest;
}

/** Some chat templates write the opening mark themselves, so that the reply holds only the closing one. */
function afterLoneClosing(text: string): string {
  const closing = CLOSING.test(text) && !OPENING.test(text) && LONE_CLOSING.exec(maskCode(text));
  if (!closing || ANY_OPENING.test(text.slice(0, closing.index))) return text;
  return text.slice(closing.index + closing[0].length);
}
