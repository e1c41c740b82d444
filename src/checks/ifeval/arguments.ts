import * as z from "zod";
import { LANGUAGES } from "../../text/scripts.js";
import { count, someText } from "../options.js";

const relation = z.enum(["less than", "at least"]);
const positive = z.int().min(1);
const texts = z.array(someText).min(1);
const none = z.strictObject({});

/** The 25 instructions of IFEval (Zhou et al. 2023, arXiv 2311.07911), with arguments spelt as in its data. */
export const ARGUMENTS = {
  "change_case:capital_word_frequency": z.strictObject({ capital_relation: relation, capital_frequency: positive }),
  "change_case:english_capital": none,
  "change_case:english_lowercase": none,
  "combination:repeat_prompt": z.strictObject({ prompt_to_repeat: someText }),
  "combination:two_responses": none,
  "detectable_content:number_placeholders": z.strictObject({ num_placeholders: positive }),
  "detectable_content:postscript": z.strictObject({ postscript_marker: someText }),
  "detectable_format:constrained_response": none,
  "detectable_format:json_format": none,
  "detectable_format:multiple_sections": z.strictObject({ section_spliter: someText, num_sections: positive }),
  "detectable_format:number_bullet_lists": z.strictObject({ num_bullets: count }),
  "detectable_format:number_highlighted_sections": z.strictObject({ num_highlights: positive }),
  "detectable_format:title": none,
  "keywords:existence": z.strictObject({ keywords: texts }),
  "keywords:forbidden_words": z.strictObject({ forbidden_words: texts }),
  "keywords:frequency": z.strictObject({ keyword: someText, relation, frequency: positive }),
  "keywords:letter_frequency": z.strictObject({
    letter: z.string().regex(/^\s*\S\s*$/u, "must be one character."),
    let_relation: relation,
    let_frequency: positive,
  }),
  "language:response_language": z.strictObject({ language: z.enum(LANGUAGES) }),
  "length_constraints:nth_paragraph_first_word": z
    .strictObject({ num_paragraphs: positive, nth_paragraph: positive, first_word: someText })
    .refine((args) => args.nth_paragraph <= args.num_paragraphs, {
      path: ["nth_paragraph"],
      error: "is above num_paragraphs, so this rule can never pass.",
    }),
  "length_constraints:number_paragraphs": z.strictObject({ num_paragraphs: positive }),
  "length_constraints:number_sentences": z.strictObject({ relation, num_sentences: positive }),
  "length_constraints:number_words": z.strictObject({ relation, num_words: positive }),
  "punctuation:no_comma": none,
  "startend:end_checker": z.strictObject({ end_phrase: someText }),
  "startend:quotation": none,
};

export type Instruction = keyof typeof ARGUMENTS;
export type Arguments<Name extends Instruction> = z.infer<(typeof ARGUMENTS)[Name]>;
export type Relation = z.infer<typeof relation>;

export interface IfevalOptions {
  instruction: Instruction;
  args?: Record<string, unknown> | null;
  loose?: boolean;
}

/** Some copies of the data list every argument for every instruction, with null for those that don't apply. */
export function withoutNulls(args: Record<string, unknown> | null | undefined): Record<string, unknown> {
  return Object.fromEntries(Object.entries(args ?? {}).filter(([, value]) => value !== null));
}
