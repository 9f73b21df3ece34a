import { MAX_BATCH } from "./core/abi.js";
import type { Codec } from "./core/codec.js";
import type { Batch, PointSet } from "./core/work.js";
import { checkInteger, WmsmError } from "./errors.js";
import type { Router } from "./router.js";
import type { BatchItem, Curve, LoadOptions, MsmOptions } from "./types.js";
import type { Scalars, Sum } from "./types.js";
import { isList, readScalars, unpackPoint } from "./values.js";

/** Points that were checked once and stay on the devices that use them. */
export class Bases<C extends Curve = Curve> {
  readonly curve: C;
  readonly count: number;
  readonly #codec: Codec;
  readonly #router: Router;
  readonly #defaults: Pick<LoadOptions, "encoding" | "device">;
  #set?: PointSet;
  #jobs = 0;
  #disposed = false;

  /** @internal Use `Context.loadBases`. */
  constructor(codec: Codec, router: Router, set: PointSet, { encoding, device }: LoadOptions) {
    this.curve = set.group.name as C;
    this.count = set.count;
    this.#codec = codec;
    this.#router = router;
    this.#set = set;
    this.#defaults = { encoding, device };
  }

  /** The sum of `scalars[i] * bases[offset + i]`. The scalars are borrowed until it settles. */
  async msm(scalars: Scalars, options: MsmOptions = {}): Promise<Sum<C>> {
    const [sum] = await this.msmBatch([{ scalars }], options);
    return sum as Sum<C>;
  }

  /** Many sums, of any lengths and offsets, in one submission and one read-back. */
  async msmBatch(items: readonly BatchItem[], options: MsmOptions = {}): Promise<Sum<C>[]> {
    const set = this.#set;
    if (!set || this.#disposed) throw new WmsmError("argument", "these bases were disposed of");
    if (items.length === 0) return [];
    const { group } = set;
    const batch = this.#batch(set, items, options);
    const format = this.#codec.format(group, options.resultEncoding ?? this.#defaults.encoding);
    const job = { ...options, device: options.device ?? this.#defaults.device };
    this.#jobs++;
    try {
      const { sums, report } = await this.#router.compute(set, batch, job);
      options.onProgress?.(1);
      return sums.map((sum) => {
        const bytes = this.#codec.encode(group, sum, format);
        return { ...unpackPoint<C>(group, sum), bytes, report };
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

  #batch(set: PointSet, items: readonly BatchItem[], options: MsmOptions): Batch {
    // The C library checks this too, but a worker passes it only a part of the batch.
    if (items.length > MAX_BATCH) {
      const msms = `${items.length} MSMs in one request`;
      throw new WmsmError("limit", `${msms} are more than the limit of ${MAX_BATCH}`);
    }
    const lists = items.filter(({ scalars }) => isList(scalars)).length;
    if (lists > 0 && lists < items.length) {
      throw new WmsmError("argument", "the scalars of a batch must be all bytes or all bigints");
    }
    const encoding = lists > 0 ? "le" : (options.scalarEncoding ?? this.#defaults.encoding);
    const format = this.#codec.format(set.group, encoding);
    const msms = items.map((item, i) => {
      const scalars = readScalars(item.scalars, format, i);
      const offset = checkInteger(
        "offset",
        item.offset ?? options.offset ?? 0,
        Number.MAX_SAFE_INTEGER,
      );
      const count = scalars.length / format.scalarBytes;
      if (offset + count <= set.count) return { scalars, offset, count };
      const range = `${count} scalars at offset ${offset}`;
      throw new WmsmError("argument", `${range} reach past the end of ${set.count} bases`);
    });
    const packed = { ...format, fields: { ...format.fields, scalarStride: 0 } };
    return { msms, format: packed, tuning: options.tuning };
  }

  #releaseIfDone(): void {
    if (!this.#disposed || this.#jobs > 0 || !this.#set) return;
    this.#router.release(this.#set);
    this.#set = undefined;
  }
}
