// Work as both devices take it. All of it is plain data, so it can be posted to a worker.
import type { Check, NttOrder, Report, Tuning } from "../types.js";
import { checkAttached } from "../values.js";
import type { Format, Group } from "./codec.js";

export interface PointSet {
  readonly id: number;
  readonly group: Group;
  readonly format: Format;
  readonly bytes: Uint8Array;
  readonly count: number;
  readonly precompute?: number;
  readonly tuning?: Tuning;
  /** These two change once a device has checked the points, so that no other does it again. */
  check?: Check;
  inSubgroup?: boolean;
}

export interface Terms {
  /** Packed, in the batch's format. */
  readonly scalars: Uint8Array;
  readonly offset: number;
  readonly count: number;
  /** In place of `scalars`, which is then empty: a vector's, from `first` on. Never sent to a worker. */
  readonly vector?: { readonly data: VectorData; readonly first: number };
}

export interface VectorData {
  readonly id: number;
  readonly group: Group;
  readonly count: number;
  /** Plain scalars; undefined while only the GPU has the values. The GPU's copy is never stale. */
  host?: Uint8Array;
}

/** A batch of transforms of `count` values each. The root and the coset's shift are plain. */
export interface Transform {
  readonly group: Group;
  readonly count: number;
  readonly batch: number;
  readonly inverse?: boolean;
  readonly inputOrder?: NttOrder;
  readonly outputOrder?: NttOrder;
  readonly root?: Uint8Array;
  readonly coset?: Uint8Array;
  readonly tuning?: Tuning;
}

/** The C library's `struct stretch`: a part of one MSM's work, all of which lies between 0 and 1. */
export interface Stretch {
  readonly from: number;
  readonly to: number;
  readonly cuts: number;
}

export interface Batch {
  readonly msms: readonly Terms[];
  readonly format: Format;
  readonly tuning?: Tuning;
  /** Only for one MSM, on a worker. */
  readonly stretch?: Stretch;
}

export interface Outcome {
  /** One for each MSM, in the encoding "le". */
  readonly sums: Uint8Array[];
  readonly report: Report;
}

/** Points and scalars may be borrowed, so their owner could transfer them away while a job waits. */
export function checkPoints({ bytes, count }: PointSet): void {
  checkAttached("points", bytes, count);
}

export function checkScalars({ msms }: Batch): void {
  for (const { scalars, count, vector } of msms)
    if (!vector) checkAttached("scalars", scalars, count);
}
