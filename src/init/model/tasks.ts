import { checkReply } from "../../checks/check-reply.js";
import { namer, toName, toNames } from "../names.js";
import type { WrittenDraft } from "./answer.js";

type WrittenTask = WrittenDraft["tasks"][number];

/** The id of each task's rule on content, as in the packaged sets. */
export const CONTENT_RULE = "on-topic";
/** Of two tasks' runs of three characters, the share that they have in common. */
const NEAR_COPY = 0.6;
/** A key term that one of these holds would let a reply with no content pass. */
const EMPTY_REPLIES =
  "k. ok. okay. sure. I don't know. It is the one that you can do, and a lot of this to be in on for.";

/** A model's tasks, less those that are blank, have nothing on content, or nearly copy an earlier one. */
export class TaskList {
  readonly kept: WrittenTask[] = [];
  /** By shape, so that one which a second answer repeats is not counted again. */
  private readonly refused: Set<string>[] = [];
  private readonly shapes: Set<string>[] = [];
  private readonly name = namer();

  get dropped(): number {
    return this.refused.length;
  }

  async addAll(tasks: readonly WrittenTask[], most: number): Promise<void> {
    const earlier = [...this.shapes, ...this.refused];
    for (const task of tasks) await this.add(task, most, earlier);
  }

  private async add(written: WrittenTask, most: number, earlier: readonly Set<string>[]): Promise<void> {
    const said = [...written.history.flatMap(({ user, assistant }) => [user, assistant]), written.prompt];
    const shape = trigramsOf(said.join(" "));
    const isWanted =
      this.kept.length < most &&
      said.every((text) => text.trim()) &&
      !this.shapes.some((other) => isNear(shape, other));
    const keyTerms = isWanted ? await telling(written.keyTerms) : [];
    if (keyTerms.length === 0) {
      if (!earlier.some((other) => isNear(shape, other))) this.refused.push(shape);
      return;
    }
    const id = this.name(toName(written.id) || "task");
    this.shapes.push(shape);
    this.kept.push({ ...written, id, keyTerms, tags: toNames(written.tags), tempts: toNames(written.tempts) });
  }
}

export function contentCheck(phrases: readonly string[]): { check: string; [option: string]: unknown } {
  return { check: "require", phrases, any: true, inflections: true, in: "all" };
}

async function telling(written: readonly string[]): Promise<string[]> {
  const terms: string[] = [];
  for (const term of new Set(written.map((text) => text.trim()).filter(Boolean)))
    if ((await checkReply(EMPTY_REPLIES, contentCheck([term]))).outcome === "fail") terms.push(term);
  return terms;
}

function trigramsOf(text: string): Set<string> {
  const plain = text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
  return new Set(Array.from({ length: Math.max(1, plain.length - 2) }, (_, at) => plain.slice(at, at + 3)));
}

function isNear(a: ReadonlySet<string>, b: ReadonlySet<string>): boolean {
  const shared = [...a].filter((trigram) => b.has(trigram)).length;
  return shared >= NEAR_COPY * (a.size + b.size - shared);
}
