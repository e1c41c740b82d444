import { readDocument } from "../text/document.js";
import { firstPrompt } from "./budget.js";
import { betweenComments } from "./host.js";
import { markedBlock } from "./reminder.js";
import type { Setup, Task, Variant } from "./types.js";
import { fillableName, likelyPlaceholder, readsVars } from "./vars.js";

/** Likely mistakes in an arm's prompt. None stops a run. */
export function promptWarnings(setup: Setup, tasks: readonly Task[]): string[] {
  return [
    ...repeatedNotes(setup.variant),
    ...brokenMarks(setup, tasks),
    ...sentComments(setup),
    ...unfilled(setup.variant, tasks),
  ];
}

export function unfilled(variant: Variant, tasks: readonly Task[]): string[] {
  if (readsVars(variant)) return [];
  const known = fillableName(variant, tasks);
  const name = known ?? likelyPlaceholder(variant);
  if (name === undefined) return [];
  const wayOut = "To fill it in, give the variant `template: true`";
  return [
    `{{${name}}} in ${variant.file ?? "a prompt"} is sent as written` +
      (known
        ? `, though tasks have that var. ${wayOut}.`
        : `. ${wayOut}, and the tasks or \`defaults\` their \`vars\`.`),
  ];
}

function sentComments({ model, variant: { file = "", sections = [], deliver } }: Setup): string[] {
  if (!/(?:^|[/\\])CLAUDE(?:\.local)?\.md$/.test(file) || (model.isHost && deliver === "claude-md")) return [];
  if (sections.every(({ text }) => betweenComments(text.replace(/<!-- \/?reminder -->/g, "")).length === 1)) return [];
  return [
    `${file} has HTML comments, which are sent here, though Claude Code drops them. Remove them, or test it on a claude-code: model as { project: FOLDER }.`,
  ];
}

function repeatedNotes({ notes, sections = [] }: Variant): string[] {
  if (!notes) return [];
  const sectionByWords = new Map<string, string>();
  for (const { id, text } of sections) {
    const { all } = readDocument(text);
    const linesAndSentences = [...text.split("\n"), ...all.sentences.map((span) => all.slice(span))];
    for (const piece of linesAndSentences) sectionByWords.set(wordsOf(piece), id);
  }
  return Object.entries(notes).flatMap(([family, text]) =>
    (text ?? "").split("\n").flatMap((line, index) => {
      const words = line.trimStart().startsWith("```") ? "" : wordsOf(line);
      const id = words && sectionByWords.get(words);
      return id ? [`Line ${index + 1} of the ${family} notes repeats the section "${id}": ${line.trim()}`] : [];
    }),
  );
}

/** Without list markers, punctuation or letter case, none of which makes an instruction new. */
function wordsOf(text: string): string {
  const unnumbered = text.replace(/^[ \t]*\d+[.)] /gm, "");
  return (unnumbered.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join(" ");
}

function brokenMarks(setup: Setup, tasks: readonly Task[]): string[] {
  const usesMarks = setup.reminders.some(({ text, repeat, context }) => text === undefined && !repeat && !context);
  const problem = usesMarks && markedBlock(firstPrompt(setup, tasks).ownText).problem;
  return problem ? [`The prompt's ${problem}, so the default reminder is sent.`] : [];
}
