import type { Runtime, Session } from "node:inspector";
import { createRequire } from "node:module";
import { isAbsolute } from "node:path";
import { fileURLToPath } from "node:url";

// A debugger session within this process. It opens no port.

const SHELF = "promptstat.inspect";

export type Scope = Record<string, unknown>;

interface Inspected {
  /** Where a function is written. Undefined for Node's own. */
  file?: string;
  /** From the innermost, without the global one. */
  scopes: Scope[];
  /** Private fields, and what a bound function, a proxy or a promise holds. */
  hidden: unknown[];
}

const HIDDEN = /^\[\[(?:TargetFunction|BoundThis|BoundArgs|Target|Handler|PromiseResult)]]$/;
const scriptUrls = new Map<string, string>();
const shelf: { value?: unknown } = {};
let session: Session | undefined;
let shelfId: string | undefined;

/** A session within one thread answers before `post` returns. */
function post<Result>(method: string, parameters: object = {}): Result {
  if (!session) {
    const inspector: typeof import("node:inspector") = createRequire(import.meta.url)("node:inspector");
    session = new inspector.Session();
    session.connect();
    session.on("Debugger.scriptParsed", ({ params }) => scriptUrls.set(params.scriptId, params.url));
  }
  let answer: object | undefined;
  session.post(method, parameters, (error, result) => {
    answer = error ? undefined : result;
  });
  if (!answer) throw new Error(`The inspector did not answer ${method}.`);
  return answer as Result;
}

/** The inspector speaks of values by id, so they go to and fro by way of an object that both sides know. */
function onShelf(functionDeclaration: string, objectId?: string): string | undefined {
  if (!shelfId) {
    Reflect.set(globalThis, Symbol.for(SHELF), shelf);
    const expression = `globalThis[Symbol.for("${SHELF}")]`;
    shelfId = post<Runtime.EvaluateReturnType>("Runtime.evaluate", { expression }).result.objectId;
    Reflect.deleteProperty(globalThis, Symbol.for(SHELF));
  }
  const call = { objectId: shelfId, objectGroup: SHELF, functionDeclaration, arguments: [{ objectId }] };
  return post<Runtime.CallFunctionOnReturnType>("Runtime.callFunctionOn", call).result.objectId;
}

function valueBehind(remote: Runtime.RemoteObject | undefined): unknown {
  if (!remote?.objectId) return remote?.value ?? remote?.description;
  onShelf("function (value) { this.value = value; }", remote.objectId);
  return shelf.value;
}

/** What the engine knows of a value, and the language does not show. */
export function inspect(value: object): Inspected {
  shelf.value = value;
  const objectId = onShelf("function () { return this.value; }");
  const { internalProperties = [], privateProperties = [] } = post<
    Partial<Record<"internalProperties" | "privateProperties", Runtime.InternalPropertyDescriptor[]>>
  >("Runtime.getProperties", { objectId, ownProperties: true });
  const internal = (wanted: string): Runtime.RemoteObject | undefined =>
    internalProperties.find(({ name }) => name === wanted)?.value;
  const scopes = (valueBehind(internal("[[Scopes]]")) ?? []) as { description: string; object: Scope }[];
  const hidden = [...internalProperties.filter(({ name }) => HIDDEN.test(name)), ...privateProperties];
  const inspected = {
    file: fileOfScript(internal("[[FunctionLocation]]")?.value?.scriptId),
    scopes: Array.from(scopes)
      .filter(({ description }) => description !== "Global")
      .map(({ object }) => object),
    hidden: hidden.map((property) => valueBehind(property.value)),
  };
  shelf.value = undefined;
  post("Runtime.releaseObjectGroup", { objectGroup: SHELF });
  return inspected;
}

function fileOfScript(id: string | undefined): string | undefined {
  if (id === undefined) return undefined;
  // The debugger lists every script as it starts. Left on, it would slow the run.
  if (!scriptUrls.has(id)) for (const method of ["Debugger.enable", "Debugger.disable"]) post(method);
  const url = scriptUrls.get(id) ?? "";
  if (url.startsWith("node:")) return undefined;
  return url.startsWith("file:") ? fileURLToPath(url) : isAbsolute(url) ? url : "";
}
