import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadSuite } from "promptstat";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { z } from "zod";
import { suiteJsonSchema } from "../../src/suite/json-schema.js";
import { repository } from "../support/project.js";

const schema = z.fromJSONSchema(JSON.parse(JSON.stringify(suiteJsonSchema())));
const bundled = readdirSync(join(repository, "evals")).filter((name) => name.endsWith(".yaml"));

test.each(bundled)("the bundled %s fits the schema, and loads by name", (name) => {
  const written = parse(readFileSync(join(repository, "evals", name), "utf8"), { merge: true });
  expect(schema.safeParse(written).error).toBeUndefined();
  expect(loadSuite(name.replace(".yaml", "")).tasks.length).toBeGreaterThan(0);
});

test.each([
  { rulez: [] },
  { repeats: 0 },
  { models: [{ id: "local", max_tokens: 5 }] },
  { variants: { v: { txt: "Hi" } } },
  { reminders: { r: { place: "under" } } },
  { rules: [{ id: "a", check: "word", max: 3 }] },
  { rules: [{ check: "words", max: 3 }] },
  { rules: [{ id: "a", check: "words", phrases: ["b"] }] },
  { rules: [{ id: "a", check: "forbid" }] },
  { tasks: [{ prompt: "Hi", rules: [{ id: "a", check: "words", max: -1 }] }] },
  { tasks: [{ turns: [] }] },
  { gate: { margin: 5 } },
  { formatVersion: 2 },
])("%j is refused by the schema and by the loader", (suite) => {
  expect(schema.safeParse(suite).success).toBe(false);
  expect(() => loadSuite(suite)).toThrow(expect.objectContaining({ name: "InputError" }));
});
