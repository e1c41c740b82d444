import { displayPath } from "../core/errors.js";
import { formatBytes } from "../core/format.js";
import type { Model } from "../core/model.js";
import { missingInstall } from "../core/packages.js";
import { kindOf } from "../providers/catalog.js";
import type { BundleSubject } from "./bundle-subject.js";

/** The quickstart's model. With no prompt, many of its replies outgrow the usual 256 tokens. */
export const FREE_MODEL = { id: "local:ibm-granite/granite-4.0-350m", label: "Granite-350M", maxTokens: 512 };
/** Only ever named in a comment or a dry run. */
export const PAID_MODEL = "claude-haiku-5-5";

/** About 6,000 tokens of English. Plain `local` has room for little more, and Granite takes minutes to read it. */
const LOCAL_PROMPT_BYTES = 24 * 1024;
/** A local model writes more slowly the more it has read. */
const LONG_PROMPT_BYTES = 6 * 1024;
const FIRST_RUN_TASKS = { remote: 20, free: 6, otherLocal: 4 };

export interface NextStep {
  /** In order: any install, what costs nothing, then the run. */
  commands: string[];
  warnings: string[];
}

/** A first run that ends within minutes. */
export async function nextStep(
  suiteFile: string,
  models: readonly Model[],
  prompt: string,
  { bundle, isJudged }: { bundle?: BundleSubject; isJudged: boolean },
): Promise<NextStep> {
  const suite = forShell(displayPath(suiteFile));
  const run = `npx promptstat run ${suite}`;
  const local = models.filter((model) => kindOf(model).runsLocally);
  // A token is about four bytes of English, but under one and a half of most other scripts.
  const size = prompt.length + 3 * (Buffer.byteLength(prompt) - prompt.length);
  if (size > LOCAL_PROMPT_BYTES && local.some(({ id, name }) => id === FREE_MODEL.id || name === "")) {
    const warning =
      `At ${formatBytes(Buffer.byteLength(prompt))} the prompt is too long for the small local model, so name another with --model. ` +
      "With --dry-run, the command below gives one model's cost and sends nothing.";
    return {
      commands: [`${run} --model ${PAID_MODEL} --limit ${FIRST_RUN_TASKS.remote} --dry-run`],
      warnings: [warning],
    };
  }
  const installs = await Promise.all(
    [...new Set(models.flatMap((model) => kindOf(model).needs ?? []))].map(missingInstall),
  );
  const localTasks = local.every(({ id }) => id === FREE_MODEL.id) ? FIRST_RUN_TASKS.free : FIRST_RUN_TASKS.otherLocal;
  const limit = local.length === 0 ? FIRST_RUN_TASKS.remote : localTasks / (size > LONG_PROMPT_BYTES ? 2 : 1);
  const checks = [bundle && `npx promptstat budget ${suite} --exact`, isJudged ? `${run} --dry-run` : undefined];
  return {
    commands: [...installs, ...checks, `${run} --limit ${limit}`].filter((command) => command !== undefined),
    warnings: bundle?.hasHooks ? [`The commands below run the ${bundle.kind}'s hooks, with your own permissions.`] : [],
  };
}

export function forShell(path: string): string {
  const safe = path.startsWith("-") ? `./${path}` : path;
  if (/^[\p{L}\p{M}\p{N}_./-]+$/u.test(safe)) return safe;
  return process.platform === "win32" ? `"${safe}"` : `'${safe.replaceAll("'", `'\\''`)}'`;
}
