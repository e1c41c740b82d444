import { CONTENT_CHECKS } from "./content/definitions.js";
import { customCheck } from "./custom/definition.js";
import type { CheckDefinition } from "./definition.js";
import { identityCheck } from "./identity/definition.js";
import { ifevalCheck } from "./ifeval/definition.js";
import { judgeCheck, keepsFactsCheck } from "./judge/definition.js";
import { LENGTH_CHECKS } from "./length/definitions.js";
import { defineCheck } from "./options.js";
import { promptfooCheck } from "./promptfoo.js";
import { STYLE_CHECKS } from "./style/definitions.js";
import { TOOL_CHECKS } from "./tools/definitions.js";
import { skillCheck } from "./tools/skill.js";

export const CHECKS: readonly CheckDefinition[] = [
  ...LENGTH_CHECKS,
  ...STYLE_CHECKS,
  ...TOOL_CHECKS,
  skillCheck,
  ...CONTENT_CHECKS,
  defineCheck(identityCheck),
  ifevalCheck,
  judgeCheck,
  keepsFactsCheck,
  customCheck,
  defineCheck(promptfooCheck),
];

export function findCheck(name: string): CheckDefinition | undefined {
  return CHECKS.find((check) => check.name === name);
}
