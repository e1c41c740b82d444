import { InputError, messageOf } from "../core/errors.js";
import { formatBytes } from "../core/format.js";
import { LIMITS } from "../core/limits.js";
import { remembered } from "../core/memo.js";
import { type ModuleLoader, placeOfError, type Wanted } from "../core/modules/load.js";
import type { PromptFunction, Task, Variant } from "../prompt/types.js";
import type { Source } from "./source.js";

const PROMPT: Wanted = {
  kind: "prompt",
  example: '({ model, vars }) => "You are…"',
  fits: (value) => typeof value === "string" || typeof value === "function",
};

/** A variant's text from code: the text itself, or what builds it for a model and a task. */
export function readPromptModule(
  variant: Source,
  module: string | PromptFunction,
  name: string | undefined,
  modules: ModuleLoader,
): string | Variant["build"] {
  // In a list, so that a promise that it wrongly returns is not waited for.
  const inPlace =
    (build: PromptFunction): PromptFunction =>
    (context) =>
      modules.within(() => [build(context)] as const)[0];
  if (typeof module === "function") return builder(inPlace(module), variant);
  const source = variant.at("module");
  const prompt = source.attempt(() => modules.read(source.resolve(module), name ?? "default", PROMPT));
  if (typeof prompt === "function") return builder(inPlace(prompt as PromptFunction), variant);
  if (typeof prompt !== "string") return undefined;
  return prompt.trim() || source.problem(`${module} exports an empty prompt. Write one, or use null for no prompt.`);
}

/** The function is called once for a model and a task's values, so the budget, the cache key and the request agree. */
function builder(build: PromptFunction, source: Source): Variant["build"] {
  const built = new Map<Task["vars"], Map<string, string>>();
  return (model, task) =>
    remembered(
      remembered(built, task.vars, () => new Map()),
      model,
      () => call(build, model, task, source),
    );
}

function call(build: PromptFunction, model: string, task: Task, source: Source): string {
  const subject = `variant "${source.key}"${task.id && `, for the task "${task.id}",`}`;
  const refusal = (cause: string, error?: unknown): InputError =>
    new InputError(`${subject} ${cause}`, placeOfError(error) ?? { ...source.place });
  const missing = new Set<string>();
  const vars = new Proxy(
    { ...task.vars },
    {
      get(values, name) {
        if (typeof name === "string" && !(name in values) && name !== "toJSON") missing.add(name);
        return Reflect.get(values, name);
      },
    },
  );
  let text: unknown;
  try {
    text = build({ model, vars });
  } catch (error) {
    throw refusal(`threw: ${messageOf(error)}`, error);
  }
  if (text instanceof Promise) {
    text.catch(() => {});
    throw refusal("returned a promise. Return the text, and await what it needs at the top of its module.");
  }
  if (typeof text !== "string")
    throw refusal(`returned ${text === null ? "null" : typeof text}. Return the prompt's text.`);
  if (Buffer.byteLength(text) > LIMITS.promptBytes)
    throw refusal(`is over the limit of ${formatBytes(LIMITS.promptBytes)}. Shorten it.`);
  if (
    missing.size > 0 &&
    task.id &&
    isFilledFrom(missing, text, (stand) => build({ model, vars: { ...task.vars, ...stand } }))
  )
    throw refusal(
      `has "undefined" where vars.${[...missing].join(", vars.")} should be. Add it to the task's \`vars\`.`,
    );
  return text.trim();
}

/** Whether the word comes from a missing value. A prompt about JavaScript may hold it too. */
function isFilledFrom(missing: ReadonlySet<string>, text: string, buildWith: (vars: object) => string): boolean {
  const count = (prompt: string): number => prompt.split("undefined").length;
  try {
    return (
      count(text) > 1 && count(buildWith(Object.fromEntries([...missing].map((name) => [name, ""])))) < count(text)
    );
  } catch {
    return false;
  }
}
