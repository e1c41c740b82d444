import { type ModelName, matchFamily } from "./family.js";
import { SEPARATOR, tagged, wording } from "./texts.js";
import type { Texts } from "./types.js";

const TAG = "subagent_notes";
const FAMILIES = ["opus", "sonnet", "haiku", "fable"] as const;

/**
 * Ends a subagent's first message with the lines for its model, then those for every model. Pass the parent's model
 * where the subagent has none of its own. A message that has the block already is returned as it is.
 */
export function addSubagentBlock(
  message: string,
  { model = "", texts = {} }: { model?: ModelName; texts?: Texts } = {},
): string {
  const opening = message.indexOf(`<${TAG}>\n`);
  if (opening >= 0 && message.includes(`\n</${TAG}>`, opening)) return message;
  const body = subagentLines(model, texts);
  return body ? message + SEPARATOR + tagged(TAG, body) : message;
}

export function subagentLines(model: ModelName, texts: Texts): string {
  const family = matchFamily(model, FAMILIES);
  return [family && wording(texts, `subagent.${family}`), wording(texts, "subagent.common")].filter(Boolean).join("\n");
}
