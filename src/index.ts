export { checkReply, type PartialReply } from "./checks/check-reply.js";
export type { CheckOutcome } from "./checks/outcome.js";
export type { Check, CheckResult, Finding, Reply } from "./checks/types.js";
