import { isObject, type JsonObject } from "../core/json.js";
import { firstOf, type Logged, quoted, textOrNothing } from "./types.js";

const STOP_KEYS = ["finish_reason", "stop_reason", "finishReason", "stopReason", "done_reason"];

/** Each service's words for why a reply ended, in lower case and without separators. */
const STOPS: [Logged["stop"], string][] = [
  [undefined, "stop endturn end stopsequence stopped eos eostoken endoftext complete completed finished normal"],
  [undefined, "tooluse toolcall toolcalls functioncall pauseturn compaction"],
  [undefined, "none null unknown unspecified finishreasonunspecified"],
  ["truncated", "length maxtokens maxoutputtokens maxlength modellength modelcontextwindowexceeded incomplete"],
  ["refused", "refusal contentfilter contentfiltered guardrailintervened safety recitation blocklist"],
  ["refused", "prohibitedcontent spii sensitive"],
  ["error", "error failed timeout abort aborted cancelled canceled insufficientsystemresource malformedfunctioncall"],
  ["error", "inprogress queued"],
];
const STOP_BY_WORD = new Map(STOPS.flatMap(([stop, words]) => words.split(" ").map((word) => [word, stop] as const)));

const plain = (word: string): string => word.toLowerCase().replace(/[\s_-]/g, "");

/** How a message, or the response around it, says that it ended. */
export function stopOf(raw: JsonObject): Pick<Logged, "stop" | "unread"> {
  const word = STOP_KEYS.map((key) => textOrNothing(raw[key])).find(Boolean) ?? statusOf(raw);
  if (word === undefined) return isObject(raw.response_metadata) ? stopOf(raw.response_metadata) : {};
  if (!STOP_BY_WORD.has(plain(word))) return { unread: `the unknown stop reason ${quoted(word)}` };
  const stop = STOP_BY_WORD.get(plain(word));
  return stop ? { stop } : {};
}

/** The Responses API has a status in place of a stop reason. Elsewhere a "status" may mean anything. */
function statusOf(raw: JsonObject): string | undefined {
  const isResponse = raw.object === "response" || Array.isArray(raw.output) || "incomplete_details" in raw;
  if (!isResponse && raw.type !== "message" && raw.type !== "function_call" && raw.role === undefined) return undefined;
  const cause = isObject(raw.incomplete_details) ? textOrNothing(raw.incomplete_details.reason) : undefined;
  return [cause, textOrNothing(raw.status)].find((word) => word !== undefined && STOP_BY_WORD.has(plain(word)));
}

const ERROR_KEYS = ["error", "exception", "error_message", "errorMessage"];
const STATUS_KEYS = ["status_code", "statusCode", "http_status", "status"];
/** Keys, and the values with which they say that something failed. */
const MARKS: [RegExp, RegExp][] = [
  [/^(status|state|outcome)$/i, /^(fail(ed|ure)?|cancell?ed|aborted|rate.?limited)$/i],
  [/^(is_?)?(ok|success(ful)?|succeeded)$/i, /^(false|0)$/i],
  [/^(failed|is_?error)$/i, /^(true|1)$/i],
];
const LONGEST_REASON = 500;

/** Why a record says that its call failed, if it does. Beside a reply, the status "failed" may be a test's verdict. */
export function failureOf(record: JsonObject, hasReply: boolean): string | undefined {
  const error = ERROR_KEYS.map((key) => describeError(record[key])).find(Boolean);
  if (error) return error;
  if (record.object === "error") return describeError(record);
  const mark = hasReply ? undefined : markOfFailure(record);
  if (mark) return `The log records ${mark}.`;
  const status = firstOf(record, STATUS_KEYS);
  if (typeof status !== "string" && typeof status !== "number") return undefined;
  if (/^[45]\d\d$/.test(String(status))) return `The log records the status ${status}.`;
  const isFailed = /^(error|errored|timeout|timedout)$/.test(plain(String(status)));
  return isFailed ? `The log records the status ${quoted(status)}.` : undefined;
}

function markOfFailure(record: JsonObject): string | undefined {
  const key = Object.keys(record).find((name) => {
    const value = record[name];
    return typeof value !== "object" && MARKS.some(([names, values]) => names.test(name) && values.test(String(value)));
  });
  return key && `${quoted(key)}: ${JSON.stringify(record[key])}`;
}

/** What may mean a failed call or a failed task, beside a reply. A record that says it had no error has settled that. */
export function doubtIn(record: JsonObject): string | undefined {
  const mark = ERROR_KEYS.some((key) => key in record) ? undefined : markOfFailure(record);
  return (
    mark && `${mark} beside a reply, which may be an error's text. If that is only a grade, pass --field error=none`
  );
}

export function describeError(error: unknown): string | undefined {
  if (error === true) return "The log records a failed call.";
  if (typeof error === "string")
    return /^\s*(none|null|false|)\s*$/i.test(error) ? undefined : error.slice(0, LONGEST_REASON);
  if (typeof error !== "object" || error === null || !Object.values(error).some(Boolean)) return undefined;
  return ((isObject(error) && textOrNothing(error.message)) || JSON.stringify(error)).slice(0, LONGEST_REASON);
}

export function failedCall(reason = "The log records a failed call."): Logged {
  return { message: { role: "assistant", content: "" }, stop: "error", reason };
}

/** Stands for a reply in a form that is not known. */
export function unreadReply(unread: string): Logged {
  return { message: { role: "assistant", content: "" }, unread };
}
