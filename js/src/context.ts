import { host } from "#host";
import { linkSignals } from "./abort.js";
import { Bases } from "./bases.js";
import { packed } from "./core/codec.js";
import { Engine } from "./core/engine.js";
import type { PointSet } from "./core/work.js";
import { checkChoice, checkInteger, hasCode, WmsmError } from "./errors.js";
import { compileModule } from "./module.js";
import { loadSet, msmKernels, releaseSet } from "./msm.js";
import { nttKernels, transformOf, transformScalars } from "./ntt.js";
import { HeldKey } from "./prover/held.js";
import { claimOf } from "./prover/json.js";
import { Groth16Key } from "./prover/key.js";
import { ResidentBases } from "./resident.js";
import { checkDevice } from "./router.js";
import { Runtime } from "./runtime.js";
import { joinPieces } from "./source.js";
import type { BatchOptions, Choice, ContextOptions, Curve, Device, JobOptions } from "./types.js";
import type { KnownOptions, LoadOptions, Point, Points, Report, Scalars } from "./types.js";
import type { Groth16Curve, KeyOptions, Source, Sum, TuneOptions, Tuning } from "./types.js";
import type { Encoding, NttConvention, NttOptions } from "./types.js";
import {
  checkPointBytes,
  isList,
  readInteger,
  readPoints,
  readScalars,
  unpackPoint,
} from "./values.js";
import { Vector } from "./vector.js";

const MAX_WORKERS = 256;
/** Of a batch of transforms, or a vector: 1 GiB, of which an instance may hold two copies. */
const MOST_VALUES = 2 ** 25;
/** A test key of this size takes 1 GiB, and is returned as one array. */
const MOST_TEST_LOG_COUNT = 21;
/** With more workers, each has too few points to repay its start-up and its memory. */
const MOST_DEFAULT_WORKERS = 32;
/** With more cores, one stays free for the calling thread, which must wake every worker in turn. */
const FEW_CORES = 8;

function defaultWorkers(cores: number): number {
  return cores <= FEW_CORES ? cores : Math.min(cores - 1, MOST_DEFAULT_WORKERS);
}

/** Starts neither a GPU nor a worker: the first job that needs one does. */
export async function createContext(options: ContextOptions = {}): Promise<Context> {
  const { limits, maxMemory, tuning } = options;
  const workers = options.workers ?? defaultWorkers(host.cores);
  checkInteger("workers", workers, MAX_WORKERS);
  const module = await compileModule(options.wasm);
  // This engine runs no job. Creating it checks the options, and the runtime then uses its instance.
  const { core } = await Engine.create(module, { limits, maxMemory, tuning });
  return new Context(new Runtime(module, core, workers, options));
}

/** A GPU, a pool of workers, and the bases, vectors and keys that live on them. */
export class Context {
  readonly #runtime: Runtime;

  /** @internal Use `createContext`. */
  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  /** Where jobs run unless they say otherwise. */
  get device(): Device {
    return this.#runtime.router.device;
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
    const format = this.#runtime.codec.format(set.group, encoding);
    const bytes = readScalars(scalars, format);
    const count = bytes.length / format.scalarBytes;
    if (count !== set.count) {
      throw new WmsmError("argument", `there are ${set.count} points but ${count} scalars`);
    }
    using bases = await this.#load<C>(set, { ...options, onProgress: undefined });
    const scalarEncoding = { ...format.fields, scalarStride: 0 };
    return await bases.msm(bytes, { ...options, scalarEncoding });
  }

  /**
   * The number-theoretic transform over the curve's scalar field: out[k] = Σ in[j] (coset root^k)^j.
   * The scalars are borrowed until it settles.
   */
  async ntt(
    curve: Curve,
    scalars: Scalars,
    options: NttOptions = {},
  ): Promise<{ bytes: Uint8Array; report: Report }> {
    const { codec } = this.#runtime;
    const group = codec.group(curve);
    const from = codec.format(group, isList(scalars) ? "le" : options.encoding);
    const to = packed(codec.format(group, options.resultEncoding ?? options.encoding));
    const input = readScalars(scalars, from);
    const transform = transformOf(
      this.#runtime,
      group,
      checkValues(input.length / from.scalarBytes),
      options,
    );
    const result = await transformScalars(
      this.#runtime,
      transform,
      input,
      [packed(from), to],
      options,
    );
    options.onProgress?.(1);
    return result;
  }

  /** The primitive root of unity of order `count` that a library uses. */
  rootOfUnity(curve: Curve, count: number, convention: NttConvention = "arkworks"): bigint {
    const { codec } = this.#runtime;
    const root = codec.rootOfUnity(
      codec.group(curve),
      checkInteger("count", count, 2 ** 32),
      convention,
    );
    return readInteger(new DataView(root.buffer), 0, root.length);
  }

  /** Copies and checks the scalars. */
  async createVector(
    curve: Curve,
    scalars: Scalars,
    options: Pick<JobOptions, "signal"> & { encoding?: Encoding } = {},
  ): Promise<Vector> {
    const { codec, pool } = this.#runtime;
    const group = codec.group(curve);
    const from = codec.format(group, isList(scalars) ? "le" : options.encoding);
    const input = readScalars(scalars, from);
    const count = checkValues(input.length / from.scalarBytes);
    const host = await pool.call(
      "convertScalars",
      [group, input.slice(), packed(from), codec.format(group)],
      options.signal,
    );
    return new Vector(this.#runtime, { id: this.#runtime.newId(), group, count, host });
  }

  /** Reads a .zkey of snarkjs's as it arrives, and checks it. Bytes are borrowed until it settles. */
  async loadGroth16Key(source: Source, options: KeyOptions = {}): Promise<Groth16Key> {
    const { codec, gpu, lifetime, pool } = this.#runtime;
    const device = checkDevice(options.device ?? this.device);
    codec.checkTuning(options.tuning);
    // The workers start while the key is read. If one cannot, the first proof says so.
    if (device !== "gpu") pool.start().catch(() => undefined);
    const { engine } = await gpu.session();
    using link = linkSignals(options.signal, lifetime.signal);
    const held = await HeldKey.load(engine.core, codec, source, {
      ...options,
      signal: link.signal,
    });
    const key = new Groth16Key(this.#runtime, held, options);
    options.onProgress?.(1);
    return key;
  }

  /**
   * Takes snarkjs's JSON. False also for a point off its curve or outside the subgroup, and for a
   * signal outside 0 to r - 1. It throws if an argument is malformed, or the key is not a sound one.
   */
  async verifyGroth16(
    verifyingKey: object,
    publicSignals: readonly (string | bigint | number)[],
    proof: object,
    { signal }: Pick<JobOptions, "signal"> = {},
  ): Promise<boolean> {
    const claim = claimOf(this.#runtime.codec, verifyingKey, publicSignals, proof);
    return this.#runtime.pool.call("verify", [claim], signal);
  }

  /** A .zkey of 2^logCount constraints, and a .wtns for it. UNSAFE: anyone can forge its proofs. */
  async testGroth16(
    curve: Groth16Curve,
    logCount: number,
    options: JobOptions & { witness?: "dense" | "bits" } = {},
  ): Promise<{ key: Uint8Array; witness: Uint8Array }> {
    const { id } = this.#runtime.codec.group(curve);
    const count = 2 ** checkInteger("logCount", logCount, MOST_TEST_LOG_COUNT);
    const kind = checkChoice("witness", options.witness ?? "dense", ["dense", "bits"] as const);
    const { zkey, wtns } = await this.#runtime.pool.call(
      "generate",
      [id, count, kind],
      options.signal,
    );
    options.onProgress?.(1);
    return { key: joinPieces(zkey), witness: joinPieces(wtns) };
  }

  /** Starts what `curve` will run on, so that no MSM has to, and says which device that is. */
  async prepare(
    curve: Curve,
    options: JobOptions & { device?: Device } = {},
  ): Promise<"cpu" | "gpu"> {
    const { codec, cpuSums, router } = this.#runtime;
    const group = codec.group(curve);
    return router.prepare(msmKernels(this.#runtime, group), () => cpuSums.prepare(group), options);
  }

  /** The same for the transforms over its scalar field. */
  async prepareNtt(
    curve: Curve,
    options: JobOptions & { device?: Device } = {},
  ): Promise<"cpu" | "gpu"> {
    const { codec, pool, router } = this.#runtime;
    return router.prepare(
      nttKernels(this.#runtime, codec.group(curve)),
      () => pool.start(),
      options,
    );
  }

  /** The adapter and what would run on it, or null without one. Opens no device. */
  async describeGpu(curve: Curve = "bn254"): Promise<Choice | null> {
    try {
      return await this.#runtime.gpu.choice(this.#runtime.codec.group(curve));
    } catch (error) {
      if (hasCode(error, "no-gpu")) return null;
      throw error;
    }
  }

  /** Runs the known-answer test on the GPU, with exactly this variant and no fallback. */
  async selftest(curve: Curve, options: JobOptions & { tuning?: Tuning } = {}): Promise<Report> {
    const group = this.#runtime.codec.group(curve);
    return this.#runtime.gpu.run(options, ({ engine }) =>
      engine.selftest(group, options.tuning, options),
    );
  }

  /** Times variants on the GPU and prefers the fastest. Store `profile` for later contexts. */
  async tune(
    curve: Curve,
    options: TuneOptions = {},
  ): Promise<{ report: Report; profile: string }> {
    return this.#runtime.gpu.tune(this.#runtime.codec.group(curve), options);
  }

  /** All that the context has tuned or imported, to give to a later one as the option `profile`. */
  async exportProfile(): Promise<string> {
    return this.#runtime.gpu.exportProfile();
  }

  /** Test points with known discrete logarithms, in the encoding "le". */
  async knownPoints(curve: Curve, count: number, options: KnownOptions = {}): Promise<Uint8Array> {
    const group = this.#runtime.codec.group(curve);
    checkPointBytes(checkInteger("count", count, Number.MAX_SAFE_INTEGER) * group.pointBytes);
    return this.#runtime.cpuSums.knownPoints(group, ...sequence(options), count, options);
  }

  /** What an MSM of `scalars` with those points must give, found without any MSM code. */
  async knownSum<C extends Curve>(
    curve: C,
    scalars: Scalars,
    options: KnownOptions = {},
  ): Promise<Point<C> & { infinity: boolean; bytes: Uint8Array }> {
    const group = this.#runtime.codec.group(curve);
    const factors = readScalars(scalars, this.#runtime.codec.format(group));
    const bytes = await this.#runtime.cpuSums.knownSum(
      group,
      ...sequence(options),
      factors,
      options,
    );
    return { ...unpackPoint<C>(group, bytes), bytes };
  }

  /** @internal For the entry points whose callers hand over their points with every MSM. */
  residentBases(maxBytes: number, options: LoadOptions): ResidentBases {
    return new ResidentBases(this, this.#runtime.instance, maxBytes, options);
  }

  /** Frees the GPU, the workers and all that lives on them. Jobs that have not ended reject as "cancelled". */
  dispose(): void {
    this.#runtime.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #pointSet(curve: Curve, points: Points, options: LoadOptions): PointSet {
    const { encoding, check, inSubgroup, precompute, tuning } = options;
    const group = this.#runtime.codec.group(curve);
    const source = readPoints(this.#runtime.codec, group, points, encoding);
    return { id: this.#runtime.newId(), group, ...source, check, inSubgroup, precompute, tuning };
  }

  async #load<C extends Curve>(set: PointSet, options: LoadOptions): Promise<Bases<C>> {
    try {
      await loadSet(this.#runtime, set, options);
    } catch (error) {
      releaseSet(this.#runtime, set);
      throw error;
    }
    return new Bases(this.#runtime, set, options);
  }
}

function checkValues(count: number): number {
  if (count <= MOST_VALUES) return count;
  throw new WmsmError("limit", `${count} scalars are over the limit of 2^25 for one call`);
}

function sequence({ seed = 0, first = 0 }: KnownOptions): [seed: number, first: number] {
  const most = Number.MAX_SAFE_INTEGER;
  return [checkInteger("seed", seed, most), checkInteger("first", first, most)];
}
