import { existsSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import { displayPath, InputError, messageOf } from "../core/errors.js";
import { scriptPrint } from "../core/modules/imports.js";
import { type Grade, importPromptfoo, type Promptfoo } from "../core/promptfoo-package.js";
import { suggest } from "../core/suggest.js";
import type { CheckDefinition } from "./definition.js";
import type { Finding, Reply } from "./types.js";

const single = z.strictObject({
  type: z.string().describe("One of promptfoo's assertion types, such as is-json or not-regex."),
  value: z.unknown().optional(),
  threshold: z.number().optional(),
  // promptfoo passes an assertion of weight 0 whatever the reply.
  weight: z.number().positive().optional(),
  config: z.record(z.string(), z.unknown()).optional(),
  provider: z.unknown().optional(),
  rubricPrompt: z.unknown().optional(),
  transform: z.string().optional(),
  contextTransform: z.string().optional(),
  metric: z.string().optional(),
});
const assertionSchema = single.extend({ assert: z.array(single).min(1).optional() });
type Assertion = z.infer<typeof assertionSchema>;

/** These read what a check never sees, or compare one reply with others. */
const NOT_ABOUT_A_REPLY =
  /^(cost|latency|perplexity.*|guardrails|trace-.*|trajectory:.*|skill-used|tool-call-f1|is-valid-.*-call|select-best|max-score|human)$/;
/** These run no code and call no server, so they can be tried before any money is spent. */
const FREE_TO_TRY =
  /^(not-)?(i?contains.*|equals|regex|starts-with|is-(json|xml|html|sql)|levenshtein|word-count|bleu|gleu|rouge-n)$/;
/** promptfoo reports an assertion that could not be decided as a failure, with a reason that starts so. */
const UNDECIDED =
  /^(Custom function threw error|(Python|Ruby) code execution failed|Error running (Python|Ruby)|Webhook error|Invalid regex pattern|API (call )?error|METEOR assertion requires)/;
/** `file://checks.js:name` names a function in the file. */
const FILE_REFERENCE = /^file:\/\/(.+?)(:[\w$.]+)?$/s;
const FINISH_REASONS = { ok: "stop", empty: "stop", truncated: "length", refused: "content_filter" } as const;

export const promptfooCheck: CheckDefinition<{ assert: Assertion }> = {
  name: "promptfoo",
  mayCallOut: true,
  group: "content",
  summary: "Any of promptfoo's assertions, on the reply as written.",
  options: z.strictObject({ assert: assertionSchema }),

  async load({ assert }, { directory }) {
    const promptfoo = await importPromptfoo("The check promptfoo");
    const assertion = prepare(assert, directory);
    if ((assertion.type === "assert-set") !== (assertion.assert !== undefined))
      throw new InputError("an `assert` list goes with `type: assert-set`, and only with it.");
    for (const part of assertion.assert ?? [assertion]) await validate(promptfoo, part);
    return (reply) => grade(promptfoo, assertion, reply);
  },

  source({ assert }, directory) {
    const written = [assert, ...(assert.assert ?? [])].flatMap((part) => [part.value, part.transform].flat());
    const files = written.flatMap((value) => referencedFile(value, directory)?.path ?? []);
    return JSON.stringify(files.filter(existsSync).map(scriptPrint));
  },
};

async function validate(promptfoo: Promptfoo, assertion: Assertion): Promise<void> {
  const type = assertion.type.replace(/^not-/, "");
  if (NOT_ABOUT_A_REPLY.test(type))
    throw new InputError(`promptfoo's "${type}" needs more than one reply's text, so it can't be a rule. Remove it.`);
  const known = promptfoo.BaseAssertionTypesSchema.options.filter((name) => !NOT_ABOUT_A_REPLY.test(name));
  if (!known.includes(type)) throw new InputError(`promptfoo has no assertion "${type}". ${suggest(type, known)}`);
  if (!FREE_TO_TRY.test(type)) return;
  try {
    await grade(promptfoo, { ...assertion, transform: undefined }, { text: "{}", question: "", status: "ok" });
  } catch (error) {
    throw new InputError(`promptfoo refuses this "${assertion.type}" assertion: ${messageOf(error)}`);
  }
}

async function grade(
  promptfoo: Promptfoo,
  assertion: Assertion,
  { text, question, status }: Pick<Reply, "text" | "question" | "status">,
): Promise<Finding> {
  const result = await promptfoo.assertions.runAssertions({
    prompt: question,
    providerResponse: { output: text, finishReason: FINISH_REASONS[status] },
    // A copy, since promptfoo writes to the assertions that it is given.
    test: { vars: { query: question }, assert: [structuredClone(assertion)] },
  });
  const undecided = result.componentResults?.find(isUndecided);
  if (undecided) throw new Error(undecided.reason.split("\nStack Trace")[0]);
  return { pass: result.pass, value: result.score, evidence: result.pass ? undefined : result.reason };
}

function isUndecided({ pass, reason, metadata }: Grade): boolean {
  return metadata?.graderError === true || (!pass && UNDECIDED.test(reason));
}

/** Paths are relative to the rule's file, and values are text, as they are everywhere in a suite. */
function prepare(assertion: Assertion, directory: string): Assertion {
  const { value, transform } = assertion;
  const literal = (item: unknown): unknown =>
    typeof item === "string" ? (absoluteReference(item, directory) ?? withoutTemplating(item)) : item;
  return {
    ...assertion,
    value: Array.isArray(value) ? value.map(literal) : literal(value),
    transform: transform && (absoluteReference(transform, directory) ?? transform),
    assert: assertion.assert?.map((part) => prepare(part, directory)),
  };
}

/** Each Nunjucks delimiter becomes an expression that prints it. */
function withoutTemplating(text: string): string {
  if (/^(1|true|yes)$/i.test(process.env.PROMPTFOO_DISABLE_TEMPLATING ?? "")) return text;
  return text.replace(/\{+(?:[{%]|#\}?)|#\}/g, '{{ "$&" }}');
}

function absoluteReference(value: string, directory: string): string | undefined {
  const file = referencedFile(value, directory);
  if (file && !existsSync(file.path))
    throw new InputError(`there is no file ${displayPath(file.path)}. Check its path.`);
  return file && `file://${file.path}${file.suffix}`;
}

function referencedFile(value: unknown, directory: string): { path: string; suffix: string } | undefined {
  const [, path, suffix = ""] = (typeof value === "string" && FILE_REFERENCE.exec(value)) || [];
  return path === undefined ? undefined : { path: resolve(directory, path), suffix };
}
