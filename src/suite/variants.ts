import { existsSync } from "node:fs";
import { isCodeFile } from "../core/modules/compile.js";
import type { ModuleLoader } from "../core/modules/load.js";
import type { PromptFunction, Section, Variant } from "../prompt/types.js";
import { readBundle } from "./bundle.js";
import { readNamed } from "./named.js";
import { loadPromptFile, type PromptFiles } from "./prompt-file.js";
import { readPromptModule } from "./prompt-module.js";
import { variantSchema } from "./schema.js";
import type { Source } from "./source.js";

interface Reading {
  files?: PromptFiles;
  imports?: boolean;
  allowOutside?: boolean;
}

type Content = string | { text?: string; file?: string };

export function readVariants(source: Source, modules: ModuleLoader): Map<string, Variant> {
  return readNamed(source, "{ current: prompt.md, none: null }", {}, (entry) => readVariant(entry, modules));
}

/** `files` reads prompt files from somewhere other than the disk, such as a git ref. */
export function readVariant(source: Source, modules: ModuleLoader, files?: PromptFiles): Variant | undefined {
  const parsed = source.parse(variantSchema);
  if (!parsed) return parsed === null ? {} : undefined;
  const written: Exclude<typeof parsed, string | PromptFunction> =
    typeof parsed === "object" ? parsed : typeof parsed === "string" ? { file: parsed } : { module: parsed };
  if (written.plugin ?? written.project ?? written.style) return readBundled(source, written);
  const { text, file, module, export: name, template, imports, allowOutsideImports: allowOutside, ...rest } = written;
  const { host, sections, notes, ...settings } = rest;
  const reading: Reading = { files, imports, allowOutside };
  const variant: Variant = settings;

  if (name !== undefined && typeof module !== "string") source.at("export").problem("export needs a `module` file.");
  if (file !== undefined || typeof module === "string") variant.file = file ?? String(module);
  if (template) variant.template = source.at("template").place;
  if (module !== undefined) {
    const [other] = Object.entries({ text, file, sections, imports }).find(([, value]) => value !== undefined) ?? [];
    if (other) source.at(other).problem(`\`module\` gives this variant's text, so it can't have \`${other}\` too.`);
    const prompt = readPromptModule(source, module, name, modules);
    if (typeof prompt === "string") variant.sections = [{ id: "prompt", text: prompt }];
    else variant.build = prompt;
    // What a function returns holds the task's values, which must not be filled in again.
    if (template && variant.build)
      source.at("template").problem("a function is given `vars` itself. Remove `template`.");
  } else if (text !== undefined || file !== undefined) {
    if (sections)
      source.at("sections").problem("a variant has either `sections`, or one `text` or `file`. Make that a section.");
    const prompt = readContent(source, { text, file }, reading);
    variant.sections = prompt?.text ? [{ id: "prompt", text: prompt.text }] : [];
    variant.frontMatter = prompt?.frontMatter;
  } else if (sections) variant.sections = readSections(source.at("sections"), sections, reading);

  if (host) variant.host = readSections(source.at("host"), host, reading);
  if (notes) {
    const read = ([family, note]: [string, Content | null]): [string, string | null] => [
      family,
      (note && readContent(source.at("notes", family), note, reading)?.text) || null,
    ];
    variant.notes = Object.fromEntries(Object.entries(notes).map(read));
  }
  if (settings.replace && !host)
    source.at("replace").problem("replace names sections of `host`, and this variant has none.");
  for (const [index, id] of (host ? (settings.replace ?? []) : []).entries()) {
    if (!host?.some((section) => section.id === id))
      source.at("replace", index).warn(`the host has no section "${id}" to replace.`);
  }
  return variant;
}

function readBundled(
  source: Source,
  written: { plugin?: string; project?: string; style?: string },
): Variant | undefined {
  const kind = written.plugin === undefined ? "project" : "plugin";
  const { [kind]: folder, style, ...others } = written;
  if (folder === undefined)
    return source
      .at("style")
      .problem("style picks an output style of a `plugin` or `project`. For a file, use `file`.");
  for (const key of Object.keys(others))
    source.at(key).problem(`a ${kind} is tested as it ships, so this variant can't have \`${key}\` too.`);
  const named = source.at(kind);
  const read = named.attempt(() => readBundle(kind, source.resolve(folder), { style, suiteFile: source.place.file }));
  for (const warning of read?.warnings ?? []) named.warn(warning);
  return read && { bundle: read.bundle, file: folder };
}

function readSections(source: Source, written: readonly (Content & { id: string })[], reading: Reading): Section[] {
  return written.map((section, index) => {
    if (written.findIndex(({ id }) => id === section.id) < index) {
      source.at(index, "id").problem(`two sections have the id "${section.id}". Rename one.`);
    }
    return { id: section.id, text: readContent(source.at(index), section, reading)?.text ?? "" };
  });
}

function readContent(
  source: Source,
  content: Content,
  reading: Reading,
): { text: string; frontMatter?: string } | undefined {
  const { text, file } = typeof content === "string" ? { text: undefined, file: content } : content;
  if ((text === undefined) === (file === undefined)) return source.problem("give either `text` or `file` here.");
  if (text && /^[^\n\0]{1,200}\.\w{1,5}$/.test(text) && existsSync(source.resolve(text)))
    source
      .at("text")
      .warn(`the words "${text}" are sent, and not that file. To send the file, write \`file\` for \`text\`.`);
  if (file === undefined) return { text: (text ?? "").replace(/\r\n?/g, "\n").trim() };
  if (/\n/.test(file) || (/\s.*\s/.test(file) && !/[/\\]|\.\w{1,5}$/.test(file))) {
    return source.problem('a bare string here names a file. For the words themselves, write { text: "…" }.');
  }
  if (isCodeFile(file)) {
    const form = `{ module: ${file}, export: NAME }`;
    return source.problem(
      `${file} is code, and would be sent as it is. For the prompt that it exports, write ${form}.`,
    );
  }
  const named = source.at("file").value === undefined ? source : source.at("file");
  const prompt = named.attempt(() => loadPromptFile(source.resolve(file), reading));
  if (prompt?.text === "") return named.problem(`${file} holds no prompt. Write one, or use null for no prompt.`);
  source.diagnostics.warnings.push(...(prompt?.warnings ?? []));
  return prompt;
}
