import { basename, extname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isObject, tryJson } from "../../core/json.js";
import type { Source } from "../../suite/source.js";
import { parseYaml } from "../../suite/yaml-document.js";
import { slug } from "../../text/excerpt.js";
import { namer } from "../names.js";
import { type Config, Unconvertible } from "./config.js";
import { isTemplate, namesIn } from "./templates.js";

export interface Said {
  role: string;
  content: string;
}

interface Prompt {
  source: Source;
  name: string;
  /** The file that holds this text and no other. */
  file?: string;
  system: string;
  /** Example turns. */
  earlier: Said[];
  user: string;
}

/** Each prompt's own part is a variant, and what they share is what the user says. All are still templates. */
export interface Division {
  variants: { source: Source; name: string; text: string; file?: string }[];
  earlier: Said[];
  user: string;
}

const PATH =
  /^file:\/\/|^[^\s{}]+\.(txt|md|j2|json|jsonl|ya?ml|csv|[cm]?[jt]s|py|rb|sh)(:[\w.]+)?$|^[\w./-]+\/[\w.-]*\*[\w.*-]*$/i;
const CODE = /\.([cm]?[jt]s|py|rb|sh)(:[\w.]+)?$|^exec:/i;

export function readPrompts(config: Config): Division | undefined {
  const written = config.root.at("prompts");
  const entries = isObject(written.value)
    ? written.entries().map((entry) => entry.with({ id: entry.key, label: entry.value }))
    : written.value === undefined
      ? [written.with("{{prompt}}")]
      : written.items();
  const prompts = entries.flatMap(
    (entry) => config.attempt(entry, () => promptsOf(config.follow(entry), config)) ?? [],
  );
  const [first] = prompts;
  if (!first) return undefined;
  const name = namer();
  const alike = prompts.filter(
    ({ earlier, source }) =>
      isDeepStrictEqual(earlier, first.earlier) ||
      config.lose(source, "this prompt has other example turns than the first, and a task has one `history`."),
  );
  return divide(
    alike.map((prompt, index) => ({ ...prompt, name: name(prompt.name || `prompt-${index + 1}`) })),
    config,
  );
}

function promptsOf(source: Source, config: Config): Prompt[] {
  const { value } = source;
  if (isObject(value)) config.loseOthers(source, ["id", "label", "raw", "display"], "a prompt's");
  const text = isObject(value) ? (value.raw ?? value.id) : value;
  const label = isObject(value) && typeof value.label === "string" ? slug(value.label) : "";
  if (typeof text !== "string") throw new Unconvertible("this prompt is neither text nor a file.");
  if (/^(langfuse|portkey|helicone):\/\//.test(text))
    throw new Unconvertible(`${text} is kept on a server. Save it to a file.`);
  if (CODE.test(text) && (PATH.test(text) || text.startsWith("exec:")))
    throw new Unconvertible(`${text} is code. A variant can be a function too: { module: FILE, export: NAME }.`);
  if (!PATH.test(text)) return [{ source, name: label, ...messagesOf(text, config) }];
  return config.files(text).flatMap((file): Prompt[] => {
    const extension = extname(file).toLowerCase();
    const name = label || slug(basename(file, extname(file)));
    if (extension === ".csv") throw new Unconvertible(`${text} is a table of prompts. Give each a file.`);
    const whole = config.text(file);
    if (/^\.ya?ml$/.test(extension)) return [{ source, name, ...chatOf(parseYaml(whole, file).data, config) }];
    const separator = { ".txt": /^[ \t]*---[ \t]*$/m, ".jsonl": "\n" }[extension];
    const parts = (separator ? whole.split(separator) : [whole]).map((part) => part.trim()).filter(Boolean);
    if (parts.length === 0) throw new Unconvertible(`${text} is empty.`);
    return parts.map((part) => {
      const messages = messagesOf(part, config, extension === ".json");
      return { source, name, file: parts.length === 1 && messages.user === part ? file : undefined, ...messages };
    });
  });
}

type Messages = Pick<Prompt, "system" | "earlier" | "user" | "file">;

function messagesOf(text: string, config: Config, isJson = false): Messages {
  if (text.trimStart().startsWith("- role:")) return chatOf(parseYaml(text, config.root.place.file).data, config);
  if (!isJson && !/^\s*\[\s*(\{%[^}]*\}\s*)?\{\s*"(role|content)"/.test(text))
    return { system: "", earlier: [], user: text.trim() };
  // `"content": {{ question | dump }}` is how a value is put into JSON safely.
  const json = tryJson(text.replace(/(:\s*)\{\{\s*([\w.]+)\s*\|\s*dump\s*\}\}/g, '$1"{{$2}}"'));
  if (!json)
    throw new Unconvertible("this chat prompt is built by template logic. Write its turns as a task's `history`.");
  return chatOf(json.value, config);
}

function chatOf(list: unknown, config: Config): Messages {
  const isSaid = (item: unknown): item is Said =>
    isObject(item) && typeof item.content === "string" && /^(system|developer|user|assistant)$/.test(String(item.role));
  if (!Array.isArray(list) || !list.every(isSaid))
    throw new Unconvertible("this prompt is not a list of text messages, each with a role and content.");
  const fileOf = (content: string): string | undefined =>
    content.startsWith("file://") ? config.files(content)[0] : undefined;
  const messages = list.map(({ role, content }) => {
    const file = fileOf(content);
    return { role, content: (file ? config.text(file) : content).trim(), file };
  });
  const system = messages.splice(
    0,
    Math.max(
      0,
      messages.findIndex(({ role }) => role === "user" || role === "assistant"),
    ),
  );
  const last = messages.pop();
  const alternates =
    messages.every(({ role }, index) => role === (index % 2 ? "assistant" : "user")) && messages.length % 2 === 0;
  if (last?.role !== "user" || !alternates)
    throw new Unconvertible("this prompt's messages don't take turns from the user's first to the user's last.");
  return {
    system: system.map(({ content }) => content).join("\n\n"),
    file: system.length === 1 ? system[0]?.file : undefined,
    earlier: messages.map(({ role, content }) => ({ role, content })),
    user: last.content,
  };
}

/** promptfoo may vary the user's message, but a variant is a system prompt. So what differs is moved there. */
function divide(prompts: readonly Prompt[], config: Config): Division {
  const [{ earlier, user: firstUser, source }] = prompts as [Prompt];
  const variantsWith = (moved: (user: string) => string): Division["variants"] =>
    prompts.map(({ source, name, system, user, file }) => {
      const text = [system, moved(user).trim()].filter(Boolean).join("\n\n");
      return { source, name, text, file: text === (system || user) ? file : undefined };
    });
  const isShared = prompts.every(({ user }) => user === firstUser);
  const ending = sharedEnding(prompts.map(({ user }) => user));
  if (isShared && (ending === undefined || ending === firstUser || prompts.some(({ system }) => system)))
    return { variants: variantsWith(() => ""), earlier, user: firstUser };

  const why = "promptfoo sent these instructions as the user's message, and a variant is a system prompt.";
  if (ending !== undefined) {
    config.change(source, `${why} They are now divided: the user says only ${JSON.stringify(ending.slice(0, 60))}.`);
    return { variants: variantsWith((user) => user.slice(0, -ending.length)), earlier, user: ending };
  }
  const names = prompts.map(({ user }) => namesIn(user));
  const asked = names[0]?.findLast((name) => names.every((each) => each.includes(name)));
  const user = asked === undefined ? "Go ahead." : `{{${asked}}}`;
  config.change(source, `${why} Each is now sent whole as one, and the user then says ${JSON.stringify(user)}.`);
  return { variants: variantsWith((whole) => whole), earlier, user };
}

/** The lines with which every text ends, from the paragraph or line that holds the last value. */
function sharedEnding(texts: readonly string[]): string | undefined {
  const lines = (texts[0] ?? "").split("\n");
  const from = (start: number): string => lines.slice(start).join("\n");
  const last = lines.findLastIndex((line) => line.includes("{{"));
  if (last < 0) return undefined;
  const paragraph = lines.findLastIndex((line, index) => index < last && line.trim() === "") + 1;
  // A value on a line of its own belongs with the label, tag or fence above it.
  const hasLabel =
    /^\s*\{\{[^}]*\}\}\s*$/.test(lines[last] ?? "") && /^(.{0,30}:|<\w+>|`{3}\w*|"{3})\s*$/.test(lines[last - 1] ?? "");
  const starts = [...(paragraph > 0 ? [paragraph] : []), ...(hasLabel ? [last - 1] : []), last];
  const isWhole = (text: string): boolean =>
    !isTemplate(text) || text.match(/\{%-?\s*(if|for)\b/g)?.length === text.match(/\{%-?\s*end(if|for)\b/g)?.length;
  return starts
    .map(from)
    .find((ending) => isWhole(ending) && texts.every((text) => text === ending || text.endsWith(`\n${ending}`)));
}
