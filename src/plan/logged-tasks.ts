import { basename, dirname, relative, resolve, sep } from "node:path";
import { findCheck } from "../checks/catalog.js";
import { InputError } from "../core/errors.js";
import { formatBytes, plural } from "../core/format.js";
import { fingerprint } from "../core/hash.js";
import type { JsonObject } from "../core/json.js";
import { LIMITS } from "../core/limits.js";
import { remembered } from "../core/memo.js";
import type { Rule } from "../core/rule.js";
import type { ToolSpec, Transcript, Turn } from "../core/transcript.js";
import { hasAttachment } from "../logs/content.js";
import { HistoryWriter, LOSSES } from "../logs/history.js";
import { type Answered, answeredIn, SeenTools } from "../logs/task-tools.js";
import type { OwnTool, PastTurn, Task } from "../prompt/types.js";
import type { Suite } from "../suite/types.js";
import { slug } from "../text/excerpt.js";

interface Settings {
  /** The task file, from whose folder paths are written. */
  file: string;
  suite?: Suite;
  onlyFailed: boolean;
  withTools: boolean;
}

interface Draft {
  task: JsonObject & { tags: string[] };
  /** The logged definitions, if there are any. */
  specs?: readonly ToolSpec[];
  calls: readonly Answered[];
}

const TOOL_NAME = /^[\w-]{1,64}$/;

/** Makes a task of each logged turn: its question, after the conversation as it really went. */
export class LoggedTasks {
  private readonly settings: Settings;
  private readonly suiteTasks: ReadonlyMap<string, Task>;
  private readonly drafts = new Map<string, Draft>();
  private readonly seen = new SeenTools();
  private readonly remarks = new Map<string, number>();
  private bytes = 0;

  constructor(settings: Settings) {
    this.settings = settings;
    this.suiteTasks = new Map(settings.suite?.tasks.map((task) => [task.id, task]));
  }

  /** `rules` are those of each turn. */
  add(transcript: Transcript, rules: readonly (readonly Rule[])[] = []): void {
    const { turns } = transcript;
    const history: PastTurn[] = [];
    const losses = new Set<string>();
    const writer = new HistoryWriter((loss) => losses.add(LOSSES[loss]));
    const answered = turns.map(answeredIn);
    for (const [index, turn] of turns.entries()) {
      this.seen.add(turn);
      if (this.isWanted(turn)) {
        // This turn's results come first, then the latest before it, in case a tool's answer changed.
        const calls = [...answered.slice(0, index + 1).reverse(), ...answered.slice(index + 1)].flat();
        const isNew = this.draft(transcript, turn, history, rules[index] ?? [], calls);
        if (isNew) for (const loss of losses) this.remark(`in which the history is without ${loss}`);
      }
      const past = writer.add(turn);
      if (past) history.push(past);
    }
  }

  /** The tasks, and the files of tool definitions that they name. */
  finish(): { tasks: JsonObject[]; toolFiles: { path: string; tools: readonly ToolSpec[] }[]; warnings: string[] } {
    const { file, suite, withTools } = this.settings;
    const own = suiteTools(suite);
    const guessed = this.seen.specs;
    const toolFiles = new Map<string, { path: string; tools: readonly ToolSpec[] }>();
    let hasGuessed = false;
    const tasks = [...this.drafts.values()].map(({ task: { tags, ...task }, specs, calls }) => {
      const tagged = { ...task, ...(tags.length > 0 && { tags }) };
      if (!withTools) return tagged;
      const added = (specs ?? guessed).filter(({ name }) => !own.has(name) && TOOL_NAME.test(name));
      hasGuessed ||= added.length > 0 && !specs;
      const toolFile =
        added.length > 0 &&
        remembered(toolFiles, fingerprint(added), () => ({
          path: file.replace(/\.\w+$/, `.tools${toolFiles.size > 0 ? `-${toolFiles.size + 1}` : ""}.json`),
          tools: added,
        }));
      const offered = [...[...own.values()].map(({ spec }) => spec), ...added];
      const toolResults = this.seen.resultsFor(calls, offered, (name) =>
        Boolean(own.get(name)?.code ?? own.get(name)?.results.length),
      );
      return {
        ...tagged,
        ...(toolFile && { tools: basename(toolFile.path) }),
        ...(Object.keys(toolResults).length > 0 && { toolResults }),
      };
    });
    const misnamed = withTools ? guessed.filter(({ name }) => !TOOL_NAME.test(name)) : [];
    const warnings = [
      ...[...this.remarks].map(([remark, count]) => `${plural(count, "turn")} ${remark}.`),
      ...misnamed.map(({ name }) => `The tool ${JSON.stringify(name)} is not offered, since no API takes its name.`),
      ...(hasGuessed
        ? [
            "The logs don't define their tools, so the definitions are guessed from the calls. Edit them, or name a suite that has them with --suite.",
          ]
        : []),
    ];
    return { tasks, toolFiles: [...toolFiles.values()], warnings };
  }

  private isWanted({ status, scores }: Turn): boolean {
    if (this.settings.onlyFailed) return scores.some(({ outcome }) => outcome === "fail");
    return status !== "scripted" && status !== "unreached" && status !== "blocked";
  }

  /** False where the turn makes no new task. */
  private draft(
    transcript: Transcript,
    turn: Turn,
    past: readonly PastTurn[],
    rules: readonly Rule[],
    calls: Answered[],
  ): boolean {
    const { typed: prompt, messages, number, scores } = turn;
    if (prompt.trim() === "") return this.remark("left out, with no question in the log");
    if (hasAttachment(prompt) || messages.some((message) => message.role === "user" && message.images))
      return this.remark("left out, with a picture or file in the question");
    const history = past.flatMap(({ user, steps = [], assistant }) => [
      { role: "user", content: user },
      ...steps,
      ...(assistant === "" ? [] : [{ role: "assistant", content: assistant }]),
    ]);
    const { vars } = this.suiteTasks.get(transcript.task) ?? {};
    const print = fingerprint([history, prompt, vars]).slice(0, 8);
    const broken = scores.flatMap(({ rule, outcome }) =>
      this.settings.onlyFailed && outcome === "fail" ? `broke:${rule}` : [],
    );
    const earlier = this.drafts.get(print)?.task;
    if (earlier) {
      earlier.tags = [...new Set([...earlier.tags, ...broken])];
      return false;
    }
    const name = /^task-[\da-f]{12}$/.test(transcript.task) ? slug(prompt) : `${transcript.task}-turn-${number}`;
    const written = rules
      .filter((rule) => !this.settings.suite?.rules.includes(rule))
      .flatMap((rule) => this.rewritten(rule));
    const task = {
      id: `${name || "task"}-${print}`,
      ...(history.length > 0 && { history }),
      prompt,
      ...(vars && { vars }),
      ...(written.length > 0 && { rules: written }),
      tags: [...new Set([...turn.tags, ...broken])],
    };
    this.bytes += Buffer.byteLength(JSON.stringify([task, this.settings.withTools && calls]));
    if (this.bytes > LIMITS.tableBytes) throw tooLarge(this.settings.file);
    this.drafts.set(print, { task, specs: transcript.tools, calls });
    return true;
  }

  /** A rule of the suite's own task, without which the new task would pass what the old one failed. */
  private rewritten({ id, check, group, options, when, unless, place }: Rule): JsonObject[] {
    const moved = (path: unknown): unknown =>
      typeof path === "string"
        ? relative(dirname(this.settings.file), resolve(dirname(place.file), path)).replaceAll(sep, "/")
        : Array.isArray(path)
          ? path.map(moved)
          : path;
    const definition = findCheck(check);
    const entries = Object.entries(options).map(([key, value]) => [
      key,
      /^(file|schema|watch)$/.test(key) ? moved(value) : value,
    ]);
    const plain = JSON.parse(JSON.stringify(Object.fromEntries(entries)));
    const isCode = Object.values(options).some(
      (value) => typeof value === "object" && value !== null && "toJSON" in value,
    );
    if (isCode || !definition?.options.safeParse(plain).success) {
      this.remark(`without the rule "${id}", which can't be written to a file`);
      return [];
    }
    return [
      {
        id,
        check,
        ...plain,
        ...(group !== definition.group && { group }),
        ...(when.length > 0 && { when }),
        ...(unless.length > 0 && { unless }),
      },
    ];
  }

  private remark(remark: string): false {
    this.remarks.set(remark, (this.remarks.get(remark) ?? 0) + 1);
    return false;
  }
}

export function tooLarge(file: string): InputError {
  const limit = formatBytes(LIMITS.tableBytes);
  return new InputError(`would be over the limit of ${limit}. Name fewer logs, or keep only the turns that --failed.`, {
    file,
  });
}

/** The tools that any new task of the suite is offered. */
function suiteTools(suite: Suite | undefined): Map<string, OwnTool> {
  return new Map(suite?.tools.map((tool) => [tool.spec.name, tool]));
}
