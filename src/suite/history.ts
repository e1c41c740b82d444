import { extname } from "node:path";
import { InputError } from "../core/errors.js";
import { plural } from "../core/format.js";
import { isObject } from "../core/json.js";
import { LIMITS } from "../core/limits.js";
import { readTextFile } from "../core/text-file.js";
import type { Turn } from "../core/transcript.js";
import { HistoryWriter, LOSSES } from "../logs/history.js";
import { jsonValues } from "../logs/json-values.js";
import { readMessage } from "../logs/messages.js";
import { readLogSync } from "../logs/read.js";
import { toConversation } from "../logs/turns.js";
import { BadRecord, type Logged } from "../logs/types.js";
import type { PastTurn } from "../prompt/types.js";
import { historySchema } from "./schema.js";
import { parseDocument, Source, sourceOf } from "./source.js";

const isPair = (item: unknown): item is Omit<PastTurn, "steps"> =>
  isObject(item) && !("role" in item || "type" in item) && ("user" in item || "assistant" in item);

/** A list of `{ user, assistant }` or of chat messages, a file that holds one, or a log of one conversation. */
export function readHistory(source: Source): PastTurn[] | undefined {
  if (typeof source.value !== "string") return readList(source);
  const file = source.resolve(source.value);
  return source.attempt(() => {
    const list = listIn(file, source);
    return list ? readList(list) : readLog(file, source);
  });
}

/** Undefined for a log. */
function listIn(file: string, { diagnostics }: Source): Source | undefined {
  const extension = extname(file).toLowerCase();
  if (extension === ".eval")
    throw new InputError("holds many conversations. Make tasks of them: promptstat tasks LOG --out FILE", { file });
  const whole = (): Source => sourceOf(parseDocument(readTextFile(file, LIMITS.tableBytes), file), diagnostics);
  if (!/^\.(json|jsonl|ndjson)$/.test(extension)) return whole();
  const records = [...jsonValues(file)];
  if (records.length === 0) throw new InputError("is empty. Fill it in, or remove `history`.", { file });
  const items = records.flatMap(({ value }) => value);
  const isOneDocument = extension === ".json" && (records.length === 1 || records[0]?.line !== 1);
  if (items.length > 0 && !items.some((item) => isPair(item) && Object.keys(item).length <= 3)) return undefined;
  if (isOneDocument) return whole();
  const problems = records.flatMap(({ problem, line }) => (problem ? { place: { file, line }, message: problem } : []));
  if (problems.length > 0) throw new InputError(problems);
  return new Source(
    { file, data: items, place: ([index]) => ({ file, line: records[Number(index)]?.line }) },
    diagnostics,
  );
}

/** What was written for the suite is sent as written, or refused. */
function readList(source: Source): PastTurn[] | undefined {
  const written = source.parse(historySchema);
  if (!written || written.every(isPair)) return written;
  const log = written.flatMap((item, index): Logged[] => {
    try {
      if (isPair(item))
        return [
          ...readMessage({ role: "user", content: item.user }),
          ...readMessage({ role: "assistant", content: item.assistant }),
        ];
      if ("images" in item) throw new BadRecord("has pictures, which a history can't send. Give them to a turn.");
      const entries = readMessage(item);
      const unread = entries.find((entry) => entry.unread)?.unread;
      if (unread) throw new BadRecord(`has ${unread}. Remove it.`);
      if (entries.some(({ message }) => message.role === "system"))
        throw new BadRecord("is a system prompt, which each variant gives. Remove it.");
      return entries;
    } catch (error) {
      if (!(error instanceof BadRecord)) throw error;
      return source.at(index).problem(`this message ${error.message}`) ?? [];
    }
  });
  const writer = new HistoryWriter((loss, { number }) =>
    source.problem(
      `turn ${number} of this history has ${LOSSES[loss]}, which can't be sent. Complete it, or remove it.`,
    ),
  );
  return toConversation(log, []).turns.flatMap((turn) => writer.add({ ...turn, typed: sentIn(turn) }) ?? []);
}

function sentIn({ messages }: Turn): string {
  return messages.flatMap(({ role, content }) => (role === "user" ? content : [])).join("\n\n");
}

/** A log is what it is, so what can't be sent again is left out with a warning. */
function readLog(file: string, source: Source): PastTurn[] {
  const onWarning = (message: string): void => void source.diagnostics.warnings.push(message);
  const logged = readLogSync(file, { reminderTags: [], onWarning }).map(({ transcript }) => transcript);
  // A log of API calls repeats the conversation so far in each.
  const [longest, ...others] = logged.toSorted((a, b) => b.turns.length - a.turns.length);
  const turns = longest?.turns ?? [];
  const isEarlier = (other: { turns: Turn[] }): boolean =>
    other.turns.every(({ typed }, index) => typed === turns[index]?.typed && turns[index]?.status === "scripted");
  if (!others.every(isEarlier))
    throw new InputError(
      `holds ${plural(logged.length, "conversation")}, and a history is one. Keep one, or make tasks of them all: promptstat tasks LOG --out FILE`,
      { file },
    );
  if (longest?.system) source.warn("this log's system prompt is not sent, since each variant gives its own.");
  const writer = new HistoryWriter((loss, { number }) =>
    source.warn(`turn ${number} of this log has ${LOSSES[loss]}, left out.`),
  );
  const history = turns.flatMap((turn) => {
    if (turn.status === "error") source.warn(`turn ${turn.number} of this log is an error: ${turn.reason}`);
    return writer.add(turn) ?? [];
  });
  if (history.length === 0) throw new InputError("has no question with a reply. Name another log.", { file });
  return history;
}
