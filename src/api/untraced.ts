import { needsOf } from "../plan/plan.js";
import { traceApp } from "../providers/app/code.js";
import type { Suite } from "../suite/types.js";
import { listOf } from "../wording/figures.js";

/** Why a gate can't trust cached replies or a baseline's figures to stand for today's code, if it can't. */
export function untracedCode(suite: Suite): string | undefined {
  const apps = needsOf(suite).models.filter(
    (model) => model.app && !model.app.watch && traceApp(model).untraced.length > 0,
  );
  const tools = suite.tasks.flatMap(({ tools = [] }) => tools.filter(({ code }) => code?.isUntraced));
  const names = new Set([...apps.map(({ label }) => label), ...tools.map(({ spec }) => `the tool "${spec.name}"`)]);
  if (names.size === 0) return undefined;
  return `The gate draws every reply anew, since the files read by ${listOf([...names])} can't all be followed. With a \`watch\`, it would reuse them.`;
}
