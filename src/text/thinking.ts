const OPENING = /^\s*<(think|thinking)>/i;

/** The visible part of a reply that starts with `<think>` blocks. A block that is never closed takes all the rest. */
export function withoutThinking(text: string): string {
  let rest = text;
  for (let opening = OPENING.exec(rest); opening; opening = OPENING.exec(rest)) {
    const closing = new RegExp(`</${opening[1]}>\\s*`, "i").exec(rest);
    if (!closing) return "";
    rest = rest.slice(closing.index + closing[0].length);
  }
  return rest;
}
