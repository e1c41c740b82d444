import * as z from "zod";
import { InputError } from "../../core/errors.js";
import { select } from "../../plan/select.js";
import { findSuite, readConfig } from "./config.js";

const configSchema = z.strictObject({ suite: z.string(), limit: z.int().positive().optional() });

interface TestCase {
  description: string;
  vars: { task: string };
  metadata: { promptstatTask: string };
  assert: { type: "javascript"; value: string }[];
}

/** A promptfoo test generator: a test for each task of a suite, which `ConversationProvider` plays. */
export function suiteTests(config?: unknown): TestCase[] {
  const { suite: name, limit } = readConfig("suiteTests", configSchema, config);
  const { tasks, file } = select(findSuite(name), { limit });
  if (tasks.length === 0) throw new InputError("has no tasks to make tests of. Add `tasks`.", { file });
  return tasks.map(({ id }) => ({
    description: id,
    // promptfoo reads a variable as a template or a file's name, so this one is only a label.
    vars: { task: id.replace(/[{}:#]/g, "_") },
    metadata: { promptstatTask: id },
    assert: [{ type: "javascript", value: "package:promptstat/promptfoo:followsRules" }],
  }));
}
