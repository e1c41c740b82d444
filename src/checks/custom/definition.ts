import { resolve } from "node:path";
import * as z from "zod";
import { LIMITS } from "../../core/limits.js";
import { readTextFile } from "../../core/text-file.js";
import { defineCheck } from "../options.js";

export const customCheck = defineCheck({
  name: "custom",
  group: "style",
  summary: "Your own function, in a JavaScript or TypeScript file.",
  options: z.strictObject({
    file: z.string().min(1).describe("The file, relative to the one that names it."),
    export: z.string().min(1).optional().describe("The function's name, if it is not the default export."),
    options: z.record(z.string(), z.unknown()).optional().describe("The function's second argument."),
  }),
  async load({ file, export: name = "default", options = {} }, { directory }) {
    const check = await (await import("./import-check.js")).importCheck(resolve(directory, file), name);
    return (reply) => check(reply, options);
  },
  source: ({ file }, directory) => readTextFile(resolve(directory, file), LIMITS.promptBytes),
});
