// The caller's points and scalars as bytes, and sums as bigints.
import type { Codec, Format, Group } from "./core/codec.js";
import { WmsmError } from "./errors.js";
import { isA } from "./kinds.js";
import type { Bytes, Curve, Encoding, Point, PointInput, Points, Scalars } from "./types.js";

/** Of a plain scalar. */
export const SCALAR_BYTES = 32;

/** The C library holds the points twice while it loads them, in a memory of at most 4 GiB. */
export const MAX_POINT_BYTES = 1.5 * 2 ** 30;

export function isList<T>(value: object | string | readonly T[]): value is readonly T[] {
  return Array.isArray(value);
}

export function isBytes(value: unknown): value is Bytes {
  return ArrayBuffer.isView(value) || isA("ArrayBuffer", value) || isA("SharedArrayBuffer", value);
}

/**
 * The caller's bytes, to be read later. A resizable buffer is copied, since its owner could shrink
 * it and grow it again unnoticed. Any other can only be detached, which `checkAttached` finds.
 */
export function viewOf(name: string, data: Bytes): Uint8Array {
  if (!isBytes(data)) {
    throw new WmsmError("argument", `${name} must be a typed array, an ArrayBuffer or an array`);
  }
  const isView = ArrayBuffer.isView(data);
  try {
    // A typed array past the end of its shrunken buffer looks empty, but its methods throw.
    if (isView && "at" in data) (data as Uint8Array).at(0);
    const [buffer, offset] = isView ? [data.buffer, data.byteOffset] : [data, 0];
    const bytes = new Uint8Array(buffer, offset, data.byteLength);
    return (buffer as { resizable?: boolean }).resizable ? bytes.slice() : bytes;
  } catch (error) {
    if (error instanceof RangeError) throw new WmsmError("memory", `${name}: no memory for a copy`);
    throw detachedError(name);
  }
}

/** Call it before each later read of `count` borrowed items. A detached array is empty. */
export function checkAttached(name: string, bytes: Uint8Array, count: number): void {
  if (count > 0 && bytes.length === 0) throw detachedError(name);
}

function detachedError(name: string): WmsmError {
  return new WmsmError("argument", `${name}: the buffer was detached, or has shrunk`);
}

/** The last item need not be followed by its gap. */
function countItems(noun: string, length: number, size: number, stride: number): number {
  if (length % stride === 0 || length % stride === size) return Math.ceil(length / stride);
  throw new WmsmError("argument", `${length} bytes are no whole number of ${stride}-byte ${noun}`);
}

/** Little-endian. False if `value` is no bigint that fits. */
export function writeInteger(out: DataView, at: number, size: number, value: unknown): boolean {
  if (typeof value !== "bigint") return false;
  let rest = value;
  for (let i = 0; i < size; i += 8, rest >>= 64n) out.setBigUint64(at + i, rest, true);
  return rest === 0n;
}

export function readInteger(bytes: DataView, at: number, size: number): bigint {
  let value = 0n;
  for (let i = size - 8; i >= 0; i -= 8) value = (value << 64n) | bytes.getBigUint64(at + i, true);
  return value;
}

export function checkPointBytes(bytes: number): void {
  if (bytes <= MAX_POINT_BYTES) return;
  throw new WmsmError("limit", `${bytes} bytes of points are over the limit of 1.5 GiB a set`);
}

export function readPoints(
  codec: Codec,
  group: Group,
  points: Points,
  encoding?: Encoding,
): { bytes: Uint8Array; count: number; format: Format } {
  if (isList(points)) {
    return { bytes: packPoints(group, points), count: points.length, format: codec.format(group) };
  }
  const [bytes, format] = [viewOf("points", points), codec.format(group, encoding)];
  checkPointBytes(bytes.length);
  const stride = format.fields.pointStride || format.pointBytes;
  return { bytes, count: countItems("points", bytes.length, format.pointBytes, stride), format };
}

function packPoints(group: Group, points: readonly (PointInput | undefined)[]): Uint8Array {
  const { pointBytes, elementBytes: size, degree } = group;
  checkPointBytes(points.length * pointBytes);
  const out = new DataView(new ArrayBuffer(points.length * pointBytes));
  for (const [i, point] of points.entries()) {
    const elements = [point?.x, point?.y].flatMap(elementsOf);
    const fits =
      elements.length === 2 * degree &&
      elements.every((value, j) => writeInteger(out, i * pointBytes + j * size, size, value));
    if (!fits) {
      const shape = degree === 2 ? "pairs of bigints, [c0, c1] or { c0, c1 }," : "bigints";
      const cause = `x and y must be ${shape} from 0 to the modulus`;
      throw new WmsmError("point", `point ${i}: ${cause}`, i);
    }
  }
  return new Uint8Array(out.buffer);
}

function elementsOf(coordinate: unknown): unknown {
  const isPair = typeof coordinate === "object" && coordinate !== null && "c0" in coordinate;
  return isPair ? [coordinate.c0, (coordinate as { c1?: unknown }).c1] : coordinate;
}

/** 32 bytes, little-endian. */
export function packInteger(name: string, value: unknown): Uint8Array | undefined {
  if (value === undefined) return undefined;
  const bytes = new Uint8Array(SCALAR_BYTES);
  if (writeInteger(new DataView(bytes.buffer), 0, SCALAR_BYTES, value)) return bytes;
  throw new WmsmError("argument", `${name} is not a bigint from 0 to 2^256 - 1`);
}

export function packBigints(scalars: readonly unknown[], msm = 0): Uint8Array {
  const out = new DataView(new ArrayBuffer(32 * scalars.length));
  for (const [i, scalar] of scalars.entries()) {
    if (!writeInteger(out, 32 * i, 32, scalar)) {
      throw new WmsmError("scalar", `scalar ${i} is not a bigint from 0 to 2^256 - 1`, i, msm);
    }
  }
  return new Uint8Array(out.buffer);
}

/** Packed scalars: the caller's own memory, unless they are bigints or lie a stride apart. */
export function readScalars(scalars: Scalars, format: Format, msm = 0): Uint8Array {
  if (isList(scalars)) return packBigints(scalars, msm);
  const [bytes, size] = [viewOf("scalars", scalars), format.scalarBytes];
  const stride = format.fields.scalarStride || size;
  const count = countItems("scalars", bytes.length, size, stride);
  if (stride === size) return bytes;
  const packed = new Uint8Array(count * size);
  for (let i = 0; i < count; i++) {
    packed.set(bytes.subarray(i * stride, i * stride + size), i * size);
  }
  return packed;
}

/** From the encoding "le". */
export function unpackPoint<C extends Curve>(
  { elementBytes: size, degree, edwards }: Group,
  point: Uint8Array,
): Point<C> & { infinity: boolean } {
  const view = new DataView(point.buffer, point.byteOffset);
  const element = (i: number): bigint => readInteger(view, i * size, size);
  const x = degree === 2 ? [element(0), element(1)] : element(0);
  const y = degree === 2 ? [element(2), element(3)] : element(1);
  const infinity = edwards ? x === 0n && y === 1n : !point.some(Boolean);
  return { x, y, infinity } as Point<C> & { infinity: boolean };
}
