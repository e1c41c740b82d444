import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError } from "../core/errors.js";
import { isObject, type JsonObject } from "../core/json.js";
import { jsonValues } from "./json-values.js";
import { readMessage } from "./messages.js";
import { nameOf } from "./names.js";
import { conversationOf, type ShapeContext } from "./shapes.js";
import { failedCall } from "./stops.js";
import { BadRecord, type Conversation } from "./types.js";

export type Questions = ReadonlyMap<string, { turns: unknown[]; category: unknown }>;

export function isQuestion(value: unknown): value is JsonObject & { turns: unknown[] } {
  return isObject(value) && "question_id" in value && Array.isArray(value.turns) && !("choices" in value);
}

/** Gives the questions of an answer file: those nearest to it among the files named, else those kept beside it. */
export function createQuestionFinder(files: readonly string[]): (answers: string) => Questions {
  const named = files.filter((file) => /questions?\.jsonl?$/i.test(basename(file)));
  const loaded = new Map<string, Questions>();
  return (answers) => {
    // FastChat keeps its answers one folder below the questions.
    const near = [".", ".."].map((folder) => join(dirname(answers), folder, "question.jsonl"));
    const file = near.find((each) => named.includes(each)) ?? named[0] ?? near.find((each) => existsSync(each));
    if (file === undefined) return new Map();
    const questions = loaded.get(file) ?? readQuestions(file);
    loaded.set(file, questions);
    return questions;
  };
}

function readQuestions(file: string): Questions {
  const questions = new Map<string, { turns: unknown[]; category: unknown }>();
  for (const { value, problem, line } of jsonValues(file)) {
    if (problem) throw new InputError(problem, { file, line });
    if (isQuestion(value))
      questions.set(JSON.stringify(value.question_id).replaceAll('"', ""), {
        turns: value.turns,
        category: value.category,
      });
  }
  return questions;
}

export function isMtBench(record: unknown): record is JsonObject & { choices: unknown[] } {
  return isObject(record) && "question_id" in record && Array.isArray(record.choices);
}

/** One conversation for each choice, which is MT-Bench's word for a repeat. */
export function readMtBench(
  record: JsonObject & { choices: unknown[] },
  questions: Questions,
  context: ShapeContext,
): Conversation[] {
  const question = questions.get(nameOf(record, "question_id") ?? "");
  if (record.choices.length === 0) throw new BadRecord('has no answer in "choices". Add one, or remove the line.');
  return record.choices.map((choice) => {
    if (!isObject(choice) || !Array.isArray(choice.turns))
      throw new BadRecord('has a choice without its list of "turns".');
    const log = choice.turns.flatMap((answer: unknown, index) => [
      ...readMessage({ role: "user", content: question?.turns[index] ?? "" }),
      // FastChat writes this in place of a reply when its call failed.
      ...(answer === "$ERROR$"
        ? [failedCall()]
        : readMessage({ role: "assistant", content: isObject(answer) ? answer.content : answer })),
    ]);
    return conversationOf({ category: question?.category, ...record }, log, context);
  });
}
