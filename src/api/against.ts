import { isDeepStrictEqual } from "node:util";
import { displayPath, InputError } from "../core/errors.js";
import { traceClosure } from "../core/modules/closure.js";
import { readSource } from "../core/modules/compile.js";
import { traceModule } from "../core/modules/imports.js";
import type { Arm } from "../plan/arms.js";
import { flagged } from "../plan/select.js";
import { scriptConversation } from "../prompt/script.js";
import type { FilesAtRef } from "../suite/git-files.js";
import { type SuiteAtRef, suiteAtRef } from "../suite/git-ref.js";
import type { Suite } from "../suite/types.js";
import { editsSinceRef } from "./suite-edits.js";
import type { RunOptions } from "./types.js";
import { type Unchecked, uncheckedSince } from "./untested.js";

/** An arm that is run only to be set against one of the suite's. */
export interface ExtraArm {
  extra: Arm;
  pair: { baseline: Arm["id"]; candidate: Arm["id"]; gated: boolean };
}

export interface ArmsAtRef extends Unchecked, Pick<SuiteAtRef, "staleReplies"> {
  extras: ExtraArm[];
  warnings: string[];
  /** As in `ReportInput`. */
  edits: string[];
  /** Call it once the run is over. */
  close(): void;
}

/** Each arm as it was at a git ref: with its old variant, reminders, tools, and model or application. */
export async function armsAtRef(
  suite: Suite,
  arms: readonly Arm[],
  ref: string,
  { provider, whole, ...flags }: RunOptions & { whole: Suite },
): Promise<ArmsAtRef> {
  const earlier = await suiteAtRef(suite, whole, ref);
  try {
    const pairs = arms.flatMap((arm) => armAtRef(arm, earlier, flags).map((extra) => ({ arm, extra })));
    if (pairs.length === 0)
      throw new InputError(
        [`--against: there is no prompt at ${ref} to compare with.`, ...earlier.warnings].join("\n"),
      );
    const warnings = suite.models.flatMap((model) => {
      const own = provider?.(model);
      if (!own) return [];
      const isSame = pairs.every(({ arm, extra }) => arm.setup.model !== model || sendsTheSame(arm, extra, suite));
      return handedProviderWarning(model.label, own, isSame, earlier.files);
    });
    return {
      extras: pairs.map(({ arm, extra }) => ({ extra, pair: { baseline: extra.id, candidate: arm.id, gated: true } })),
      warnings: [...earlier.warnings, ...warnings],
      staleReplies: earlier.staleReplies,
      ...uncheckedSince(earlier, suite, whole),
      edits: editsSinceRef(earlier, whole),
      close: earlier.close,
    };
  } catch (error) {
    earlier.close();
    throw error;
  }
}

function armAtRef({ id, setup }: Arm, earlier: SuiteAtRef, flags: RunOptions): Arm[] {
  const [variant, answerer] = [earlier.variants.get(id.variant), earlier.models.get(setup.model)];
  if (!variant || !answerer || earlier.reminders.get(id.reminder) === null) return [];
  const { name = id.reminder, reminders = setup.reminders } = earlier.reminders.get(id.reminder) ?? {};
  const model = answerer.model === setup.model || answerer.model.app ? answerer.model : flagged(answerer.model, flags);
  const { tasks, suite, files } = earlier;
  const old = { ...setup, model, variant, reminders, texts: suite?.texts ?? setup.texts, ...(tasks && { tasks }) };
  // "No prompt" is the same at every ref, so only something else can make it worth comparing.
  if (Object.keys(variant).length === 0 && !model.app && isDeepStrictEqual(old, setup)) return [];
  return [{ id: { model: answerer.label, variant: `${id.variant}@${files.ref}`, reminder: name }, setup: old }];
}

function sendsTheSame(one: Arm, other: Arm, { tasks }: Suite): boolean {
  const sent = ({ setup }: Arm): string =>
    JSON.stringify(
      tasks.map((task) => scriptConversation(setup, task, 1).steps.map(({ system, messages }) => [system, messages])),
    );
  return sent(one) === sent(other);
}

/** Both sides would go through today's provider, which is sound only if it is the prompt that has changed. */
function handedProviderWarning(label: string, provider: object, isSamePrompt: boolean, files: FilesAtRef): string {
  const edited = traceClosure(provider)
    .files.flatMap((file) => [...traceModule(file).sources.keys()])
    .find((file) => file.startsWith(files.root) && files.isFile(file) && files.read(file) !== readSource(file));
  if (!isSamePrompt && !edited)
    return `Both sides reach ${label} through today's \`provider\`, so only its prompt is compared.`;
  const cause = edited
    ? `${displayPath(edited)} has changed`
    : "the prompt has not changed, so nothing would be tested";
  throw new InputError(
    `\`against\` can't run the \`provider\` of ${label} as it was at ${files.ref}, and ${cause}. Name the application among the suite's models, as app:./agent.ts.`,
  );
}
