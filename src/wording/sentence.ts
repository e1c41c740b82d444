import type { Headline } from "../analysis/report-details.js";
import { capitalise } from "../core/format.js";

/** In parts, so that a page can set the claim apart from what supports it. */
export interface Sentence {
  /** Without its full stop. */
  claim: string;
  figures?: readonly string[];
  price?: string;
  /** Whole sentences. */
  remarks?: readonly (string | false | undefined)[];
}

export function sentenceText({ claim, figures, price, remarks = [] }: Sentence): string {
  const main = `${claim}${figures ? ` (${figures.join("; ")})` : ""}${price ? `, for ${price}` : ""}.`;
  return [main, ...remarks].filter(Boolean).join(" ");
}

export function headlineOf({ claim, figures: [first, ...others] = [], ...rest }: Sentence): Headline {
  const support = first
    ? sentenceText({ ...rest, claim: capitalise(first), figures: others.length > 0 ? others : undefined })
    : (rest.remarks ?? []).filter(Boolean).join(" ");
  return { claim: `${claim}.`, support };
}
