import * as z from "zod";
import { findCheck } from "../checks/catalog.js";
import { namesSkill } from "../checks/tools/skill.js";
import type { Model } from "../core/model.js";
import type { Rule } from "../core/rule.js";
import { suggest } from "../core/suggest.js";
import type { HostAccess, Task, Variant } from "../prompt/types.js";
import { skillsIn } from "../workspace/host-files.js";
import type { Bundle } from "../workspace/types.js";
import { suiteKeys } from "./schema.js";
import type { Source } from "./source.js";

interface Parts {
  models: readonly Model[];
  variants: ReadonlyMap<string, Variant>;
  tasks: readonly Task[];
  rules: readonly Rule[];
}

/** What every arm on a host is given. It is the whole suite's, so that arms differ only by their variants. */
export function readHostAccess(root: Source, parts: Parts): HostAccess | undefined {
  const bundles = [...parts.variants.values()].flatMap(({ bundle }) => bundle ?? []);
  const source = root.at("allowTools");
  const allowed = source.parse(z.nullish(suiteKeys.allowTools)) ?? [];
  if (allowed.length > 0 && parts.models.length > 0 && !parts.models.some(({ isHost }) => isHost))
    source.problem("allowTools is for claude-code: models, and the suite has none.");
  checkServers(source, allowed, bundles);
  if (root.diagnostics.problems.length === 0) checkSkillNames(root, parts, bundles);
  if (bundles.length + allowed.length === 0) return undefined;
  const kinds = new Set(bundles.flatMap(({ abilities }) => abilities.map(({ kind }) => kind)));
  return {
    tools: [...(kinds.has("skill") ? ["Skill"] : []), ...(kinds.has("agent") ? ["Agent"] : []), ...allowed],
    hasBundle: bundles.length > 0,
    hasProject: bundles.some(({ kind }) => kind === "project"),
  };
}

function checkServers(source: Source, allowed: readonly string[], bundles: readonly Bundle[]): void {
  const known = [...new Set(bundles.flatMap(({ servers }) => Object.keys(servers)))];
  const named = allowed.map((tool) => /^mcp__(.*?)(?:__|$)/.exec(tool)?.[1]);
  for (const [index, server] of named.entries()) {
    if (server !== undefined && !known.includes(server))
      source.at(index).problem(`no variant has the MCP server "${server}". ${suggest(server, known)}`);
  }
  for (const server of known.filter((name) => !named.includes(name)))
    source.diagnostics.warnings.push(
      `The MCP server "${server}" is not started. To start it: allowTools: [mcp__${server}]`,
    );
}

/** A misspelt skill would pass `forbid` on every reply. A suite with no task scores logs, whose skills are unknown. */
function checkSkillNames({ diagnostics }: Source, { tasks, rules }: Parts, bundles: readonly Bundle[]): void {
  const named = rules.flatMap((rule) =>
    (findCheck(rule.check)?.skills?.(rule.options) ?? []).map((name) => ({ rule, name })),
  );
  if (named.length === 0 || tasks.length === 0) return;
  const known = [
    ...bundles.flatMap(({ abilities }) => abilities.flatMap(({ kind, name }) => (kind === "skill" ? name : []))),
    ...[...new Set(tasks.map(({ workspace }) => workspace))].flatMap((each) => (each ? skillsIn(each) : [])),
  ];
  for (const { rule, name } of named) {
    if (known.some((skill) => namesSkill(name, skill))) continue;
    const choices = [...new Set(known.map((skill) => skill.replace(/^[^:]*:/, "")))];
    const wayOut = known.length > 0 ? suggest(name, choices) : "Add a `plugin` or `project` variant that has it.";
    diagnostics.problems.push({
      place: rule.place,
      message: `no variant or workspace has the skill "${name}". ${wayOut}`,
    });
  }
}
