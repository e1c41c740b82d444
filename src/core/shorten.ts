/** At most `most` UTF-16 units and an ellipsis, without splitting a character. */
export function keepStart(text: string, most: number): string {
  return text.length <= most + 1 ? text : `${text.slice(0, most).replace(/\p{Cs}$/u, "")}…`;
}

export function keepEnd(text: string, most: number): string {
  return text.length <= most + 1 ? text : `…${text.slice(-most).replace(/^\p{Cs}/u, "")}`;
}

/** As in `a, b and 4 more`. */
export function shortList(names: readonly string[], most: number): string {
  const more = names.length - most;
  return names.slice(0, most).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
