import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { ArmRef } from "../../../analysis/report.js";
import { setupName } from "../../arm-names.js";
import type { Figures, PageData } from "../page-data.js";
import { type Arm, findArm, pairArms, withNames } from "./arms.js";
import { type Library, openLibrary } from "./conversations/library.js";

/** What every part of the page reads from. It never changes. */
export interface Page extends Figures {
  arms: Arm[];
  partners: Map<Arm, Arm>;
  library: Library;
  armOf(ref: ArmRef): Arm | undefined;
  nameOf(ref: ArmRef): string;
}

export function createPage({ figures, evidence, tasks }: PageData): Page {
  const arms = withNames(figures.report.arms);
  return {
    ...figures,
    arms,
    partners: pairArms(arms, figures.report.comparisons),
    library: openLibrary(evidence, tasks, arms),
    armOf: (ref) => findArm(arms, ref),
    nameOf: (ref) => findArm(arms, ref)?.name ?? `${setupName(ref)} (${ref.source ?? ref.model})`,
  };
}

export const PageContext = createContext<Page | undefined>(undefined);

export function usePage(): Page {
  const page = useContext(PageContext);
  if (!page) throw new Error("usePage needs a PageContext above it");
  return page;
}
