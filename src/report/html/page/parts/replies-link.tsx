import type { ComponentChildren, JSX } from "preact";
import type { ArmRef, Rate } from "../../../../analysis/report.js";
import { ADHERENCE, ruleOf } from "../../../../core/metric.js";
import type { Arm } from "../arms.js";
import { type Page, usePage } from "../page.js";
import { fragmentOf, type View } from "../view.js";

/** The replies behind a figure. */
export interface Replies {
  arm: Arm | undefined;
  view?: View;
}

interface Props extends Replies {
  /** For a link whose content is a mark or a bare number. */
  label?: string;
  /** Another link nearby leads to the same replies, so the keyboard passes over this one. */
  isEcho?: boolean;
  children: ComponentChildren;
}

/** Where the page holds none of the arm's replies, it is only its content. */
export function RepliesLink({ arm, view, label, isEcho, children }: Props): JSX.Element {
  const { library } = usePage();
  if (!arm || !library.arms.includes(arm)) return <>{children}</>;
  return (
    <a
      href={fragmentOf("conversations", { arm: arm.name, ...view })}
      aria-label={label}
      {...(isEcho && { tabindex: -1, "aria-hidden": true })}
    >
      {children}
    </a>
  );
}

/** Whoever clicks on a rate wants its failures, if it has any. */
export function failuresOf({ failed }: Pick<Rate, "failed">): View {
  return { outcome: failed > 0 ? "fail" : undefined };
}

export function metricView(metric: string): View {
  const rule = ruleOf(metric);
  if (rule !== undefined) return { rule };
  return metric === ADHERENCE ? {} : { group: metric };
}

/** A loss is explained by the candidate's failures, and a gain by the baseline's, if the page holds those. */
export function repliesBehindChange(
  { baseline, candidate }: { baseline: ArmRef; candidate: ArmRef },
  [before, after]: [number, number],
  view: View,
  { armOf, nameOf, library }: Page,
): Replies {
  const isGain = after > before;
  if (isGain && library.arms.some((arm) => arm === armOf(baseline)))
    return { arm: armOf(baseline), view: { ...view, beside: nameOf(candidate), outcome: "fail" } };
  const outcome = !isGain && after < 1 ? "fail" : undefined;
  return { arm: armOf(candidate), view: { ...view, beside: nameOf(baseline), outcome } };
}
