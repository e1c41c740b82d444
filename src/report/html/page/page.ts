import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { ArmRef } from "../../../analysis/report.js";
import { labelArms } from "../../arm-labels.js";
import type { Figures, PageData } from "../page-data.js";
import { type Arm, type ArmFinder, armFinder, baselinesOf, candidatesOf, partnersOf, withNames } from "./arms.js";
import { type Library, openLibrary } from "./conversations/library.js";

/** What every part of the page reads from. It never changes. */
export interface Page extends Figures {
  /** The report's, and those of a baseline report that they are compared with. */
  arms: Arm[];
  baselines: Map<Arm, Arm[]>;
  partners: Map<Arm, Arm>;
  /** Those that are compared with a baseline: the gated, worst first, and then the others, best first. */
  candidates: Arm[];
  library: Library;
  armOf: ArmFinder;
  nameOf(ref: ArmRef): string;
}

export function createPage({ figures, evidence, tasks }: PageData): Page {
  const all = [...figures.earlierArms, ...figures.report.arms];
  const names = labelArms(all);
  const arms = withNames(all, names);
  const armOf = armFinder(arms);
  const baselines = baselinesOf(figures.report.comparisons, armOf);
  return {
    ...figures,
    arms,
    baselines,
    partners: partnersOf(arms, baselines),
    candidates: candidatesOf(figures.report.comparisons, armOf),
    library: openLibrary(evidence, tasks, arms, armOf),
    armOf,
    nameOf: names.full,
  };
}

export const PageContext = createContext<Page | undefined>(undefined);

export function usePage(): Page {
  const page = useContext(PageContext);
  if (!page) throw new Error("usePage needs a PageContext above it");
  return page;
}
