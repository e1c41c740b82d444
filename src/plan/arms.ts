import { InputError } from "../core/errors.js";
import { suggest } from "../core/suggest.js";
import type { ArmId } from "../core/transcript.js";
import type { Setup, Variant } from "../prompt/types.js";
import type { NamedBaseline, Suite } from "../suite/types.js";
import { requireAmong } from "./select.js";

export interface Arm {
  id: ArmId;
  setup: Setup;
  /** Sets this arm's replies apart from those of another arm that sends the same requests. */
  draw?: string;
}

export function armsOf(suite: Suite): Arm[] {
  return suite.models.flatMap((model) =>
    [...suite.variants].flatMap(([variantName, variant]) =>
      [...suite.reminders].map(([reminderName, reminders]) => ({
        id: { model: model.label, variant: variantName, reminder: reminderName },
        setup: { model, variant, reminders, texts: suite.texts, host: suite.hostAccess },
      })),
    ),
  );
}

/** The same arm with another variant. */
export function withVariant(arm: Arm, name: string, variant: Variant): Arm {
  return { ...arm, id: { ...arm.id, variant: name }, setup: { ...arm.setup, variant } };
}

/** What the suite names, else the first arm's. */
export function baselineOf(named: NamedBaseline, among: Iterable<{ id: ArmId }>): Omit<ArmId, "model"> {
  const arms = Array.from(among, ({ id }) => id);
  const fits = (arm: ArmId, kind: "variant" | "reminder"): boolean => (named[kind] ?? arm[kind]) === arm[kind];
  const arm = arms.find((candidate) => fits(candidate, "variant") && fits(candidate, "reminder"));
  if (arm) return { variant: arm.variant, reminder: arm.reminder };
  const kind = arms.some((candidate) => fits(candidate, "variant")) ? "reminder" : "variant";
  const choices = [...new Set(arms.map((candidate) => candidate[kind]))];
  throw new InputError(`No setup has the baseline's ${kind}, "${named[kind]}". ${suggest(named[kind] ?? "", choices)}`);
}

/** The first model's arm. The suite's baseline fills what is not named. Undefined when the suite has no model. */
export function chooseArm(suite: Suite, named: NamedBaseline): Arm | undefined {
  const { variant = suite.baseline.variant, reminder = suite.baseline.reminder } = named;
  requireAmong("variant", variant, [...suite.variants.keys()]);
  requireAmong("reminder", reminder, [...suite.reminders.keys()]);
  return armsOf(suite).find(
    ({ id }) => id.variant === (variant ?? id.variant) && id.reminder === (reminder ?? id.reminder),
  );
}

/** Whether the suite tests a host's setup, so that an arm's budget is that of the host's whole request. */
export function isMeasuredWhole({ setup }: Arm): boolean {
  return setup.model.isHost === true && setup.host?.hasBundle === true;
}
