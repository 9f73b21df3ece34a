export type { Bases } from "./bases.js";
export { type Context, createContext } from "./context.js";
export { type ErrorCode, WmsmError } from "./errors.js";
export type { Groth16Key } from "./prover/key.js";
export * from "./types.js";
export type { Vector, VectorRange } from "./vector.js";
export { compute_msm, type ZprizePoints, type ZprizeScalars } from "./zprize.js";
