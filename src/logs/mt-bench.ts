import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError } from "../core/errors.js";
import { isObject, type JsonObject } from "../core/json.js";
import { jsonValues } from "./json-values.js";

export type Questions = ReadonlyMap<string, { turns: unknown[]; category: unknown }>;

export function isQuestion(value: unknown): value is JsonObject & { turns: unknown[] } {
  return isObject(value) && "question_id" in value && Array.isArray(value.turns) && !("choices" in value);
}

/** Gives the questions of an answer file: those nearest to it among the files named, else those kept beside it. */
export function createQuestionFinder(files: readonly string[]): (answers: string) => Promise<Questions> {
  const named = files.filter((file) => /questions?\.jsonl?$/i.test(basename(file)));
  const loaded = new Map<string, Promise<Questions>>();
  return (answers) => {
    // FastChat keeps its answers one folder below the questions.
    const near = [".", ".."].map((folder) => join(dirname(answers), folder, "question.jsonl"));
    const file = near.find((each) => named.includes(each)) ?? named[0] ?? near.find((each) => existsSync(each));
    if (file === undefined) return Promise.resolve(new Map());
    const questions = loaded.get(file) ?? readQuestions(file);
    loaded.set(file, questions);
    return questions;
  };
}

async function readQuestions(file: string): Promise<Questions> {
  const questions = new Map<string, { turns: unknown[]; category: unknown }>();
  for await (const { value, problem, line } of jsonValues(file)) {
    if (problem) throw new InputError(problem, { file, line });
    if (isQuestion(value))
      questions.set(JSON.stringify(value.question_id).replaceAll('"', ""), {
        turns: value.turns,
        category: value.category,
      });
  }
  return questions;
}
