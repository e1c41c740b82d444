import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ONE_THREAD, openLocal, SMALL_MODEL } from "../support/local-model.js";
import { makeProject } from "../support/project.js";
import { tinyModel } from "../support/tiny-model.js";

const WEIGHTS = "model.safetensors";

/** A hub on loopback. `fault` may answer a request for weights itself, and says so by returning true. */
async function startHub(files, { fault = (_exchange) => false, ranges = true, listing = true } = {}) {
  const requests = [];
  const server = createServer((request, response) => {
    if (request.url.startsWith("/api/")) {
      const siblings = Object.keys(files).map((rfilename) => ({ rfilename }));
      return response.writeHead(listing ? 200 : 404).end(listing ? JSON.stringify({ siblings }) : "");
    }
    const [, revision, name] = /\/resolve\/([^/]+)\/(.+)$/.exec(request.url);
    requests.push({ name, revision, ...request.headers });
    const whole = files[name];
    if (!whole) return response.writeHead(404).end();
    const start = ranges ? Number(/\d+/.exec(request.headers.range ?? "0")) : 0;
    const body = whole.subarray(start);
    const range = start > 0 && { "content-range": `bytes ${start}-${whole.length - 1}/${whole.length}` };
    const etag = `"${whole.subarray(-16).toString("hex")}"`;
    const head = () => response.writeHead(range ? 206 : 200, { "content-length": body.length, etag, ...range });
    const sendPart = (then?) => head().write(body.subarray(0, 20_000), then);
    const count = requests.filter((seen) => seen.name === name).length;
    if (name.endsWith(".json") || !fault({ response, count, sendPart })) head().end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close().closeAllConnections());

  const project = makeProject();
  const url = `http://127.0.0.1:${server.address().port}`;
  const env = { ...ONE_THREAD, HF_ENDPOINT: `${url}/`, PROMPTSTAT_MODELS_DIR: project.path("models") };
  return {
    url,
    env,
    project,
    requests,
    asked: (name) => requests.filter((request) => request.name === name),
    stored: () => readdirSync(project.path("models/acme/tiny/main")),
    open: (name = "acme/tiny", more = {}, options = {}) =>
      openLocal(name, { temperature: 0 }, { env: { ...env, ...more }, ...options }),
  };
}

/** The GGUF file that a folder of these files converts to. */
async function converted(files) {
  const project = makeProject(files);
  const env = { ...ONE_THREAD, PROMPTSTAT_MODELS_DIR: project.path("models") };
  await (await openLocal(project.dir, {}, { env })).prepare();
  expect(existsSync(project.path(WEIGHTS))).toBe(true);
  const [name] = readdirSync(project.path("models/.converted"));
  return readFileSync(project.path(`models/.converted/${name}`));
}

async function expectWhole(hub, files = tinyModel()) {
  expect(hub.stored()).toEqual(["model.gguf"]);
  expect(readFileSync(hub.project.path("models/acme/tiny/main/model.gguf")).equals(await converted(files))).toBe(true);
}

const stallFirst = ({ count, sendPart }) => count === 1 && (sendPart() || true);
const cutFirst = ({ count, response, sendPart }) =>
  count === 1 && (sendPart(() => setTimeout(() => response.destroy(), 200)) || true);

describe("downloading", () => {
  test("a model is fetched once, with progress and the token, and only its GGUF file is kept", async () => {
    const files = tinyModel();
    const hub = await startHub(files, { listing: false });
    const { prepare, events } = await hub.open("acme/tiny", { HF_TOKEN: " hf_test\n" });
    await prepare();
    const size = files[WEIGHTS].length;
    expect(events).toContainEqual({ activity: "Downloading acme/tiny", done: size, total: size });
    expect(hub.asked(WEIGHTS)).toMatchObject([{ authorization: "Bearer hf_test" }]);
    await expectWhole(hub);

    hub.requests.length = 0;
    await (await hub.open()).prepare();
    expect(hub.requests).toEqual([]);
  });

  test("models go under XDG_CACHE_HOME", async () => {
    const hub = await startHub(tinyModel());
    await (await hub.open("acme/tiny@v2", { PROMPTSTAT_MODELS_DIR: "", XDG_CACHE_HOME: hub.project.dir })).prepare();
    expect(readdirSync(hub.project.path("promptstat/models/acme/tiny/v2"))).toEqual(["model.gguf"]);
    expect(hub.asked(WEIGHTS)).toMatchObject([{ revision: "v2" }]);
  });

  test.each([
    ["a cut connection", { fault: cutFirst }],
    ["a server that falls silent", { fault: stallFirst }],
    ["a server that ignores Range", { fault: cutFirst, ranges: false }],
  ])("%s is resumed", async (_, options) => {
    const hub = await startHub(tinyModel(), options);
    await (await hub.open("acme/tiny", {}, { timeoutMs: 1500 })).prepare();
    expect(hub.asked(WEIGHTS).map(({ range }) => range)).toEqual([undefined, "bytes=20000-"]);
    await expectWhole(hub);
  });

  test("an interrupted download is not joined to a file that has since changed", async () => {
    const files = tinyModel();
    const hub = await startHub(files, { fault: stallFirst });
    const interrupt = new AbortController();
    const first = await hub.open("acme/tiny", {}, { onActivity: ({ done }) => done && interrupt.abort() });
    await expect(first.prepare(interrupt.signal)).rejects.toMatchObject({ name: "AbortError" });
    expect(hub.stored()).toEqual(["model.gguf.unfinished"]);

    Object.assign(files, tinyModel({ seed: 2 }));
    await (await hub.open()).prepare();
    await expectWhole(hub, files);
  });

  test("two runs that start at once download it once", async () => {
    const hub = await startHub(tinyModel(), { fault: cutFirst });
    const suite = {
      models: ["local:acme/tiny"],
      rules: [{ id: "short", check: "words", max: 5 }],
      tasks: [{ id: "a", prompt: "a" }],
    };
    const projects = [1, 2].map(() => makeProject({ "suite.json": suite }, hub.env));
    const results = await Promise.all(projects.map((project) => project.cli("run", "suite.json")));
    expect(
      results.map(({ code }) => code),
      results[0].stderr,
    ).toEqual([0, 0]);
    expect(hub.asked(WEIGHTS).filter(({ range }) => !range)).toHaveLength(1);
    await expectWhole(hub);
  });

  test("Ctrl-C during a download exits 130, and the next run resumes it", async () => {
    const hub = await startHub(tinyModel(), { fault: stallFirst });
    const suite = {
      models: ["local:acme/tiny"],
      rules: [{ id: "short", check: "words", max: 5 }],
      tasks: [{ id: "a", prompt: "a" }],
    };
    const project = makeProject({ "suite.json": suite }, hub.env);
    const { child, finished } = project.start(["run", "suite.json"]);
    const part = hub.project.path(`models/acme/tiny/main/model.gguf.unfinished/${WEIGHTS}.part`);
    await vi.waitFor(() => expect(readFileSync(part)).toHaveLength(20_000), 60_000);
    child.kill("SIGINT");
    expect((await finished).code).toBe(130);

    expect((await project.cli("run", "suite.json")).code).toBe(0);
    expect(hub.asked(WEIGHTS).at(-1).range).toBe("bytes=20000-");
  });

  test("a pinned model with the wrong checksum is discarded", async () => {
    const hub = await startHub(tinyModel());
    await expect((await hub.open(SMALL_MODEL)).prepare()).rejects.toThrow("wrong checksum");
    expect(hub.asked(WEIGHTS)).toMatchObject([{ revision: expect.stringMatching(/^[0-9a-f]{40}$/) }]);
    expect(readdirSync(hub.project.path("models"), { recursive: true }).join()).not.toContain(WEIGHTS);
  });

  test.each([
    [503, 3, "setup", "Run the command again to resume"],
    [401, 1, "unknown-model", "set HF_TOKEN"],
  ])("HTTP %i is asked %i times, and explained", async (status, times, kind, advice) => {
    const hub = await startHub(tinyModel(), { fault: ({ response }) => response.writeHead(status).end() });
    await expect((await hub.open()).prepare()).rejects.toMatchObject({
      kind,
      message: expect.stringContaining(advice),
    });
    expect(hub.asked(WEIGHTS)).toHaveLength(times);
  });

  test("the token does not follow a redirect to another server", async () => {
    const store = await startHub(tinyModel());
    const location = `${store.url}/acme/tiny/resolve/main/${WEIGHTS}`;
    const hub = await startHub(tinyModel(), { fault: ({ response }) => response.writeHead(302, { location }).end() });
    await (await hub.open("acme/tiny", { HF_TOKEN: "hf_test" })).prepare();
    expect(store.requests.map(({ authorization }) => authorization)).toEqual([undefined]);
  });

  test("a GGUF file is taken by name, or chosen from its repository", async () => {
    const gguf = await converted(tinyModel());
    const hub = await startHub({ "tiny-F16.gguf": gguf, "tiny-Q4_K_M.gguf": gguf, "more/tiny-Q2_K.gguf": gguf });
    for (const name of ["acme/tiny/more/tiny-Q2_K.gguf", "acme/tiny"])
      expect((await (await hub.open(name)).ask("a")).usage.output).toBe(12);
    expect(hub.requests.map(({ name }) => name)).toEqual(["more/tiny-Q2_K.gguf", "tiny-Q4_K_M.gguf"]);
    await expect((await hub.open("acme/tiny/other.gguf")).prepare()).rejects.toThrow("has no file other.gguf");
  });
});

describe("converting", () => {
  test("BF16, F16 and F32 weights give the same file", async () => {
    const expected = await converted(tinyModel());
    for (const dtype of ["F16", "F32"]) expect((await converted(tinyModel({ dtype }))).equals(expected)).toBe(true);
  });

  test.each([
    ['its architecture is "qwen2"', tinyModel({ config: { model_type: "qwen2" } })],
    ["rope_scaling", tinyModel({ config: { rope_scaling: { rope_type: "llama3" } } })],
    ["layer_types.0", tinyModel({ config: { model_type: "granitemoehybrid", layer_types: ["mamba"] } })],
    ["its tokenizer is not SmolLM2's", { ...tinyModel(), "tokenizer.json": Buffer.from("{}") }],
    ["it has no chat template", tinyModel({ template: null })],
  ])("a model is refused before its weights are fetched: %s", async (cause, files) => {
    const hub = await startHub(files);
    const { message } = await (await hub.open()).prepare().catch((error) => error);
    expect(message).toContain(cause);
    expect(message).toContain("name its GGUF build");
    expect(hub.asked(WEIGHTS)).toEqual([]);
  });

  test("damaged weights are refused", async () => {
    const files = tinyModel();
    for (const weights of [files[WEIGHTS].subarray(0, -10), "version https://git-lfs.github.com/spec/v1\n", ""])
      await expect(converted({ ...files, [WEIGHTS]: weights })).rejects.toThrow("damaged, cut short");
  });
});

describe("a model on disk", () => {
  test("is known by its weights, not by its place", async () => {
    const [one, other] = [await converted(tinyModel()), await converted(tinyModel({ seed: 2 }))];
    const project = makeProject({ "a.gguf": one, "moved/b.gguf": one, "c.gguf": other });
    const servers = [];
    for (const name of ["a.gguf", "moved/b.gguf", "c.gguf"])
      servers.push((await openLocal(project.path(name))).provider.server);
    expect(servers[1]).toBe(servers[0]);
    expect(servers[2]).not.toBe(servers[0]);
  });

  test.each([
    ["./missing.gguf", "There is no model at"],
    ["./notes.gguf", "can't load"],
    ["smollm", "is not a path or a Hugging Face repository"],
    ["acme/../../tiny", "is not a path or a Hugging Face repository"],
  ])("local:%s exits 2", async (name, cause) => {
    const suite = { rules: [{ id: "short", check: "words", max: 5 }], tasks: [{ id: "a", prompt: "a" }] };
    const project = makeProject({ "suite.json": suite, "notes.gguf": "Not a model." }, { HF_ENDPOINT: "unusable" });
    const { code, stderr } = await project.cli("run", "suite.json", "--model", `local:${name}`);
    expect(stderr).toContain(cause);
    expect(code).toBe(2);
  });
});
