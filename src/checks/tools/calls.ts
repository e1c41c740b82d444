import { readDocument } from "../../text/document.js";
import { excerpt } from "../../text/excerpt.js";
import { countFinding, occurrenceFinding } from "../findings.js";
import type { Bounds } from "../options.js";
import type { CheckResult, Reply } from "../types.js";

type ToolOptions = Bounds & Partial<Record<"require" | "forbid" | "only" | "order", readonly string[]>>;

const NO_TOOLS = { skip: "no tools were offered" };

export function preamble(reply: Reply, bounds: Bounds): CheckResult {
  if (reply.toolCalls.length === 0) return reply.toolsOffered ? { skip: "no tool was called" } : NO_TOOLS;
  // This text is the start of the reply's, so its offsets hold there too.
  const { prose } = readDocument(reply.textBeforeTools);
  const unit = ["sentence before the first tool call", "sentences before the first tool call"] as const;
  return { ...occurrenceFinding(prose, prose.sentences, bounds, unit), final: true };
}

export function tools(reply: Reply, options: ToolOptions): CheckResult {
  if (!reply.toolsOffered && reply.toolCalls.length === 0) return NO_TOOLS;
  const called = reply.toolCalls.map(({ name }) => name);
  const value = called.length;
  const wrongCall = findWrongCall(called, options);
  if (wrongCall) return { pass: false, value, evidence: wrongCall, final: true };
  const counted = countFinding(value, options, ["tool call"]);
  const missing = options.require?.find((name) => !called.includes(name));
  if (!counted.pass || missing === undefined) return counted;
  return { pass: false, value, evidence: `never called ${excerpt(missing)}` };
}

function findWrongCall(called: readonly string[], { forbid, only, order = [] }: ToolOptions): string | undefined {
  const seen = new Set<string>();
  for (const name of called) {
    if (forbid?.includes(name) || (only && !only.includes(name))) return `called ${excerpt(name)}`;
    const earlier = order[order.indexOf(name) - 1];
    if (earlier !== undefined && !seen.has(earlier)) return `called ${excerpt(name)} before ${excerpt(earlier)}`;
    seen.add(name);
  }
  return undefined;
}
