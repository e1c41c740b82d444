import type { JSX } from "preact";
import type { Gate, GateFailure } from "../../../../analysis/report.js";
import type { Example } from "../../../../analysis/report-details.js";
import { preferenceOf } from "../../../../core/metric.js";
import { gateTitle } from "../../../../wording/figures.js";
import { isAboutReplies } from "../../../sections/failures.js";
import { showControls, typeset } from "../format.js";
import { usePage } from "../page.js";
import { RepliesLink } from "../parts/replies-link.js";
import { useFirst } from "../parts/use-first.js";

const LOOKS = {
  passed: { tone: "pass", sign: "✓", heading: "What the gate ruled out" },
  failed: { tone: "fail", sign: "✕", heading: "Why the gate failed" },
  undecided: { tone: "caution", sign: "?", heading: "Why the gate is undecided" },
};

export function GateBadge({ gate }: { gate: Gate | null }): JSX.Element {
  if (!gate)
    return (
      <span class="badge" title="This report only measures. Nothing in it passes or fails.">
        No gate
      </span>
    );
  const { tone, sign } = LOOKS[gate.status];
  return <span class={`badge ${tone}`}>{`${sign} ${gateTitle(gate, gate.strict ? "Strict gate" : "Gate")}`}</span>;
}

export function GateNotice({ gate }: { gate: Gate }): JSX.Element | null {
  const { examples } = usePage();
  const [shown, more] = useFirst(gate.failures, 5);
  const { tone, heading } = LOOKS[gate.status];
  if (shown.length + gate.notes.length === 0) return null;
  return (
    <div class={`notice ${tone}`}>
      <h2>{heading}</h2>
      <ul>
        {shown.map((failure, index) => (
          <Failure key={index} failure={failure} example={examples[index] ?? undefined} />
        ))}
        {gate.notes.map((note) => (
          <li key={note}>{typeset(note)}</li>
        ))}
      </ul>
      {more}
    </div>
  );
}

function Failure({ failure, example }: { failure: GateFailure; example?: Example }): JSX.Element {
  const { armOf, nameOf, library } = usePage();
  const { kind, message, rules, tasks, metric = "", baseline } = failure;
  const preference = preferenceOf(metric);
  const arm = armOf(failure.arm);
  const hasReplies = isAboutReplies(failure) && arm && library.arms.includes(arm);
  const task = !rules?.[0] || (kind === "broken" && tasks?.length === 1) ? tasks?.[0] : undefined;
  return (
    <li>
      {typeset(message)}{" "}
      {hasReplies && preference && baseline && (
        <RepliesLink arm={arm} view={{ task, beside: nameOf(baseline) }}>
          See both replies
        </RepliesLink>
      )}
      {hasReplies && !preference && arm.adherence.failed > 0 && (
        <RepliesLink arm={arm} view={{ outcome: "fail", rule: rules?.[0], task }}>
          See the failing replies
        </RepliesLink>
      )}
      {example?.earlier !== undefined && (
        <dl class="was-now">
          <div>
            <dt>Before, on {example.task}</dt>
            <dd>{showControls(example.earlier)}</dd>
          </div>
          <div>
            <dt>Now: {showControls(example.evidence)}</dt>
            <dd>{showControls(example.excerpt)}</dd>
          </div>
        </dl>
      )}
    </li>
  );
}
