/** The changes since a git ref that reach both sides of the gate alike, and so are not tested. */

import { existsSync, readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { displayPath } from "../core/errors.js";
import type { Model } from "../core/model.js";
import { isCodeFile } from "../core/modules/compile.js";
import { hashTask } from "../plan/hashes.js";
import { needsOf } from "../plan/plan.js";
import type { OwnTool, Task, Variant } from "../prompt/types.js";
import { traceApp } from "../providers/app/code.js";
import { sentBy } from "../suite/changes.js";
import { type FilesAtRef, realParents } from "../suite/git-files.js";
import type { SuiteAtRef } from "../suite/git-ref.js";
import { rootOf } from "../suite/source.js";
import { fingerprintOfTools } from "../suite/tools.js";
import type { Suite } from "../suite/types.js";
import {
  type Code,
  changedEnvFiles,
  codeOf,
  codeOfApp,
  isHousekeeping,
  namedBy,
  packageChanges,
  withinReach,
} from "../suite/unseen.js";
import { listOf, named } from "../wording/figures.js";
import { isInside } from "../workspace/folder.js";

/** Those of `defaults` that are sent, and that both sides take from today. */
const SHARED_DEFAULTS = ["history", "state", "toolResults", "workspace", "expose", "edits", "subagent"];

/** Some of the user's code, and what it gets from today's working tree on both sides. */
interface Runner {
  /** Empty where a file's name says enough. */
  label: string;
  code: Code;
  /** Absent where it runs in the checkout. */
  todays?: readonly string[];
  /** Absent where a `watch` lists all that it reads, or the earlier code is run whatever has changed. */
  unwatched?: { isUntraced: boolean };
  /** Its process loads its own env files. */
  isApart?: boolean;
}

export interface Unchecked {
  /** These two are as in `ReportInput`. */
  untested: string[];
  unfollowed: string[];
}

export function uncheckedSince(earlier: SuiteAtRef, now: Suite, whole: Suite): Unchecked {
  const tools = distinctTools(now.tasks);
  const ofCode = inCode(earlier, [
    ...promptRunners(now, earlier),
    ...needsOf(now).models.flatMap((model) => modelRunner(model, now, earlier)),
    ...tools.flatMap((tool) => toolRunner(tool, now, earlier.files)),
  ]);
  const ofHanded = inHandedTools(
    now.document.isObject ? tools.filter((tool) => isWrittenIn(now, tool)) : [],
    earlier.files,
  );
  const untested = [
    ...earlier.unpaired,
    ...sharedSettings(earlier, now, whole),
    ...ofCode.untested,
    ...ofHanded.untested,
  ];
  return { untested: [...new Set(untested)], unfollowed: [...ofCode.unfollowed, ...ofHanded.unfollowed] };
}

/** Each task may define the same tool anew. */
function distinctTools(tasks: readonly Task[]): OwnTool[] {
  const all = [...new Set(tasks.flatMap(({ tools = [] }) => tools))];
  return [...new Map(all.map((tool) => [fingerprintOfTools([tool]), tool])).values()];
}

function inCode({ files, strays }: SuiteAtRef, runners: readonly Runner[]): Unchecked {
  const untested: string[] = [];
  const [unsure, readers, loose] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const followed = new Set(runners.flatMap(({ code }) => [...code.files, ...namedBy(code, strays, files.root)]));
  for (const { label, code, todays, unwatched, isApart } of runners) {
    const near = unwatched ? withinReach(code, unwatched.isUntraced, strays) : [];
    const likely = namedBy(code, near, files.root);
    const read = [
      ...(todays ? [...todays.map(realParents).filter((file) => files.changed.includes(file)), ...likely] : []),
      ...(isApart ? [] : changedEnvFiles(code, files)),
    ];
    const { upgraded, unpinned } = packageChanges(code, files);
    untested.push(
      ...read.map((file) => displayPath(file) + (label && ` for ${label}`)),
      ...upgraded.map((name) => `version of the package "${name}"`),
    );
    for (const name of unpinned) loose.add(name);
    const unexplained = near.filter((file) => !followed.has(file) && !isHousekeeping(file, files.root));
    if (likely.length > 0 || unexplained.length === 0) continue;
    readers.add(label);
    for (const file of unexplained) unsure.add(displayPath(file));
  }
  const unfollowed = [
    unsure.size > 0 &&
      `Not followed: changes to ${listOf([...unsure])}, which ${listOf([...readers])} may read by way of a package or a program. List what is read in \`watch\`, or write \`watch: []\`.`,
    loose.size > 0 &&
      `Not compared: any upgrade of ${named("package", [...loose])}. Both sides ran with what is installed, which no lock file names at ${files.ref}.`,
  ];
  return { untested, unfollowed: unfollowed.filter((note) => note !== false) };
}

function inHandedTools(tools: readonly OwnTool[], files: FilesAtRef): Unchecked {
  const reworded = tools.filter((tool) => isReworded(tool, files)).map(({ spec }) => spec.name);
  if (reworded.length > 0) return { untested: [`definition of ${named("tool", reworded)}`], unfollowed: [] };
  const note = "Not compared: the definitions of tools that the library was handed. Pass the path of a suite's file.";
  return { untested: [], unfollowed: tools.length > 0 ? [note] : [] };
}

function sharedSettings({ suite: before, kept }: SuiteAtRef, now: Suite, whole: Suite): string[] {
  if (!before) return [];
  const [was, is] = [rootOf(before.document), rootOf(now.document)];
  const differs = (...path: string[]): boolean => !isDeepStrictEqual(was.at(...path).value, is.at(...path).value);
  const chosen = new Set(now.tasks.map(({ id }) => id));
  // --depth joins tasks into others, which have no earlier form.
  const isJoined = !whole.tasks.some(({ id }) => chosen.has(id));
  const changedIn = (part: (task: Task) => unknown): string[] =>
    whole.tasks.flatMap((task) => {
      const old = (isJoined || chosen.has(task.id)) && kept.get(task.id);
      return old && !isDeepStrictEqual(part(old), part(task)) ? task.id : [];
    });
  const isSettingChanged =
    changedIn((task) => [hashTask({ ...task, addedTools: undefined }), task.expose, !task.subagent]).length > 0;
  const switched = changedIn(({ subagent, turns }) =>
    [subagent, ...turns].flatMap((part, index) => (part?.model ? [index, part.model.id] : [])),
  );
  const isOwnChanged = isJoined && !differs("tools") && !differs("defaults") && changedIn(sentBy).length > 0;
  return [
    ...(differs("allowTools") && now.models.some(({ isHost }) => isHost) ? ["`allowTools`"] : []),
    ...SHARED_DEFAULTS.filter((key) => isSettingChanged && differs("defaults", key)).map(
      (key) => `\`defaults.${key}\``,
    ),
    ...(switched.length > 0 ? [`model of ${named("task", switched)}`] : []),
    ...(isOwnChanged ? ["vars and tools of the tasks that --depth joins"] : []),
  ];
}

/** What builds the prompts runs in the checkout, but in our process and with today's packages. */
function promptRunners(suite: Suite, earlier: SuiteAtRef): Runner[] {
  const root = rootOf(suite.document);
  const variants = [...suite.variants].flatMap(([name, variant]) => (earlier.variants.has(name) ? variant : []));
  const modules = variants.flatMap(({ file }) => (file && isCodeFile(file) ? root.resolve(file) : []));
  const isCode = isCodeFile(suite.file) && !suite.document.isObject;
  return [{ label: "", code: codeOf(isCode ? [suite.file, ...modules] : modules) }, ...variants.flatMap(hookRunner)];

  function hookRunner({ bundle, file = "" }: Variant): Runner | [] {
    if (!bundle) return [];
    const { packages, files } = bundle.uses;
    return {
      label: "",
      code: { files: [realParents(resolve(root.resolve(file), "hooks"))], packages, text: "" },
      todays: files,
    };
  }
}

/** Only an arm's own application runs as it was. That of a turn, and a script that promptfoo runs, are today's. */
function modelRunner(model: Model, suite: Suite, { models }: SuiteAtRef): Runner | [] {
  const { label, app, name } = model;
  if (app) {
    const { files, untraced } = traceApp(model);
    const code = codeOfApp(model, suite.file);
    const isUntraced = untraced.length > 0;
    if (!suite.models.includes(model))
      return { label, code, todays: files, unwatched: app.watch ? undefined : { isUntraced } };
    if (!models.has(model)) return [];
    return { label, code, isApart: true, unwatched: app.watch || isUntraced ? undefined : { isUntraced } };
  }
  const scripts = (name.match(/[^\s:"']+\.[a-z]\w*/g) ?? [])
    .map((path) => resolve(/file:\/\/(?!\/)/.test(name) ? path.replace(/^\/\//, "") : path))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  const code = codeOf(scripts.filter(isCodeFile));
  return { label: "", code, todays: [...scripts, ...code.files] };
}

/** The earlier code runs in our working directory, so a path from there leads to today's file. */
function toolRunner({ spec, code: tool }: OwnTool, suite: Suite, files: FilesAtRef): Runner | [] {
  if (!tool) return [];
  const { run, entries, isInline, watch, isUntraced, fromCwd } = tool;
  const code = codeOf(entries, isInline ? { value: run, suiteFile: suite.file } : undefined);
  const isHanded = isInline && suite.document.isObject;
  const readsFromCwd = isHanded || !/import\.meta|__dirname/.test(code.text);
  const watched = files.changed.filter((file) => watch?.some((path) => isInside(realParents(path), file)));
  const own = isHanded ? codeOf(entries.filter((file) => file !== realParents(suite.file))).files : [];
  return {
    label: `the tool "${spec.name}"`,
    code,
    todays: [...fromCwd, ...own, ...(readsFromCwd ? watched.filter((file) => !code.files.includes(file)) : [])],
    unwatched: watch ? undefined : { isUntraced },
  };
}

/** Rather than in a file of definitions that the suite names. */
function isWrittenIn({ document }: Suite, { spec }: OwnTool): boolean {
  const root = rootOf(document);
  const holders = [root, root.at("defaults"), ...root.at("tasks").items()];
  const entries = holders.flatMap((holder) => holder.at("tools").items());
  return entries.some((entry) => {
    const tool = entry.at("function").value ? entry.at("function") : entry;
    return tool.at("name").value === spec.name && tool.at("description").value === spec.description;
  });
}

/** Whether its description is written in a file that lacked it at the ref. */
function isReworded({ spec: { description } }: OwnTool, files: FilesAtRef): boolean {
  const holds = (text: string): boolean => ['"', "'", "`"].some((quote) => text.includes(quote + description + quote));
  return files.changed.some(
    (file) =>
      isCodeFile(file) &&
      existsSync(file) &&
      files.isFile(file) &&
      holds(readFileSync(file, "utf8")) &&
      !holds(files.read(file)),
  );
}
