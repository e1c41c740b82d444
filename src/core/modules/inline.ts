import * as z from "zod";
import { type ClosurePrint, traceClosure } from "./closure.js";

/**
 * A function, which only a suite in code can give. The JSON Schema leaves this form out, and the published types call
 * it `codeType`, which src/suite/definition.ts must export.
 */
export function inCode<Value>(
  codeType: string,
  fits = (value: unknown): boolean => typeof value === "function",
): z.ZodType<Value> {
  const refuse = (value: unknown, context: z.RefinementCtx): void => {
    if (!fits(value)) context.addIssue({ code: "invalid_type", expected: "function", continue: false });
  };
  return z.unknown().superRefine(refuse).meta({ codeType }) as z.ZodType<Value>;
}

export const watchSchema = z
  .array(z.string().min(1))
  .optional()
  .describe("Files and folders that the code reads, beside those that it imports.");

/** A value from a suite in code. Wherever it is hashed as JSON, it stands for all that it could reach when it was read. */
export class InlineCode<Value = unknown> {
  readonly value: Value;
  readonly print: ClosurePrint;

  constructor(value: Value) {
    this.value = value;
    this.print = traceClosure(value);
  }

  toJSON(): string {
    return this.print.fingerprint;
  }
}
