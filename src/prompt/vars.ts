import { InputError, type Problem } from "../core/errors.js";
import { plural } from "../core/format.js";
import type { Model } from "../core/model.js";
import { suggest } from "../core/suggest.js";
import type { Section, Setup, Task, Variant } from "./types.js";

/** Braces around quotes or several lines are an example of JSON, and a backslash before them keeps them as they are. */
const PLACEHOLDER = /\\\{\{|\{\{[ \t]*([^\s{}"][^{}"\n]{0,200}?)[ \t]*\}\}/g;

export function readsVars({ build, template }: Variant): boolean {
  return build !== undefined || template !== undefined;
}

export function varsOf({ tasks }: Setup, task: Task): Task["vars"] {
  return (tasks?.get(task.id) ?? task).vars;
}

export function placeholdersIn(text: string): string[] {
  return text.includes("{{") ? [...text.matchAll(PLACEHOLDER)].flatMap(([, name]) => name ?? []) : [];
}

/** The variant as one model gets it for one task. */
export function variantFor(variant: Variant, model: Model, task: Task): Variant {
  if (variant.build) return { ...variant, sections: [{ id: "prompt", text: variant.build(model.id, task) }] };
  // The task that stands in where a suite has none has no id, and no values.
  if (!variant.template || task.id === "") return variant;
  const problems = templateProblems(variant, [task]);
  if (problems.length > 0) throw new InputError(problems);
  // One pass, so that braces within a value stay as they are.
  return mapTexts(variant, (text) =>
    text.replace(PLACEHOLDER, (_, name?: string) => (name === undefined ? "{{" : asText(lookUp(task.vars, name)))),
  );
}

/** One for each name that some task has no value for. */
export function templateProblems(variant: Variant, tasks: readonly Task[]): Problem[] {
  const place = variant.template;
  if (!place) return [];
  return namesIn(variant).flatMap((name) => {
    const [first, ...others] = tasks.filter((task) => !task.subagent && lookUp(task.vars, name) === undefined);
    if (!first) return [];
    const who = `Task "${first.id}"${others.length > 0 ? ` and ${plural(others.length, "other")} have` : " has"}`;
    const known = Object.keys(first.vars ?? {});
    const wayOut = /^[#/>^!]|\|/.test(name)
      ? "A template only fills in names. For logic use a `module`, and for the braces themselves write \\{{."
      : `Add it to \`vars\`, or to \`defaults.vars\`. ${known.length > 0 ? suggest(name, known) : ""}`;
    return { place, message: `${who} no value for {{${name}}}. ${wayOut}`.trim() };
  });
}

/** The first of its placeholders for which some task has a value. */
export function fillableName(variant: Variant, tasks: readonly Task[]): string | undefined {
  return namesIn(variant).find((name) => tasks.some(({ vars }) => lookUp(vars, name) !== undefined));
}

/** What a template is filled in with, by task and then by name. */
export function valuesIn(variant: Variant, tasks: readonly Task[]): Map<string, Record<string, string>> {
  const names = variant.template ? namesIn(variant) : [];
  const valuesOf = ({ vars }: Task): Record<string, string> =>
    Object.fromEntries(names.map((name) => [name, asText(lookUp(vars, name))]));
  return new Map(names.length > 0 ? tasks.map((task) => [task.id, valuesOf(task)]) : []);
}

/** The first placeholder that looks meant to be filled in: a plain name, outside code. */
export function likelyPlaceholder({ sections = [] }: Pick<Variant, "sections">): string | undefined {
  return sections
    .flatMap(({ text }) => (text.includes("{{") ? placeholdersIn(text.replace(/```[\s\S]*?```|`[^`\n]*`/g, "")) : []))
    .find((name) => /^[\p{L}_][\p{L}\p{N}_.-]*$/u.test(name));
}

function namesIn(variant: Variant): string[] {
  const names = new Set<string>();
  mapTexts(variant, (text) => {
    for (const name of placeholdersIn(text)) names.add(name);
    return text;
  });
  return [...names];
}

function mapTexts(variant: Variant, change: (text: string) => string): Variant {
  const inSections = (sections?: readonly Section[]): Section[] | undefined =>
    sections?.map(({ id, text }) => ({ id, text: change(text) }));
  const notes = Object.entries(variant.notes ?? {}).map(([family, text]) => [family, text && change(text)]);
  return {
    ...variant,
    host: inSections(variant.host),
    sections: inSections(variant.sections),
    notes: variant.notes && Object.fromEntries(notes),
  };
}

/** `order.id` looks inside a value. A spreadsheet's heading may have other capitals than the template's name. */
function lookUp(vars: unknown, name: string): unknown {
  if (typeof vars !== "object" || vars === null) return undefined;
  const keys = Object.keys(vars);
  const key = keys.includes(name) ? name : keys.find((each) => each.toLowerCase() === name.toLowerCase());
  if (key !== undefined) return (vars as Record<string, unknown>)[key] ?? undefined;
  const dot = name.indexOf(".");
  return dot < 0 ? undefined : lookUp(lookUp(vars, name.slice(0, dot)), name.slice(dot + 1));
}

function asText(value: unknown): string {
  if (value instanceof Date) return value.toISOString();
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}
