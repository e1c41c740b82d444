import type { BudgetSection } from "../core/budget.js";
import { InputError } from "../core/errors.js";
import { CODE, maskCode } from "../text/document.js";
import { textOf } from "../workspace/bundle-files.js";
import { hasSetup, memoryPaths, toolsNeededBy, withoutSetup } from "../workspace/host-files.js";
import type { Bundle, Workspace } from "../workspace/types.js";
import type { Setup, Task } from "./types.js";

// What an arm hands to a host beside its prompt, as far as that is known without running the host.

const COMMENT = /<!--[\s\S]*?-->/g;
const FRONT_MATTER = /^---\n([\s\S]*?)\n---\n/;

export const HOOKS_NOT_COUNTED = "The host's own prompt and what hooks add are not counted here. Use budget --exact.";

export function requireHost({ variant: { bundle }, model }: Setup): void {
  if (!bundle || model.isHost) return;
  throw new InputError(
    `The ${bundle.kind} "${bundle.name}" runs only in Claude Code, so it can't be given to ${model.label}. Name a model such as claude-code:claude-haiku-5-5.`,
  );
}

/** Where a variant is a project's setup, one in the workspace would give it to the other arms too. */
export function hostWorkspace({ host }: Setup, { workspace }: Task): Workspace | undefined {
  return workspace && host?.hasProject && hasSetup(workspace) ? withoutSetup(workspace) : workspace;
}

/** Beyond those that read. */
export function hostTools(setup: Setup, task: Task): string[] {
  const workspace = hostWorkspace(setup, task);
  const own = [...(workspace ? toolsNeededBy(workspace) : []), ...(task.edits ? ["Edit", "Write"] : [])];
  return [...new Set([...(setup.host?.tools ?? []), ...own])];
}

export function hostWarnings(setup: Setup, task: Task): string[] {
  if (!setup.model.isHost || hostWorkspace(setup, task) === task.workspace) return [];
  return [
    "A workspace has its own CLAUDE.md or .claude folder. Since a variant is a `project`, each arm gets only its variant's.",
  ];
}

/** The text around a memory file's HTML comments, which the host drops. */
export function betweenComments(text: string): string[] {
  const parts: string[] = [];
  let from = 0;
  const masked = text.includes("<!--") ? maskCode(text) : text;
  for (const { 0: comment, index } of text.matchAll(COMMENT)) {
    if (masked[index] === CODE) continue;
    parts.push(text.slice(from, index));
    from = index + comment.length;
  }
  return [...parts, text.slice(from)];
}

/** The style, the memory files and the listings that the host will send. */
export function hostSections(setup: Setup, task: Task): BudgetSection[] {
  if (!setup.model.isHost) return [];
  const { bundle, deliver } = setup.variant;
  const section = (id: string, kind: BudgetSection["kind"], text: string): BudgetSection => ({
    id,
    kind,
    bytes: Buffer.byteLength(text),
  });
  const memory = memoryOf(bundle, hostWorkspace(setup, task)).filter(
    ({ path }) => deliver !== "claude-md" || path !== "CLAUDE.md",
  );
  return [
    ...(bundle?.style?.text ? [section(bundle.style.name, "style", bundle.style.text)] : []),
    ...memory.map(({ path, text }) => section(path, "memory", betweenComments(text).join("").trim())),
    ...(bundle?.abilities ?? []).map(({ name, kind, description }) => section(name, kind, `- ${name}: ${description}`)),
  ];
}

function memoryOf(bundle?: Bundle, workspace?: Workspace): { path: string; text: string }[] {
  const project = bundle?.kind === "project" ? bundle.files : undefined;
  return memoryPaths((project ?? workspace?.files)?.keys() ?? []).flatMap((path) => {
    const file = project?.get(path);
    const text = file ? textOf(file) : (workspace?.files.get(path) ?? "");
    const [head = "", settings = ""] = FRONT_MATTER.exec(text) ?? [];
    // A rule for certain paths is sent only once such a file is read.
    return /^paths:/m.test(settings) ? [] : [{ path, text: text.slice(head.length) }];
  });
}
