import { createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";
import type { ArmRef, Comparison } from "../../../analysis/report.js";
import { labelArms } from "../../arm-labels.js";
import type { Figures, PageData } from "../page-data.js";
import { type Arm, type ArmFinder, armFinder, baselinesOf, pairsInOrder, partnersOf, withNames } from "./arms.js";
import { type Library, openLibrary } from "./conversations/library.js";

/** What every part of the page reads from. It never changes. */
export interface Page extends Figures {
  /** The report's, and those of a baseline report that they are compared with. */
  arms: Arm[];
  baselines: Map<Arm, Arm[]>;
  partners: Map<Arm, Arm>;
  /** The comparisons of adherence. Any part that shows one pair at a time opens on the first that it can. */
  pairs: Comparison[];
  library: Library;
  armOf: ArmFinder;
  nameOf(ref: ArmRef): string;
}

export interface Section {
  /** Part of the URL's fragment. */
  id: string;
  /** In the contents. */
  label: string;
  title: string;
  /** A section with nothing to show is absent. */
  isShown(page: Page): boolean;
  Body(): JSX.Element;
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
    pairs: pairsInOrder(figures.report.comparisons, figures.details.headline?.about),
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
