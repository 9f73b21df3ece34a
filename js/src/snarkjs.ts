import { type Context, createContext } from "./context.js";
import { checkInteger, hasCode, WmsmError } from "./errors.js";
import { type FfBuffer, type FfGroup, rangeOf, watchCurve } from "./ffjavascript.js";
import { ResidentBases } from "./resident.js";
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
  /** Calls left to snarkjs's own code: bad points, or scalars of more than 32 bytes. */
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

/** Sends the MSMs of snarkjs 0.7 through wmsm. A second call returns the first one's result. */
export async function accelerate(
  snarkjs: object,
  options: AccelerateOptions = {},
): Promise<Acceleration> {
  if (!("groth16" in Object(snarkjs))) {
    throw new WmsmError(
      "argument",
      'accelerate takes the module: import * as snarkjs from "snarkjs"',
    );
  }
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

class Hook implements Acceleration {
  lastReport: Report | undefined;
  readonly #ownsContext: boolean;
  readonly #resident: ResidentBases;
  readonly #counts = { gpu: 0, cpu: 0, declined: 0, terms: 0, ms: 0 };
  /** Weak, since each curve that snarkjs has dropped holds a WebAssembly memory. */
  readonly #originals = new WeakMap<FfGroup, FfGroup["multiExpAffine"]>();
  readonly #patched: WeakRef<FfGroup>[] = [];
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
    this.#resident = new ResidentBases(context, cacheBytes, { encoding: "snarkjs" });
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
    for (const unwatch of this.#unwatch) unwatch();
    for (const reference of this.#patched) {
      const group = reference.deref();
      if (group) group.multiExpAffine = this.#originals.get(group) ?? group.multiExpAffine;
    }
    this.#freeIfDone();
  }

  #patch(group: FfGroup, curve: Curve): void {
    if (this.#originals.has(group)) return;
    const original = group.multiExpAffine;
    this.#originals.set(group, original);
    this.#patched.push(new WeakRef(group));
    group.multiExpAffine = async (bases, scalars, ...rest) => {
      const sum = this.#undone ? undefined : await this.#msm(group, curve, bases, scalars);
      if (!sum) this.#counts.declined++;
      return sum ?? original.call(group, bases, scalars, ...rest);
    };
  }

  /** Undefined for input that snarkjs must judge by its own rules, as a verifier's may be. */
  async #msm(
    group: FfGroup,
    curve: Curve,
    bases: FfBuffer,
    scalars: FfBuffer,
  ): Promise<Uint8Array | undefined> {
    const pointBytes = 2 * group.F.n8;
    const count = Math.floor(bases.byteLength / pointBytes);
    if (count === 0) return group.zero;
    const scalarBytes = scalars.byteLength / count;
    if (!Number.isInteger(scalarBytes) || scalarBytes < 1 || scalarBytes > 32) return undefined;

    const start = performance.now();
    this.#calls++;
    try {
      let sum = group.zero;
      for (let first = 0; first < count; first += PIECE_TERMS) {
        const end = Math.min(first + PIECE_TERMS, count);
        const { bytes, report } = await this.#resident.msm(
          curve,
          rangeOf(bases, first * pointBytes, end * pointBytes),
          rangeOf(scalars, first * scalarBytes, end * scalarBytes),
          scalarBytes === 32 ? "snarkjs" : { scalarBytes },
        );
        // Adding the affine identity to zero gives ffjavascript a point that is not on the curve.
        sum = group.add(sum, group.toJacobian(bytes));
        this.lastReport = report;
        this.#counts[report.device]++;
      }
      this.#counts.terms += count;
      this.#counts.ms += performance.now() - start;
      return sum;
    } catch (error) {
      if (hasCode(error, "point")) return undefined;
      throw error;
    } finally {
      this.#calls--;
      this.#freeIfDone();
    }
  }

  #freeIfDone(): void {
    if (!this.#undone || this.#calls > 0) return;
    this.#resident.clear();
    if (this.#ownsContext) this.context.dispose();
  }
}
