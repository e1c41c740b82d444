import * as z from "zod";
import { LIMITS } from "../core/limits.js";
import { EFFORTS } from "../core/model.js";
import { inCode, watchSchema } from "../core/modules/inline.js";
import { GROUPS } from "../core/rule.js";
import { CONTEXT_TYPES, type PromptFunction, type ToolFunction } from "../prompt/types.js";
import type { App } from "../providers/app/types.js";
import type { Provider } from "../providers/types.js";

// The shapes of a suite. Their descriptions are what an editor shows.

export const SUITE_FORMAT_VERSION = 1;

const text = z.string().regex(/\S/, "is blank. Fill it in, or leave it out.");
const object = z.record(z.string(), z.unknown());
const count = z.int().min(1);
const share = z.number().min(0).max(1, "must be a share from 0 to 1, such as 0.05 for five points.");
const rise = z.union([z.string(), z.number()], { error: "must be a percentage, such as 20% or -10%." }).optional();
const oneOrMore = <T extends z.ZodType>(item: T): z.ZodUnion<[z.ZodArray<T>, T]> => z.union([z.array(item), item]);
const names = oneOrMore(text);

/** Each check validates its own rules; the JSON Schema fills this place in from the checks. */
const ruleSlot = z.unknown().meta({ id: "rule" });
const rules = z.array(ruleSlot).nullish();

export const ruleKeys = z.object({
  id: text.describe("Names the rule in reports."),
  check: text,
  group: z.enum(GROUPS).optional().describe("Default: the check's own group."),
  when: names.optional().describe("Apply only to turns with one of these tags."),
  unless: names.optional().describe("Never apply to turns with one of these tags."),
  section: text.optional().describe("The section of the prompt that this rule tests, for `ablate`."),
});

const variableName = z
  .string()
  .regex(/^[A-Z_][A-Z0-9_]*$/, "must name an environment variable, such as MY_KEY, and not hold the key.");

const ownModels = [
  inCode<App>("App"),
  inCode<Provider>("Provider", (value) => typeof Object(value).complete === "function"),
] as const;

export const modelSchema = z.union([
  text.describe("Such as anthropic:claude-haiku-5-5, openai:NAME, app:./agent.ts or local."),
  ...ownModels,
  z.strictObject({
    id: z.union([text, ...ownModels]),
    watch: watchSchema,
    label: text.optional().describe("The model's name in reports."),
    family: text.optional().describe("Which of a variant's notes it gets, whatever its id."),
    baseUrl: text.optional(),
    apiKeyEnv: variableName.optional(),
    headers: z
      .record(z.string(), z.union([z.string(), z.strictObject({ env: variableName })]))
      .optional()
      .describe("Sent with each request. Write a secret as { env: NAME }."),
    maxTokens: count.optional().describe("Default 8,192, and 256 for local."),
    effort: z.enum(EFFORTS).optional(),
    temperature: z.number().min(0).max(2).optional(),
    tools: z.boolean().optional().describe("False puts a workspace in the first message."),
    config: object.optional().describe("More settings for an openai: or promptfoo: model."),
  }),
]);

const content = { text: z.string().optional(), file: text.optional() };
const contentSchema = z.union([text.describe("A file."), z.strictObject(content)]);
const sections = z.array(z.strictObject({ id: text, ...content }));

const promptFunction = inCode<PromptFunction>("PromptFunction");

export const variantSchema = z.union([
  z.null().describe("No system prompt."),
  text.describe("A prompt file."),
  promptFunction,
  z.strictObject({
    ...content,
    module: text
      .or(promptFunction)
      .optional()
      .describe("A file that exports the prompt, or ({ model, vars }) => prompt."),
    export: text.optional().describe("The name in `module`, if it is not the default export."),
    template: z.boolean().optional().describe("Fill in each {{name}} from the task's `vars`."),
    imports: z.boolean().optional().describe("Bring in @path files. Default: only in CLAUDE.md and GEMINI.md."),
    allowOutsideImports: z.boolean().optional().describe("Let @path reach outside the project."),
    host: sections.optional().describe("The host product's own sections, in its order."),
    replace: z.array(text).optional().describe("The host sections that this variant replaces."),
    sections: sections.optional().describe("Shared by every model."),
    notes: z.record(z.string(), contentSchema.nullable()).optional().describe("By model family."),
    guard: z.strictObject({ name: text, maker: text.optional(), text: text.optional() }).optional(),
    guidance: z.strictObject({ premise: text.optional(), policies: z.record(z.string(), text).optional() }).optional(),
    subagentBlock: z.boolean().optional(),
    plugin: text.optional().describe("A Claude Code plugin's folder, whose hooks are run."),
    project: text.optional().describe("A folder whose CLAUDE.md and .claude/ are used, hooks included."),
    style: text.optional().describe("The output style of `plugin` or `project` to turn on."),
    deliver: z.enum(["output-style", "append", "replace", "claude-md"]).optional().describe("For claude-code: models."),
  }),
]);

export const reminderSchema = z.strictObject({
  place: z.enum(["after", "before", "system"]).optional().describe("Default: after, or before with `context`."),
  tag: z
    .string()
    .regex(/^[\p{L}_][\p{L}\p{N}_.:-]*$/u, "must be a tag's name alone, such as reminder.")
    .optional(),
  every: count.optional().describe("Fire on every Nth turn."),
  from: count.optional().describe("The first turn to fire on."),
  clear: z.boolean().optional().describe("With place: system, show it for its own turn only."),
  text: text.optional().describe("Default: the variant's marked block."),
  repeat: z.literal("prompt").optional().describe("Send the whole system prompt again."),
  context: z.union([z.array(z.enum(CONTEXT_TYPES)).min(1), z.literal("all")]).optional(),
});

const time = z.union([z.number(), text]).describe("An ISO time, or milliseconds since 1970.");

const todosSchema = z.array(
  z.object({
    content: text,
    activeForm: z.string().optional(),
    status: z.enum(["pending", "in_progress", "completed"]).default("pending"),
  }),
);

export const stateSchema = z.strictObject({
  date: text.optional().describe("YYYY-MM-DD, or an ISO time."),
  cwd: text.optional(),
  mode: text.optional().describe("`plan` turns on the plan-mode reminder."),
  todos: z.union([todosSchema, text.describe("A todos.json file.")]).optional(),
  files: z
    .array(
      z.strictObject({
        path: text,
        change: z.enum(["modified", "deleted"]).optional(),
        readMtime: time.optional(),
        mtime: time.nullable().optional(),
      }),
    )
    .optional()
    .describe("Files that the model has read, and what became of them."),
  edits: z.int().min(0).optional(),
  lastTest: time.optional(),
});

const images = names.optional().describe("PNG, JPEG, GIF or WebP files, sent with the user's words.");

const turnSchema = z.union([
  text,
  z.strictObject({
    user: text.optional(),
    images,
    tags: names.nullish(),
    rules,
    directive: z.string().optional().describe("Changes the saved state, such as `use concise_style`."),
    model: modelSchema.optional().describe("Takes over from this turn on."),
    state: stateSchema.optional(),
    expect: z
      .strictObject({ includes: names.optional(), excludes: names.optional(), blocked: z.boolean().optional() })
      .optional()
      .describe("What the system prompt should hold or lack at this turn."),
  }),
]);

export const historySchema = z.array(
  z.union([
    z.strictObject({ user: text, assistant: text }),
    z.looseObject({ role: text }).describe("A chat message, which may hold tool calls or a tool's result."),
    z.looseObject({ type: text }).describe("An item of OpenAI's Responses API."),
  ]),
);

export const resultsSchema = z
  .array(
    z.strictObject({
      when: object.optional().describe("Arguments that the call must have."),
      result: z.unknown().refine((value) => value !== undefined, "is missing. Give the tool's result."),
    }),
  )
  .min(1);

export const toolSchema = z.strictObject({
  name: z.string().regex(/^[\w-]{1,64}$/, "must be at most 64 letters, digits, _ and -, which is all that APIs take."),
  description: z.string().optional(),
  input: object.optional().describe("The JSON Schema of its arguments. Default: none."),
  result: z.unknown().optional().describe("What every call gets: text, or a value that is sent as JSON."),
  results: resultsSchema.optional().describe("The first that fits a call answers it."),
  module: text
    .or(inCode<ToolFunction>("ToolFunction"))
    .optional()
    .describe("A file that exports (input, { vars, task, state, signal }) => result."),
  export: text.optional().describe("The function in `module`. Default: the tool's name, or else the default export."),
  watch: watchSchema,
});

const toolFile = text.describe("A JSON or YAML file of tools, in this form, OpenAI's or Anthropic's.");

const toolsSchema = z.union([z.array(z.union([toolFile, toolSchema])), toolFile]);

export const taskDefaultsSchema = z.strictObject({
  tags: names.nullish(),
  vars: object.optional().describe("For a template, a variant's function or an application."),
  history: historySchema
    .or(text.describe("A file of them, or the log of a conversation."))
    .optional()
    .describe("Scripted earlier turns."),
  probes: z
    .array(
      z.strictObject({ id: text.optional(), user: text, at: oneOrMore(z.int().min(0)), tags: names.nullish(), rules }),
    )
    .optional()
    .describe("Questions asked on a fork, after the given numbers of turns."),
  rotate: z.boolean().optional().describe("Change the turns' order between repeats."),
  state: stateSchema.optional(),
  tools: toolsSchema
    .optional()
    .describe("Added to the suite's, or in place of one with the same name. [] offers none."),
  toolResults: object.optional().describe("By tool: the result of every call, or { results: [{ when, result }] }."),
  workspace: text.optional().describe("A folder that the model may read."),
  expose: z.enum(["tools", "inline"]).optional(),
  edits: z.boolean().optional().describe("Add tools that edit a copy of the workspace in memory."),
  subagent: z.strictObject({ prompt: text.describe("The agent file."), model: modelSchema.optional() }).optional(),
});

export const taskSchema = z.strictObject({
  id: text.nullish().describe("Default: made from the task's first words."),
  prompt: text.optional().describe("Short for one turn."),
  images,
  turns: z.array(turnSchema).min(1).optional(),
  simulate: z
    .strictObject({
      user: text.describe("Who the user is and what they want, addressed to them."),
      maxTurns: count.max(LIMITS.simulatedTurns).optional().describe("Written turns included. Default 8."),
    })
    .optional()
    .describe("The suite's `simulator` plays the user, after any written turns."),
  rules,
  ...taskDefaultsSchema.shape,
});

export const preferenceSchema = z.strictObject({
  id: text.describe("Names it in reports, and in the gate as prefer:ID."),
  ask: text.describe("A question about two replies, such as: Which reply is clearer?"),
  model: text.optional().describe("The model that picks, in place of the suite's `judge`."),
  when: ruleKeys.shape.when,
  unless: ruleKeys.shape.unless,
});

const size = z.union([z.int().min(0), text]);
const dollars = z.number().min(0).optional();

/** Each key is read by itself, so that a fault in one hides none in another. */
export const suiteKeys = {
  $schema: z.string(),
  formatVersion: count.meta({ maximum: SUITE_FORMAT_VERSION }),
  name: text.describe("Default: the file's name."),
  description: text.describe("The question that the suite asks."),
  models: oneOrMore(modelSchema),
  variants: z.record(z.string(), variantSchema),
  reminders: z.record(z.string(), oneOrMore(reminderSchema).nullable()),
  baseline: z.strictObject({ variant: text.optional(), reminder: text.optional() }),
  rules: z.array(ruleSlot),
  preferences: z.array(preferenceSchema).describe("The `judge` picks between each setup's reply and the baseline's."),
  tasks: z.union([
    z.array(z.union([text.describe("A task file, or a prompt."), taskSchema])),
    text.describe("A task file."),
  ]),
  defaults: taskDefaultsSchema.describe("Keys for every task that does not set its own."),
  repeats: count,
  allowTools: z
    .array(
      z
        .string()
        .regex(
          /^(?:(?:Bash|PowerShell|WebFetch|WebSearch|Agent)(?:\(.+\))?|mcp__.+)$/s,
          "must be Bash, PowerShell, WebFetch, WebSearch, Agent, a rule such as Bash(git log:*), or mcp__SERVER.",
        ),
    )
    .describe("What Claude Code may use beyond reading, such as Bash(git log:*) or mcp__SERVER."),
  budget: z.strictObject({ low: size.optional(), high: size.optional() }).describe("Bytes, or a size such as 16KB."),
  gate: z.strictObject({
    margin: share.optional().describe("Differences within ± this are equivalent. Default 0.05."),
    metrics: names
      .optional()
      .describe("adherence, a group, a rule's id or prefer:ID. Default: adherence and each rule."),
    maxBroken: z.int().nonnegative().optional().describe("How many tasks may break. Default 0."),
    floors: z.record(z.string(), share).optional().describe("The lowest rate allowed, by metric."),
    mustPass: z.strictObject({ rules: names.optional(), tasks: names.optional() }).optional(),
    maxGrowth: size.optional().describe("Over the baseline's first request: bytes, a size, or a share such as 10%."),
    maxRise: z
      .strictObject({ words: rise, outputTokens: rise, cost: rise, latency: rise })
      .optional()
      .describe("How much the mean reply may rise over the baseline's, such as 20%. A negative one demands a saving."),
  }),
  judge: modelSchema.describe("The model that decides `preferences`, and the rules that ask one."),
  simulator: modelSchema.describe("The model that plays the user in tasks with `simulate`."),
  tools: toolsSchema.describe("Your own tools, offered in every task."),
  prices: z
    .record(z.string(), z.strictObject({ input: dollars, output: dollars, cacheRead: dollars, cacheWrite: dollars }))
    .describe("US dollars for a million tokens, by model."),
  texts: z.record(z.string(), text).describe("Replacements for the default wording."),
};
