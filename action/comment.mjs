import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { annotate, input } from "./runner.mjs";

const { GITHUB_API_URL, GITHUB_REPOSITORY, PULL_REQUEST, NAME, REPORT_DIR, REPORT_URL, EXIT_CODE } = process.env;
const MARKER = `<!-- ${NAME} -->`;
const PAGE_SIZE = 100;
const issues = `/repos/${GITHUB_REPOSITORY}/issues`;

async function callGitHub(method, path, body) {
  const response = await fetch(GITHUB_API_URL + path, {
    method,
    headers: {
      accept: "application/vnd.github+json",
      authorization: `Bearer ${input("GITHUB_TOKEN")}`,
      "content-type": "application/json",
    },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(30_000),
  });
  if (!response.ok) throw new Error(`GitHub answered ${response.status} to ${method} ${path}`);
  return response.json();
}

/** A run that left no report must still replace the comment, or an earlier pass would stand. */
function commentText() {
  const file = join(REPORT_DIR, "report.md");
  const report = existsSync(file)
    ? readFileSync(file, "utf8")
    : `## promptstat did not finish\n\nIt exited with code ${EXIT_CODE} and wrote no report. The job's log says why.\n`;
  return `${MARKER}\n${report}${REPORT_URL ? `\n[Download the full report](${REPORT_URL})\n` : ""}`;
}

/** Anyone can paste the marker, so the author must match too. A workflow's own token has no user: it is a bot. */
async function findOwnComment() {
  const self = await callGitHub("GET", "/user").catch(() => undefined);
  const isOwn = ({ body, user }) =>
    body?.startsWith(MARKER) && (self ? user?.login === self.login : user?.type === "Bot");
  for (let page = 1; ; page++) {
    const comments = await callGitHub("GET", `${issues}/${PULL_REQUEST}/comments?per_page=${PAGE_SIZE}&page=${page}`);
    const own = comments.find(isOwn);
    if (own || comments.length < PAGE_SIZE) return own;
  }
}

try {
  const body = commentText();
  const own = await findOwnComment();
  if (!own) await callGitHub("POST", `${issues}/${PULL_REQUEST}/comments`, { body });
  else if (own.body !== body) await callGitHub("PATCH", `${issues}/comments/${own.id}`, { body });
} catch (error) {
  // The gate alone decides whether the job fails.
  annotate(
    "warning",
    `No comment was made: ${error.message}. The job needs "pull-requests: write", which a fork's pull request never gets. The report is in the job's summary.`,
  );
}
