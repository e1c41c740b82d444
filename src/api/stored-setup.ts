import * as z from "zod";
import type { StoredSetup } from "../analysis/report.js";
import { fingerprint } from "../core/hash.js";
import { EFFORTS, type Model } from "../core/model.js";
import { CONTEXT_TYPES, type Setup } from "../prompt/types.js";
import { valuesIn } from "../prompt/vars.js";
import { fingerprintOfTools } from "../suite/tools.js";
import type { Suite } from "../suite/types.js";

const text = z.string();
const sections = z.array(z.strictObject({ id: text, text }));

const modelSchema = z.strictObject({
  id: text,
  provider: text,
  name: text,
  label: text,
  family: text.optional(),
  maxTokens: z.int().positive(),
  effort: z.enum(EFFORTS).optional(),
  temperature: z.number().optional(),
  tools: z.boolean(),
  isHost: z.boolean().optional(),
});

/** Strict, since any other key may stand for code or for files, which would be today's and not the baseline's. */
const setupSchema = z.strictObject({
  model: modelSchema,
  access: text.optional(),
  tools: text.optional(),
  values: z.array(z.tuple([text, z.record(text, text)])).optional(),
  variant: z.strictObject({
    ...z.object({ host: sections, replace: z.array(text), sections, notes: z.record(text, text.nullable()) }).partial()
      .shape,
    guard: z.strictObject({ name: text, maker: text.optional(), text: text.optional() }).optional(),
    guidance: z.strictObject({ premise: text.optional(), policies: z.record(text, text).optional() }).optional(),
    subagentBlock: z.boolean().optional(),
    deliver: z.enum(["output-style", "append", "replace", "claude-md"]).optional(),
    frontMatter: text.optional(),
    template: z.strictObject({ file: text }).optional(),
  }),
  reminders: z.array(
    z.strictObject({
      place: z.enum(["after", "before", "system"]),
      ...z
        .object({ tag: text, every: z.int().positive(), from: z.int().positive(), clear: z.boolean(), text })
        .partial().shape,
      repeat: z.literal("prompt").optional(),
      context: z
        .literal("all")
        .or(z.array(z.enum(CONTEXT_TYPES)))
        .optional(),
    }),
  ),
  texts: z.record(text, text),
  host: z.strictObject({ tools: z.array(text), hasBundle: z.boolean(), hasProject: z.boolean() }).optional(),
});

const withKeys = (value: object, keeps: (key: string) => boolean): Record<string, unknown> =>
  Object.fromEntries(Object.entries(value).filter(([key, item]) => item !== undefined && keeps(key)));

const isPublic = (key: string): boolean => key in modelSchema.shape;

/** A model's URL, headers and `config` may hold secrets, so a report has only their digest. An application is known by its requests. */
function accessOf(model: Model): string | undefined {
  const rest = withKeys(model, (key) => !isPublic(key) && key !== "app");
  return Object.keys(rest).length > 0 ? fingerprint(rest) : undefined;
}

/** None where the arm is more than plain data, as one whose prompt a function builds is. */
export function storedSetup({ model, variant, ...rest }: Setup, suite: Suite): StoredSetup | undefined {
  const template = variant.template && { file: variant.file ?? "the baseline" };
  const values = [...valuesIn(variant, suite.tasks)];
  const stored = {
    model: withKeys(model, isPublic),
    access: accessOf(model),
    tools: fingerprintOfTools(suite.tools),
    values: values.length > 0 ? values : undefined,
    variant: withKeys({ ...variant, template }, (key) => key !== "file"),
    ...withKeys(rest, () => true),
  };
  return setupSchema.safeParse(stored).data;
}

export interface Restored {
  setup: Setup;
  /** By task, what its template was filled in with. */
  values: Map<string, Record<string, string>>;
}

/** The setup, with its model reached as one of today's is; or why it can't be had. */
export function restoreSetup(stored: unknown, { models, tools: todaysTools }: Suite): Restored | string {
  const { data } = setupSchema.safeParse(stored);
  if (!data) return "its `setup` in the baseline is damaged, or from a newer promptstat";
  const { model, access, tools, values, ...setup } = data;
  // With today's tools it would fail wherever they broke a task, and so clear the change.
  if (tools !== fingerprintOfTools(todaysTools)) return "the suite's tools have changed. --against runs the old ones";
  const reached = models.filter((each) => each.provider === model.provider && accessOf(each) === access);
  const today = reached.find(({ id }) => id === model.id) ?? reached.find(({ app }) => !app);
  if (!today && access) return "its model's URL, headers or `config` have changed, and a baseline does not hold those";
  const isSame = today && fingerprint(withKeys(today, isPublic)) === fingerprint(model);
  const own = isSame ? today : { ...withKeys(today ?? {}, (key) => !isPublic(key)), ...model };
  return { setup: { ...setup, model: own }, values: new Map(values) };
}
