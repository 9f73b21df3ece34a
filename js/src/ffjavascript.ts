// What wmsm needs to know of ffjavascript, the curve library inside snarkjs.

/** Past 2^30 bytes it has several pages, and a point may straddle two. */
export interface BigBuffer {
  readonly byteLength: number;
  readonly buffers: readonly Uint8Array[];
  slice(from: number, to: number): Uint8Array;
}

export type FfBuffer = Uint8Array | BigBuffer;

export type MultiExp = (
  bases: FfBuffer,
  scalars: FfBuffer,
  ...rest: unknown[]
) => Promise<Uint8Array>;

/** Gives a range of the points' bytes, as from a file. */
export type PointReader = (offset: number, length: number) => Promise<Uint8Array>;

export type ChunkedMultiExp = (
  readBases: PointReader,
  basesBytes: number,
  scalars: FfBuffer,
  ...rest: unknown[]
) => Promise<Uint8Array>;

export interface FfGroup {
  readonly F: { readonly n8: number };
  readonly zero: Uint8Array;
  add(a: Uint8Array, b: Uint8Array): Uint8Array;
  toJacobian(a: Uint8Array): Uint8Array;
  multiExpAffine: MultiExp;
  /** Versions after 0.3.1 may have it, and Groth16 then calls it instead. */
  multiExpAffineChunked?: ChunkedMultiExp;
}

export interface FfCurve {
  readonly G1: FfGroup;
  readonly G2: FfGroup;
}

/** At most 2^30 bytes of a buffer, copied only if it has several pages. */
export function rangeOf(buffer: FfBuffer, from: number, to: number): Uint8Array {
  if (!("buffers" in buffer)) return buffer.subarray(from, to);
  const [page] = buffer.buffers;
  return page && to <= page.length ? page.subarray(from, to) : buffer.slice(from, to);
}

/**
 * Calls `onCurve` with the curve that ffjavascript has cached in a global, and with each later one:
 * `terminate()` and a second copy of the library both replace it. Returns what undoes this.
 */
export function watchCurve(global: string, onCurve: (curve: FfCurve) => void): () => void {
  const globals = globalThis as unknown as Record<string, FfCurve | null | undefined>;
  let value = globals[global];
  const set = (curve: typeof value): void => {
    value = curve;
    if (curve) onCurve(curve);
  };
  const property = { configurable: true, enumerable: true };
  Object.defineProperty(globalThis, global, { ...property, get: () => value, set });
  set(value);
  return () =>
    void Object.defineProperty(globalThis, global, { ...property, writable: true, value });
}
