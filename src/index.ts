// Whatever is exported here is kept in every later release, and is listed in docs/library.md.

// Each command, as a function.

export type { ArmReport, Comparison, Report, Verdict } from "./analysis/report.js";
export { ablateVariant } from "./api/ablate.js";
export { type AgreeOptions, type AgreeResult, measureAgreement } from "./api/agree.js";
export { type BaselineOptions, type BaselineResult, saveBaseline } from "./api/baseline.js";
export { type BudgetOptions, type BudgetResult, measureBudget } from "./api/budget.js";
export { type CacheOptions, type CacheResult, inspectCache } from "./api/cache.js";
export { type CompareOptions, compareReports } from "./api/compare.js";
export { type FailuresOptions, type FailuresResult, listFailures } from "./api/failures.js";
export { type HistoryOptions, type HistoryResult, traceHistory } from "./api/history.js";
export { type InitOptions, type InitResult, initSuite } from "./api/init.js";
export { type MergeOptions, mergeShards } from "./api/merge.js";
export { readReport } from "./api/read-report.js";
export { type RenderOptions, renderReport } from "./api/render.js";
export type { Result } from "./api/result.js";
export { estimateRun, runSuite } from "./api/run.js";
export { estimateScoring, type ScoreOptions, scoreConversations } from "./api/score.js";
export { type ShowOptions, type ShowResult, showTrial } from "./api/show.js";
export { makeTasks, type TasksOptions, type TasksResult } from "./api/tasks.js";
export type { AblateOptions, AblateResult, RunOptions, ScoredConversation } from "./api/types.js";
export { InputError, type Problem } from "./core/errors.js";
export type { Estimate, Progress } from "./run/types.js";
export { defineSuite, type SuiteDefinition } from "./suite/definition.js";
export { loadSuite } from "./suite/load.js";
export type { Suite } from "./suite/types.js";

// Checks, built in or your own.

export { checkReply, type InlineRule, type PartialReply } from "./checks/check-reply.js";
export type { CheckOutcome } from "./checks/outcome.js";
export type { Check, CheckResult, Finding, Reply } from "./checks/types.js";

// A provider of your own, for the `provider` option.

export type { Model, Usage } from "./core/model.js";
export type { Message, ToolCall, ToolSpec } from "./core/transcript.js";
export type { App, AppReply, AppRequest, AppStep } from "./providers/app/types.js";
export {
  type CallContext,
  type ChatRequest,
  type Completion,
  type FailureKind,
  type Provider,
  ProviderError,
} from "./providers/types.js";

// The mechanisms, for a host application: what was measured is what ships.

export { type ComposedPrompt, composePrompt } from "./prompt/compose.js";
export { buildContextReminder } from "./prompt/context.js";
export { addReminder } from "./prompt/reminder.js";
export { applyDirective, EMPTY_STATE, type SavedState } from "./prompt/saved-state.js";
export { stripReminder } from "./prompt/strip.js";
export { addSubagentBlock } from "./prompt/subagent.js";
export type { ContextState, Variant } from "./prompt/types.js";
export { loadPromptFile } from "./suite/prompt-file.js";
export { detectForeignAgent } from "./workspace/detect.js";
export { loadWorkspace } from "./workspace/load.js";
export { observeContext } from "./workspace/observe.js";
export { openTools, type WorkspaceTools } from "./workspace/tools.js";
export type { Workspace } from "./workspace/types.js";
