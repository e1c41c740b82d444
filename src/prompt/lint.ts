import { suggest } from "../core/suggest.js";
import { materialsFor } from "./materials.js";
import { markedBlock } from "./reminder.js";
import { EMPTY_STATE } from "./saved-state.js";
import type { Setup, Variant } from "./types.js";

/** A shorter line counts as repeated only if it is a whole line of the section, not a phrase within one. */
const FEWEST_WORDS_WITHIN = 3;

/** Likely mistakes in an arm's prompt. None stops a run. */
export function promptWarnings(setup: Setup): string[] {
  return [...repeatedNotes(setup.variant), ...unknownReplacements(setup.variant), ...brokenMarks(setup)];
}

function repeatedNotes({ notes, sections = [] }: Variant): string[] {
  if (!notes) return [];
  const shared = sections.map(({ id, text }) => ({
    id,
    lines: new Set(text.split("\n").map(wordsOf)),
    words: ` ${wordsOf(text)} `,
  }));
  return Object.entries(notes).flatMap(([family, text]) =>
    (text ?? "").split("\n").flatMap((line, index) => {
      const words = line.trimStart().startsWith("```") ? "" : wordsOf(line);
      const isLong = words.split(" ").length >= FEWEST_WORDS_WITHIN;
      const section = words && shared.find((s) => s.lines.has(words) || (isLong && s.words.includes(` ${words} `)));
      return section
        ? [`Line ${index + 1} of the ${family} notes repeats the section "${section.id}": ${line.trim()}`]
        : [];
    }),
  );
}

/** Without list markers, punctuation or letter case, none of which makes an instruction new. */
function wordsOf(text: string): string {
  const unnumbered = text.replace(/^[ \t]*\d+[.)] /gm, "");
  return (unnumbered.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join(" ");
}

function unknownReplacements({ host = [], replace = [] }: Variant): string[] {
  const ids = host.map(({ id }) => id);
  return replace
    .filter((id) => !ids.includes(id))
    .map((id) => `replace names "${id}", which is not a section of the host. ${suggest(id, ids)}`);
}

function brokenMarks(setup: Setup): string[] {
  const usesMarks = setup.reminders.some(({ text, repeat, context }) => text === undefined && !repeat && !context);
  const problem = usesMarks && markedBlock(materialsFor(setup).prompt(setup.model, EMPTY_STATE).ownText).problem;
  return problem ? [`The prompt's ${problem}, so the default reminder is sent.`] : [];
}
