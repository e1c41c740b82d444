import { open } from "node:fs/promises";
import { GGMLQuantizationType, type GGUFTypedMetadata, GGUFValueType, serializeGgufMetadata } from "@huggingface/gguf";
import type { Tensor } from "./safetensors.js";

export type Metadata = Record<string, { type: GGUFValueType; value: unknown; subType?: GGUFValueType }>;

const ALIGNMENT = 32;
/** Q8_0 keeps each block of values as a 16-bit scale and one byte a value. */
export const BLOCK_VALUES = 32;
const BLOCK_BYTES = 2 + BLOCK_VALUES;

/** Matrices are quantised to Q8_0, and vectors stay F32. One tensor is in memory at a time. */
export async function writeGguf(path: string, metadata: Metadata, tensors: readonly Tensor[]): Promise<void> {
  const file = await open(path, "w");
  const append = (bytes: Uint8Array): Promise<void> =>
    file.writeFile(Buffer.concat([bytes], aligned(bytes.byteLength)));
  try {
    await append(Buffer.concat([header(metadata, tensors.length), ...tensorTable(tensors)]));
    for (const tensor of tensors) {
      const values = await tensor.read();
      await append(isMatrix(tensor) ? quantise(values) : new Uint8Array(values.buffer));
    }
    await file.sync();
  } finally {
    await file.close();
  }
}

function header(metadata: Metadata, tensors: number): Uint8Array {
  const typed = {
    version: { type: GGUFValueType.UINT32, value: 3 },
    tensor_count: { type: GGUFValueType.UINT64, value: BigInt(tensors) },
    ...metadata,
  };
  // The tensor table follows without padding.
  return serializeGgufMetadata(typed as GGUFTypedMetadata, { alignment: 1 });
}

function tensorTable(tensors: readonly Tensor[]): Buffer[] {
  let offset = 0;
  return tensors.flatMap((tensor) => {
    const entry = [
      uint64(Buffer.byteLength(tensor.name)),
      Buffer.from(tensor.name),
      uint32(tensor.shape.length),
      ...tensor.shape.toReversed().map(uint64),
      uint32(isMatrix(tensor) ? GGMLQuantizationType.Q8_0 : GGMLQuantizationType.F32),
      uint64(offset),
    ];
    const values = tensor.shape.reduce((product, length) => product * length);
    offset += aligned(isMatrix(tensor) ? (values / BLOCK_VALUES) * BLOCK_BYTES : values * 4);
    return entry;
  });
}

function quantise(values: Float32Array): Uint8Array {
  const bytes = Buffer.alloc((values.length / BLOCK_VALUES) * BLOCK_BYTES);
  for (let start = 0, at = 0; start < values.length; start += BLOCK_VALUES, at += BLOCK_BYTES) {
    let largest = 0;
    for (let i = 0; i < BLOCK_VALUES; i++) largest = Math.max(largest, Math.abs(values[start + i] ?? 0));
    if (largest === 0) continue;
    bytes.writeUInt16LE(toHalf(largest / 127), at);
    const steps = 127 / largest;
    for (let i = 0; i < BLOCK_VALUES; i++) bytes[at + 2 + i] = Math.floor((values[start + i] ?? 0) * steps + 0.5);
  }
  return bytes;
}

/** The bits of a positive 16-bit float. A fraction that rounds up carries into the exponent, as it should. */
function toHalf(value: number): number {
  const exponent = Math.max(-14, Math.floor(Math.log2(value)));
  return ((exponent + 14) << 10) + Math.round(value * 2 ** (10 - exponent));
}

function isMatrix(tensor: Tensor): boolean {
  return tensor.shape.length === 2;
}

function aligned(bytes: number): number {
  return Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
}

function uint32(value: number): Buffer {
  return Buffer.from(Uint32Array.of(value).buffer);
}

function uint64(value: number): Buffer {
  return Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
}
