import { maskCode } from "./document.js";

const OPENING = /^\s*<(think|thinking)>/i;
/** Some chat templates write the opening tag themselves, so that the reply holds only this, on a line of its own. */
const LONE_CLOSING = /^<\/think>(?:\r?\n\s*|$)/m;

/** The visible part of a reply that starts with `<think>` blocks. A block that is never closed takes all the rest. */
export function withoutThinking(text: string): string {
  let rest = afterLoneClosing(text);
  for (let opening = OPENING.exec(rest); opening; opening = OPENING.exec(rest)) {
    const closing = new RegExp(`</${opening[1]}>\\s*`, "i").exec(rest);
    if (!closing) return "";
    rest = rest.slice(closing.index + closing[0].length);
  }
  return rest;
}

function afterLoneClosing(text: string): string {
  const closing = text.includes("</think>") && LONE_CLOSING.exec(maskCode(text));
  if (!closing) return text;
  if (/<think>/i.test(text.slice(0, closing.index))) return text;
  return text.slice(closing.index + closing[0].length);
}
