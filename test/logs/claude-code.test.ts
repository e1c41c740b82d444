import { execFile } from "node:child_process";
import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { claudeObstacle, claudeProgram, isolated } from "../support/claude-code.js";
import { needsPeer } from "../support/peers.js";
import { makeProject } from "../support/project.js";
import { serve } from "../support/serve.js";
import { jsonLines, scoreFiles, scorePaths, scoreRecords } from "./score.js";

describe("logs written by the real Claude Code", () => {
  needsPeer(claudeObstacle);

  /** `replies` gives, for a word of the user's latest message, the reply to each call in turn. */
  async function host(replies) {
    const server = await serve(({ messages }) => {
      const latest = messages.findLast(({ role }) => role === "user").text;
      const queue = replies[Object.keys(replies).findLast((word) => latest.includes(word))];
      return queue?.shift() ?? "<summary>Earlier talk.</summary>";
    });
    const { home, env } = isolated(server);
    const work = makeProject({ "a.txt": "apples", "CLAUDE.md": "Be brief." });
    const logs = home.path(".claude/projects");
    const args = ["--model", "claude-haiku-5-5", "--permission-mode", "dontAsk", "--tools", "Read,Agent,Task"];
    return {
      logs,
      files: () =>
        readdirSync(logs, { recursive: true })
          .filter((name) => name.endsWith(".jsonl"))
          .map((name) => join(logs, name)),
      say: (text, ...flags) =>
        new Promise((resolve) => {
          const options = { cwd: work.dir, env };
          execFile(claudeProgram, [...args, ...flags, "--print", text], options, (_, out) => resolve(out)).stdin.end();
        }),
    };
  }

  test("give the user's turns, without tool results, a subagent's turns or a torn last line", async () => {
    const read = { name: "Read", input: { file_path: "a.txt" } };
    const delegate = { name: "Agent", input: { description: "Count", prompt: "SUBTASK", run_in_background: false } };
    const { say, logs, files } = await host({
      Look: [{ thinking: "Let me think for many words first.", text: "Looking.", toolCalls: [read] }, "Apples."],
      Delegate: [{ toolCalls: [delegate] }, "Counted."],
      SUBTASK: ["The subagent answers in far too many words."],
      // The host tries a refused request again with fewer features.
      Fail: Array(9).fill({ status: 400, message: "Bad request." }),
      Ramble: ["One two three four five six."],
    });
    await say("Look.");
    for (const text of ["Delegate.", "Fail.", "Ramble."]) await say(text, "--continue");
    expect(files().some((file) => readFileSync(file, "utf8").includes('"isSidechain":true'))).toBe(true);
    appendFileSync(
      files().find((file) => !file.includes("subagents")),
      '{"type":"user","message":{"ro',
    );

    const { said, scores, report, warnings, exitCode } = await scorePaths([logs]);
    expect(said).toEqual([
      ["Look. → Looking. Apples.", "Delegate. → Counted.", "Fail. → (error)", "Ramble. → One two three four five six."],
    ]);
    expect(scores.filter(({ outcome }) => outcome === "fail").map(({ turn }) => turn)).toEqual(["4"]);
    expect(report.arms.map(({ model }) => model)).toEqual(["claude-haiku-5-5"]);
    expect(warnings).toContain("is cut short");
    expect(warnings).not.toContain("not a conversation log");
    expect(exitCode).toBe(3);
  });

  test("count each reply once through a fork and a compaction", async () => {
    const { say, logs, files } = await host({ First: ["One."], Forked: ["Two."], After: ["Three."] });
    await say("First.");
    await say("Forked.", "--continue", "--fork-session");
    await say("/compact", "--continue");
    await say("After.", "--continue");
    expect(files().some((file) => readFileSync(file, "utf8").includes("compact_boundary"))).toBe(true);
    const { said, scores } = await scorePaths([logs]);
    expect(
      said
        .flat()
        .filter((turn) => !turn.includes("(scripted)"))
        .sort(),
    ).toEqual(["After. → Three.", "First. → One.", "Forked. → Two."]);
    expect(scores.map(({ turn }) => turn).sort()).toEqual(["1", "2", "3"]);
  });

  test("include what it prints with stream-json", async () => {
    const { say } = await host({ Hello: ["Hi there."] });
    const printed = await say("Hello.", "--output-format", "stream-json", "--verbose");
    expect((await scoreFiles({ "out.jsonl": printed })).scores).toMatchObject([{ outcome: "pass", value: "2" }]);
  });
});

describe("what only an interactive session writes", () => {
  const entry =
    (type) =>
    (uuid, parentUuid, content, more = {}) => ({
      type,
      uuid,
      parentUuid,
      sessionId: "s",
      message: { role: type, content, ...(type === "assistant" && { id: uuid, model: "m" }) },
      ...more,
    });
  const [typed, replied] = [entry("user"), entry("assistant")];

  test("a session in which every call failed is an error, or is warned of where it names no model", async () => {
    const failed = (...start) => [
      ...start,
      typed("3", null, "B?"),
      replied("4", "3", "529", { isApiErrorMessage: true }),
    ];
    const score = (log) =>
      scoreFiles({
        "a.jsonl": jsonLines(typed("1", null, "A?"), replied("2", "1", "A.")),
        "b.jsonl": jsonLines(...log),
      });
    const named = await score(failed({ type: "system", subtype: "init", uuid: "0", session_id: "s", model: "m" }));
    expect([named.said, named.exitCode, named.report.arms.length]).toEqual([[["A? → A."], ["B? → (error)"]], 3, 1]);
    expect((await score(failed())).warnings).toContain("every call failed");
  });

  test("a rewound turn is left out, with a warning", async () => {
    const { said, warnings } = await scoreRecords([
      typed("1", null, "A?"),
      replied("2", "1", "A."),
      typed("3", "2", "Undone?"),
      replied("4", "3", "Undone."),
      typed("5", "2", "B?"),
      replied("6", "5", "B."),
    ]);
    expect(said).toEqual([["A? → A.", "B? → B."]]);
    expect(warnings).toContain("1 turn that a rewind undid");
  });

  test.each([
    ["with", { uuid: "q", parentUuid: "3" }, "q"],
    ["without", {}, "3"],
  ])("what is typed while the model works is a turn, %s an id", async (_name, links, parent) => {
    const queued = (commandMode, prompt) => ({
      type: "attachment",
      attachment: { type: "queued_command", commandMode, prompt },
    });
    const { said, warnings } = await scoreRecords([
      typed("1", null, "Test."),
      replied("2", "1", [
        { type: "text", text: "Running." },
        { type: "tool_use", id: "t", name: "Bash", input: {} },
      ]),
      typed("3", "2", [{ type: "tool_result", tool_use_id: "t", content: "ok" }]),
      queued("task-notification", "Done."),
      { ...queued("prompt", "Port?"), ...links },
      replied("4", parent, "443."),
    ]);
    expect([said, warnings]).toEqual([[["Test. → Running.", "Port? → 443."]], ""]);
  });

  test("a background task's notice is not the user's turn", async () => {
    const { said } = await scoreRecords([
      typed("1", null, "Build."),
      replied("2", "1", "Started."),
      typed("3", "2", "<task-notification>\n<status>completed</status>\n</task-notification>"),
      replied("4", "3", "Built."),
      typed("5", "4", "Next?"),
      replied("6", "5", "Deploy."),
    ]);
    expect(said).toEqual([["Build. → Started. Built.", "Next? → Deploy."]]);
  });

  test("the host's own messages are no turns, and a command is one only if the model answered it", async () => {
    const { said } = await scoreRecords([
      { type: "summary", summary: "A title", leafUuid: "9" },
      typed("1", null, "Caveat: local commands follow.", { isMeta: true }),
      typed("2", "1", "<command-name>/model</command-name>"),
      typed("3", "2", "<local-command-stdout>Set.</local-command-stdout>"),
      typed(
        "4",
        "3",
        "<command-message>review</command-message><command-name>/review</command-name><command-args>12</command-args>",
      ),
      replied("5", "4", "Fine."),
      typed("6", "5", "[Request interrupted by user]"),
      typed("7", "6", "<system-reminder>\nToday is Monday.\n</system-reminder>\n\nThanks?"),
      replied("8", "7", "Welcome."),
      typed("9", "8", "Aside?", { isSidechain: true }),
    ]);
    expect(said).toEqual([["/review 12 → Fine.", "Thanks? → Welcome."]]);
  });
});
