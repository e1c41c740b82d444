import type { FileHandle } from "node:fs/promises";
import * as z from "zod";
import { isObject, tryJson } from "../../core/json.js";
import { UnconvertibleError } from "./model-files.js";

const BYTES_PER_VALUE = { BF16: 2, F16: 2, F32: 4 } as const;
const LARGEST_HEADER = 16 * 1024 * 1024;

const entrySchema = z.object({
  dtype: z.enum(["BF16", "F16", "F32"]),
  shape: z.array(z.int().positive()).min(1).max(2),
  data_offsets: z.tuple([z.int().nonnegative(), z.int()]),
});

export interface Tensor {
  name: string;
  /** Rows, then columns. */
  shape: readonly number[];
  read(): Promise<Float32Array>;
}

/** The format is a 64-bit length, a JSON table of that length, then the data. */
export async function listTensors(file: FileHandle): Promise<Tensor[]> {
  const { size } = await file.stat();
  const headerBytes = size < 8 ? Number.NaN : Number((await readBytes(file, 0, 8)).readBigUInt64LE());
  if (!(headerBytes <= Math.min(LARGEST_HEADER, size - 8))) throw damaged();
  const header = tryJson(String(await readBytes(file, 8, headerBytes)))?.value;
  if (!isObject(header)) throw damaged();
  const { __metadata__: _, ...table } = header;

  return Object.entries(table).map(([name, written]) => {
    const entry = entrySchema.safeParse(written).data;
    if (!entry) throw new UnconvertibleError(`its tensor ${name} is not a plain BF16, F16 or F32 matrix`);
    const start = 8 + headerBytes + entry.data_offsets[0];
    const bytes = entry.shape.reduce((product, length) => product * length, BYTES_PER_VALUE[entry.dtype] as number);
    if (start + bytes > size) throw damaged();
    return { name, shape: entry.shape, read: async () => toFloats(await readBytes(file, start, bytes), entry.dtype) };
  });
}

function damaged(): UnconvertibleError {
  return new UnconvertibleError("its safetensors file is damaged, cut short or only a Git LFS pointer");
}

async function readBytes(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const bytes = Buffer.from(new ArrayBuffer(length));
  const { bytesRead } = await file.read(bytes, 0, length, position);
  if (bytesRead < length) throw damaged();
  return bytes;
}

function toFloats({ buffer }: Buffer, dtype: keyof typeof BYTES_PER_VALUE): Float32Array {
  if (dtype === "F32") return new Float32Array(buffer);
  const halves = new Uint16Array(buffer);
  const floats = new Float32Array(halves.length);
  const bits = new Uint32Array(floats.buffer);
  if (dtype === "BF16") for (let i = 0; i < halves.length; i++) bits[i] = (halves[i] ?? 0) << 16;
  else for (let i = 0; i < halves.length; i++) floats[i] = fromHalf(halves[i] ?? 0);
  return floats;
}

function fromHalf(half: number): number {
  const exponent = (half >> 10) & 0x1f;
  const fraction = half & 0x3ff;
  const size = exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25);
  return half & 0x8000 ? -size : size;
}
