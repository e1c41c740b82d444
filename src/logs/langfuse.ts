import { compareText } from "../core/format.js";
import { isObject, type JsonObject } from "../core/json.js";
import { remembered } from "../core/memo.js";
import type { Usage } from "../core/model.js";
import { isApiData, unwrapped } from "./responses.js";
import { conversationOf, conversationsOf, type Exchanged, readExchanged, type ShapeContext } from "./shapes.js";
import { unreadReply } from "./stops.js";
import { BadRecord, type FoundInFile, quoted, textOrNothing } from "./types.js";

const OBSERVATION = /^(GENERATION|SPAN|EVENT|AGENT|TOOL|CHAIN|RETRIEVER|EVALUATOR|EMBEDDING|GUARDRAIL)$/;

/** The API and the UI write `traceId`, and the export to blob storage `trace_id`. */
function field(row: JsonObject, name: string): unknown {
  return row[name] ?? row[name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)] ?? undefined;
}

const textAt = (row: JsonObject, name: string): string | undefined => textOrNothing(field(row, name));

function kindOf(row: unknown): "generation" | "step" | "trace" | "score" | undefined {
  if (!isObject(row) || typeof row.id !== "string" || ["messages", "prompt", "response"].some((key) => key in row))
    return undefined;
  if (field(row, "dataType") !== undefined && "source" in row && "value" in row && !("output" in row)) return "score";
  if (typeof row.type === "string" && OBSERVATION.test(row.type) && (field(row, "traceId") ?? field(row, "startTime")))
    return row.type === "GENERATION" ? "generation" : "step";
  const marks = ["bookmarked", "htmlPath", "observations", "release", "public"];
  return "timestamp" in row && marks.some((key) => key in row) ? "trace" : undefined;
}

/** The rows of a record from Langfuse: one row, a page of the API, or a downloaded trace or session. */
export function langfuseRows(value: unknown): JsonObject[] | undefined {
  if (!isObject(value)) return undefined;
  const within = [value.data, value.trace, value.traces, value.observations]
    .flat()
    .flatMap((each) => langfuseRows(each) ?? []);
  const rows = kindOf(value) ? [value, ...within] : within;
  return rows.length > 0 ? rows : undefined;
}

interface Row {
  row: JsonObject;
  file: string;
  line: number;
}

interface Trace {
  /** The trace's own row, or else its outermost step. */
  whole?: Row;
  generations: Map<unknown, Row>;
}

/** Gathers rows from any number of files, since a trace and its generations are exported apart, and in any order. */
export class LangfuseRows {
  private readonly traces = new Map<unknown, Trace>();

  add(row: JsonObject, file: string, line: number): void {
    const kind = kindOf(row);
    if (kind === "score") return;
    const id = (kind !== "trace" && field(row, "traceId")) || row.id;
    const trace = remembered(this.traces, id, (): Trace => ({ generations: new Map() }));
    if (kind === "generation") trace.generations.set(row.id, { row, file, line });
    else if (kind === "trace" && (row.input || !trace.whole)) trace.whole = { row, file, line };
    else if (kind === "step" && row.type !== "TOOL" && !field(row, "parentObservationId") && !trace.whole?.row.input)
      trace.whole = { row, file, line };
  }

  /** A trace's generations are what the model said. Without them, its input and output are one turn of its session. */
  *finish(context: ShapeContext, onWarning: (message: string, file: string) => void): Generator<FoundInFile> {
    const generations = [...this.traces.values()].flatMap(({ whole, generations }) =>
      [...generations.values()].map((each) => ({ ...each, row: { trace: whole?.row, ...each.row } as JsonObject })),
    );
    const names = [...new Set(generations.flatMap(({ row }) => textOrNothing(row.name) ?? []))];
    if (names.length > 1 && generations[0])
      onWarning(
        `has generations of several names (${names.slice(0, 5).map(quoted).join(", ")}), which are all scored. Each has its name as a tag, for a rule's \`when\`.`,
        generations[0].file,
      );
    for (const { row, file, line } of inOrder(generations))
      for (const conversation of conversationsOf(readRow(row, context), context))
        yield { conversation, file, line, source: row };

    const sessions = new Map<unknown, Row[]>();
    const wholes = [...this.traces.values()].flatMap(
      ({ whole, generations }) => (generations.size === 0 && whole) || [],
    );
    for (const each of inOrder(wholes))
      remembered(sessions, textAt(each.row, "sessionId") ?? each, () => []).push(each);
    for (const rows of sessions.values()) yield* readSession(rows, context);
  }
}

function inOrder(rows: readonly Row[]): Row[] {
  const time = ({ row }: Row): string => (textAt(row, "startTime") ?? textAt(row, "timestamp") ?? "").replace(" ", "T");
  return rows.toSorted((a, b) => compareText(time(a), time(b)));
}

function* readSession(rows: readonly Row[], context: ShapeContext): Generator<FoundInFile> {
  const calls = rows.map(({ row, file, line }) => ({ ...readRow(row, context), place: { file, line, source: row } }));
  const [first] = calls;
  const repeatsPast = calls.some(({ history }) => history.some(({ message }) => message.role === "assistant"));
  if (first && calls.length > 1 && !repeatsPast) {
    const log = calls.flatMap(({ history, replies = [] }, index) => [
      ...history.filter(({ message }) => index === 0 || message.role !== "system"),
      ...(replies[0] ?? []),
    ]);
    yield { ...first.place, conversation: conversationOf(first.record, log, context) };
  } else
    for (const call of calls)
      for (const conversation of conversationsOf(call, context)) yield { ...call.place, conversation };
}

function readRow(row: JsonObject, { fields }: ShapeContext): Exchanged {
  const [prompt, version] = [textAt(row, "promptName"), field(row, "promptVersion")];
  const record = {
    model: textAt(row, "model") ?? textAt(row, "providedModelName"),
    variant: prompt && (typeof version === "number" ? `${prompt}-v${version}` : prompt),
    tags: [row.name, row.tags, field(row, "traceTags"), isObject(row.trace) && row.trace.tags].flat(),
  };
  const error = row.level === "ERROR" && (textAt(row, "statusMessage") ?? true);
  const input = withoutToolDefinitions(unwrapped(row.input, isObjectOrList) || undefined);
  const output = unwrapped(row.output, isObjectOrList) || undefined;
  try {
    if (!input && !output && !error && !fields.has("response"))
      throw new BadRecord("has no input or output. Export those columns too.");
    // Only a generation that was asked for JSON has it as its reply. Otherwise it is the application's own wrapper.
    const isJson = isObjectOrList(output) && !isApiData(output);
    const isAsked = /response_format|json_schema|json_object/.test(
      JSON.stringify([field(row, "modelParameters"), row.metadata]),
    );
    const response = isJson && isAsked ? JSON.stringify(output) : output;
    const asked = isObjectOrList(input) && !isApiData(input) ? JSON.stringify(input) : (input ?? "");
    const given = fields.has("prompt", "messages", "response", "system", "error") ? row : {};
    const read = readExchanged({ ...given, ...record, input: asked, output: response ?? null, error }, fields);
    const last = read.replies?.[0]?.at(-1);
    if (last && !last.reason) last.usage ??= usageOf(row);
    return read;
  } catch (problem) {
    if (!(problem instanceof BadRecord)) throw problem;
    const question = { message: { role: "user", content: JSON.stringify(input ?? row.id) } } as const;
    return {
      record,
      history: [question],
      replies: [[unreadReply(`a row that ${problem.message.replace(/^(?=message)/, "in ").replace(/\.$/, "")}`)]],
    };
  }
}

const isObjectOrList = (value: unknown): boolean => typeof value === "object" && value !== null;

/** Langfuse's LangChain handler adds each tool's definition to the messages. */
function withoutToolDefinitions(input: unknown): unknown {
  const isDefinition = (each: unknown): each is JsonObject =>
    isObject(each) &&
    each.role === "tool" &&
    !each.tool_call_id &&
    isObject(each.content) &&
    ("function" in each.content || "input_schema" in each.content);
  if (!Array.isArray(input) || !input.some(isDefinition)) return input;
  return {
    messages: input.filter((each) => !isDefinition(each)),
    tools: input.filter(isDefinition).map(({ content }) => content),
  };
}

function usageOf(row: JsonObject): Usage | undefined {
  const usage = field(row, "usageDetails") ?? row.usage;
  if (!isObject(usage) || usage.input === undefined) return undefined;
  const sum = (names: RegExp): number =>
    Object.entries(usage).reduce((total, [name, count]) => total + ((names.test(name) && Number(count)) || 0), 0);
  return {
    input: sum(/^input$/),
    output: sum(/^output($|_)/),
    cacheRead: sum(/cached|cache_read/),
    cacheWrite: sum(/cache_creation/),
  };
}
