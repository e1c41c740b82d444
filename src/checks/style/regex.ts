import { createContext, Script } from "node:vm";
import type { Span } from "../../core/rule.js";
import { findMatches } from "../../text/matches.js";
import { occurrenceFinding } from "../findings.js";
import type { Rate, Scope } from "../options.js";
import { passageOf } from "../reply.js";
import type { Check } from "../types.js";

type Options = Rate & Scope & { pattern: string; flags?: string };

const TIME_LIMIT_MS = 1000;
/** A pattern that has run away this often gets less time, so that it can't cost a second on every reply. */
const PATIENCE = 3;
const SHORT_TIME_LIMIT_MS = 50;
/** Below this many steps in the worst case, the timer would cost more than it could save. */
const SAFE_STEPS = 2e7;
/** An escape or a class of characters, in which `$` is only a dollar sign. */
const LITERALS = /\\.|\[(?:\\.|[^\]\\])*\]/gs;

export function regex(options: Options): Check<Options> {
  const pattern = new RegExp(options.pattern, `${options.flags ?? ""}g`);
  const bounds = options.min === undefined && options.max === undefined ? { min: 1 } : options;
  const worstSteps = stepBound(options.pattern);
  // More text can undo a match that looks ahead, or at the end.
  const canUnmatch = /\$|\(\?[=!]/.test(options.pattern.replace(LITERALS, "x"));
  let runaways = 0;

  function search(text: string): Span[] {
    if (worstSteps(text.length + 1) < SAFE_STEPS) return findMatches(text, pattern);
    const limit = runaways < PATIENCE ? TIME_LIMIT_MS : SHORT_TIME_LIMIT_MS;
    const found = withinTime(limit, () => findMatches(text, pattern));
    if (found) return found;
    runaways++;
    throw new Error(
      `the pattern /${options.pattern}/ took too long and was stopped. Avoid nested repeats, as in (a+)+.`,
    );
  }

  return (reply) => {
    const passage = passageOf(reply, options);
    const unit = [`match of /${options.pattern}/`, `matches of /${options.pattern}/`] as const;
    const finding = occurrenceFinding(passage, search(passage.text), bounds, unit);
    return canUnmatch ? { ...finding, final: false } : finding;
  };
}

/** A generous bound on backtracking: each repeat may try every length, and each choice both ways. */
function stepBound(source: string): (length: number) => number {
  if (/\)[*+{]|\\[1-9k]/.test(source)) return () => Infinity;
  const repeats = source.match(/[*+{]/g)?.length ?? 0;
  const choices = source.match(/[?|]/g)?.length ?? 0;
  return (length) => length ** (repeats + 1) * 2 ** choices;
}

let timer: { script: Script; context: { work?: () => unknown } } | undefined;

/** Only a `vm` timeout can stop a regular expression that is running. */
function withinTime<Result>(timeout: number, work: () => Result): Result | undefined {
  timer ??= { script: new Script("work()"), context: createContext({}) };
  timer.context.work = work;
  try {
    return timer.script.runInContext(timer.context, { timeout });
  } catch (error) {
    if ((error as { code?: string }).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
    throw error;
  } finally {
    timer.context.work = undefined;
  }
}
