import { MAX_BATCH } from "./core/abi.js";
import { packed } from "./core/codec.js";
import type { Batch, Outcome, PointSet, Terms } from "./core/work.js";
import { checkInteger, WmsmError } from "./errors.js";
import { releaseSet, sumBatch } from "./msm.js";
import type { Runtime } from "./runtime.js";
import type { BatchItem, Curve, LoadOptions, MsmOptions } from "./types.js";
import type { Scalars, Sum } from "./types.js";
import { isList, readScalars, unpackPoint } from "./values.js";
import { rangeOfVector, Vector, type VectorRange } from "./vector.js";

/** For each item of a batch, its range of a vector, if it is one. */
type Ranges = readonly (VectorRange | undefined)[];

/** Points that were checked once and stay on the devices that use them. */
export class Bases<C extends Curve = Curve> {
  readonly curve: C;
  readonly count: number;
  readonly #runtime: Runtime;
  readonly #defaults: Pick<LoadOptions, "encoding" | "device">;
  #set?: PointSet;
  #jobs = 0;
  #disposed = false;

  /** @internal Use `Context.loadBases`. */
  constructor(runtime: Runtime, set: PointSet, { encoding, device }: LoadOptions) {
    this.curve = set.group.name as C;
    this.count = set.count;
    this.#runtime = runtime;
    this.#set = set;
    this.#defaults = { encoding, device };
  }

  /** The sum of `scalars[i] * bases[offset + i]`. The scalars are borrowed until it settles. */
  async msm(scalars: BatchItem["scalars"], options: MsmOptions = {}): Promise<Sum<C>> {
    const [sum] = await this.msmBatch([{ scalars }], options);
    return sum as Sum<C>;
  }

  /** Many sums, of any lengths and offsets, in one submission and one read-back. */
  async msmBatch(items: readonly BatchItem[], options: MsmOptions = {}): Promise<Sum<C>[]> {
    const set = this.#set;
    if (!set || this.#disposed) throw new WmsmError("argument", "these bases were disposed of");
    if (items.length === 0) return [];
    const { group } = set;
    const ranges = items.map(({ scalars }) => rangeOfVector(scalars));
    const batch = this.#batch(set, items, ranges, options);
    const format = this.#runtime.codec.format(
      group,
      options.resultEncoding ?? this.#defaults.encoding,
    );
    const job = { ...options, device: options.device ?? this.#defaults.device };
    this.#jobs++;
    try {
      const { sums, report } = await this.#sum(set, batch, ranges, job);
      options.onProgress?.(1);
      return sums.map((sum) => {
        const bytes = this.#runtime.codec.encode(group, sum, format);
        return Object.assign(unpackPoint<C>(group, sum), { bytes, report });
      });
    } finally {
      this.#jobs--;
      this.#releaseIfDone();
    }
  }

  /** Frees the points once the jobs that were started on them have ended. */
  dispose(): void {
    this.#disposed = true;
    this.#releaseIfDone();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** An item with a range gets its vector only in `#sum`, once the vector's turn has come. */
  #batch(set: PointSet, items: readonly BatchItem[], ranges: Ranges, options: MsmOptions): Batch {
    // The C library checks this too, but a worker passes it only a part of the batch.
    if (items.length > MAX_BATCH) {
      const msms = `${items.length} MSMs in one request`;
      throw new WmsmError("limit", `${msms} are more than the limit of ${MAX_BATCH}`);
    }
    const kinds = new Set(
      items.map(({ scalars }, i) => (ranges[i] ? "vector" : isList(scalars) ? "list" : "bytes")),
    );
    if (kinds.size > 1) {
      throw new WmsmError(
        "argument",
        "the scalars of a batch must be all bytes, all bigints or all vectors",
      );
    }
    const encoding = kinds.has("bytes")
      ? (options.scalarEncoding ?? this.#defaults.encoding)
      : "le";
    const format = this.#runtime.codec.format(set.group, encoding);
    const msms = items.map((item, i) => {
      const scalars = ranges[i]
        ? new Uint8Array()
        : readScalars(item.scalars as Scalars, format, i);
      const offset = checkInteger(
        "offset",
        item.offset ?? options.offset ?? 0,
        Number.MAX_SAFE_INTEGER,
      );
      const count = ranges[i]?.count ?? scalars.length / format.scalarBytes;
      if (offset + count <= set.count) return { scalars, offset, count };
      const range = `${count} scalars at offset ${offset}`;
      throw new WmsmError("argument", `${range} reach past the end of ${set.count} bases`);
    });
    return { msms, format: packed(format), tuning: options.tuning };
  }

  #sum(set: PointSet, batch: Batch, ranges: Ranges, job: MsmOptions): Promise<Outcome> {
    const runtime = this.#runtime;
    const vectors = ranges.flatMap((range) => range?.vector ?? []);
    if (vectors.length === 0) return sumBatch(runtime, set, batch, job);
    return Vector.use(runtime, vectors, job, (all) => {
      const msms = all.map((data, i): Terms => {
        if (data.group.scalarField !== set.group.scalarField) {
          throw new WmsmError(
            "argument",
            `a vector of ${data.group.name} has no scalars for ${this.curve}`,
          );
        }
        return { ...(batch.msms[i] as Terms), vector: { data, first: ranges[i]?.first ?? 0 } };
      });
      return sumBatch(runtime, set, { ...batch, msms }, job);
    });
  }

  #releaseIfDone(): void {
    if (!this.#disposed || this.#jobs > 0 || !this.#set) return;
    releaseSet(this.#runtime, this.#set);
    this.#set = undefined;
  }
}
