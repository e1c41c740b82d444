/** A suite's models and applications as they were at a git ref. */

import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { displayPath, InputError } from "../core/errors.js";
import type { Env, Model } from "../core/model.js";
import { traceApp } from "../providers/app/code.js";
import { kindOf } from "../providers/catalog.js";
import { succession } from "./changes.js";
import { type FilesAtRef, realParents } from "./git-files.js";
import { readModel } from "./models.js";
import { rootOf, type Source } from "./source.js";
import type { Suite } from "./types.js";
import { changedEnvFiles, codeOfApp, namedBy, withinReach } from "./unseen.js";

export interface ModelsAtRef {
  /** For each of today's, the one that was, or itself where nothing differs. A new one is left out. */
  earlier: Map<Model, { label: string; model: Model }>;
  gone: string[];
  /** Some entry's earlier form can't be told, or can't be run. */
  isUntested: boolean;
  /** Why cached replies may not stand for today's applications. */
  staleReplies: string[];
  warnings: string[];
}

export interface Place {
  files: FilesAtRef;
  /** The changed files other than the suite, its prompts and baselines. */
  strays: readonly string[];
  /** The earlier `models`. */
  written: Source;
  /** The suite's file is run at the ref, and so gives its earlier functions. */
  isCode: boolean;
  env(): Env;
  /** Made only for an application. Its `written` has paths that lead into it. */
  checkout(): { pathOf(path: string): string; cwd: string; written: Source };
}

export function modelsAtRef(chosen: readonly Model[], whole: Suite, place: Place): ModelsAtRef {
  const { ref } = place.files;
  const items = rootOf(whole.document).at("models").items();
  const asWritten = place.written
    .items()
    .map(({ value }) => whole.models[items.findIndex((item) => isDeepStrictEqual(item.value, value))]);
  const read = place.written
    .items()
    .map((item, index) =>
      isApp(item)
        ? readModel(place.checkout().written.items()[index] as Source)
        : (asWritten[index] ?? readModel(item)),
    );
  const [before, now] = [byLabel(read), byLabel(whole.models)];
  const isSame = (was: Model, is: Model): boolean =>
    is.app ? was.name === fileAtRef(is, place) : isDeepStrictEqual({ ...was, label: "" }, { ...is, label: "" });
  const { earlier, gone, added } = succession(before, now, isSame, ({ provider }) => provider);
  const isAnyLost = gone.length > 0 || read.some((model, index) => !model && !asWritten[index]);
  const found: ModelsAtRef = { earlier: new Map(), gone, isUntested: false, staleReplies: [], warnings: [] };
  for (const model of chosen) {
    // One that only --model names has neither.
    const [was, is] = [before.get(earlier.get(model.label) ?? ""), now.get(model.label)];
    const isNew = added.includes(model.label) && !asWritten.includes(is);
    const isChanged = was && is && !isSame(was, is);
    if (isNew && isAnyLost) found.isUntested = true;
    if (isNew && !isAnyLost && before.size > 0) {
      found.warnings.push(`${model.label} has no version at ${ref} to compare with.`);
    } else if (model.app && (!was || was.app)) {
      const code = was ?? (place.files.isFile(model.name) ? { name: fileAtRef(model, place), app: {} } : undefined);
      const label = isChanged ? was.label : model.label;
      if (!code && isNew) found.warnings.push(`${label} has no version at ${ref} to compare with.`);
      else found.earlier.set(model, { label, model: appAtRef(model, code, whole.file, place, found) });
    } else if (isChanged && canRunBeside(was, is)) {
      found.earlier.set(model, { label: was.label, model: was });
      if (was.id !== is.id)
        found.warnings.push(
          `The side from ${ref} runs ${was.label}, as it did then. If that can no longer be reached, use --baseline.`,
        );
    } else {
      found.earlier.set(model, { label: model.label, model });
      if (isChanged) found.isUntested = true;
    }
  }
  return found;
}

function byLabel(models: readonly (Model | undefined)[]): Map<string, Model> {
  return new Map(models.flatMap((model) => (model ? [[model.label, model]] : [])));
}

function isApp(item: Source): boolean {
  const id = item.at("id").value ?? item.value;
  return typeof id !== "string" || id.trim().startsWith("app:");
}

function fileAtRef({ name }: Model, { files, checkout }: Place): string {
  return checkout().pathOf(files.earlierPath(name));
}

/** Today's key and server must do for it, and it must need no download or script of its own. */
function canRunBeside(was: Model, is: Model): boolean {
  const access = ({ provider, baseUrl, apiKeyEnv, headers }: Model): unknown => [provider, baseUrl, apiKeyEnv, headers];
  return isDeepStrictEqual(access(was), access(is)) && !kindOf(is).runsLocally && is.provider !== "promptfoo";
}

function appAtRef(
  model: Model,
  was: Pick<Model, "name" | "app"> | undefined,
  suiteFile: string,
  { files, strays, isCode, checkout, env }: Place,
  { staleReplies }: ModelsAtRef,
): Model {
  const { ref, commit, root, changed } = files;
  const { inline, watch, folder = "." } = model.app ?? {};
  if (inline && !isCode) {
    throw new InputError(
      `--against can't run ${model.label} as it was at ${ref}, since the library was handed it. Pass the path of a suite's file, or use \`baseline\`.`,
    );
  }
  if (!was) {
    throw new InputError(
      `--against: ${model.label} has no version at ${ref} to compare with. Commit it first, or leave it out with --model.`,
    );
  }
  const { pathOf, cwd } = checkout();
  // Today's list, so that adding to it is no change.
  const watched = watch?.map((path) => pathOf(files.earlierPath(path))).filter(existsSync);
  const app = { ...was.app, watch: watched, folder: pathOf(folder), at: ref, cwd, env };
  const old = { ...model, name: was.name, app };
  const today = traceApp(model);
  // What it reads can't be told, so the old code must be run to know.
  const salted = { ...old, app: { ...app, salt: commit } };
  if (today.untraced.length > 0 && !watch) return salted;
  const code = codeOfApp(model, suiteFile);
  const likely = watch ? [] : namedBy(code, withinReach(code, false, strays), root);
  const unseen = [...likely, ...changedEnvFiles(code, files)].find(
    (file) => !today.files.map(realParents).includes(file),
  );
  if (unseen) {
    staleReplies.push(
      `The gate draws every reply anew, since ${model.label} may read ${displayPath(unseen)}, which has changed. List what it reads in its \`watch\`.`,
    );
    return salted;
  }
  // Both traces read today's working directory.
  const before = traceApp(old);
  if (before.fromCwd.some((file) => changed.includes(realParents(file)))) return salted;
  if (before.fingerprint === today.fingerprint) return model;
  return before.untraced.length > 0 && !watch ? salted : old;
}
