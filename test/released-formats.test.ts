/**
 * Each folder in `fixtures/released` holds what a release wrote, from a stand-in for a model. Never rewrite one: when a
 * format's version rises, add a folder.
 */
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { compareReports, mergeShards, readReport, runSuite, scoreConversations } from "promptstat";
import { describe, expect, test } from "vitest";
import { makeProject, repository } from "./support/project.js";

const released = join(repository, "test", "fixtures", "released");
const provider = () => ({ server: "stand-in", complete: () => Promise.reject(new Error("A call was made.")) });
const figures = ({ arms }) =>
  arms.map(({ variant, reminder, adherence, counts }) => [
    variant,
    reminder,
    adherence.rate,
    counts.passed,
    counts.failed,
  ]);

describe.each(readdirSync(released))("what version %s wrote", (version) => {
  function open() {
    const { dir, path } = makeProject();
    cpSync(join(released, version), dir, { recursive: true });
    return { path, out: path("out"), written: figures(readReport(path("report"))) };
  }

  test("its cache still answers its suite", async () => {
    const { path, out, written } = open();
    const { report, details } = await runSuite(path("suite.yaml"), { provider, out, cacheDir: path("cache") });
    expect(details.activity.calls).toBe(0);
    expect(figures(report)).toEqual(written);
  });

  test("its baseline still gates, and finds every arm unchanged", async () => {
    const { path, out } = open();
    const options = { provider, out, cacheDir: path("empty"), baseline: path("baseline.json") };
    const { report, exitCode } = await runSuite(path("suite.yaml"), options);
    expect([exitCode, report.arms.map(({ unchanged }) => unchanged)]).toEqual([0, [true, true, true, true]]);
  });

  test("its transcripts score, and compare with its report, as before", async () => {
    const { path, out, written } = open();
    const { report } = await scoreConversations([path("report/transcripts.jsonl")], path("suite.yaml"), { out });
    expect(figures(report)).toEqual(written);
    const compared = await compareReports([path("report"), out], { out: path("compared") });
    const overall = compared.report.comparisons.filter(({ metric }) => metric === "adherence");
    expect(overall.map(({ tasks, difference }) => [tasks, difference])).toEqual(Array(4).fill([2, 0]));
  });

  test("its shards still merge", async () => {
    const { path, out, written } = open();
    expect(figures((await mergeShards([path("shard-1"), path("shard-2")], { out })).report)).toEqual(written);
  });
});
