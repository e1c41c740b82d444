import type { ComponentChildren, JSX } from "preact";
import { ruleOf } from "../../../../analysis/metrics.js";
import type { Rate } from "../../../../analysis/report.js";
import type { Arm } from "../arms.js";
import { usePage } from "../page.js";
import { fragmentOf, type View } from "../view.js";

interface Props {
  arm: Arm | undefined;
  view?: View;
  /** For a link whose content is a mark or a bare number. */
  label?: string;
  children: ComponentChildren;
}

/** Leads to the replies behind a figure. Where the page holds none of the arm's, it is only its content. */
export function RepliesLink({ arm, view, label, children }: Props): JSX.Element {
  const { library } = usePage();
  if (!arm || !library.arms.includes(arm)) return <>{children}</>;
  return (
    <a href={fragmentOf("conversations", { arm: arm.name, ...view })} aria-label={label}>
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
  return metric === "adherence" ? {} : { group: metric };
}
