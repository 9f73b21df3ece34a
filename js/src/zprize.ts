// The entry point of the ZPrize 2023 browser harness.
import { createContext } from "./context.js";
import { WmsmError } from "./errors.js";
import { isA } from "./kinds.js";
import type { ResidentBases } from "./resident.js";
import type { Bytes } from "./types.js";
import { checkAttached, isList, packBigints, viewOf, writeInteger } from "./values.js";

/** A bigint, or 32-bit words with the most significant first. */
type Integer = bigint | Uint32Array;

interface ZprizePoint {
  x: Integer;
  y: Integer;
  z?: Integer;
  /** Edwards points have it, and BLS12-377 points do not. */
  t?: Integer;
}

export type ZprizePoints = Bytes | readonly ZprizePoint[];
export type ZprizeScalars = Bytes | readonly Integer[];

/** Enough for the harness's largest case, 2^20 points of BLS12-377. */
const RESIDENT_BYTES = 128 * 2 ** 20;

let shared: Promise<ResidentBases> | undefined;

/** The sum on BLS12-377 G1 or on Edwards-BLS12; the shape of the points tells which. */
export async function compute_msm(
  points: ZprizePoints,
  scalars: ZprizeScalars,
): Promise<{ x: bigint; y: bigint }> {
  const scalarBytes = isList(scalars) ? packScalars(scalars) : viewOf("scalars", scalars);
  const pointBytes = isList(points) ? packPoints(points) : viewOf("points", points);
  const count = scalarBytes.length / 32;
  const size = pointBytes.length / count;
  if (!Number.isInteger(count) || (size !== 64 && size !== 96)) {
    const given = `${pointBytes.length} bytes of points and ${scalarBytes.length} of scalars`;
    throw new WmsmError("argument", `${given} fit neither Edwards-BLS12 nor BLS12-377`);
  }
  if (isList(points) && points.length !== count) {
    throw new WmsmError("argument", `there are ${points.length} points but ${count} scalars`);
  }
  shared ??= createContext().then(
    (context) => context.residentBases(RESIDENT_BYTES, {}),
    (error: unknown) => {
      shared = undefined;
      throw error;
    },
  );
  const resident = await shared;
  checkAttached("points", pointBytes, count);
  const curve = size === 64 ? "ed-bls12-377" : "bls12-377";
  const { x, y } = await resident.msm(curve, pointBytes, scalarBytes).sum;
  return { x: x as bigint, y: y as bigint };
}

function write(out: DataView, at: number, size: number, value: Integer): boolean {
  if (!isA("Uint32Array", value)) return writeInteger(out, at, size, value);
  if (4 * value.length !== size) return false;
  value.forEach((word, i) => out.setUint32(at + size - 4 * (i + 1), word, true));
  return true;
}

function isOne(value: Integer): boolean {
  if (!isA("Uint32Array", value)) return value === 1n;
  return value.every((word, i) => word === (i === value.length - 1 ? 1 : 0));
}

function packPoints(points: readonly ZprizePoint[]): Uint8Array {
  const size = points[0]?.t === undefined ? 48 : 32;
  const out = new DataView(new ArrayBuffer(2 * size * points.length));
  for (const [i, { x, y, z = 1n }] of points.entries()) {
    if (!isOne(z)) throw new WmsmError("point", `point ${i}: z is not 1`, i);
    if (!write(out, 2 * i * size, size, x) || !write(out, (2 * i + 1) * size, size, y)) {
      throw new WmsmError("point", `point ${i}: x and y must be ${8 * size}-bit integers`, i);
    }
  }
  return new Uint8Array(out.buffer);
}

function packScalars(scalars: readonly Integer[]): Uint8Array {
  if (!isA("Uint32Array", scalars[0])) return packBigints(scalars);
  const out = new DataView(new ArrayBuffer(32 * scalars.length));
  for (const [i, scalar] of scalars.entries()) {
    if (!write(out, 32 * i, 32, scalar)) {
      throw new WmsmError("scalar", `scalar ${i} does not have 8 words`, i, 0);
    }
  }
  return new Uint8Array(out.buffer);
}
