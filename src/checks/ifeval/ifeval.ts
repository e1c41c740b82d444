import type { Check, Finding } from "../types.js";
import { type IfevalOptions, withoutNulls } from "./arguments.js";
import { TESTS } from "./instructions.js";

export async function loadInstruction({ instruction, args, loose }: IfevalOptions): Promise<Check<IfevalOptions>> {
  const tests = instruction in TESTS ? TESTS : (await import("./languages.js")).LANGUAGE_TESTS;
  // The definition has already checked these arguments against this instruction.
  const test = (tests as unknown as Record<typeof instruction, (text: string, args: object) => Finding>)[instruction];
  const given = withoutNulls(args);
  const follows = (text: string): Finding =>
    text.trim() === "" ? { pass: false, value: 0, evidence: "the reply is empty" } : test(text, given);

  return ({ text }) => {
    const strict = follows(text);
    if (strict.pass || !loose) return strict;
    const findings = looseReadings(text).map(follows);
    return (
      findings.find(({ pass }) => pass) ?? { ...strict, final: strict.final && findings.every(({ final }) => final) }
    );
  };
}

/** The paper's loose reading forgives an opening line, a closing line and emphasis, in every combination. */
function looseReadings(text: string): string[] {
  const lines = text.split("\n");
  const cut = [lines.slice(1), lines.slice(0, -1), lines.slice(1, -1)].map((kept) => kept.join("\n").trim());
  return [...cut, ...[text, ...cut].map((reading) => reading.replaceAll("*", ""))];
}
