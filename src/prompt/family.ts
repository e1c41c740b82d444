import type { Model } from "../core/model.js";

/** A model's id, or an id with a `family` that overrides it. */
export type ModelName = string | Pick<Model, "id" | "family">;

/** The longest key that is a whole word, or run of words, of the model's family or id. */
export function matchFamily<Key extends string>(model: ModelName, keys: readonly Key[]): Key | undefined {
  const words = spaced(typeof model === "string" ? model : (model.family ?? model.id));
  const hasOwnKey = keys.map(spaced).some((key) => key.includes(" mythos ") && words.includes(key));
  const name = hasOwnKey ? words : words.replace(" mythos ", " fable ");
  const matches = keys.filter((key) => words.includes(spaced(key)) || name.includes(spaced(key)));
  return matches.sort((a, b) => spaced(b).length - spaced(a).length)[0];
}

/** With a space on each side of every word, so that `includes` matches whole words only. */
function spaced(name: string): string {
  return ` ${(name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(" ")} `;
}
