// Each command, as a function.
export type { ArmReport, Comparison, Report, Verdict } from "./analysis/report.js";
export { type AblateOptions, type AblateResult, ablateVariant } from "./api/ablate.js";
export { type AgreeOptions, type AgreeResult, measureAgreement } from "./api/agree.js";
export { saveBaseline } from "./api/baseline.js";
export { type BudgetOptions, type BudgetResult, measureBudget } from "./api/budget.js";
export { type CompareOptions, compareReports } from "./api/compare.js";
export { type InitOptions, type InitResult, initSuite } from "./api/init.js";
export { type MergeOptions, mergeShards } from "./api/merge.js";
export { readReport } from "./api/read-report.js";
export type { Result } from "./api/result.js";
export { estimateRun, type RunOptions, runSuite } from "./api/run.js";
export { type ScoreOptions, scoreConversations } from "./api/score.js";
export { type ShownTrial, type ShowOptions, showTrial } from "./api/show.js";
// Checks, built in or your own.
export { checkReply, type PartialReply } from "./checks/check-reply.js";
export type { CheckOutcome } from "./checks/outcome.js";
export type { Check, CheckResult, Finding, Reply } from "./checks/types.js";
export { InputError } from "./core/errors.js";

// A provider of your own, for the `provider` option.
export type { Model } from "./core/model.js";
// The mechanisms, for a host application: what was measured is what ships.
export { composePrompt } from "./prompt/compose.js";
export { buildContextReminder } from "./prompt/context.js";
export { addReminder, stripReminder } from "./prompt/reminder.js";
export { applyDirective, EMPTY_STATE, type SavedState } from "./prompt/saved-state.js";
export { addSubagentBlock } from "./prompt/subagent.js";
export type { ContextState, Variant } from "./prompt/types.js";
export { type ChatRequest, type Completion, type Provider, ProviderError } from "./providers/types.js";
export type { Estimate } from "./run/estimate.js";
export { loadSuite } from "./suite/load.js";
export { loadPromptFile } from "./suite/prompt-file.js";
export type { Suite } from "./suite/types.js";
export { detectForeignAgent } from "./workspace/detect.js";
export { loadWorkspace } from "./workspace/load.js";
export { observeContext } from "./workspace/observe.js";
export { openTools } from "./workspace/tools.js";
