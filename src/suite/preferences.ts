import { InputError } from "../core/errors.js";
import type { Model } from "../core/model.js";
import type { Preference } from "../core/preference.js";
import { findModel } from "./models.js";
import { toList } from "./rules.js";
import { preferenceSchema } from "./schema.js";
import type { Source } from "./source.js";

export function readPreferences(root: Source, judge: Model | undefined, models: readonly Model[]): Preference[] {
  const preferences: Preference[] = [];
  const ids = new Set<string>();
  for (const item of root.at("preferences").items()) {
    const written = item.parse(preferenceSchema);
    if (!written) continue;
    const { id, ask, model, when, unless } = written;
    if (ids.has(id)) item.at("id").problem(`another preference has the id "${id}". Rename one.`);
    ids.add(id);
    try {
      const own = model === undefined ? judge : findModel(model, judge ? [judge, ...models] : models);
      if (own) preferences.push({ id, ask, judge: own, when: toList(when), unless: toList(unless), place: item.place });
      else if (root.at("judge").value == null)
        item.problem(`preference "${id}" has no model to judge it. Add \`judge: MODEL\` to the suite.`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      item.at("model").problem(error.message);
    }
  }
  return preferences;
}
