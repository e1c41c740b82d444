import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as library from "promptstat";
import * as matchers from "promptstat/vitest";
import { expect, test } from "vitest";
import * as promptfoo from "../src/interop/promptfoo/index.js";
import { repository } from "./support/project.js";

const read = (...path) => readFileSync(join(repository, ...path), "utf8");

/** A name is never taken off this list, so add one only if it is worth keeping for ever. */
const LIBRARY = `
  EMPTY_STATE InputError ProviderError ablateVariant addReminder addSubagentBlock applyDirective buildContextReminder
  checkReply compareReports composePrompt defineSuite detectForeignAgent estimateRun estimateScoring initSuite inspectCache listFailures loadPromptFile
  loadSuite loadWorkspace makeTasks measureAgreement measureBudget mergeShards observeContext openTools readReport renderReport runSuite
  saveBaseline scoreConversations showTrial stripReminder traceHistory
`;

test("each entry exports what was promised, and no more", () => {
  expect(Object.keys(library).sort()).toEqual(LIBRARY.trim().split(/\s+/));
  expect(Object.keys(promptfoo).sort()).toEqual(["ConversationProvider", "followsRules", "suiteTests"]);
  expect(Object.keys(matchers)).toEqual([]);
});

test("the manual names every exported value", () => {
  const pages = readdirSync(join(repository, "docs")).filter((name) => name.endsWith(".md"));
  const words = new Set(pages.flatMap((page) => read("docs", page).match(/\w+/g)));
  expect(Object.keys({ ...library, ...promptfoo }).filter((name) => !words.has(name))).toEqual([]);
});

test("the library's page lists every exported type", () => {
  const exported = read("src", "index.ts")
    .replace(/^\/\/.*/gm, "")
    .match(/\b[A-Z]\w+(?=,| \})/g);
  const types = exported.filter((name) => !(name in library));
  const page = read("docs", "library.md");
  expect(types).toContain("Report");
  expect(types.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
