import { memoised, remembered } from "../core/memo.js";
import type { Model } from "../core/model.js";
import type { ToolSpec } from "../core/transcript.js";
import { toolSpecs } from "../workspace/tool-specs.js";
import type { Workspace } from "../workspace/types.js";
import { WorkingCopy } from "../workspace/working-copy.js";
import { type ComposedPrompt, composePrompt, plainPrompt } from "./compose.js";
import type { SavedState } from "./saved-state.js";
import { SEPARATOR, wording } from "./texts.js";
import type { Setup, Task } from "./types.js";
import { readsVars, variantFor } from "./vars.js";

/** The large pieces of what an arm sends. Each is built once, and shared by all of the arm's trials. */
export interface Materials {
  prompt(model: Model, state: SavedState, task: Task): ComposedPrompt;
  subagentPrompt(text: string): ComposedPrompt;
  tools(edits: boolean): readonly ToolSpec[];
  /** What goes in front of the first message. */
  inline(workspace: Workspace): { text: string; bytes: number };
  rootFiles(workspace: Workspace): readonly string[];
}

const materialsBySetup = new WeakMap<Setup, Materials>();

export function materialsFor(setup: Setup): Materials {
  return remembered(materialsBySetup, setup, () => gather(setup));
}

function gather({ variant, texts, tasks }: Setup): Materials {
  const prompts = new Map<Task["vars"], Map<string, ComposedPrompt>>();
  const nameOf = memoised(({ family, id }: Model) => `${family} ${id}\n`);
  return {
    prompt(model, state, given) {
      const task = tasks?.get(given.id) ?? given;
      const key = variant.guidance ? nameOf(model) + JSON.stringify([state.premise, state.policies]) : nameOf(model);
      const composed = remembered(prompts, readsVars(variant) ? task.vars : undefined, () => new Map());
      return remembered(composed, key, () => composePrompt(variantFor(variant, model, task), { model, state, texts }));
    },
    subagentPrompt: memoised((text) => plainPrompt(text, "subagent prompt")),
    tools: memoised((edits) => toolSpecs(edits, texts)),
    inline: memoised((workspace) => {
      const text = inlineWorkspace(workspace, wording(texts, "workspace")) + SEPARATOR;
      return { text, bytes: Buffer.byteLength(text) };
    }),
    rootFiles: memoised(({ files }) => [...files.keys()].filter((path) => !path.includes("/"))),
  };
}

/** The listing and then each text file, for a model that has no tools to look with. */
function inlineWorkspace(workspace: Workspace, heading: string): string {
  const listing = [heading, ...new WorkingCopy(workspace).entries()].filter(Boolean).join("\n");
  const files = [...workspace.files].flatMap(([path, text]) =>
    text === null ? [] : [`<file path=${JSON.stringify(path)}>\n${text.replace(/\n$/, "")}\n</file>`],
  );
  return `<workspace>\n${[listing, ...files].join("\n\n")}\n</workspace>`;
}
