import type { CutConclusion } from "../analysis/ablation.js";
import type { SectionEffect } from "../analysis/report.js";
import { formatBytes } from "../core/format.js";
import { intervalText, listOf, named, pointsText, quotedList, whatItTakes } from "./figures.js";
import type { Sentence } from "./sentence.js";

export function cutSentence(found: CutConclusion): Sentence {
  const sentence = describe(found);
  return "model" in found && found.model ? { ...sentence, claim: `${found.model}: ${sentence.claim}` } : sentence;
}

function describe(found: CutConclusion): Sentence {
  switch (found.kind) {
    case "section-matters": {
      const { section, comparison } = found;
      const isNeeded = section.verdict === "worse";
      const effect = isNeeded ? "earns its place: without it adherence falls" : "does harm: without it adherence rises";
      return {
        claim: `${sized(section)} ${effect} ${pointsText(comparison.difference)}`,
        figures: [intervalText(comparison)],
        remarks: [isNeeded && section.holdsUp.length > 0 && `It holds up ${named("rule", section.holdsUp)}.`],
      };
    }
    case "more-sections-matter":
      return {
        claim: `Adherence also ${found.verdict === "worse" ? "falls" : "rises"} without ${listOf(found.sections.map(sized))}`,
      };
    case "section-holds-rules":
      return {
        claim: `${sized(found.section)} holds up ${named("rule", found.section.holdsUp)}, though overall adherence shows no clear loss without it`,
      };
    case "quiet-sections": {
      const { low, verdict, needed } = found.comparison;
      const names = (found.sections.length > 1 ? "any one of " : "") + listOf(found.sections.map(sized));
      return {
        claim:
          verdict === "equivalent"
            ? `Removing ${names} left adherence within the margin, on these rules and tasks`
            : `Can't tell the effect of removing ${names}`,
        remarks: [
          (low ?? -1) < 0 && `A loss of up to ${pointsText(low ?? -1)} could have been missed.`,
          needed && `To see ${whatItTakes(needed)}.`,
        ],
      };
    }
    case "unscored-sections":
      return { claim: `Nothing was scored for ${quotedList(found.ids)}` };
    case "untested-sections":
      return {
        claim: `Untested: no rule names ${quotedList(found.ids)}, so these rules may not measure what ${found.ids.length > 1 ? "they are" : "it is"} for`,
      };
    case "sections-may-overlap":
      return {
        claim: "Two sections that say the same thing each look idle",
        remarks: ["Before removing several, test them together with --cut."],
      };
  }
}

function sized({ id, bytes }: SectionEffect): string {
  return `"${id}" (${formatBytes(bytes)})`;
}
