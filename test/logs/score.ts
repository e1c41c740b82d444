import { loadSuite, scoreConversations } from "promptstat";
import { withTurnMessages } from "../support/models.js";
import { makeProject } from "../support/project.js";

export const SHORT = { id: "short", check: "words", max: 5 };

export const user = (content) => ({ role: "user", content });
export const assistant = (content, more = {}) => ({ role: "assistant", content, ...more });
export const jsonLines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** Scores files or folders, and reads the report folder back. */
export async function scorePaths(paths, suite = {}, options = {}) {
  const project = makeProject();
  const result = await scoreConversations(paths, loadSuite({ rules: [SHORT], ...suite }), {
    out: project.path("out"),
    cacheDir: project.path("cache"),
    ...options,
  });
  const conversations = project.readLines("out/transcripts.jsonl").map(withTurnMessages);
  return {
    ...result,
    conversations,
    warnings: result.report.warnings.join("\n"),
    scores: project.readCsv("out/scores.csv").filter(({ rule }) => rule !== "complete"),
    /** For each conversation, each turn as `what was typed → the reply`, or its status where it is not `ok`. */
    said: conversations.map(({ turns }) => turns.map(summary)),
  };
}

function summary({ typed, messages, status }) {
  const replies = messages.flatMap(({ role, content }) => (role === "assistant" && content) || []);
  return `${typed ?? messages[0]?.content} → ${status === "ok" ? replies.join(" ") : `(${status})`}`;
}

export function scoreFiles(files, suite = {}, names = Object.keys(files), options = {}) {
  return scorePaths(names.map(makeProject(files).path), suite, options);
}

export const scoreRecords = (records, suite = {}, options = {}) =>
  scoreFiles({ "log.jsonl": jsonLines(...records) }, suite, undefined, options);
