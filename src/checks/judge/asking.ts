import { RunStopped } from "../../core/errors.js";
import { isObject, type JsonObject, tryJson } from "../../core/json.js";
import { excerpt } from "../../text/excerpt.js";
import { withoutThinking } from "../../text/thinking.js";
import type { Answer, CheckEnvironment, Question } from "../definition.js";
import { withoutFence } from "../style/json.js";
import type { Finding } from "../types.js";

const ATTEMPTS = 3;
export const LONGEST_EVIDENCE = 300;

export type AskModel = CheckEnvironment["ask"];

/** Evidence comes first, so that the verdict is written with it in view. Stored caches depend on this form. */
export function verdictSchema(evidence: string): Question["schema"] {
  return {
    type: "object",
    properties: {
      evidence: { type: "string", description: evidence },
      verdict: { type: "string", enum: ["pass", "fail"] },
    },
    required: ["evidence", "verdict"],
    additionalProperties: false,
  };
}

/** A well-formed answer that can't be believed. `fault` ends the sentence "the judge …"; `advice` is for its next try. */
export class Rejection {
  readonly fault: string;
  readonly advice: string;

  constructor(fault: string, advice: string) {
    this.fault = fault;
    this.advice = advice;
  }
}

/** What a verdict rests on, or why it is thrown away. */
export type Grounds = Pick<Finding, "evidence" | "span"> | Rejection;

/** Asks until `read` accepts an answer. Only one that is wholly JSON counts: JSON within prose may be quoted from a reply. */
export async function askUntilRead<Result>(
  ask: AskModel,
  question: Omit<Question, "attempt">,
  read: (value: unknown, answer: Answer) => Result | Rejection | undefined,
): Promise<Result> {
  let last = "";
  let rejection: Rejection | undefined;
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const system = rejection ? `${question.system}\n\n${rejection.advice}` : question.system;
    const answer = await ask({ ...question, system, attempt });
    const value = answer.complete ? tryJson(withoutFence(withoutThinking(answer.text).trim()))?.value : undefined;
    const result = value === undefined ? undefined : read(value, answer);
    if (result instanceof Rejection) rejection = result;
    else if (result !== undefined) return result;
    last = answer.text || last;
  }
  if (rejection) throw new Error(`the judge ${rejection.fault}, and did no better in ${ATTEMPTS} tries`);
  throw new Error(`the judge gave no verdict in ${ATTEMPTS} tries. Its last answer was ${excerpt(last)}`);
}

/** Waits for every call. A stop of the whole run outranks any other failure, and is thrown. */
export async function allAnswers<Result>(work: readonly Promise<Result>[]): Promise<PromiseSettledResult<Result>[]> {
  const outcomes = await Promise.allSettled(work);
  for (const each of outcomes) if (each.status === "rejected" && each.reason instanceof RunStopped) throw each.reason;
  return outcomes;
}

/** Asks for a verdict so many times. `believe` weighs the evidence of each. */
export function askVerdict(
  ask: AskModel,
  question: Omit<Question, "attempt" | "vote">,
  votes: number,
  believe: (pass: boolean, evidence: string, answer: Answer) => Grounds,
): Promise<Finding> {
  const read = (value: unknown, answer: Answer): Finding | Rejection | undefined => {
    const { verdict: written, evidence } = isObject(value) ? value : ({} as JsonObject);
    const verdict = typeof written === "string" && written.trim().toLowerCase();
    if (verdict !== "pass" && verdict !== "fail") return undefined;
    const pass = verdict === "pass";
    const grounds = believe(pass, typeof evidence === "string" ? evidence.trim() : "", answer);
    return grounds instanceof Rejection ? grounds : { pass, value: verdict, ...grounds };
  };
  return byMajority(votes, (vote) => askUntilRead(ask, { ...question, vote }, read));
}

/** What more than half of the votes say. A vote that gave no verdict counts for neither side. */
async function byMajority(votes: number, cast: (vote: number) => Promise<Finding>): Promise<Finding> {
  if (votes === 1) return cast(1);
  const ballots = await allAnswers(Array.from({ length: votes }, (_, index) => cast(index + 1)));
  const findings = ballots.flatMap((ballot) => (ballot.status === "fulfilled" ? ballot.value : []));
  for (const pass of [true, false]) {
    const side = findings.filter((finding) => finding.pass === pass);
    const best = side.find(({ span }) => span) ?? side[0];
    if (best && side.length > votes / 2)
      return { ...best, evidence: `${best.evidence} (${side.length} of ${votes} votes)` };
  }
  throw ballots.find((ballot) => ballot.status === "rejected")?.reason;
}
