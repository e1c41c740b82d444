import type { ArmRef } from "../analysis/report.js";
import { capitalise } from "../core/format.js";
import { namesOwnCode } from "../core/model.js";
import { NONE, setupName } from "../core/transcript.js";

/** How a sentence refers to arms. */
export interface ArmPhrases {
  /** By variant and reminder, and by model and report too where those differ among the arms. */
  arm(arm: ArmRef): string;
  /** Only what tells the two apart, and what both share that other arms don't, as in "On haiku, ". */
  pair(pair: { baseline: ArmRef; candidate: ArmRef }): { opening: string; baseline: string; candidate: string };
}

type Nameable = ArmRef & { modelId?: string };

/** An application that brings its own prompt has only the variant `none`, and so goes by its own name. */
export function appNamer(arms: readonly Nameable[]): (arm: ArmRef) => string | undefined {
  const isBare = (arm: ArmRef): boolean => arm.reminder === NONE && arm.variant.split("@")[0] === NONE;
  const apps = new Set(arms.flatMap(({ model, modelId = model }) => (namesOwnCode(modelId) ? model : [])));
  for (const arm of arms) if (!isBare(arm)) apps.delete(arm.model);
  // One that has been replaced may be none of these arms.
  const isApp = ({ model }: ArmRef): boolean =>
    apps.has(model) || (namesOwnCode(model) && !arms.some((arm) => arm.model === model));
  return (arm) => (isApp(arm) && isBare(arm) ? arm.model + arm.variant.slice(NONE.length) : undefined);
}

export function phraseArms(arms: readonly Nameable[]): ArmPhrases {
  const app = appNamer(arms);
  const varies = (part: (arm: ArmRef) => unknown): boolean => new Set(arms.map(part)).size > 1;
  const setup = (arm: ArmRef): string => `"${setupName(arm)}"`;
  const [models, setups] = [varies((arm) => arm.model), varies(setup)];
  // A report's name adds nothing where no other report has the model.
  const inSource = (name: string, { model, source }: ArmRef): string =>
    source === undefined || arms.every((arm) => arm.model !== model || arm.source === source)
      ? name
      : `${name} in ${source}`;

  const arm: ArmPhrases["arm"] = (ref) => {
    const name = app(ref) ?? (models ? (setups ? `${setup(ref)} on ${ref.model}` : ref.model) : setup(ref));
    return inSource(name, ref);
  };
  const pair: ArmPhrases["pair"] = ({ baseline, candidate }) => {
    const sameModel = baseline.model === candidate.model;
    const sameSetup = setup(baseline) === setup(candidate);
    const name = (ref: ArmRef): string =>
      app(ref) ?? (sameModel ? setup(ref) : sameSetup ? ref.model : `${setup(ref)} on ${ref.model}`);
    const shared = [
      sameModel && models && `on ${candidate.model}`,
      !sameModel && sameSetup && setups && `with ${setup(candidate)}`,
    ];
    const context = !app(candidate) && shared.find(Boolean);
    const opening = context ? `${capitalise(context)}, ` : "";
    if (baseline.source === candidate.source) return { opening, baseline: name(baseline), candidate: name(candidate) };
    const isTwin = sameModel && sameSetup;
    if (candidate.source === undefined) {
      return {
        opening,
        baseline: isTwin ? "the baseline" : `the baseline's ${name(baseline)}`,
        candidate: name(candidate),
      };
    }
    return {
      opening,
      baseline: isTwin ? `in ${baseline.source}` : inSource(name(baseline), baseline),
      candidate: inSource(name(candidate), candidate),
    };
  };
  return { arm, pair };
}
