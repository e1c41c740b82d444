import { fingerprint } from "../core/hash.js";
import { isObject, type JsonObject } from "../core/json.js";
import { remembered } from "../core/memo.js";
import { type ToolSpec, type Turn, toolCallsIn } from "../core/transcript.js";
import { pairCalls } from "./history.js";

export interface Answered {
  name: string;
  input: JsonObject;
  result: string;
}

export function answeredIn({ messages }: Turn): Answered[] {
  return [...pairCalls(messages).answered].map(([{ name, input }, { content }]) => ({
    name,
    input: isObject(input) ? input : { input },
    result: content,
  }));
}

/** What a set of logs shows of its tools: the arguments that each was given, and what it returned. */
export class SeenTools {
  private readonly tools = new Map<string, { properties: Map<string, Set<string>>; results: Set<string> }>();

  add(turn: Turn): void {
    for (const { name, input } of toolCallsIn(turn.messages)) {
      const { properties } = remembered(this.tools, name, () => ({ properties: new Map(), results: new Set() }));
      for (const [key, value] of Object.entries(isObject(input) ? input : { input }))
        remembered(properties, key, () => new Set()).add(Array.isArray(value) ? "array" : typeof value);
    }
    for (const { name, result } of answeredIn(turn)) {
      const results = this.tools.get(name)?.results;
      if (results && results.size < 2) results.add(result);
    }
  }

  /** Definitions for a log that has none. */
  get specs(): ToolSpec[] {
    const schemaOf = ([type, other]: Set<string>): object =>
      other ? {} : type === "array" ? { type, items: {} } : { type };
    return [...this.tools].map(([name, { properties }]) => ({
      name,
      description: "",
      input: {
        type: "object",
        properties: Object.fromEntries([...properties].map(([key, types]) => [key, schemaOf(types)])),
      },
    }));
  }

  /**
   * A task's `toolResults`: each logged result, for a call with the same arguments. A tool that never returned anything
   * else gives its result to any call, unless it `answersItself`.
   */
  resultsFor(
    calls: readonly Answered[],
    offered: readonly ToolSpec[],
    answersItself: (name: string) => boolean,
  ): JsonObject {
    const entries = offered.flatMap(({ name, input: { properties } }) => {
      const [only, other] = this.tools.get(name)?.results ?? [];
      if (only !== undefined && other === undefined && !answersItself(name)) return [[name, only]];
      const known = Object.keys(isObject(properties) ? properties : {});
      const results = new Map<string, { when?: JsonObject; result: string }>();
      for (const { input, result } of calls.filter((call) => call.name === name)) {
        const given = Object.entries(input).filter(([key]) => known.length === 0 || known.includes(key));
        const when = given.length > 0 ? Object.fromEntries(given) : undefined;
        remembered(results, fingerprint([when]), () => ({ when, result }));
      }
      // The first that fits is used, so those that ask for more come first.
      const size = ({ when = {} }: { when?: JsonObject }): number => Object.keys(when).length;
      return results.size > 0 ? [[name, { results: [...results.values()].sort((a, b) => size(b) - size(a)) }]] : [];
    });
    return Object.fromEntries(entries);
  }
}
