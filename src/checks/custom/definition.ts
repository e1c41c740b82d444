import { resolve } from "node:path";
import * as z from "zod";
import { LIMITS } from "../../core/limits.js";
import { readSource } from "../../core/modules/compile.js";
import { traceModule } from "../../core/modules/imports.js";
import { InlineCode, inCode, watchSchema } from "../../core/modules/inline.js";
import { importFunction } from "../../core/modules/load.js";
import { defineCheck, refuse } from "../options.js";
import type { Check } from "../types.js";

const EXAMPLE = "(reply) => reply.prose.length < 100";

export const customCheck = defineCheck({
  name: "custom",
  group: "style",
  counts: true,
  mayCallOut: true,
  summary: "Your own function, in a JavaScript or TypeScript file.",
  options: z
    .strictObject({
      file: z
        .union([z.string().min(1), inCode<Check>("OwnCheck").transform((check) => new InlineCode(check))])
        .describe("The file, relative to the one that names it."),
      export: z.string().min(1).optional().describe("The function's name, if it is not the default export."),
      options: z
        .record(z.string(), z.unknown())
        .transform((given) => (isPlainData(given) ? given : new InlineCode(given)))
        .optional()
        .describe("The function's second argument."),
      watch: watchSchema,
    })
    .superRefine(({ file, export: name }, context) => {
      if (name && typeof file !== "string") refuse(context, "needs a `file`. Remove it.", "export");
    }),
  async load({ file, export: name = "default", options = {} }, { directory }) {
    const check =
      typeof file === "string" ? await importFunction<Check>(resolve(directory, file), name, EXAMPLE) : file.value;
    const given = options instanceof InlineCode ? options.value : options;
    return (reply, _ruleOptions, ...rest) => check(reply, given, ...rest);
  },
  source({ file, watch = [] }, directory) {
    const watched = watch.map((path) => resolve(directory, path));
    const entry = typeof file === "string" ? resolve(directory, file) : undefined;
    const { fingerprint, files, packages } = traceModule(entry, watched, directory);
    // Saved baselines know a file that stands alone by its text.
    return entry && files.length + packages.length === 1 ? readSource(entry) : fingerprint;
  },
});

/** A suite in code may give options that JSON loses, such as a regular expression. */
function isPlainData(value: unknown, depth = 0): boolean {
  if (Object(value) !== value) return typeof value !== "bigint";
  const isPlain = [null, Object.prototype, Array.prototype].includes(Object.getPrototypeOf(value));
  return (
    isPlain && depth < LIMITS.nesting && Object.values(value as object).every((item) => isPlainData(item, depth + 1))
  );
}
