import { host } from "#host";
import { Bases } from "./bases.js";
import { Codec } from "./core/codec.js";
import { renewing } from "./core/core.js";
import { Engine } from "./core/engine.js";
import type { PointSet } from "./core/work.js";
import { CpuBackend } from "./cpu/backend.js";
import { Pool } from "./cpu/pool.js";
import { checkInteger, hasCode, WmsmError } from "./errors.js";
import { GpuBackend } from "./gpu/backend.js";
import { compileModule } from "./module.js";
import { Router } from "./router.js";
import type { BatchOptions, Choice, ContextOptions, Curve, Device, JobOptions } from "./types.js";
import type { KnownOptions, LoadOptions, Point, Points, Report, Scalars } from "./types.js";
import type { Sum, TuneOptions, Tuning } from "./types.js";
import { checkPointBytes, isList, readPoints, readScalars, unpackPoint } from "./values.js";

const MAX_WORKERS = 256;
/** With more workers, each has too few points to repay its start-up and its memory. */
const MOST_DEFAULT_WORKERS = 32;
/** With more cores, one stays free for the calling thread, which must wake every worker in turn. */
const FEW_CORES = 8;

function defaultWorkers(cores: number): number {
  return cores <= FEW_CORES ? cores : Math.min(cores - 1, MOST_DEFAULT_WORKERS);
}

/** Starts neither a GPU nor a worker: the first job that needs one does. */
export async function createContext(options: ContextOptions = {}): Promise<Context> {
  const { device = "auto", limits, maxMemory, tuning } = options;
  const workers = options.workers ?? defaultWorkers(host.cores);
  checkInteger("workers", workers, MAX_WORKERS);
  const module = await compileModule(options.wasm);
  // This engine runs no job. Creating it checks the options, and the codec then uses its instance.
  const { core } = await Engine.create(module, { limits, maxMemory, tuning });
  const codec = new Codec(renewing(module, core));
  const cpu = new CpuBackend(codec, new Pool(module, workers, { tuning }));
  return new Context(codec, new Router(cpu, new GpuBackend(module, options), device));
}

/** A GPU, a pool of workers, and the bases that live on them. */
export class Context {
  readonly #codec: Codec;
  readonly #router: Router;
  #lastId = 0;

  /** @internal Use `createContext`. */
  constructor(codec: Codec, router: Router) {
    this.#codec = codec;
    this.#router = router;
  }

  /** Where jobs run unless they say otherwise. */
  get device(): Device {
    return this.#router.device;
  }

  /** Copies, decodes and checks the points. */
  async loadBases<C extends Curve>(
    curve: C,
    points: Points<C>,
    options: LoadOptions = {},
  ): Promise<Bases<C>> {
    const set = this.#pointSet(curve, points, options);
    return this.#load(isList(points) ? set : { ...set, bytes: set.bytes.slice() }, options);
  }

  /** One sum over points that are not needed again. Both inputs are borrowed until it settles. */
  async msm<C extends Curve>(
    curve: C,
    points: Points<C>,
    scalars: Scalars,
    options: LoadOptions & BatchOptions = {},
  ): Promise<Sum<C>> {
    const set = this.#pointSet(curve, points, options);
    const encoding = isList(scalars) ? "le" : (options.scalarEncoding ?? options.encoding);
    const format = this.#codec.format(set.group, encoding);
    const packed = readScalars(scalars, format);
    const count = packed.length / format.scalarBytes;
    if (count !== set.count) {
      throw new WmsmError("argument", `there are ${set.count} points but ${count} scalars`);
    }
    using bases = await this.#load<C>(set, { ...options, onProgress: undefined });
    const scalarEncoding = { ...format.fields, scalarStride: 0 };
    return await bases.msm(packed, { ...options, scalarEncoding });
  }

  /** Starts what `curve` will run on, so that no MSM has to, and says which device that is. */
  async prepare(
    curve: Curve,
    options: JobOptions & { device?: Device } = {},
  ): Promise<"cpu" | "gpu"> {
    return this.#router.prepare(this.#codec.group(curve), options);
  }

  /** The adapter and what would run on it, or null without one. Opens no device. */
  async describeGpu(curve: Curve = "bn254"): Promise<Choice | null> {
    try {
      return await this.#router.gpu.choice(this.#codec.group(curve));
    } catch (error) {
      if (hasCode(error, "no-gpu")) return null;
      throw error;
    }
  }

  /** Runs the known-answer test on the GPU, with exactly this variant and no fallback. */
  async selftest(curve: Curve, options: JobOptions & { tuning?: Tuning } = {}): Promise<Report> {
    return this.#router.gpu.selftest(this.#codec.group(curve), options.tuning, options);
  }

  /** Times variants on the GPU and prefers the fastest. Store `profile` for later contexts. */
  async tune(
    curve: Curve,
    options: TuneOptions = {},
  ): Promise<{ report: Report; profile: string }> {
    return this.#router.gpu.tune(this.#codec.group(curve), options);
  }

  /** Test points with known discrete logarithms, in the encoding "le". */
  async knownPoints(curve: Curve, count: number, options: KnownOptions = {}): Promise<Uint8Array> {
    const group = this.#codec.group(curve);
    checkPointBytes(checkInteger("count", count, Number.MAX_SAFE_INTEGER) * group.pointBytes);
    return this.#router.cpu.knownPoints(group, ...sequence(options), count, options);
  }

  /** What an MSM of `scalars` with those points must give, found without any MSM code. */
  async knownSum<C extends Curve>(
    curve: C,
    scalars: Scalars,
    options: KnownOptions = {},
  ): Promise<Point<C> & { infinity: boolean; bytes: Uint8Array }> {
    const group = this.#codec.group(curve);
    const packed = readScalars(scalars, this.#codec.format(group));
    const bytes = await this.#router.cpu.knownSum(group, ...sequence(options), packed, options);
    return { ...unpackPoint<C>(group, bytes), bytes };
  }

  /** Frees the GPU, the workers and all bases. Jobs that have not ended reject as "cancelled". */
  dispose(): void {
    this.#router.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #pointSet(curve: Curve, points: Points, options: LoadOptions): PointSet {
    const { encoding, check, inSubgroup, precompute, tuning } = options;
    const group = this.#codec.group(curve);
    const source = readPoints(this.#codec, group, points, encoding);
    return { id: ++this.#lastId, group, ...source, check, inSubgroup, precompute, tuning };
  }

  async #load<C extends Curve>(set: PointSet, options: LoadOptions): Promise<Bases<C>> {
    try {
      await this.#router.load(set, options);
    } catch (error) {
      this.#router.release(set);
      throw error;
    }
    return new Bases(this.#codec, this.#router, set, options);
  }
}

function sequence({ seed = 0, first = 0 }: KnownOptions): [seed: number, first: number] {
  const most = Number.MAX_SAFE_INTEGER;
  return [checkInteger("seed", seed, most), checkInteger("first", first, most)];
}
