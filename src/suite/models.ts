import { resolve } from "node:path";
import type { z } from "zod";
import { InputError } from "../core/errors.js";
import type { Model } from "../core/model.js";
import { suggest } from "../core/suggest.js";
import { kindOf, PROVIDERS } from "../providers/catalog.js";
import { checkAppSettings, idOfCode, inlineApp } from "./apps.js";
import { modelSchema } from "./schema.js";
import type { Source } from "./source.js";

const DEFAULT_MAX_TOKENS = 8192;

/** Stands in where only what is sent matters, and no model is named. No notes match it, and it is never called. */
export const ANY_MODEL: Model = {
  id: "any",
  provider: "openai",
  name: "",
  label: "any",
  maxTokens: DEFAULT_MAX_TOKENS,
  tools: true,
};

export function withSomeModel<T extends { models: readonly Model[] }>(suite: T): T {
  return suite.models.length > 0 ? suite : { ...suite, models: [ANY_MODEL] };
}

type Settings = Omit<Extract<z.infer<typeof modelSchema>, { id: unknown }>, "id">;

/** `resolvePath` finds a local model's file from where it was named. */
export function toModel(
  written: string,
  given: Settings & Pick<Model, "app"> = {},
  resolvePath: (path: string) => string = resolve,
): Model {
  // In code, a key may be there with no value.
  const { watch, ...settings }: typeof given = Object.fromEntries(
    Object.entries(given).filter(([, value]) => value !== undefined),
  );
  const { provider, name } = splitId(written.trim());
  const { locate, defaults } = kindOf({ provider });
  const located = (settings.app ? undefined : locate?.(name, resolvePath)) ?? name;
  const model: Model = {
    id: name ? `${provider}:${name}` : provider,
    provider,
    name: located,
    label: written.trim(),
    maxTokens: DEFAULT_MAX_TOKENS,
    tools: true,
    ...defaults?.(located),
    ...settings,
  };
  if (model.baseUrl !== undefined && !(/^https?:\/\//i.test(model.baseUrl) && URL.canParse(model.baseUrl))) {
    throw new InputError("baseUrl must be a whole address, such as http://localhost:8080/v1.");
  }
  checkHeaders(model);
  checkAppSettings(model, given);
  if (model.app) model.app = { ...model.app, watch: watch?.map((path) => resolvePath(path)), folder: resolvePath(".") };
  return model;
}

function checkHeaders(model: Model): void {
  const names = Object.keys(model.headers ?? {});
  const { noHeaders } = kindOf(model);
  if (noHeaders && names.length > 0) throw new InputError(`${model.label} takes no headers: ${noHeaders}.`);
  const seen = new Set<string>();
  for (const name of names) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name))
      throw new InputError(`"${name}" can't be a header's name. Write one like x-team.`);
    if (/^(content-length|transfer-encoding)$/i.test(name))
      throw new InputError(`the ${name} header is set for each request. Remove it.`);
    if (seen.has(name.toLowerCase())) throw new InputError(`the ${name} header is given twice. Remove one.`);
    seen.add(name.toLowerCase());
  }
}

function splitId(id: string): { provider: string; name: string } {
  const prefixes = Object.keys(PROVIDERS);
  const colon = id.indexOf(":");
  const [provider, name] = colon < 0 ? [id, ""] : [id.slice(0, colon), id.slice(colon + 1).trim()];
  if (prefixes.includes(provider)) {
    if (name || (colon < 0 && kindOf({ provider }).hasDefaultModel)) return { provider, name };
    throw new InputError(`"${id}" names no model. Write ${provider}:NAME.`);
  }
  if (colon >= 0) throw new InputError(`unknown provider "${provider}" in "${id}". ${suggest(provider, prefixes)}`);
  const [owner] = Object.entries(PROVIDERS).find(([, { bareIds }]) => bareIds && id.startsWith(bareIds)) ?? [];
  if (owner) return { provider: owner, name: id };
  throw new InputError(
    `unknown model "${id}". Say where it runs: openai:${id}, anthropic:NAME, claude-code:NAME or local.`,
  );
}

/** A name that one of the suite's models goes by gives that model, with its settings. */
export function findModel(name: string, known: readonly Model[], resolvePath?: (path: string) => string): Model {
  const labelled = known.find(({ label }) => label === name);
  if (labelled) return labelled;
  const model = toModel(name, {}, resolvePath);
  return known.find(({ id }) => id === model.id) ?? model;
}

export function readModel(source: Source, known: readonly Model[] = []): Model | undefined {
  const spec = source.value === undefined ? undefined : source.parse(modelSchema);
  if (spec === undefined) return undefined;
  const resolvePath = (path: string): string => source.resolve(path);
  if (typeof spec === "string") return source.attempt(() => findModel(spec, known, resolvePath));
  const isBare = typeof spec === "function" || "complete" in spec;
  const { id, ...settings } = isBare ? { id: spec } : spec;
  return source.attempt(() => {
    if (typeof id === "string") return toModel(id, settings, resolvePath);
    const app = inlineApp(id, isBare ? source : source.at("id"));
    return toModel(idOfCode(id), { tools: typeof id !== "function" || undefined, ...settings, app }, resolvePath);
  });
}

export function readModels(source: Source): Model[] {
  const models: Model[] = [];
  for (const item of source.items()) {
    const model = readModel(item);
    if (model && models.some(({ label }) => label === model.label)) {
      item.problem(`model "${model.label}" is listed twice. Remove one, or give each a \`label\`.`);
    } else if (model) models.push(model);
  }
  return models;
}
