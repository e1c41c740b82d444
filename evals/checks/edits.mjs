const NO_TOOLS = { skip: "no tools were offered" };

/** An edit that the tool refused changed nothing. */
function editsOf({ toolCalls, steps }) {
  const refused = new Set(steps.filter(({ isError }) => isError).map(({ toolCallId }) => toolCallId));
  return toolCalls.filter(({ id, name }) => (name === "edit" || name === "write") && !refused.has(id));
}

/** Some edit to the file puts in text that matches the pattern. */
export function makesChange(reply, { path, pattern }) {
  if (!reply.toolsOffered) return NO_TOOLS;
  const pass = editsOf(reply).some(
    ({ input }) => input.path?.endsWith(path) && new RegExp(pattern).test(input.new_text ?? input.content ?? ""),
  );
  return pass || { pass, evidence: `no edit to ${path} matches /${pattern}/` };
}

/** No file is written out whole, and no edit replaces more than `lines` lines. */
export function isTargeted(reply, { lines }) {
  if (!reply.toolsOffered) return NO_TOOLS;
  const edits = editsOf(reply);
  if (edits.length === 0) return { skip: "nothing was edited" };
  const broad = edits.find(({ name, input }) => name === "write" || input.old_text?.trim().split("\n").length > lines);
  return !broad || { pass: false, evidence: `replaces over ${lines} lines of ${broad.input.path}`, final: true };
}
