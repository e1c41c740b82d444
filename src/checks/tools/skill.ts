import * as z from "zod";
import { isObject } from "../../core/json.js";
import { defineCheck, refuse, someText } from "../options.js";
import type { CheckResult, Reply } from "../types.js";

const names = z.array(someText).min(1, "must not be empty. List at least one skill.").optional();

const skillOptions = z.strictObject({
  require: names.describe("Skills that must each fire."),
  forbid: names.describe("Skills that must not fire."),
});
type SkillOptions = z.infer<typeof skillOptions>;

/** A plugin's skill is called `plugin:name`, and a rule may leave the plugin out. */
export function namesSkill(written: string, skill: string): boolean {
  return skill === written || skill.endsWith(`:${written}`) || (!skill.includes(":") && written.endsWith(`:${skill}`));
}

/** A call that the host turned down, such as one for a skill that the arm lacks, fired nothing. */
function firedSkills({ toolCalls, steps = [] }: Reply): string[] {
  const failed = new Set(steps.flatMap((step) => (step.role === "tool" && step.isError ? step.toolCallId : [])));
  return toolCalls.flatMap(({ id, name, input }) =>
    name === "Skill" && !failed.has(id) && isObject(input) && typeof input.skill === "string"
      ? input.skill.replace(/^\//, "")
      : [],
  );
}

function skill(reply: Reply, { require = [], forbid = [] }: SkillOptions): CheckResult {
  if (!reply.toolsOffered && reply.toolCalls.length === 0) return { skip: "no tools were offered" };
  const fired = firedSkills(reply);
  const value = fired.length;
  const wrong = fired.find((each) => forbid.some((name) => namesSkill(name, each)));
  if (wrong) return { pass: false, value, evidence: `${wrong} fired`, final: true };
  const missing = require.find((name) => !fired.some((each) => namesSkill(name, each)));
  return missing === undefined ? { pass: true, value } : { pass: false, value, evidence: `${missing} did not fire` };
}

export const skillCheck = defineCheck({
  name: "skill",
  group: "style",
  summary: "Which of Claude Code's skills fired.",
  options: skillOptions.superRefine(({ require = [], forbid = [] }, context) => {
    if (require.length + forbid.length === 0) refuse(context, "this rule can never fail. Give it require or forbid.");
    const barred = require.find((name) => forbid.includes(name));
    if (barred) refuse(context, `names "${barred}", which this rule also forbids, so it can never pass.`, "require");
  }),
  skills: ({ require = [], forbid = [] }) => [...require, ...forbid],
  load: () => skill,
});
