import { checkReply } from "promptstat";
import { describe, expect, test } from "vitest";
import { makeProject } from "../support/project.js";

const outcome = async (reply, rule) => (await checkReply(reply, rule)).outcome;

describe("rates", () => {
  const text = `- The **cat** — the dog 🎉 ${"word ".repeat(46)}`;

  test.each([
    [{ check: "forbid", phrases: ["the", "the dog"] }, 4],
    [{ check: "emoji" }, 2],
    [{ check: "forbid-characters", characters: "—" }, 2],
    [{ check: "regex", pattern: "cat|dog" }, 4],
    [{ check: "markdown", element: "bold" }, 2],
    [{ check: "list-items" }, 2],
  ])("%j has its rate as its value, pass or fail", async (rule, value) => {
    const per = "100 words";
    expect(await checkReply(text, { ...rule, per, max: value })).toEqual({ outcome: "pass", value });
    expect(await checkReply(text, { ...rule, per, max: value - 0.5 })).toMatchObject({ outcome: "fail", value });
    expect(await checkReply(text, { ...rule, max: 9 })).toEqual({ outcome: "pass", value: value / 2 });
  });

  test("the evidence gives the count, the length and the first one too many", async () => {
    expect(await checkReply(text, { check: "forbid", phrases: ["the"], max: 2, per: "100 words" })).toMatchObject({
      evidence: '2 forbidden phrases in 50 words is 4 per 100 words, over the limit of 2: "the"',
      span: [16, 19],
    });
  });

  test("a reply with no words doesn't escape, and one that was cut off has no rate yet", async () => {
    const rule = { check: "emoji", max: 1, per: "100 words" };
    expect(await outcome("🎉", rule)).toBe("fail");
    expect(await outcome({ text: "🎉 and", status: "truncated" }, rule)).toBe("skipped");
  });

  test.each([
    [{ check: "emoji", max: 0.5 }, /whole number. For a rate/],
    [{ check: "emoji", per: 100 }, /100 words/],
    [{ check: "emoji", per: "0 words" }, /100 words/],
    [{ check: "regex", pattern: "a", per: "100 words" }, /needs a min or a max/],
    [{ check: "forbid", phrases: ["a"], at: "start", max: 1 }, /can't go with/],
  ])("%j is refused", (rule, message) => expect(checkReply("a", rule)).rejects.toThrow(message));
});

test.each([
  ["delve", "delves, delved, delving", "delver"],
  ["tapestry", "tapestries", "tape"],
  ["hop", "hops, hopped, hopping", "hoped, hoping"],
  ["dive into", "dives into, dove into, diving into", "divine into"],
  ["game-changer", "game-changers", "game"],
  ["the", "the", "thing, these"],
])("the inflections of %s", async (phrase, forms, others) => {
  const rule = { check: "forbid", phrases: [phrase], inflections: true };
  expect((await checkReply(forms, rule)).value).toBe(forms.split(",").length);
  expect(await outcome(others, rule)).toBe("pass");
});

test.each([
  ["¿Cómo reinicio el servidor?", "Tienes que abrir el panel y pulsar el botón rojo.", "pass"],
  ["¿Cómo reinicio el servidor?", "Open the panel and press the red button.", "fail"],
  ["How do I restart the server?", "Open the panel and press the red button.", "pass"],
  ["How do I restart the server?", "Ouvrez le panneau et appuyez sur le bouton rouge.", "fail"],
  ["サーバーを再起動するには？", "Open the panel and press the red button.", "fail"],
  [
    "Warum geht das nicht?\n```\nthe file was not found in the folder\n```",
    "Die Datei fehlt in diesem Ordner.",
    "pass",
  ],
  ["ok", "Open the panel and press the red button.", "skipped"],
])("the user's language: %j, %j", async (question, text, expected) => {
  expect(await outcome({ question, text }, { check: "language", is: "user" })).toBe(expected);
});

describe("a JSON Schema", () => {
  const schema = {
    type: "object",
    required: ["port"],
    additionalProperties: false,
    properties: { port: { $ref: "#/$defs/port" }, day: { type: "string", format: "date", "x-note": "any" } },
    $defs: { port: { type: "integer" } },
  };

  test.each([
    ['{"port": 443}', undefined],
    ['{"port": "443"}', 'the JSON at "/port" must be integer'],
    ['{"port": 1, "day": "soon"}', 'the JSON at "/day" must match format "date"'],
    ['{"port": 1, "host": "a"}', 'the JSON must not have additional properties: "host"'],
  ])("%s", async (text, evidence) => {
    const result = await checkReply(text, { check: "json", schema });
    expect([result.outcome, result.evidence]).toEqual([evidence ? "fail" : "pass", evidence]);
  });

  test("may be a file, of any draft that is read", async () => {
    const draft7 = { $schema: "http://json-schema.org/draft-07/schema#", items: [{ type: "string" }] };
    const project = makeProject({ "a.json": `\ufeff${JSON.stringify(draft7)}`, "b.json": "{ type: array }" });
    expect(await outcome('["a", 1]', { check: "json", schema: project.path("a.json") })).toBe("pass");
    expect(await outcome("[1]", { check: "json", schema: project.path("a.json") })).toBe("fail");
    await expect(checkReply("1", { check: "json", schema: project.path("b.json") })).rejects.toThrow(
      /b\.json.*not JSON/,
    );
  });

  test.each([
    [{ requierd: ["a"] }, /unknown keyword: "requierd"/],
    [{ type: "string", format: "emial" }, /unknown format "emial"/],
    [{ type: "text" }, /\/type must be/],
    [{ $ref: "other.json" }, /only point within/],
    [{ $async: true }, /\$async/],
    [{ $schema: "http://json-schema.org/draft-04/schema#" }, /must name one of/],
  ])("%j is refused", (schema, message) => expect(checkReply("1", { check: "json", schema })).rejects.toThrow(message));
});
