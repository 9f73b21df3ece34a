import type { Vector, VectorRange } from "./vector.js";

/** The groups that wmsm sums in. */
export const curves = [
  "bn254",
  "bn254-g2",
  "bls12-381",
  "bls12-381-g2",
  "bls12-377",
  "bls12-377-g2",
  "ed-bls12-377",
  "grumpkin",
  "pallas",
  "vesta",
] as const;

export type Curve = (typeof curves)[number];

/** A plain integer; `[c0, c1]` on G2. */
export type Coordinate<C extends Curve = Curve> = C extends `${string}-g2`
  ? readonly [bigint, bigint]
  : bigint;

/** An affine point. The identity is all zero, or (0, 1) on the Edwards curve. */
export interface Point<C extends Curve = Curve> {
  readonly x: Coordinate<C>;
  readonly y: Coordinate<C>;
}

/** A point as it may be given: on G2 a coordinate may also be `{ c0, c1 }`, as in @noble/curves. */
export interface PointInput<C extends Curve = Curve> {
  readonly x: CoordinateInput<C>;
  readonly y: CoordinateInput<C>;
}

export type CoordinateInput<C extends Curve = Curve> = C extends `${string}-g2`
  ? Coordinate<C> | { readonly c0: bigint; readonly c1: bigint }
  : bigint;

/** Any typed array, `Buffer` or `ArrayBuffer`, shared or not, read as the bytes that it covers. */
export type Bytes = ArrayBufferView | ArrayBufferLike;
export type Points<C extends Curve = Curve> = Bytes | readonly PointInput<C>[];
export type Scalars = Bytes | readonly bigint[];

/** A file. A string is a URL, or in Node also a path. Streams must give bytes. */
export type Source = string | URL | Response | Blob | ReadableStream | AsyncIterable<Bytes> | Bytes;

/** The fields of the C library's `wmsm_encoding`. */
export interface EncodingFields {
  byteOrder: "little" | "big";
  montgomeryBits: number;
  elementBytes: number;
  pointStride: number;
  fp2Order: "c0-first" | "c1-first";
  infinity: "zeros" | "ones" | "flag" | "top-bit" | "bool";
  flags:
    | "none"
    | "zcash"
    | "arkworks"
    | "gnark"
    | "barretenberg"
    | "snarkvm"
    | "halo2curves"
    | "halo2curves-old";
  compressed: boolean;
  unreduced: boolean;
  scalarBytes: number;
  scalarStride: number;
  scalarMontgomeryBits: number;
  scalarRange: "any" | "below-r" | "below-2r";
}

/** The name of a preset, such as "le" or "snarkjs", or fields to lay over a preset. */
export type Encoding = string | (Partial<EncodingFields> & { preset?: string });

export type Device = "auto" | "cpu" | "gpu";
export type Check = "curve" | "subgroup" | "none";
export type Accumulator = "xyzz" | "stream" | "coop";
export type FieldLayout = "wide" | "shadow" | "narrow";

/** Choices that change the speed and never the sum. What is left out is the library's to choose. */
export interface Tuning {
  accumulator?: Accumulator | "auto";
  field?: FieldLayout | "auto";
  window?: number;
  coopG?: number;
  streamS?: number;
  chunk?: number;
  threads?: number;
}

export interface ContextOptions {
  /** "auto" (the default) takes the faster for each job, and never a software adapter. */
  device?: Device;
  /** A device to borrow, or an entry point to use in place of `navigator.gpu` or Dawn. */
  gpu?: GPU | GPUDevice;
  /** CPU workers; default: about one a core. With 0 the CPU path runs on the calling thread. */
  workers?: number;
  limits?: "adapter" | "default" | "compat";
  /** The most bytes of GPU buffers. */
  maxMemory?: number;
  tuning?: Tuning;
  /** What `tune` returned earlier on this GPU. */
  profile?: string;
  /** The package's wmsm.wasm, for a page whose bundler has left it behind. */
  wasm?: string | URL | BufferSource | WebAssembly.Module;
}

export interface JobOptions {
  /** Stops the job, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Is called with the share of the job that is done, from 0 to 1. */
  onProgress?: (done: number) => void;
}

export interface LoadOptions extends JobOptions {
  /** Of the points, and by default of the scalars and the results; default "le". */
  encoding?: Encoding;
  check?: Check;
  /** The caller vouches that every point lies in the prime-order subgroup. */
  inSubgroup?: boolean;
  /** Multiples kept of each point on the GPU. */
  precompute?: number;
  device?: Device;
  tuning?: Tuning;
}

export interface BatchOptions extends JobOptions {
  scalarEncoding?: Encoding;
  resultEncoding?: Encoding;
  device?: Device;
  tuning?: Tuning;
}

export interface MsmOptions extends BatchOptions {
  /** The base that the first scalar multiplies; in a batch, of each item that names none. */
  offset?: number;
}

export interface BatchItem {
  scalars: Scalars | Vector | VectorRange;
  offset?: number;
}

/** What really ran. */
export interface Report {
  device: "cpu" | "gpu";
  /** Why this device. */
  note: string;
  /** The first choice failed; `note` says how. */
  fellBack: boolean;
  /** The time inside the C library; for an MSM or a transform on the CPU, the slowest worker's. */
  ms: number;
  window: number;
  /** On the CPU: how many workers took part. */
  workers?: number;
  /** This and the rest are set on the GPU. */
  adapter?: string;
  accumulator?: Accumulator;
  field?: FieldLayout;
  coopG?: number;
  streamS?: number;
  gpuBytes?: number;
}

export interface Sum<C extends Curve = Curve> extends Point<C> {
  readonly infinity: boolean;
  /** The point in the result encoding. */
  readonly bytes: Uint8Array;
  readonly report: Report;
}

export interface Limits {
  maxComputeWorkgroupSizeX: number;
  maxComputeWorkgroupSizeY: number;
  maxComputeWorkgroupSizeZ: number;
  maxComputeInvocationsPerWorkgroup: number;
  maxComputeWorkgroupsPerDimension: number;
  maxComputeWorkgroupStorageSize: number;
  maxStorageBuffersPerShaderStage: number;
  maxUniformBufferBindingSize: number;
  maxStorageBufferBindingSize: number;
  maxBufferSize: number;
}

/** The strings are as the browser spells them; any may be empty. */
export interface Adapter {
  vendor: string;
  architecture: string;
  name: string;
  driver: string;
  software: boolean;
  limits: Limits;
}

/** An adapter, what would run on it for one curve, and why. */
export interface Choice {
  adapter: Adapter;
  tuning: Required<Tuning>;
  reason: string;
}

export interface TuneOptions extends JobOptions {
  /** The size to tune for; default 16. */
  logCount?: number;
  /** No trial starts after this; default 30,000. */
  budgetMs?: number;
}

/** Which test points: those from `first` on, of the sequence `seed`. */
export interface KnownOptions extends JobOptions {
  seed?: number;
  first?: number;
}

/** Whose root of unity a transform uses. */
export type NttConvention = "arkworks" | "snarkjs" | "gnark" | "halo2";
export type NttOrder = "natural" | "bit-reversed";

export interface TransformOptions extends JobOptions {
  /** From values to coefficients: it undoes the forward transform with the same root and coset. */
  inverse?: boolean;
  /** The number of equally long transforms that lie one after another; default 1. */
  batch?: number;
  /** A primitive root of unity of one transform's length, or whose; default "arkworks". */
  root?: bigint | NttConvention;
  /** The shift of the coset; default 1. */
  coset?: bigint;
  inputOrder?: NttOrder;
  outputOrder?: NttOrder;
  device?: Device;
  tuning?: Pick<Tuning, "field">;
}

export interface NttOptions extends TransformOptions {
  /** Of the scalars, and by default of the result; default "le". */
  encoding?: Encoding;
  resultEncoding?: Encoding;
}

/** The curves of Groth16 keys, named by their G1. */
export type Groth16Curve = "bn254" | "bls12-381";

/** A point of G1 as snarkjs writes it: x, y and 1 in decimal, or 0, 1 and 0 for infinity. */
export type G1Json = string[];
/** A point of G2 likewise, with each coordinate as [c0, c1]. */
export type G2Json = string[][];

/** snarkjs's proof.json. */
export interface Groth16Proof {
  pi_a: G1Json;
  pi_b: G2Json;
  pi_c: G1Json;
  protocol: "groth16";
  curve: "bn128" | "bls12381";
}

/** snarkjs's verification_key.json, without `vk_alphabeta_12`, which no verifier reads. */
export interface Groth16VerifyingKey {
  protocol: "groth16";
  curve: "bn128" | "bls12381";
  nPublic: number;
  vk_alpha_1: G1Json;
  vk_beta_2: G2Json;
  vk_gamma_2: G2Json;
  vk_delta_2: G2Json;
  IC: G1Json[];
}

/** Every signal, from the leading 1 on: a .wtns file, bare 32-byte little-endian values, or bigints. */
export type Witness = Source | readonly bigint[];

export interface KeyOptions extends JobOptions {
  /** Of the key's points; default "curve". The verifying key's are always checked fully. */
  check?: Check;
  /** The default of its proofs. */
  device?: Device;
  tuning?: Tuning;
}

export interface ProveOptions extends JobOptions {
  device?: Device;
  tuning?: Tuning;
  /** With false, the proof is returned unchecked. */
  verify?: boolean;
}

export interface ProofResult {
  proof: Groth16Proof;
  /** In decimal. */
  publicSignals: string[];
  report: Report;
}
