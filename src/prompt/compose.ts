import type { BudgetSection } from "../core/budget.js";
import { policyKey } from "./directive.js";
import { type ModelName, matchFamily } from "./family.js";
import { policiesInUse, type SavedState } from "./saved-state.js";
import { labelled, SEPARATOR, tagged, wording } from "./texts.js";
import type { Guard, Guidance, Section, Texts, Variant } from "./types.js";

const DEFAULT_REPLACE = ["intro", "system", "doing_tasks", "actions", "tools", "tone", "lean_body"];

export interface ComposeOptions {
  /** Chooses the notes. */
  model?: ModelName;
  /** Chooses the guidance. */
  state?: SavedState;
  texts?: Texts;
}

export interface ComposedPrompt {
  /** The system prompt. Empty means that none should be sent. */
  text: string;
  /** The variant's own part of it, without the host's sections or any guidance. */
  ownText: string;
  /** In order. Their bytes add up to the text's. */
  sections: readonly BudgetSection[];
  /** False when the variant has no notes for this model, which therefore keeps the host's prompt. */
  applied: boolean;
}

interface Part extends Section {
  kind: BudgetSection["kind"];
}

/** The system prompt that a variant gives one model. Compose it at a conversation's first request, and keep it. */
export function composePrompt(
  variant: Variant,
  { model = "", state, texts = {} }: ComposeOptions = {},
): ComposedPrompt {
  const host = partsOf("host", variant.host);
  const family = matchFamily(model, Object.keys(variant.notes ?? {}));
  if (variant.host && variant.notes && family === undefined) return { ...join(host), applied: false };

  const guard = partsOf("guard", variant.guard && [{ id: "guard", text: guardText(variant.guard, texts) }]);
  const own = [...partsOf("shared", variant.sections), ...notesPart(variant, family)];
  const guidance = partsOf("guidance", state && variant.guidance && guidanceFor(variant.guidance, state));
  return { ...join([...guard, ...standIn(own, host, replacedIds(variant)), ...guidance]), applied: true };
}

/** A variant that only describes the host is the control arm: it has nothing to put in the default sections' place. */
function replacedIds({ replace, sections, notes }: Variant): readonly string[] {
  return replace ?? (sections || notes ? DEFAULT_REPLACE : []);
}

function standIn(own: readonly Part[], host: readonly Part[], replaced: readonly string[]): Part[] {
  const goes = ({ id }: Part): boolean => replaced.includes(id);
  const kept = host.filter((part) => !goes(part));
  return kept.toSpliced(Math.max(0, host.findIndex(goes)), 0, ...own);
}

function notesPart({ notes }: Variant, family: string | undefined): Part[] {
  const text = family === undefined ? undefined : notes?.[family];
  return text?.trim() ? [{ id: `notes:${family}`, kind: "notes", text: tagged("model_notes", text) }] : [];
}

function guardText({ name, maker, text }: Guard, texts: Texts): string {
  if (text !== undefined) return text;
  const lines = [
    labelled(texts, "guard.name", name),
    maker && labelled(texts, "guard.maker", maker),
    wording(texts, "guard"),
  ];
  return lines.filter(Boolean).join("\n");
}

/** Policies come in the variant's order, so that one state gives one prompt, however it was reached. */
function guidanceFor({ premise: template, policies = {} }: Guidance, state: SavedState): Section[] {
  const { premise } = state;
  const inUse = policiesInUse(state);
  const sections = Object.entries(policies)
    .filter(([name]) => inUse.includes(policyKey(name)))
    .map(([name, text]) => ({ id: `policy:${policyKey(name)}`, text }));
  if (premise === null || template === undefined) return sections;
  return [{ id: "premise", text: template.replaceAll("{premise}", () => premise) }, ...sections];
}

function partsOf(kind: Part["kind"], sections: readonly Section[] = []): Part[] {
  return sections.map(({ id, text }) => ({ id, kind, text }));
}

function join(allParts: readonly Part[]): Omit<ComposedPrompt, "applied"> {
  const parts = allParts.filter(({ text }) => text.trim() !== "");
  const textOf = (chosen: readonly Part[]): string => chosen.map(({ text }) => text).join(SEPARATOR);
  const sections = parts.map(({ id, kind, text }): BudgetSection => ({ id, kind, bytes: Buffer.byteLength(text) }));
  if (parts.length > 1)
    sections.push({ id: "separators", kind: "separators", bytes: SEPARATOR.length * (parts.length - 1) });
  return {
    text: textOf(parts),
    ownText: textOf(parts.filter(({ kind }) => kind !== "host" && kind !== "guidance")),
    sections,
  };
}

/** A prompt that is one piece of text, such as a subagent's. */
export function plainPrompt(text: string, id = "prompt"): ComposedPrompt {
  return composePrompt({ sections: [{ id, text }] });
}
