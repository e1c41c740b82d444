import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { z } from "zod";
import { InputError } from "../../core/errors.js";
import { loadSuite } from "../../suite/load.js";
import type { Suite } from "../../suite/types.js";

/** Reads the `config` that a promptfoo file gives to one of our exports. */
export function readConfig<Config>(owner: string, schema: z.ZodType<Config>, config: unknown): Config {
  const { data, error } = schema.safeParse(config ?? {});
  if (!error) return data;
  throw new InputError(
    error.issues.map(({ path, message }) => ({ message: `${owner}: ${["config", ...path].join(".")}: ${message}` })),
  );
}

/** promptfoo tells only a provider where its file is. For the others, a path starts at the working directory. */
export function findSuite(name: string, basePath = ""): Suite {
  const beside = resolve(basePath, name);
  return loadSuite(existsSync(beside) ? beside : name);
}
