import type { JSX } from "preact";
import type { Verdict } from "../../../../analysis/report.js";

const SIGNS: Record<Verdict, string> = { better: "▲", worse: "▼", equivalent: "=", inconclusive: "?" };

export function VerdictLabel({ verdict }: { verdict: Verdict }): JSX.Element {
  return (
    <span class={`verdict ${verdict}`}>
      <span aria-hidden="true">{SIGNS[verdict]}</span>
      {verdict}
    </span>
  );
}
