// The program of an application's process: it loads the application, and answers one turn at a time.
// Or it answers the calls to an earlier version's tools.

import { messageOf } from "../../core/errors.js";
import { compiled, pinnedSources } from "../../core/modules/compile.js";
import { ModuleLoader, type Wanted } from "../../core/modules/load.js";
import type { FromChild, Start, ToChild } from "./process.js";
import { askApp, describeError } from "./reply.js";
import { type ToolAnswer, ToolCalls } from "./tool-calls.js";
import type { App } from "./types.js";

const APPLICATION: Wanted = {
  kind: "function",
  example: '({ system, messages }) => "Hello"',
  fits: (value) => typeof value === "function",
  onlyDefault: true,
};
const SUITE: Wanted = { kind: "suite", example: "defineSuite({})", fits: Boolean, onlyDefault: true };

// The application must not find a channel: it may take one to mean that it runs under a supervisor.
const channel = process.send?.bind(process);
process.send = undefined;
const send = (message: FromChild | ToolAnswer, then = (): void => {}): void => void channel?.(message, then);
const die = (): void => void process.kill(process.pid, "SIGKILL");

let app: App;
let tools: ToolCalls;
let turn = new AbortController();

async function start({ file, path, sources, code }: Start): Promise<void> {
  for (const [name, source] of sources) pinnedSources.set(name, source);
  for (const [key, text] of code) compiled.set(key, text);
  const loader = new ModuleLoader();
  try {
    const exported = await loader.loading(() => loader.read(file, "default", path.length > 0 ? SUITE : APPLICATION));
    app = path.reduce((value, key) => Object(value)[key], exported) as App;
    send({ isReady: true });
  } catch (error) {
    send({ failure: messageOf(error), kind: "setup" }, die);
  }
}

process.on("message", async (message: ToChild) => {
  if ("start" in message) await start(message.start);
  else if ("abort" in message) turn.abort();
  else if ("tools" in message) tools = new ToolCalls(message.tools);
  else if ("tool" in message) send(await tools.answer(message.tool));
  else if ("abortTool" in message) tools.abort(message.abortTool);
  else {
    turn = new AbortController();
    send(await askApp(app, { ...message.request, signal: turn.signal }));
  }
});
process.on("uncaughtException", (error) => send({ failure: `crashed${describeError(error)}`, isDying: true }, die));
process.on("disconnect", die);
// Ctrl-C reaches the whole group of processes. The run decides what becomes of this one.
process.on("SIGINT", () => {});
