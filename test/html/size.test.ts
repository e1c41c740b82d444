import { expect, test } from "vitest";
import { filler, scoreMany } from "./large.js";

const TEN_MB = 10_000_000;

function dataIn(html, id) {
  const start = html.indexOf(">", html.indexOf(`id="${id}-data"`)) + 1;
  return JSON.parse(html.slice(start, html.indexOf("</script>", start)));
}

/** Each conversation that the page holds, as in "t7 new". */
function keptIn(html) {
  const { arms, conversations } = dataIn(html, "evidence");
  return conversations.map(({ task, arm }) => `${task} ${arms[arm].variant}`);
}

test("10,000 replies of 600 bytes all fit in under 10 MB", async () => {
  const { html } = await scoreMany(5000, (task, variant) => filler(task, variant, 600));
  expect(Buffer.byteLength(html)).toBeLessThan(TEN_MB);
  expect(keptIn(html)).toHaveLength(10_000);
  expect(dataIn(html, "evidence").leftOut).toEqual({ all: 0, failing: 0 });
});

test("past 10 MB it keeps every figure, every failure, and the other arm's reply beside it", async () => {
  const fails = (task) => task % 10 === 9;
  const { html, report } = await scoreMany(
    1000,
    (task, variant) => (variant === "new" && fails(task) ? "Great question. " : "") + filler(task, variant, 10_000),
  );
  expect(Buffer.byteLength(html)).toBeLessThan(TEN_MB);
  expect(Buffer.byteLength(html)).toBeGreaterThan(0.9 * TEN_MB);

  const kept = keptIn(html);
  const failing = Array.from({ length: 1000 }, (_, task) => task).filter(fails);
  expect(kept).toEqual(expect.arrayContaining(failing.flatMap((task) => [`t${task} old`, `t${task} new`])));
  expect(dataIn(html, "evidence")).toMatchObject({
    seen: { all: 2000, failing: 100 },
    leftOut: { all: 2000 - kept.length, failing: 0 },
  });
  expect(dataIn(html, "figures").report).toEqual({ ...report, arms: report.arms.map(({ tasks: _, ...arm }) => arm) });
});

test("where failures alone overflow, a rare one that comes last is still kept", async () => {
  const { html } = await scoreMany(
    600,
    (task, variant) => `${task === 599 ? "🎉" : "Great question."} ${filler(task, variant, 15_000)}`,
  );
  const kept = keptIn(html);
  expect(kept).toEqual(expect.arrayContaining(["t599 old", "t599 new"]));
  expect(dataIn(html, "evidence").leftOut).toEqual({ all: 1200 - kept.length, failing: 1200 - kept.length });
  expect(kept.length).toBeLessThan(1200);
});

test("text that grows when it is escaped does not break the limit", async () => {
  const { html } = await scoreMany(100, (task, variant) => `${task} ${variant} é${"\u0001".repeat(15_000)} < 2`);
  expect(Buffer.byteLength(html)).toBeLessThan(TEN_MB);
  expect(keptIn(html).length).toBeGreaterThan(90);
});
