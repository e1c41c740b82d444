/** Controls other than tab and newline, line separators, and the marks that reorder the text around them. */
const UNSAFE = /[^\P{Cc}\t\n]|[\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]|\p{Cs}/gu;

/** Shows each character that a terminal would obey as its escape, such as `\x1b`. Keeps newlines and tabs. */
export function forTerminal(text: string): string {
  return text.replace(UNSAFE, (character) => {
    const code = character.charCodeAt(0).toString(16);
    return code.length <= 2 ? `\\x${code.padStart(2, "0")}` : `\\u${code}`;
  });
}

export function onOneLine(text: string): string {
  return forTerminal(text.replace(/[ \t\r\n]+/g, " "));
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "`": "&#96;" };
const toEntity = (character: string): string => ENTITIES[character] ?? `\\${character}`;

/** For an element or a quoted attribute. XML has no way to write most control characters, so they are spelt out. */
export function forXml(text: string): string {
  return forTerminal(text).replace(/[&<>"]/g, toEntity);
}

/** What GitHub turns into a mention, link, reference or emoji even after a backslash. Only code is exempt. */
const LINKABLE = /@|:\/\/|www\.|[a-z\d]\.[a-z]{2}|#\d|\bgh-\d|:[\w+-]+:|\b[\da-f]{7,40}\b/i;

/** One line that renders as itself, in a paragraph, list or table. */
export function forMarkdown(text: string): string {
  return onOneLine(text)
    .replace(/([^\s&<>`|\\]+)|\S/g, (piece, word?: string) =>
      word && LINKABLE.test(word) ? unlinked(word) : piece.replace(/[&<>`|\\*_~[\]$]/g, toEntity),
    )
    .replace(/^( ?)(#|[-+=](?=[-= ]|$))/, "$1\\$2")
    .replace(/^( ?\d+)([.)])(?= |$)/, "$1\\$2");
}

/** The quotes and stops around a word stay outside its code span. */
function unlinked(word: string): string {
  const start = word.search(/[^"'(]/);
  let end = word.length;
  while (`"'),.;?!`.includes(word.charAt(end - 1))) end--;
  const core = word.slice(start, end);
  return LINKABLE.test(core) ? `${word.slice(0, start)}\`${core}\`${word.slice(end)}` : `\`${word}\``;
}

/** For one of promptstat's own messages, which set keys and commands in backticks. A quoted name stays text. */
export function messageForMarkdown(text: string): string {
  const parts = onOneLine(text).split(/("[^"]*")|(?<=^|[ (])(`[\w-][\w .:=/-]*`)(?=$|[ ,.;:)])/);
  if (parts.every((part, index) => index % 3 !== 2 || !part)) return forMarkdown(text);
  return parts.map((part = "", index) => (index % 3 === 2 ? part : forMarkdown(part))).join("");
}

/** A Markdown code span, whose fence is longer than any run of backticks inside it. */
export function asCode(text: string): string {
  const fence = "`".repeat(1 + Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)));
  return fence + onOneLine(text) + fence;
}

/** JSON that is safe inside a script element: with no `<`, nothing in it can end the element or open a comment. */
export function embedJson(value: unknown): string {
  return JSON.stringify(value).replaceAll("<", "\\u003c");
}
