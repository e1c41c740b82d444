import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { inflateRawSync } from "node:zlib";
import { Decompress } from "fzstd";
import { type Entry, type Options, open, type ZipFile } from "yauzl";
import { InputError, messageOf } from "../core/errors.js";
import { formatBytes } from "../core/format.js";
import { isObject } from "../core/json.js";
import { LIMITS } from "../core/limits.js";
import { headerWarning, withHeader } from "./inspect.js";
import { type JsonValue, parseEmbedded } from "./json-values.js";

const [STORED, DEFLATE, ZSTANDARD] = [0, 8, 93];
const AS_JSON = "`inspect log convert --to json` writes a form that can be read.";

/** The samples in one of Inspect's `.eval` files, which are zip archives of JSON. */
export async function* archivedSamples(file: string, onWarning: (message: string) => void): AsyncGenerator<JsonValue> {
  let zip: ZipFile | undefined;
  try {
    zip = await promisify<string, Options, ZipFile>(open)(file, { autoClose: false });
    const entries = await entriesOf(zip);
    const start = entries.get("header.json") ?? entries.get("_journal/start.json");
    const header = start && (await readJson(zip, start));
    if (!isObject(header)) throw new Error("it has no header");
    const names = [...entries.keys()].filter((name) => /^samples\/.*\.json$/s.test(name));
    if (names.some((name) => !/_epoch_\d+\.json$/.test(name))) throw new Error("its samples are stored in chunks");
    const warning = headerWarning(header, names.length);
    if (warning) onWarning(warning);
    for (const name of names.sort(new Intl.Collator("en", { numeric: true }).compare))
      yield { line: 1, value: withHeader(await readJson(zip, entries.get(name) as Entry), header) };
  } catch (error) {
    throw new InputError(
      `can't be read as an Inspect log: ${messageOf(error).replace(/\.$/, "")}. If it is one, ${AS_JSON}`,
      { file },
    );
  } finally {
    zip?.close();
  }
}

/** A sample that was run again is written again under its name, and the last one counts. */
function entriesOf(zip: ZipFile): Promise<Map<string, Entry>> {
  const entries = new Map<string, Entry>();
  return new Promise((resolve, reject) => {
    zip.on("entry", (entry: Entry) => entries.set(entry.fileName, entry));
    zip.on("end", () => resolve(entries)).on("error", reject);
  });
}

async function readJson(zip: ZipFile, entry: Entry): Promise<unknown> {
  const { fileName, compressionMethod, compressedSize, uncompressedSize } = entry;
  if (Math.max(compressedSize, uncompressedSize) > LIMITS.recordedLineBytes)
    throw new Error(`${fileName} is over the limit of ${formatBytes(LIMITS.recordedLineBytes)}`);
  const stream = await new Promise<NodeJS.ReadableStream>((resolve, reject) =>
    zip.openReadStream(entry, { decodeFileData: false }, (error, opened) => (error ? reject(error) : resolve(opened))),
  );
  const value = parseEmbedded(unpack(await buffer(stream), compressionMethod, uncompressedSize).toString());
  if (value === undefined) throw new Error(`${fileName} is not valid JSON`);
  return value;
}

function unpack(packed: Buffer, method: number, size: number): Buffer {
  if (method === STORED) return packed;
  if (method === DEFLATE) return inflateRawSync(packed, { maxOutputLength: size || 1 });
  if (method !== ZSTANDARD) throw new Error(`its compression (method ${method}) is not known`);
  const whole = Buffer.alloc(size);
  let filled = 0;
  new Decompress((chunk) => {
    whole.set(chunk, filled);
    filled += chunk.length;
  }).push(packed, true);
  return whole;
}
