// No default export: promptfoo would then look for these on it.
export { followsRules } from "./assertion.js";
export { ConversationProvider } from "./provider.js";
export { suiteTests } from "./tests.js";
