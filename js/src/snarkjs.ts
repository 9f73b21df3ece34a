import { type Context, createContext } from "./context.js";
import { checkInteger, WmsmError } from "./errors.js";
import type { FfBuffer, FfGroup, MultiExp, PointReader } from "./ffjavascript.js";
import { rangeOf, watchCurve } from "./ffjavascript.js";
import type { ResidentBases } from "./resident.js";
import type { ContextOptions, Curve, Report } from "./types.js";

export interface AccelerateOptions extends ContextOptions {
  /** A context to use, and to leave open, in place of one made from the other options. */
  context?: Context;
  /** The most bytes of key points that stay resident between proofs; default 512 MiB. */
  cacheBytes?: number;
}

export interface Counters {
  /** MSMs that ran on each device. */
  gpu: number;
  cpu: number;
  /** Calls left to snarkjs: bad points, scalars of more than 32 bytes, or a failure of ours. */
  declined: number;
  /** The terms of the accelerated calls, and the time spent in them. */
  terms: number;
  ms: number;
  /** How often the bases were resident already, and how often they were loaded and kept. */
  cacheHits: number;
  cacheLoads: number;
}

export interface Acceleration {
  readonly context: Context;
  /** A snapshot. All zero after a proof means that snarkjs bypassed wmsm. */
  readonly counters: Counters;
  /** Of the latest MSM. */
  readonly lastReport: Report | undefined;
  /** Gives snarkjs its own code back. Calls in flight finish first; then all is freed. */
  undo(): void;
}

const CURVES = [
  { global: "curve_bn128", G1: "bn254", G2: "bn254-g2" },
  { global: "curve_bls12381", G1: "bls12-381", G2: "bls12-381-g2" },
] as const;

/** Longer sums go in pieces, each within one BigBuffer slice and the limit on a set of bases. */
const PIECE_TERMS = 2 ** 22;

let active: Promise<Acceleration> | undefined;

/**
 * Sends the MSMs of snarkjs 0.7 through wmsm. A second call returns the first one's result. The
 * module may be passed first, but is not needed: the hook also reaches a copy inside another library.
 */
export function accelerate(options?: AccelerateOptions): Promise<Acceleration>;
export function accelerate(snarkjs: object, options?: AccelerateOptions): Promise<Acceleration>;
export function accelerate(first: object = {}, second?: AccelerateOptions): Promise<Acceleration> {
  const options = second ?? ("groth16" in Object(first) ? {} : first);
  return (active ??= install(options).catch((error: unknown) => {
    active = undefined;
    throw error;
  }));
}

async function install(options: AccelerateOptions): Promise<Acceleration> {
  const { cacheBytes = 512 * 2 ** 20 } = options;
  checkInteger("cacheBytes", cacheBytes, Number.MAX_SAFE_INTEGER);
  const context = options.context ?? (await createContext(options));
  // The workers get ready while snarkjs reads its key. If one cannot, the first MSM says so.
  const prepare = (curve: Curve): void => {
    if (options.device !== "gpu") context.prepare(curve, { device: "cpu" }).catch(() => undefined);
  };
  prepare("bn254");
  return new Hook(context, !options.context, cacheBytes, prepare);
}

/** One call of snarkjs's into one of its groups. */
interface Call {
  readonly group: FfGroup;
  readonly curve: Curve;
  readonly count: number;
  readonly scalarBytes: number;
  /** snarkjs's own code, for input that wmsm does not sum. */
  readonly stock: MultiExp;
}

class Hook implements Acceleration {
  lastReport: Report | undefined;
  readonly #ownsContext: boolean;
  readonly #resident: ResidentBases;
  readonly #counts = { gpu: 0, cpu: 0, declined: 0, terms: 0, ms: 0 };
  readonly #patched = new WeakSet<FfGroup>();
  /**
   * What restores the latest group of each curve. Earlier ones each hold a WebAssembly memory, so
   * they are let go; after `undo` their patches only pass calls on.
   */
  readonly #restorers = new Map<Curve, () => void>();
  readonly #unwatch: (() => void)[];
  #calls = 0;
  #undone = false;

  constructor(
    readonly context: Context,
    ownsContext: boolean,
    cacheBytes: number,
    prepare: (curve: Curve) => void,
  ) {
    this.#ownsContext = ownsContext;
    this.#resident = context.residentBases(cacheBytes, { encoding: "snarkjs" });
    this.#unwatch = CURVES.map((names) =>
      watchCurve(names.global, (curve) => {
        for (const group of ["G1", "G2"] as const) {
          this.#patch(curve[group], names[group]);
          prepare(names[group]);
        }
      }),
    );
  }

  get counters(): Counters {
    return { ...this.#counts, cacheHits: this.#resident.hits, cacheLoads: this.#resident.loads };
  }

  undo(): void {
    if (this.#undone) return;
    this.#undone = true;
    active = undefined;
    for (const undo of [...this.#unwatch, ...this.#restorers.values()]) undo();
    this.#freeIfDone();
  }

  #patch(group: FfGroup, curve: Curve): void {
    if (this.#patched.has(group)) return;
    this.#patched.add(group);
    const { multiExpAffine, multiExpAffineChunked } = group;

    /** Undefined if snarkjs must judge the sizes by its own rules. */
    const accept = (basesBytes: number, scalars: FfBuffer, rest: unknown[]): Call | undefined => {
      if (this.#undone) return undefined;
      const count = Math.floor(basesBytes / (2 * group.F.n8));
      const scalarBytes = count === 0 ? 32 : scalars.byteLength / count;
      if (Number.isInteger(scalarBytes) && scalarBytes >= 1 && scalarBytes <= 32) {
        const stock: MultiExp = (...terms) =>
          multiExpAffine.call(group, terms[0], terms[1], ...rest);
        return { group, curve, count, scalarBytes, stock };
      }
      this.#counts.declined++;
      return undefined;
    };

    group.multiExpAffine = async (bases, scalars, ...rest) => {
      const call = accept(bases.byteLength, scalars, rest);
      if (!call) return multiExpAffine.call(group, bases, scalars, ...rest);
      return this.#msm(call, bases, scalars);
    };
    if (multiExpAffineChunked) {
      group.multiExpAffineChunked = async (read, basesBytes, scalars, ...rest) => {
        const call = typeof read === "function" && accept(basesBytes, scalars, rest);
        if (!call) return multiExpAffineChunked.call(group, read, basesBytes, scalars, ...rest);
        return this.#msm(call, read, scalars);
      };
    }
    this.#restorers.set(curve, () => {
      Object.assign(group, { multiExpAffine }, multiExpAffineChunked && { multiExpAffineChunked });
    });
  }

  /** Like snarkjs, it copies its input before it first waits, so the caller may reuse the buffers. */
  async #msm(call: Call, bases: FfBuffer | PointReader, scalars: FfBuffer): Promise<Uint8Array> {
    const { group, count, scalarBytes } = call;
    const [pointBytes, start] = [2 * group.F.n8, performance.now()];
    const pieces: Promise<Uint8Array>[] = [];
    this.#calls++;
    try {
      for (let first = 0; first < count; first += PIECE_TERMS) {
        const end = Math.min(first + PIECE_TERMS, count);
        const factors = new Uint8Array(rangeOf(scalars, first * scalarBytes, end * scalarBytes));
        const sum = (bytes: Uint8Array): Promise<Uint8Array> => this.#piece(call, bytes, factors);
        // A reader exists to bound memory, so its pieces are read and summed one after another.
        const inTurn = async (read: PointReader): Promise<Uint8Array> => {
          await pieces.at(-1);
          return sum(await read(first * pointBytes, (end - first) * pointBytes));
        };
        pieces.push(
          typeof bases === "function"
            ? inTurn(bases)
            : sum(rangeOf(bases, first * pointBytes, end * pointBytes)),
        );
      }
      return (await Promise.all(pieces)).reduce((a, b) => group.add(a, b), group.zero);
    } finally {
      this.#counts.ms += performance.now() - start;
      this.#calls--;
      this.#freeIfDone();
    }
  }

  /** In Jacobian coordinates. `scalars` is our own copy, of what may be a witness. */
  async #piece(call: Call, given: Uint8Array, scalars: Uint8Array): Promise<Uint8Array> {
    const { group, curve, scalarBytes, stock } = call;
    const encoding = scalarBytes === 32 ? "snarkjs" : { scalarBytes };
    let points = given;
    try {
      const started = this.#resident.msm(curve, given, scalars, encoding);
      points = started.points;
      const { bytes, report } = await started.sum;
      this.lastReport = report;
      this.#counts[report.device]++;
      this.#counts.terms += scalars.length / scalarBytes;
      // Adding the affine identity to zero gives ffjavascript a point that is not on the curve.
      return group.toJacobian(bytes);
    } catch (error) {
      // A verifier's points may lie off the curve. And no failure of ours may break a prover that
      // worked without us, unless its owner has demanded the GPU.
      if (!(error instanceof WmsmError)) throw error;
      if (error.code !== "point" && this.context.device === "gpu") throw error;
      this.#counts.declined++;
      return await stock(points, scalars);
    } finally {
      scalars.fill(0);
    }
  }

  #freeIfDone(): void {
    if (!this.#undone || this.#calls > 0) return;
    this.#resident.clear();
    if (this.#ownsContext) this.context.dispose();
  }
}
