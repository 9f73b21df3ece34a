// The structs of include/wmsm/, which grow only at the end. test/node/abi.test.js checks them.
import { checkChoice, errorCodes } from "../errors.js";
import type { Check } from "../types.js";
import {
  f64,
  fileLength,
  fingerprint,
  flag,
  oneOf,
  pointer,
  sized,
  skip,
  struct,
  text,
  u32,
  u64,
} from "./layout.js";

export const OK = 0;
export const PENDING = 1;
export const MAX_BATCH = 2 ** 16;
export const statuses = ["ok", "pending", ...errorCodes] as const;

const device = oneOf("auto", "cpu", "gpu");
const accumulator = oneOf("auto", "xyzz", "stream", "coop");
const field = oneOf("auto", "wide", "shadow", "narrow");

export const error = struct({
  status: oneOf(...statuses),
  msm: u32,
  index: u64,
  message: text(496),
});

export const curveInfo = sized({
  elementBytes: u32,
  degree: u32,
  orderBits: u32,
  primeOrder: flag,
  edwards: flag,
  modulus: skip(64),
  order: fingerprint(32),
  name: text(32),
});

export const encoding = sized({
  byteOrder: oneOf("little", "big"),
  montgomeryBits: u32,
  elementBytes: u32,
  pointStride: u32,
  fp2Order: oneOf("c0-first", "c1-first"),
  infinity: oneOf("zeros", "ones", "flag", "top-bit", "bool"),
  flags: oneOf(
    "none",
    "zcash",
    "arkworks",
    "gnark",
    "barretenberg",
    "snarkvm",
    "halo2curves",
    "halo2curves-old",
  ),
  compressed: flag,
  unreduced: flag,
  scalarBytes: u32,
  scalarStride: u32,
  scalarMontgomeryBits: u32,
  scalarRange: oneOf("any", "below-r", "below-2r"),
});

export const CHECK_NONE = 2;
export const checks = ["curve", "subgroup", "none"] as const;
const check = oneOf(...checks);
export const checkOf = (name: Check = "curve"): number =>
  checks.indexOf(checkChoice("check", name, checks));

export const limits = struct({
  maxComputeWorkgroupSizeX: u32,
  maxComputeWorkgroupSizeY: u32,
  maxComputeWorkgroupSizeZ: u32,
  maxComputeInvocationsPerWorkgroup: u32,
  maxComputeWorkgroupsPerDimension: u32,
  maxComputeWorkgroupStorageSize: u32,
  maxStorageBuffersPerShaderStage: u32,
  maxUniformBufferBindingSize: u32,
  maxStorageBufferBindingSize: u64,
  maxBufferSize: u64,
});

export const adapter = sized({
  vendorId: u32,
  deviceId: u32,
  software: flag,
  int64: flag,
  timestamps: flag,
  limits,
  vendor: text(64),
  architecture: text(64),
  name: text(128),
  driver: text(128),
  backend: text(16),
});

export const tuning = sized({
  accumulator,
  field,
  window: u32,
  coopG: u32,
  streamS: u32,
  chunk: u32,
  threads: u32,
});

export const options = sized({
  device,
  limits: oneOf("adapter", "default", "compat"),
  threads: u32,
  maxMemory: u64,
  timeStages: flag,
  adapterCount: u32,
  adapters: pointer,
  tuning: pointer,
});

export const points = sized({
  curve: u32,
  count: u64,
  check,
  inSubgroup: flag,
  precompute: u32,
  reserved: skip(4),
  bytes: pointer,
  encoding: pointer,
  tuning: pointer,
});

export const msm = sized({
  reserved: skip(4),
  offset: u64,
  count: u64,
  scalars: pointer,
  read: pointer,
  user: u32,
  result: pointer,
  vector: pointer,
  vectorOffset: u64,
});

export const request = sized({
  msmCount: u32,
  msms: pointer,
  bases: pointer,
  scalarEncoding: pointer,
  resultEncoding: pointer,
  tuning: pointer,
});

export const report = sized({
  device,
  accumulator,
  field,
  coopG: u32,
  streamS: u32,
  window: u32,
  fellBack: flag,
  gpuBytes: u64,
  ms: f64,
  stageMs: skip(16 * 8),
  adapter: text(128),
  note: text(256),
});

export const tuneRequest = sized({ curve: u32, logCount: u32, budgetMs: u32 });

export const scalars = sized({ curve: u32, count: u64, bytes: pointer, encoding: pointer });

/** By `wmsm_ntt_convention`. */
export const conventions = ["arkworks", "snarkjs", "gnark", "halo2"] as const;
const order = oneOf("natural", "bit-reversed");

export const nttRequest = sized({
  curve: u32,
  count: u64,
  batch: u32,
  inverse: flag,
  inputOrder: order,
  outputOrder: order,
  root: pointer,
  coset: pointer,
  input: pointer,
  output: pointer,
  inputVector: pointer,
  outputVector: pointer,
  inputEncoding: pointer,
  outputEncoding: pointer,
  tuning: pointer,
});

export const source = sized({
  reserved: skip(4),
  length: fileLength,
  bytes: pointer,
  read: pointer,
  user: u32,
});

export const groth16ProveRequest = sized({
  skipVerification: flag,
  key: pointer,
  witnessCount: u64,
  witness: pointer,
  wtns: pointer,
  scalarEncoding: pointer,
  pointEncoding: pointer,
  a: pointer,
  b: pointer,
  c: pointer,
  publicSignals: pointer,
  tuning: pointer,
});

export const groth16VerifyingKey = sized({
  curve: u32,
  publicCount: u64,
  pointEncoding: pointer,
  alpha: pointer,
  beta: pointer,
  gamma: pointer,
  delta: pointer,
  ic: pointer,
});

export const groth16VerifyRequest = sized({
  reserved: skip(4),
  verifier: pointer,
  publicCount: u64,
  publicSignals: pointer,
  scalarEncoding: pointer,
  pointEncoding: pointer,
  a: pointer,
  b: pointer,
  c: pointer,
});

export const groth16GenerateRequest = sized({
  curve: u32,
  constraintCount: u64,
  witness: oneOf("dense", "bits"),
  reserved: skip(4),
  writeZkey: pointer,
  zkeyUser: u32,
  writeWtns: pointer,
  wtnsUser: u32,
});

// The structs of wasm/glue.h.

export const jsGpuState = struct({
  adapter: pointer,
  open: flag,
  compiled: flag,
  compiling: flag,
  uploadBytes: u64,
});

export const jsRoute = struct({
  toGpu: flag,
  startsGpu: flag,
  startAfterIdleMs: u32,
  note: text(256),
});

export const jsKeySizes = struct({
  curve: u32,
  g2Curve: u32,
  signalCount: u32,
  publicCount: u32,
  domainSize: u32,
  termCount: u32,
  coefficientCount: u32,
  unsafe: flag,
  hostBytes: u64,
});
export type KeySizes = ReturnType<typeof jsKeySizes.read>;

/** In the order in which workers take them: the longest first, and H, which must wait, last. */
export const QUERIES = ["b2", "a", "b1", "c", "h"] as const;
export const MATRIX = ["starts", "terms", "coefficients"] as const;
const OTHER_POINTS = ["alpha", "beta", "gamma", "delta", "ic", "beta1", "delta1"] as const;
export const KEY_PARTS = [...QUERIES, ...MATRIX, ...OTHER_POINTS] as const;
export type Query = (typeof QUERIES)[number];
export type KeyPart = (typeof KEY_PARTS)[number];

export const jsKeyArray = struct({ part: oneOf(...KEY_PARTS), address: pointer, bytes: u32 });

/** The calls that return a status, without their prefix; the last argument of each is an error. */
export type Fallible =
  | "context_create"
  | "adapter_choice"
  | "prepare_start"
  | "selftest_start"
  | "tune_start"
  | "profile_export"
  | "profile_import"
  | "bases_load_start"
  | "compute_start"
  | "job_poll"
  | "job_report"
  | "curve_find"
  | "curve_describe"
  | "encoding_preset"
  | "encoding_sizes"
  | "points_convert"
  | "points_sum"
  | "known_points"
  | "known_sum"
  | "ntt_root"
  | "ntt_start"
  | "ntt_prepare_start"
  | "vector_create"
  | "vector_read_start"
  | "groth16_prepare_start"
  | "groth16_prove_start"
  | "groth16_generate_start"
  | "groth16_verifier_create"
  | "groth16_verify_start"
  | "js_compute_stretch"
  | "js_ticket_for_msms"
  | "js_tuning_check"
  | "js_key_create"
  | "js_key_create_empty"
  | "js_key_complete"
  | "js_key_load"
  | "js_key_share"
  | "js_points_export"
  | "js_proof_create"
  | "js_proof_check_signals"
  | "js_proof_prepare"
  | "js_proof_finish"
  | "js_quotient_vector"
  | "js_sum_points";

/** What an engine keeps between jobs. */
export type Resource = "bases" | "vector" | "groth16_key";

/** The calls that cannot fail. */
type Infallible =
  | `${Resource | "job" | "text" | "groth16_verifier" | "js_key" | "js_proof"}_destroy`
  | "job_progress"
  | "js_router_bytes"
  | "js_ticket_bytes"
  | "js_ticket_for_load"
  | "js_ticket_for_ntt"
  | "js_ticket_for_proof"
  | "js_route"
  | "js_route_succeeded"
  | "js_route_failed"
  | "js_gpu_is_given_up"
  | "js_set_cpu_can_serve"
  | "js_cut_turns"
  | "js_dense_work"
  | `js_residency_${"bytes" | "init" | "find" | "admit" | "remove"}`
  | "js_key_progress"
  | "js_key_describe"
  | "js_key_locate"
  | "js_key_densities"
  | "js_proof_signals"
  | "js_proof_add"
  | "js_quotient_join"
  | "js_sum_bytes";

export interface Exports extends Record<
  `wmsm_${Fallible | Infallible}`,
  (...args: (number | bigint)[]) => number
> {
  memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(bytes: number): number;
  free(memory: number): void;
  scalar_reader(): number;
  source_reader(): number;
  file_writer(): number;
}
