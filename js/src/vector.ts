import { abortable } from "./abort.js";
import { packed } from "./core/codec.js";
import type { VectorData } from "./core/work.js";
import { checkInteger, WmsmError } from "./errors.js";
import { transformInPlace, transformOf } from "./ntt.js";
import type { Runtime } from "./runtime.js";
import type { Curve, Encoding, JobOptions, Report, TransformOptions } from "./types.js";
import { hostValues } from "./vector-data.js";

/** Some of a vector's scalars, for an MSM. */
export interface VectorRange {
  readonly vector: Vector;
  readonly first: number;
  readonly count: number;
}

/**
 * Scalars modulo r that stay on the device that last wrote them, so that transforms and MSMs on the
 * GPU follow each other with no trip through the host. Its jobs run in the order of their calls.
 */
export class Vector {
  readonly curve: Curve;
  readonly count: number;
  readonly #runtime: Runtime;
  readonly #data: VectorData;
  /** Settles when the latest job on it has ended. */
  #idle: Promise<unknown> = Promise.resolve();
  #disposed = false;

  /** @internal Use `Context.createVector`. */
  constructor(runtime: Runtime, data: VectorData) {
    this.curve = data.group.name;
    this.count = data.count;
    this.#runtime = runtime;
    this.#data = data;
  }

  /** @internal Runs `work` after the earlier jobs of all these vectors, and before their later ones. */
  static use<T>(
    runtime: Runtime,
    vectors: readonly Vector[],
    { signal }: JobOptions,
    work: (data: VectorData[]) => Promise<T>,
  ): Promise<T> {
    for (const vector of vectors) {
      if (vector.#disposed) throw new WmsmError("argument", "this vector was disposed of");
      if (vector.#runtime !== runtime)
        throw new WmsmError("argument", "the vector belongs to another context");
    }
    const turn = Promise.all(vectors.map((vector) => vector.#idle));
    const job = turn.then(() => {
      signal?.throwIfAborted();
      return work(vectors.map((vector) => vector.#data));
    });
    const idle = job.catch(() => undefined);
    for (const vector of vectors) vector.#idle = idle;
    // Once it has begun, only `work` heeds the signal: a job that wrote its values must not reject.
    return abortable(turn, signal).then(() => job);
  }

  /** Replaces the values by their transform. */
  async ntt(options: TransformOptions = {}): Promise<Report> {
    const [runtime, data] = [this.#runtime, this.#data];
    const transform = transformOf(runtime, data.group, this.count, options);
    const report = await Vector.use(runtime, [this], options, () =>
      transformInPlace(runtime, transform, data, options),
    );
    options.onProgress?.(1);
    return report;
  }

  /** A copy of the values, each below r. The default encoding is "le". */
  async read(
    options: Pick<JobOptions, "signal"> & { encoding?: Encoding } = {},
  ): Promise<Uint8Array> {
    const [runtime, data] = [this.#runtime, this.#data];
    const [plain, to] = [
      runtime.codec.format(data.group),
      packed(runtime.codec.format(data.group, options.encoding)),
    ];
    return Vector.use(runtime, [this], options, async () => {
      const values = (await hostValues(runtime, data, options)).slice();
      if (options.encoding === undefined) return values;
      return runtime.pool.call("convertScalars", [data.group, values, plain, to], options.signal);
    });
  }

  /** Scalars `first` to `first + count - 1`, to give to `Bases.msm`. */
  range(first: number, count: number): VectorRange {
    checkInteger("count", count, this.count - checkInteger("first", first, this.count));
    return { vector: this, first, count };
  }

  /** Frees the values once the jobs that were started on them have ended. */
  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    void this.#idle.then(() => {
      this.#data.host = undefined;
      this.#runtime.gpu.release(this.#data.id);
    });
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

/** Undefined if `scalars` are no vector's. */
export function rangeOfVector(scalars: unknown): VectorRange | undefined {
  if (scalars instanceof Vector) return scalars.range(0, scalars.count);
  const { vector, first = 0, count = 0 } = Object(scalars) as Partial<VectorRange>;
  return vector instanceof Vector ? vector.range(first, count) : undefined;
}
