import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { describeProblem, InputError, type Place } from "../../core/errors.js";
import { compareText } from "../../core/format.js";
import { isObject } from "../../core/json.js";
import { LIMITS } from "../../core/limits.js";
import { remembered } from "../../core/memo.js";
import { readTextFile } from "../../core/text-file.js";
import { parseDocument, Source } from "../../suite/source.js";
import { escapeRegExp } from "../../text/matches.js";

/** Something in a config that has no counterpart in a suite. */
export class Unconvertible extends Error {}

/** By its name, or else by its keys. One that is code is refused, since it would have to be run. */
export function isPromptfooConfig(file: string): boolean {
  if (/^promptfooconfig.*\.[cm]?[jt]s$/i.test(basename(file)))
    throw new InputError("is code, and only a YAML or JSON config is converted. Save what it exports as JSON.", {
      file,
    });
  if (!/\.(ya?ml|json)$/i.test(file) || !existsSync(file)) return false;
  if (/^promptfooconfig/i.test(basename(file))) return true;
  const text = readTextFile(file, LIMITS.tableBytes);
  const has = (keys: string): boolean => new RegExp(`^(${keys}):|"(${keys})"\\s*:`, "m").test(text);
  return ["prompts", "providers|targets", "tests|scenarios|defaultTest"].filter(has).length >= 2;
}

const MOST_REFERENCES = 16;

/** One promptfoo config: the files that it names, and what could not be carried over as it was. */
export class Config {
  readonly root: Source;
  private readonly folder: string;
  private readonly notes = new Map<string, { isLost: boolean; place: Place; lines: Set<string> }>();

  constructor(file: string) {
    this.folder = dirname(file);
    this.root = this.open(file);
  }

  open(file: string): Source {
    return new Source(parseDocument(this.text(file), file), { problems: [], warnings: [] });
  }

  text(file: string): string {
    return readTextFile(file, LIMITS.tableBytes);
  }

  /** The files that a path names, which may have `*` in its last part. */
  files(written: string, folder = this.folder): string[] {
    const path = resolve(folder, written.replace(/^file:\/\//, ""));
    if (/[*{]/.test(dirname(path).slice(folder.length)) || /\{/.test(basename(path)))
      throw new Unconvertible(`${written} is a pattern beyond * in a file's name. List the files.`);
    if (!basename(path).includes("*")) return [path];
    const pattern = new RegExp(`^${basename(path).split("*").map(escapeRegExp).join(".*")}$`);
    const names = existsSync(dirname(path)) ? readdirSync(dirname(path)).filter((name) => pattern.test(name)) : [];
    if (names.length === 0) throw new Unconvertible(`${written} matches no file.`);
    return names.sort().map((name) => join(dirname(path), name));
  }

  /** What a `$ref` points to, or else the value itself. */
  follow(source: Source): Source {
    let found = source;
    for (let count = 0; isObject(found.value) && typeof found.value.$ref === "string"; count++) {
      const reference = found.value.$ref;
      const [file, pointer = ""] = reference.split("#");
      const root = file ? this.open(resolve(this.folder, file)) : this.root;
      found = root.at(...pointer.split("/").filter(Boolean));
      if (found.value === undefined || count > MOST_REFERENCES)
        throw new Unconvertible(`the reference ${reference} leads nowhere.`);
    }
    return found;
  }

  /** The items of a list, where any item or the list itself may be a YAML or JSON file of more. */
  items(source: Source): Source[] {
    return (this.attempt(source, () => this.follow(source).items()) ?? []).flatMap(
      (item) =>
        this.attempt(item, () => {
          const { value } = item;
          const isFile = typeof value === "string" && /^file:\/\/.*\.(ya?ml|json)$/i.test(value);
          const items = isFile ? this.files(value).flatMap((file) => this.open(file).items()) : [item];
          return items.flatMap((each) => this.follow(each).items());
        }) ?? [],
    );
  }

  /** Undefined where the part can't be converted, which is then listed. */
  attempt<T>(source: Source, convert: () => T): T | undefined {
    try {
      return convert();
    } catch (error) {
      if (!(error instanceof Unconvertible || error instanceof InputError)) throw error;
      return this.lose(source, error.message.replace(/ {2}/, " "));
    }
  }

  lose(source: Source, message: string): undefined {
    return this.note(source, message, true);
  }

  change(source: Source, message: string): undefined {
    return this.note(source, message, false);
  }

  /** Lists each key that no part of the conversion reads. */
  loseOthers(source: Source, known: readonly string[], owner: string): void {
    for (const entry of source.entries())
      if (!known.includes(entry.key) && entry.value !== null)
        this.lose(entry, `${owner} "${entry.key}" has no counterpart.`);
  }

  listed(wasLost: boolean): string[] {
    return [...this.notes]
      .filter(([, { isLost }]) => isLost === wasLost)
      .sort(([, { place: a }], [, { place: b }]) => compareText(a.file, b.file) || (a.line ?? 0) - (b.line ?? 0))
      .map(([message, { place, lines }]) =>
        describeProblem({ place, message: lines.size > 1 ? `${message} (${lines.size} places)` : message }),
      );
  }

  private note({ place: { file, line } }: Source, message: string, isLost: boolean): undefined {
    const note = remembered(this.notes, message, () => ({ isLost, place: { file, line }, lines: new Set<string>() }));
    note.lines.add(`${file}:${line}`);
    return undefined;
  }
}
