import { memoised } from "../core/memo.js";
import { removeSections, type Split, splitPrompt, type TextSection, WHOLE_PROMPT } from "./sections.js";
import type { Section, Variant } from "./types.js";

/** A part of a variant's shared text that can be taken out. */
export interface VariantSection {
  id: string;
  /** The declared section that it is, or is in. */
  within: Section;
  /** Absent when it is all of that. */
  part?: TextSection;
  /** Of a variant that is built for each task: how to find it again in each text. */
  by?: Split;
}

/** The sections that a variant declares, else those of its text. `by` looks inside declared sections too. */
export function splitVariant({ sections = [], builds }: Variant, by?: Split): VariantSection[] {
  if (builds) {
    const all = builds.flatMap((text) => splitVariant({ sections: [{ id: WHOLE_PROMPT, text }] }, by));
    return [...new Map(all.map((section) => [section.id, { ...section, by }])).values()];
  }
  const declared = sections.filter(({ text }) => text.trim() !== "");
  const hasSeveral = declared.length > 1;
  if (hasSeveral && by === undefined) return declared.map((within) => ({ id: within.id, within }));
  return declared.flatMap((within) =>
    splitPrompt(within.text, by).map((part) => ({
      id: hasSeveral ? `${within.id}/${part.id}` : part.id,
      within,
      part,
    })),
  );
}

export function withoutSections(variant: Variant, removed: readonly VariantSection[]): Variant {
  const { build, builds } = variant;
  if (build) {
    const isRemoved = ({ id }: TextSection): boolean => removed.some((section) => section.id === id);
    const cut = memoised((text: string) => removeSections(text, splitPrompt(text, removed[0]?.by).filter(isRemoved)));
    return { ...variant, build: (model, task) => cut(build(model, task)), builds: builds?.map(cut) };
  }
  const sections = variant.sections?.flatMap((section) => {
    const own = removed.filter(({ within }) => within === section);
    const parts = own.flatMap(({ part }) => part ?? []);
    return parts.length < own.length ? [] : { ...section, text: removeSections(section.text, parts) };
  });
  return { ...variant, sections };
}
