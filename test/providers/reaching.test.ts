import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import { connect } from "node:net";
import { createServer as createTlsServer } from "node:tls";
import { describe, expect, onTestFinished, test } from "vitest";
import { claudeObstacle, isolated } from "../support/claude-code.js";
import { openLocal } from "../support/local-model.js";
import { runInProcess, runModels, serveRaw, tasksFor } from "../support/models.js";
import { needsPeer } from "../support/peers.js";
import { makeProject } from "../support/project.js";
import { serve } from "../support/serve.js";

describe.each(["claude-haiku-5-5", "openai:mine"])("headers on %s", (id) => {
  test("are sent, and a secret one is stored nowhere, and is no part of the cache key", async () => {
    const server = await serve(({ lastUser, headers }) =>
      lastUser === "echo" ? { status: 400, message: `Bad ${headers["x-team"]}` } : "Yes.",
    );
    const model = (route) => ({ id, headers: { "X-Team": { env: "TEAM" }, "x-route": route } });
    const tasks = tasksFor({ fine: 0, echo: 0 });
    const run = await runInProcess(
      { models: [model("a"), { ...model("b"), label: "b" }], tasks },
      { ...server.env, TEAM: "hunter2-hunter2\n" },
      { write: true, out: makeProject().path("out") },
    );
    const fine = () => server.requests.filter(({ lastUser }) => lastUser === "fine");
    expect(
      fine()
        .map(({ headers }) => `${headers["x-team"]} ${headers["x-route"]}`)
        .sort(),
    ).toEqual(["hunter2-hunter2 a", "hunter2-hunter2 b"]);
    expect(run.first.echo.reason).toContain("Bad [redacted]");
    const written = [run.directory, run.project.dir].flatMap((dir) =>
      readdirSync(dir, { recursive: true, withFileTypes: true }),
    );
    for (const file of written.filter((entry) => entry.isFile()))
      expect(readFileSync(`${file.parentPath}/${file.name}`, "utf8")).not.toContain("hunter2");
    await run.again({ env: { ...server.env, TEAM: "another-secret" }, write: false, out: undefined });
    expect(fine()).toHaveLength(2);
  });

  test("can log in, and then the maker's key is not sent", async () => {
    const server = await serve({ key: "gateway-key" });
    const env = { ...server.env, OPENAI_API_KEY: "makers-key", ANTHROPIC_API_KEY: "makers-key", AZURE: "gateway-key" };
    const run = await runInProcess({ models: [{ id, headers: { "api-key": { env: "AZURE" } } }] }, env);
    expect([run.first.hi.reply, server.requests[0].headers.authorization]).toEqual(["OK.", undefined]);
    await expect(run.again({ env: { ...env, AZURE: "wrong" }, fresh: true })).rejects.toThrow(
      "Check the api-key header",
    );
  });

  test.each([
    [{ "x-team": { env: "UNSET" } }, "from UNSET, which is not set"],
    [{ "x-team": "a\nb" }, "on one line"],
    [{ "x team": "a" }, "can't be a header's name"],
    [{ "x-team": "a", "X-Team": "b" }, "given twice"],
    [{ "x-team": { env: "sk-pasted" } }, "must name an environment variable"],
  ])("%j is refused before any call", async (headers, message) => {
    const server = await serve();
    await expect(runInProcess({ models: [{ id, headers }] }, server.env)).rejects.toThrow(message);
    expect(server.requests).toEqual([]);
  });
});

test("a model that can't send headers refuses them", async () => {
  await expect(runInProcess({ models: [{ id: "local", headers: { a: "b" } }] }, {})).rejects.toThrow(
    "takes no headers",
  );
});

test("a judge's setting that has no effect gets a warning", async () => {
  const server = await serve(() => '{"evidence":"pass","verdict":"pass"}');
  const judge = { id: "claude-haiku-5-5", config: { top_p: 0.5 } };
  const rules = [{ id: "kind", check: "judge", rule: "It is kind." }];
  const { report } = await runInProcess({ models: ["openai:mine"], judge, rules }, server.env);
  expect(report.warnings).toContain("`config` has no effect on claude-haiku-5-5. Remove it.");
});

describe("headers on Claude Code", () => {
  needsPeer(claudeObstacle);

  test("are sent by the host", async () => {
    const server = await serve();
    const models = [{ id: "claude-code:claude-haiku-5-5", headers: { "x-team": { env: "TEAM" } } }];
    const run = await runModels({ models }, { ...isolated(server).env, TEAM: "hunter2-hunter2" });
    expect([run.code, server.requests[0].headers["x-team"]]).toEqual([0, "hunter2-hunter2"]);
  });
});

test("a key that spans workspaces stops the run and says which header it needs, for batches too", async () => {
  const server = await serve({ workspace: "wrkspc_1" });
  const suite = { models: ["claude-haiku-5-5"], repeats: 50 };
  await expect(runInProcess(suite, server.env, { concurrency: 1 })).rejects.toThrow(
    "headers: { anthropic-workspace-id",
  );
  expect(server.refused).toHaveLength(1);
  const headers = { "anthropic-workspace-id": "wrkspc_1", "anthropic-beta": "mine" };
  const reminders = { brief: { place: "system", clear: true, text: "Be brief." } };
  for (const batch of [false, true]) {
    expect(
      (await runInProcess({ models: [{ id: "claude-haiku-5-5", headers }], reminders }, server.env, { batch }))
        .exitCode,
    ).toBe(0);
    expect(server.requests.at(-1).headers["anthropic-beta"]).toMatch(/^mine,mid-conversation/);
  }
});

describe("Claude on a cloud", () => {
  // Each has its own login and address, so that no SDK looks for this machine's.
  const bedrock = (url) => ({ ANTHROPIC_BEDROCK_BASE_URL: url, AWS_BEARER_TOKEN_BEDROCK: "fake-key" });
  const signing = (url) => ({
    ANTHROPIC_BEDROCK_BASE_URL: url,
    AWS_ACCESS_KEY_ID: "fake-key",
    AWS_SECRET_ACCESS_KEY: "fake-secret",
  });
  const vertex = (url) => ({
    ANTHROPIC_VERTEX_BASE_URL: `${url}/v1`,
    ANTHROPIC_VERTEX_PROJECT_ID: "mine",
    CLOUDSDK_AUTH_ACCESS_TOKEN: "fake-key",
  });
  const foundry = (url) => ({ ANTHROPIC_FOUNDRY_BASE_URL: url, ANTHROPIC_FOUNDRY_API_KEY: "fake-key" });

  test.each([
    ["bedrock:global.anthropic.claude-sonnet-5-6", bedrock, 1],
    ["bedrock:us.anthropic.claude-haiku-4-5-20251001-v1:0", signing, 1.1],
    ["vertex:claude-sonnet-5-6", vertex, 1],
    ["vertex:claude-haiku-4-5@20251001", (url) => ({ ...vertex(url), CLOUD_ML_REGION: "us-east5" }), 1.1],
    ["foundry:claude-sonnet-5-6", foundry, 1],
  ])("%s holds a conversation, at its price", async (id, envOf, factor) => {
    const server = await serve({ key: "fake-key", reply: () => ({ thinking: "Hmm.", text: "Naïve 🙂" }) });
    const run = await runInProcess(
      { models: [id], tasks: [{ id: "talk", turns: ["One \ud83d", "Two."] }] },
      envOf(server.url),
    );
    expect(run.turns.talk.map(({ reply }) => reply)).toEqual(["Naïve 🙂", "Naïve 🙂"]);
    expect(run.report.arms[0].cost / server.bill.dollars).toBeCloseTo(factor, 6);
  });

  test("a judge on Bedrock is given its schema in the prompt", async () => {
    const reply = ({ system }) => (system?.includes("fits this schema") ? '{"evidence":"OK","verdict":"fail"}' : "OK.");
    const server = await serve({ key: "fake-key", reply });
    const judge = "bedrock:global.anthropic.claude-sonnet-5-6";
    const rules = [{ id: "kind", check: "judge", rule: "It is kind." }];
    const run = await runInProcess({ models: [judge], judge, rules }, bedrock(server.url));
    expect(run.first.hi.scores).toContainEqual(expect.objectContaining({ rule: "kind", outcome: "fail" }));
  });

  test("Foundry takes a token in a header", async () => {
    const server = await serve({ key: "entra-token" });
    const model = {
      id: "foundry:claude-sonnet-5-6",
      baseUrl: server.url,
      headers: { authorization: { env: "ENTRA" } },
    };
    expect((await runInProcess({ models: [model] }, { ENTRA: "Bearer entra-token" })).exitCode).toBe(0);
  });

  test.each([
    ["bedrock:global.anthropic.claude-sonnet-5-6", bedrock, { AWS_BEARER_TOKEN_BEDROCK: "wrong" }, "or your AWS login"],
    ["bedrock:claude-sonnet-5-6", bedrock, {}, "Check the model's name"],
    [{ id: "bedrock:us.anthropic.claude-haiku-4-5-20251001-v1:0", effort: "low" }, bedrock, {}, "no effort setting"],
    ["vertex:claude-sonnet-5-6", vertex, { ANTHROPIC_VERTEX_PROJECT_ID: "" }, "Check ANTHROPIC_VERTEX_PROJECT_ID"],
    ["foundry:claude-sonnet-5-6", foundry, { ANTHROPIC_FOUNDRY_API_KEY: "" }, "Set ANTHROPIC_FOUNDRY_API_KEY"],
    ["foundry:claude-sonnet-5-6", foundry, { ANTHROPIC_FOUNDRY_BASE_URL: "" }, "Set ANTHROPIC_FOUNDRY_RESOURCE"],
  ])("%j says what is wrong (%#)", async (model, envOf, changed, message) => {
    const server = await serve({ key: "fake-key" });
    await expect(runInProcess({ models: [model] }, { ...envOf(server.url), ...changed })).rejects.toThrow(message);
  });
});

describe("proxies", () => {
  async function listen(server) {
    const sockets = [];
    await once(
      server.on("connection", (socket) => sockets.push(socket.on("error", () => {}))).listen(0, "127.0.0.1"),
      "listening",
    );
    onTestFinished(() => {
      server.close();
      for (const socket of sockets) socket.destroy();
    });
    return server.address().port;
  }

  const splice = (socket, port) =>
    socket
      .on("error", () => {})
      .pipe(connect(Number(port), "127.0.0.1").on("error", () => {}))
      .pipe(socket);

  /** It reaches nothing but loopback, and wants the login me:p@ss. */
  async function startProxy() {
    const seen = [];
    const admits = ({ method, url, headers }) =>
      seen.push(`${method} ${url}`) && headers["proxy-authorization"] === `Basic ${btoa("me:p@ss")}`;
    const server = createServer((request, response) => {
      if (!admits(request)) return response.writeHead(407).end();
      const { port, pathname: path } = new URL(request.url);
      const { method, headers } = request;
      request.pipe(
        forward({ host: "127.0.0.1", port, path, method, headers }, (answer) =>
          answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
        ),
      );
    }).on("connect", (request, socket) => {
      if (!admits(request)) return socket.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      splice(socket, request.url.split(":")[1]);
    });
    const host = `127.0.0.1:${await listen(server)}`;
    return { seen, host, url: `http://me:p%40ss@${host}` };
  }

  test.skipIf(spawnSync("openssl", ["version"]).error)(
    "HTTPS goes through one tunnel for each model's server, whose certificate is checked",
    async () => {
      const { dir, path, read } = makeProject();
      const subject = "-subj /CN=localhost -addext subjectAltName=DNS:localhost";
      spawnSync(
        "openssl",
        `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert ${subject}`.split(" "),
        { cwd: dir },
      );
      const [server, proxy] = [await serve(), await startProxy()];
      const port = await listen(
        createTlsServer({ key: read("key"), cert: read("cert") }, (socket) => splice(socket, new URL(server.url).port)),
      );
      const base = `https://localhost:${port}`;
      const env = {
        ...server.env,
        ANTHROPIC_BASE_URL: base,
        OPENAI_BASE_URL: `${base}/v1`,
        https_proxy: "",
        HTTPS_PROXY: proxy.url,
        no_proxy: "",
        NO_PROXY: "",
      };
      const suite = { models: ["claude-haiku-5-5", "openai:mine"], repeats: 3 };
      const run = await runModels(
        suite,
        { ...env, NODE_EXTRA_CA_CERTS: path("cert") },
        { args: ["--concurrency", "1"] },
      );
      expect([run.code, server.requests.length, proxy.seen]).toEqual([0, 6, [`CONNECT localhost:${port}`]]);
      expect(server.requests[0].headers["proxy-authorization"]).toBeUndefined();
      await expect(runInProcess(suite, env)).rejects.toThrow("NODE_EXTRA_CA_CERTS");
      await expect(runInProcess(suite, { ...env, HTTPS_PROXY: proxy.host })).rejects.toThrow(
        /The proxy .* answered 407/,
      );
    },
  );

  test.each([
    ["", true],
    ["example.com, 127.0.0.1", false],
    ["*", false],
    ["127.0.0.0/8", false],
    ["10.0.0.0/8,127.0.0.0/99,27.0.0.1,::1", true],
    ["127.0.0.1:PORT", false],
    ["127.0.0.1:1", true],
  ])("with NO_PROXY=%s, the proxy is used: %s", async (list, isUsed) => {
    const [server, proxy] = [await serve(), await startProxy()];
    const env = { ...server.env, http_proxy: proxy.url, NO_PROXY: list.replace("PORT", new URL(server.url).port) };
    expect((await runInProcess({ models: ["openai:mine"] }, env)).exitCode).toBe(0);
    expect(proxy.seen).toEqual(isUsed ? [`POST ${server.url}/v1/chat/completions`] : []);
  });

  test("an interrupted run leaves no tunnel waiting", async () => {
    const stop = new AbortController();
    let closed;
    const silent = createServer().on("connect", (_, socket) => {
      closed = once(socket.resume(), "end");
      stop.abort();
    });
    const host = `127.0.0.1:${await listen(silent)}`;
    const env = { OPENAI_BASE_URL: `https://${host}`, HTTPS_PROXY: host };
    expect((await runInProcess({ models: ["openai:mine"] }, env, { signal: stop.signal })).exitCode).toBe(130);
    await closed;
  });

  test("a download goes through it, and a redirect to another server is followed without the token", async () => {
    const proxy = await startProxy();
    const tokens = [];
    const store = await serveRaw(
      ({ headers }, response) => tokens.push(headers.authorization) && response.writeHead(403).end(),
    );
    const hub = await serveRaw(({ url }, response) => response.writeHead(302, { location: store + url }).end());
    const env = {
      HF_ENDPOINT: hub,
      HF_TOKEN: "hf_secret",
      HTTP_PROXY: proxy.url,
      PROMPTSTAT_MODELS_DIR: makeProject().dir,
    };
    await expect((await openLocal("acme/tiny", {}, { env })).prepare()).rejects.toThrow("HTTP 403");
    expect(new Set(tokens)).toEqual(new Set([undefined]));
    expect(proxy.seen).toHaveLength(2 * tokens.length);
  });
});

test.each([
  [
    "an error in a timer",
    "setTimeout(() => { throw new Error('late'); }); return new Promise((done) => setTimeout(done, 500, true));",
  ],
  [
    "a stray rejection",
    "Promise.reject(new RangeError('Out of memory')); return new Promise((done) => setTimeout(done, 500, true));",
  ],
  ["an exit of its own", "process.exit(0);"],
])("a check that crashes the run with %s gives exit 3", async (_, body) => {
  const server = await serve();
  const files = { "crash.mjs": `export default () => { ${body} };` };
  const rules = [{ id: "crash", check: "custom", file: "crash.mjs" }];
  expect((await runModels({ models: ["openai:mine"], rules }, server.env, { files })).code).toBe(3);
});
