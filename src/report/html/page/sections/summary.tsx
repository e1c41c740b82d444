import type { JSX } from "preact";
import { formatCount, plural } from "../../../../core/format.js";
import { typeset } from "../format.js";
import { usePage } from "../page.js";
import { Table } from "../parts/table.js";
import { fragmentOf } from "../view.js";
import { GateBadge, GateNotice } from "./gate.js";

const KINDS = { run: "Run", score: "Recorded conversations", compare: "Comparison", ablate: "Removing sections" };
/** Characters. A longer claim is set smaller. */
const LONG_CLAIM = 100;
/** Characters of findings or warnings that are shown unasked, so that the first chart stays on the first screen. */
const REMARKS_AT_EASE = 320;

export function Summary(): JSX.Element {
  const { report, details, scope } = usePage();
  const findings = report.findings.slice(1);
  const { claim, support } = details.headline ?? { claim: report.suite };
  return (
    <header id="summary">
      <div class="kicker">
        <GateBadge gate={report.gate} />
        {!report.complete && <span class="badge caution">! Incomplete</span>}
        <span>
          <b>{report.suite}</b> · {KINDS[report.kind]} · {typeset(scope)}
        </span>
      </div>
      {report.description && <p class="question">{report.description}</p>}
      {report.cautions?.map((caution) => (
        <p key={caution} class="notice" role="alert">
          <b>! {typeset(caution)}</b>
        </p>
      ))}
      <h1 tabIndex={-1} class={claim.length > LONG_CLAIM ? "long" : undefined}>
        {typeset(claim)}
      </h1>
      {support && <p class="support">{typeset(support)}</p>}
      {report.gate && <GateNotice gate={report.gate} />}
      <NextSteps />
      <div class="remarks">
        {findings.length > 0 && <Findings findings={findings} />}
        <Cautions />
      </div>
    </header>
  );
}

function NextSteps(): JSX.Element | null {
  const { next, library } = usePage();
  if (next.length === 0) return null;
  return (
    <p class="next">
      <b>Next:</b>
      {next.map(({ text, command, replies }) =>
        replies && library.seen.failing > 0 ? (
          <a key={text} href={fragmentOf("conversations", { ...replies, outcome: "fail" })}>
            Read the replies that fail “{replies.rule}”
          </a>
        ) : (
          <span key={text}>
            {typeset(text)}
            {command && " "}
            {command && <code>{command}</code>}.
          </span>
        ),
      )}
    </p>
  );
}

function Findings({ findings }: { findings: string[] }): JSX.Element {
  return (
    <details class="notice findings" open={findings.join("").length <= REMARKS_AT_EASE}>
      <summary>{plural(findings.length, "more finding")}</summary>
      <Sentences sentences={findings} />
    </details>
  );
}

function Sentences({ sentences }: { sentences: string[] }): JSX.Element {
  return (
    <ul>
      {sentences.map((sentence, index) => (
        <li key={index}>{typeset(sentence)}</li>
      ))}
    </ul>
  );
}

function Cautions(): JSX.Element {
  const { report, details, nameOf } = usePage();
  return (
    <>
      {details.errors.length > 0 && (
        <details class="notice" open={!report.complete}>
          <summary>Why calls failed</summary>
          <Table
            name="Failed calls"
            rows={details.errors}
            columns={[
              { heading: "Setup", cell: ({ arm }) => nameOf(arm) },
              { heading: "Reason", cell: ({ reason }) => reason, isText: true },
              { heading: "Times", cell: ({ count }) => formatCount(count) },
            ]}
          />
        </details>
      )}
      {report.warnings.length > 0 && (
        <details class="notice" open={report.gate?.passed || report.warnings.join("").length <= REMARKS_AT_EASE}>
          <summary>{plural(report.warnings.length, "warning")}</summary>
          <Sentences sentences={report.warnings} />
        </details>
      )}
      {report.leftOut.length > 0 && (
        <details class="notice">
          <summary>{plural(report.leftOut.length, "task")} left out of the comparison</summary>
          <Table
            name="Tasks left out"
            rows={report.leftOut}
            columns={[
              { heading: "Task", cell: ({ task }) => task },
              { heading: "Reason", cell: ({ reason }) => reason, isText: true },
            ]}
          />
        </details>
      )}
    </>
  );
}
