// The structs of include/wmsm/, which grow only at the end. test/node/abi.test.js checks them.
import { errorCodes } from "../errors.js";
import { f64, flag, oneOf, pointer, sized, skip, struct, text, u32, u64 } from "./layout.js";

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
  order: skip(32),
  name: text(32),
});

export const encoding = sized({
  byteOrder: oneOf("little", "big"),
  montgomeryBits: u32,
  elementBytes: u32,
  pointStride: u32,
  fp2Order: oneOf("c0-first", "c1-first"),
  infinity: oneOf("zeros", "ones", "flag", "top-bit", "bool"),
  flags: oneOf("none", "zcash", "arkworks", "gnark", "barretenberg", "snarkvm"),
  compressed: flag,
  unreduced: flag,
  scalarBytes: u32,
  scalarStride: u32,
  scalarMontgomeryBits: u32,
  scalarRange: oneOf("any", "below-r", "below-2r"),
});

export const CHECK_NONE = 2;
const check = oneOf("curve", "subgroup", "none");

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
  | "compute_stretch"
  | "job_poll"
  | "job_report"
  | "curve_find"
  | "curve_describe"
  | "encoding_preset"
  | "encoding_sizes"
  | "points_convert"
  | "points_sum"
  | "known_points"
  | "known_sum";

export interface Exports extends Record<
  `wmsm_${Fallible}`,
  (...args: (number | bigint)[]) => number
> {
  memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(bytes: number): number;
  free(memory: number): void;
  scalar_reader(): number;
  wmsm_bases_destroy(bases: number): void;
  wmsm_job_destroy(job: number): void;
  wmsm_job_progress(job: number): number;
  wmsm_text_destroy(text: number): void;
}
