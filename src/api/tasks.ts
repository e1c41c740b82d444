import { existsSync } from "node:fs";
import { extname, resolve } from "node:path";
import { stringify } from "yaml";
import { EXIT, InputError, refuseUnused } from "../core/errors.js";
import { formatBytes, plural } from "../core/format.js";
import { LIMITS } from "../core/limits.js";
import { isApplication } from "../core/model.js";
import { createFile } from "../init/new-files.js";
import type { LogFields } from "../logs/fields.js";
import { readRecorded } from "../logs/read.js";
import { LoggedTasks, tooLarge } from "../plan/logged-tasks.js";
import { type Recording, Recordings } from "../plan/recordings.js";
import { DEFAULT_TAG } from "../prompt/strip.js";
import { using } from "../run/session.js";
import type { SessionOptions } from "../run/types.js";
import { openSuite, type SuiteSource } from "../suite/load.js";
import { allRules } from "../suite/rules.js";
import type { Suite } from "../suite/types.js";
import { checkOptions, SESSION } from "./options.js";
import { openForScoring } from "./score.js";

export interface TasksOptions extends SessionOptions {
  /** The task file to write: `.yaml`, `.jsonl` or `.json`. */
  out: string;
  /** The suite that the tasks are for. It gives their tools, and the rules for `failed`. */
  suite?: SuiteSource;
  /** Only the turns that break one of the suite's rules. */
  failed?: boolean;
  fields?: LogFields;
}

export interface TasksResult {
  conversations: number;
  tasks: number;
  /** The task file, then any files of tool definitions. Nothing is written when there is no task. */
  written: string[];
  warnings: string[];
  /** 3 when some turn could not be scored, and so may be a failure that is missing; 130 when interrupted. */
  exitCode: number;
}

const asJson = (items: readonly object[]): string => `${JSON.stringify(items, null, 2)}\n`;

const WRITERS: Readonly<Record<string, (tasks: readonly object[]) => string>> = {
  ".yaml": (tasks) => stringify(tasks, { lineWidth: 0, aliasDuplicateObjects: false }),
  ".json": asJson,
  ".jsonl": (tasks) => tasks.map((task) => `${JSON.stringify(task)}\n`).join(""),
};

/** Writes a task for each turn of the logged conversations. It overwrites nothing, and only a judge is ever called. */
export async function makeTasks(paths: readonly string[], options: TasksOptions): Promise<TasksResult> {
  checkOptions(options, [...SESSION, "batch", "out", "suite", "failed", "fields"]);
  const file = resolve(options.out);
  const write = WRITERS[extname(file).toLowerCase().replace(".yml", ".yaml")];
  if (!write) throw new InputError("can't hold a conversation. End --out with .yaml, .jsonl or .json.", { file });
  refuseExisting(file);
  if (options.failed && !options.suite)
    throw new InputError("--failed needs the rules to judge by. Add --suite SUITE.");
  if (!options.failed)
    refuseUnused(options, ["maxCost", "concurrency", "timeout"], "without --failed, since no judge is asked");
  const suite = options.suite === undefined ? undefined : await openSuite(options.suite);
  const withTools = suite?.models.every((model) => model.tools && !model.isHost && !isApplication(model)) ?? true;
  const made = new LoggedTasks({ file, suite, onlyFailed: options.failed ?? false, withTools });
  const { warnings, ...reading } = await (suite && options.failed
    ? addFailed(paths, suite, made, options)
    : addAll(paths, suite, made, options));
  if (reading.exitCode === EXIT.interrupted) return { ...reading, tasks: 0, written: [], warnings };

  const { tasks, toolFiles, warnings: remarks } = made.finish();
  if (tasks.length === 0 && !options.failed)
    throw new InputError(
      [...remarks, "No logged turn has a question that a task could ask."].map((message) => ({ message })),
    );
  const files = [
    { path: file, content: write(tasks) },
    ...toolFiles.map(({ path, tools }) => ({ path, content: asJson(tools) })),
  ];
  const bytes = Buffer.byteLength(files[0]?.content ?? "");
  if (bytes > LIMITS.tableBytes) throw tooLarge(file);
  if (bytes > LIMITS.yamlBytes && write === WRITERS[".yaml"])
    throw new InputError(`would be over YAML's limit of ${formatBytes(LIMITS.yamlBytes)}. End --out with .jsonl.`, {
      file,
    });
  for (const { path } of files) refuseExisting(path);
  const written = tasks.length > 0 ? files.map(createFile) : [];
  return { ...reading, tasks: tasks.length, written, warnings: [...warnings, ...remarks] };
}

type Reading = Pick<TasksResult, "conversations" | "warnings" | "exitCode">;

async function addAll(
  paths: readonly string[],
  suite: Suite | undefined,
  made: LoggedTasks,
  { fields }: TasksOptions,
): Promise<Reading> {
  const recordings = suite && allRules(suite).length > 0 ? new Recordings(suite, fields) : undefined;
  const warnings = recordings?.warnings ?? new Set<string>();
  const logged =
    recordings?.read(paths) ??
    readRecorded(paths, { reminderTags: [DEFAULT_TAG], fields, onWarning: (message) => warnings.add(message) });
  let conversations = 0;
  for await (const each of logged) {
    conversations++;
    made.add(each.transcript, "rules" in each ? each.rules : []);
  }
  return { conversations, warnings: [...warnings], exitCode: EXIT.ok };
}

function addFailed(paths: readonly string[], suite: Suite, made: LoggedTasks, options: TasksOptions): Promise<Reading> {
  return using(openForScoring(paths, suite, options), async (session) => {
    // A judge costs money, so every line is checked before the first is scored.
    if (session.hasJudge) for await (const _ of new Recordings(suite, options.fields).read(paths));
    const recordings = new Recordings(suite, options.fields);
    const waiting = new Map<number, Recording>();
    const scored = new Set<number>();
    let [read, added, undecided] = [0, 0, 0];
    async function* numbered(): AsyncGenerator<Recording> {
      for await (const recording of recordings.read(paths)) {
        waiting.set(read++, recording);
        yield recording;
      }
    }
    for await (const { index, transcript } of session.score(numbered())) {
      const outcomes = transcript.turns.map(({ scores }) => scores.map(({ outcome }) => outcome));
      undecided += outcomes.filter((each) => each.includes("error") && !each.includes("fail")).length;
      // In the logs' order, whichever verdict comes first.
      for (scored.add(index); scored.delete(added); waiting.delete(added++)) {
        const recording = waiting.get(added);
        if (recording) made.add(recording.transcript, recording.rules);
      }
    }
    const { stops, wasInterrupted } = session.finish();
    const gaps = [
      ...stops,
      ...(undecided > 0 ? [`${plural(undecided, "turn")} could not be scored, and made no task.`] : []),
    ];
    const exitCode = wasInterrupted ? EXIT.interrupted : gaps.length > 0 ? EXIT.incomplete : EXIT.ok;
    return { conversations: added, warnings: [...session.models.warnings, ...recordings.warnings, ...gaps], exitCode };
  });
}

function refuseExisting(file: string): void {
  if (existsSync(file))
    throw new InputError("already exists, and is left as it is. Name another file with --out.", { file });
}
