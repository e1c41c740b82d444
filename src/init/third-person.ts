import { oneOf, words } from "./patterns.js";

// Some prompts speak of the model and not to it: "The assistant never uses emoji. It keeps replies short."

const ROLE = `(?:the|our|this) (?:\\w+ )?${words("assistant, bot, chatbot, ai, model")}`;
const VERB = oneOf(
  "answer",
  "respond",
  "write",
  "use",
  "say",
  "keep",
  "end",
  "start",
  "begin",
  "avoid",
  "speak",
  "limit",
);
const MODAL = words("should, must, will, shall, may, does not, doesn't, cannot, is not allowed");
const PREDICATE = `(?=(?:always |never |only )?(?:${MODAL}|${VERB}s\\b|replies\\b))`;
const CONJUGATED = new RegExp(`(?<=^you |\\b(?:always|never|only|and) )(?:(${VERB})s|(repl)ies)\\b`, "gi");

/** The sentence as said to the model, or undefined where its subject is not one of these or the model's role. */
export function inSecondPerson(sentence: string, subjects: readonly string[]): string | undefined {
  const names = subjects.map((name) => name.replace(/[^\p{L}\p{N} ]/gu, "."));
  const addressed = sentence.replace(new RegExp(`^${oneOf(ROLE, "claude", ...names)} ${PREDICATE}`, "iu"), "You ");
  if (addressed === sentence) return undefined;
  return addressed.replace(CONJUGATED, (_, verb) => verb ?? "reply");
}
