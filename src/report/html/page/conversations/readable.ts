const STRING_OR_NUMBER = /"(?:[^"\\]+|\\.)*"|-?\d[\d.eE+-]*/g;

/** JSON as an indented outline, with each string's own lines. Any other text stays as it is. */
export function readable(text: string): string {
  try {
    JSON.parse(text);
    // A number is kept as written, since parsing would round a long id.
    return outline(JSON.parse(text.replace(STRING_OR_NUMBER, (token) => (token[0] === '"' ? token : `"${token}"`))));
  } catch {
    return text;
  }
}

function outline(value: unknown): string {
  if (!hasParts(value)) return typeof value === "string" && value !== "" ? value : JSON.stringify(value);
  const indented = (part: unknown): string => outline(part).replaceAll("\n", "\n  ");
  if (Array.isArray(value)) return value.map((item) => `- ${indented(item)}`).join("\n");
  return Object.entries(value)
    .map(([key, part]) => {
      const text = indented(part);
      return hasParts(part) || text.includes("\n") ? `${key}:\n  ${text}` : `${key}: ${text}`;
    })
    .join("\n");
}

function hasParts(value: unknown): value is object {
  return typeof value === "object" && value !== null && Object.keys(value).length > 0;
}
