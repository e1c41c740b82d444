import { displayPath, InputError } from "../core/errors.js";
import { traceClosure } from "../core/modules/closure.js";
import { readSource } from "../core/modules/compile.js";
import { traceModule } from "../core/modules/imports.js";
import { type Arm, withVariant } from "../plan/arms.js";
import { scriptConversation } from "../prompt/script.js";
import type { SessionOptions } from "../run/types.js";
import type { FilesAtRef } from "../suite/git-files.js";
import { type SuiteAtRef, suiteAtRef } from "../suite/git-ref.js";
import type { Suite } from "../suite/types.js";
import { editsSince, untestedSince } from "./suite-edits.js";

/** An arm that is run only to be set against one of the suite's. */
export interface ExtraArm {
  extra: Arm;
  pair: { baseline: Arm["id"]; candidate: Arm["id"]; gated: boolean };
}

export interface ArmsAtRef {
  extras: ExtraArm[];
  warnings: string[];
  /** These two are as in `ReportInput`. */
  untested: string[];
  edits: string[];
  /** Call it once the run is over. */
  close(): void;
}

/** Each arm as it was at a git ref: with its old variant, tools and application. */
export async function armsAtRef(
  suite: Suite,
  arms: readonly Arm[],
  ref: string,
  { provider, whole }: Pick<SessionOptions, "provider"> & { whole: Suite },
): Promise<ArmsAtRef> {
  const earlier = await suiteAtRef(suite, ref);
  try {
    const pairs = arms.flatMap((arm) => armAtRef(arm, earlier).map((extra) => ({ arm, extra })));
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
      untested: untestedSince(earlier, suite),
      edits: editsSince(earlier, whole),
      close: earlier.close,
    };
  } catch (error) {
    earlier.close();
    throw error;
  }
}

function armAtRef(arm: Arm, { variants, apps, retool, revars, files }: SuiteAtRef): Arm[] {
  const variant = variants.get(arm.id.variant);
  const app = apps.get(arm.setup.model);
  // "No prompt" is the same at every ref, so only an application or a tool can make it something to compare.
  if (!variant || (!app && !retool && Object.keys({ ...variant, ...arm.setup.variant }).length === 0)) return [];
  const extra = withVariant(arm, `${arm.id.variant}@${files.ref}`, variant);
  return [{ ...extra, setup: { ...extra.setup, model: app ?? extra.setup.model, retool, revars } }];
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
