import type { BudgetSection } from "../core/budget.js";
import type { Model } from "../core/model.js";
import type { Rule } from "../core/rule.js";
import type { Picture } from "../core/transcript.js";
import type { ComposedPrompt } from "./compose.js";
import { type Materials, materialsFor } from "./materials.js";
import { isCommand, remind } from "./reminder.js";
import { EMPTY_STATE, policiesInUse, type SavedState } from "./saved-state.js";
import { addSubagentBlock, subagentLines } from "./subagent.js";
import type { ContextState, Setup, Step, Task } from "./types.js";

/** What the user types at one turn, with the tags and rules that are the turn's own. */
interface Utterance {
  typed: string;
  images?: readonly Picture[];
  tags: readonly string[];
  rules: readonly Rule[];
}

/** A host's side of one conversation: what it knows at each turn, and what it would send then. */
export class Conversation {
  model: Model;
  saved: SavedState = EMPTY_STATE;
  context: ContextState;
  /** The turns so far, blocked ones included. */
  depth = 0;
  readonly warnings = new Set<string>();

  readonly #setup: Setup;
  readonly #task: Task;
  readonly #materials: Materials;
  /** The model of the first request. Its notes outlast a switch, since new bytes would void the prompt cache. */
  #firstModel: Model | undefined;
  #owesWorkspace: boolean;

  constructor(setup: Setup, task: Task, inline: boolean) {
    this.#setup = setup;
    this.#task = task;
    this.#materials = materialsFor(setup);
    this.#owesWorkspace = inline;
    this.model = task.subagent?.model ?? setup.model;
    this.context = { rootFiles: task.workspace && this.#materials.rootFiles(task.workspace), ...task.state };
  }

  get prompt(): ComposedPrompt {
    const { subagent } = this.#task;
    if (subagent) return this.#materials.subagentPrompt(subagent.prompt);
    return this.#materials.prompt(this.#firstModel ?? this.model, this.saved, this.#task);
  }

  /** The next turn, which enters the history. */
  send(utterance: Utterance): Step {
    const step = this.fork(utterance);
    this.depth++;
    this.#firstModel ??= this.model;
    this.#owesWorkspace &&= isCommand(utterance.typed);
    return step;
  }

  /** What the next turn would be. The conversation goes on as if it had never been asked. */
  fork(utterance: Utterance): Step {
    const step = this.#unsent("live", utterance);
    const { reminders, texts } = this.#setup;
    const at = { turn: step.number, prompt: this.prompt, state: this.context, texts };
    const workspace = this.#workspaceFor(utterance.typed);
    const reminded = remind(workspace.text + utterance.typed, reminders, at);
    const content = this.#withSubagentBlock(reminded.text);
    for (const warning of reminded.warnings) this.warnings.add(`Task "${this.#task.id}": ${warning}`);

    const { images } = utterance;
    step.messages = [images ? { role: "user", content, images } : { role: "user", content }];
    if (content === utterance.typed && reminded.bodies.length === 0) return step;

    const added: BudgetSection[] = [
      { id: "workspace", kind: "workspace", bytes: workspace.bytes },
      ...reminded.added,
      { id: "subagent block", kind: "subagent", bytes: Buffer.byteLength(content.slice(reminded.text.length)) },
    ];
    step.messages.push(...reminded.asides);
    // A model can parrot the subagent block as it can a reminder, so the checks are told of both.
    step.reminders =
      content === reminded.text ? reminded.bodies : [...reminded.bodies, subagentLines(this.model, texts)];
    step.sections = [...step.sections, ...added.filter(({ bytes }) => bytes > 0)];
    return step;
  }

  /** The next turn, held back by a question. It takes a number, but nothing enters the history. */
  block(utterance: Utterance, question: string): Step {
    const step = this.#unsent("blocked", utterance);
    this.depth++;
    return { ...step, question };
  }

  #unsent(kind: Step["kind"], { typed, tags, rules }: Utterance): Step {
    const { text, sections } = this.prompt;
    const allTags = this.#task.tags.concat(
      tags,
      policiesInUse(this.saved).map((key) => `policy:${key}`),
    );
    return {
      kind,
      number: this.depth + 1,
      typed,
      tags: allTags.length > 1 ? [...new Set(allTags)] : allTags,
      rules: rules.length > 0 ? [...this.#task.rules, ...rules] : this.#task.rules,
      model: this.model,
      system: text || undefined,
      messages: [],
      reminders: [],
      sections,
    };
  }

  /** A command goes out untouched, so an inline workspace waits for the first message that is not one. */
  #workspaceFor(typed: string): { text: string; bytes: number } {
    const { workspace } = this.#task;
    const isDue = workspace && this.#owesWorkspace && !isCommand(typed);
    return isDue ? this.#materials.inline(workspace) : { text: "", bytes: 0 };
  }

  #withSubagentBlock(message: string): string {
    const { subagent } = this.#task;
    const { variant, texts } = this.#setup;
    if (!subagent || this.#firstModel || variant.subagentBlock === false) return message;
    if (subagent.model || subagent.fileModel === undefined)
      return addSubagentBlock(message, { model: this.model, texts });
    this.warnings.add(
      `Task "${this.#task.id}": the subagent gets no block, since only its file's front matter names its model ` +
        `(${subagent.fileModel}), and a host can't see that. Set subagent.model to give it one.`,
    );
    return message;
  }
}
