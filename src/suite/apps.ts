import { existsSync, realpathSync } from "node:fs";
import { displayPath, InputError } from "../core/errors.js";
import { APP_PROVIDER, type AppSource, isApplication, type Model } from "../core/model.js";
import { isCodeFile } from "../core/modules/compile.js";
import { traceModule } from "../core/modules/imports.js";
import { InlineCode } from "../core/modules/inline.js";
import type { App } from "../providers/app/types.js";
import type { Provider } from "../providers/types.js";
import type { Source } from "./source.js";

/** What an application decides for itself. */
const NOT_FOR_APPS = ["baseUrl", "apiKeyEnv", "headers", "effort", "temperature", "config"] as const;

/** Names that a function gets from where it stands, and not from its author. */
const NO_NAME = ["", "id", "models", "model", "judge", "default", "_default"];

export function idOfCode(code: App | Provider): string {
  if (typeof code !== "function") return `${APP_PROVIDER}:${code.server || "provider"}`;
  return `${APP_PROVIDER}:${NO_NAME.includes(code.name) ? "function" : code.name}`;
}

/** `source` is where the function or the provider is written. */
export function inlineApp(code: App | Provider, source: Source): AppSource {
  const { document, path } = source;
  const inline = new InlineCode(code);
  if (typeof code !== "function" || document.isObject || !isCodeFile(document.file)) return { inline };
  const file = realpathSync(document.file);
  return { inline, inSuite: { file, path, sources: traceModule(file).sources } };
}

export function checkAppSettings(model: Model, settings: object): void {
  if (!model.app) {
    if (Object(settings).watch) throw new InputError("`watch` is for an application, such as app:./agent.ts.");
    return;
  }
  if (!model.app.inline && !(isCodeFile(model.name) && existsSync(model.name))) {
    const cause = isCodeFile(model.name)
      ? "does not exist. Check the path"
      : "is not JavaScript or TypeScript. Name a module that calls your application";
    throw new InputError(`${displayPath(model.name)} ${cause}.`);
  }
  const idle = [...NOT_FOR_APPS, ...(isApplication(model) ? ["maxTokens", "tools"] : [])].find(
    (key) => Object(settings)[key] !== undefined,
  );
  if (idle)
    throw new InputError(`${model.label} is not told \`${idle}\`. Set that in its own code, or pass it in \`vars\`.`);
}
