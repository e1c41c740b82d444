import { writeFileSync } from "node:fs";
import { compareReports, showTrial } from "promptstat";
import { describe, expect, it } from "vitest";
import { application } from "./application.js";

const png = (bytes, fill = 1) => Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), Buffer.alloc(bytes, fill)]);
const PICTURE = png(3000);
const TALL = Buffer.concat([png(4), Buffer.from("IHDR"), Buffer.from("0000050000001f41", "hex")]);
const DATA = PICTURE.toString("base64");
const tasks = [{ id: "receipt", turns: [{ user: "What is this?", images: ["receipt.jpg"] }, "And the total?"] }];

async function withPicture(suite, picture = PICTURE, files = {}) {
  const made = await application({ tasks, ...suite }, () => "A receipt.", files);
  writeFileSync(made.project.path("receipt.jpg"), picture);
  return made;
}

describe("a picture", () => {
  const url = `data:image/png;base64,${DATA}`;

  it.each([
    ["claude-haiku-5-5", { type: "image", source: { type: "base64", media_type: "image/png", data: DATA } }],
    ["openai:gpt-4o", { type: "image_url", image_url: { url } }],
    ["responses", { type: "input_image", image_url: url, detail: "auto" }],
  ])("goes to %s with its real type, and stays in the history", async (model, part) => {
    const isResponses = model === "responses";
    const { run, options } = await withPicture({ models: [isResponses ? "openai:gpt-4o" : model] });
    if (isResponses) options.env = { ...options.env, OPENAI_BASE_URL: `${options.env.OPENAI_BASE_URL}/responses` };
    const { sent } = await run();
    expect(sent.map(({ body }) => (body.messages ?? body.input)[0].content[0])).toEqual([part, part]);
  });

  it("goes to an application", async () => {
    const files = { "agent.js": "export default ({ messages }) => messages[0].images[0].data.slice(0, 8);" };
    const { byTask } = await (await withPicture({ models: ["app:./agent.js"] }, PICTURE, files)).run();
    expect(byTask.receipt.messages.at(-1).content).toBe(DATA.slice(0, 8));
  });

  it("is in the cache key and the task's hash, only named in transcripts, and once in the page", async () => {
    const { run, project } = await withPicture({ repeats: 3 });
    const first = await run();
    expect(project.read("out/transcripts.jsonl")).not.toContain(DATA.slice(0, 40));
    expect(JSON.stringify(showTrial(project.path("suite.json")))).not.toContain(DATA.slice(0, 40));
    expect(project.read("out/report.html").split(DATA)).toHaveLength(2);
    expect(project.read("out/report.html")).toContain("And the total?");
    expect((await run({ out: project.path("second") })).sent).toEqual([]);
    await compareReports([project.path("out"), project.path("second")], { out: project.path("compared") });
    expect(project.read("compared/report.html")).toContain(DATA);

    writeFileSync(project.path("receipt.jpg"), png(3000, 2));
    const edited = await run();
    expect(edited.sent).toHaveLength(6);
    expect(edited.lines[0].hashes.taskHash).not.toBe(first.lines[0].hashes.taskHash);
  });

  it("counts toward the cap by its tokens, and not its bytes", async () => {
    const models = [{ id: "claude-haiku-5-5", maxTokens: 10 }];
    const prices = { "claude-haiku-5-5": { input: 1, output: 1, cacheRead: 1, cacheWrite: 1 } };
    const { run } = await withPicture({ models, prices }, png(500_000));
    expect((await run({ maxCost: 0.002 })).sent).toEqual([]);
    expect((await run({ maxCost: 0.5 })).sent).toHaveLength(2);
  });

  it.each([
    [{ models: ["claude-haiku-5-5", "claude-code:claude-haiku-5-5"] }, PICTURE, "takes no pictures"],
    [{ models: ["claude-haiku-5-5", "local"] }, PICTURE, "takes no pictures"],
    [{}, png(4 * 1024 * 1024), "Scale it down"],
    [{ models: ["claude-haiku-5-5"] }, TALL, "over 8000 pixels a side"],
    [{}, Buffer.from("<svg/>"), "is not a PNG"],
    [{ tasks: [{ prompt: "Look.", images: "absent.png" }] }, PICTURE, "does not exist"],
    [{ tasks: [{ prompt: "Look.", images: Array(21).fill("receipt.jpg") }] }, PICTURE, "has 21 pictures"],
  ])("is refused before any call (%#)", async (suite, picture, cause) => {
    const { run, server } = await withPicture(suite, picture);
    await expect(run()).rejects.toThrow(cause);
    expect(server.requests).toEqual([]);
  });
});
