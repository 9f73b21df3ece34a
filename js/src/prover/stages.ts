// The parts of the prover that run in a worker. Each wipes the secrets that it was sent.
import * as abi from "../core/abi.js";
import { Arena, type Core } from "../core/core.js";
import type { Engine } from "../core/engine.js";
import { pointer, u32 } from "../core/layout.js";
import { hasCode } from "../errors.js";
import { SCALAR_BYTES } from "../values.js";

export interface VectorTask {
  sizes: abi.KeySizes;
  /** The parts that abi.MATRIX names. */
  matrix: Uint8Array[];
  signals: Uint8Array;
  /** 0 for A w, 1 for B w, 2 for their product. */
  which: number;
}

export function quotientVector(core: Core, task: VectorTask): Uint8Array {
  using arena = new Arena(core);
  using secrets = new Arena(core, { secret: true });
  const bytes = task.sizes.domainSize * SCALAR_BYTES;
  const [signals, vector] = [secrets.take(task.signals), secrets.bytes(bytes)];
  const matrix = task.matrix.map((part) => arena.copy(part));
  const sizes = arena.struct(abi.jsKeySizes, task.sizes);
  core.call("js_quotient_vector", sizes, ...matrix, signals, task.which, vector);
  return core.bytes(vector, bytes).slice();
}

export interface SumTask {
  curve: number;
  /** As the key holds them. */
  points: Uint8Array;
  /** Signals; or for H, the same range of the quotient's three vectors. */
  scalars: Uint8Array[];
}

export function sumPoints(
  core: Core,
  { curve, points, scalars }: SumTask,
): { sum: Uint8Array; window: number } {
  using arena = new Arena(core);
  using secrets = new Arena(core, { secret: true });
  const count = (scalars[0]?.length ?? 0) / SCALAR_BYTES;
  const [a = 0, b, c] = scalars.map((values) => secrets.take(values));
  if (b && c) core.exports.wmsm_js_quotient_join(curve, a, b, c, count);
  const bytes = core.exports.wmsm_js_sum_bytes();
  const [window, sum] = [arena.pointer(), secrets.bytes(bytes)];
  core.call("js_sum_points", curve, arena.copy(points), a, count, window, sum);
  return { sum: core.bytes(sum, bytes).slice(), window: core.read(u32, window) };
}

/** A verifying key, public signals and a proof, in the encoding "le". */
export interface Claim {
  curve: number;
  publicCount: number;
  key: Record<"alpha" | "beta" | "gamma" | "delta" | "ic", Uint8Array>;
  publicSignals: Uint8Array;
  proof: Record<"a" | "b" | "c", Uint8Array>;
}

/** Throws if the key is at fault, or the number of signals. */
export async function verify(
  engine: Engine,
  { curve, publicCount, ...claim }: Claim,
): Promise<boolean> {
  const { core } = engine;
  using arena = new Arena(core);
  const copies = (arrays: Record<string, Uint8Array>): Record<string, number> =>
    Object.fromEntries(Object.entries(arrays).map(([name, bytes]) => [name, arena.copy(bytes)]));
  const key = arena.struct(abi.groth16VerifyingKey, { curve, publicCount, ...copies(claim.key) });
  const created = arena.pointer();
  core.call("groth16_verifier_create", key, created);
  const verifier = core.read(pointer, created);
  try {
    const request = arena.struct(abi.groth16VerifyRequest, {
      verifier,
      publicCount: claim.publicSignals.length / SCALAR_BYTES,
      publicSignals: arena.copy(claim.publicSignals),
      ...copies(claim.proof),
    });
    await engine.run("groth16_verify_start", [request]);
    return true;
  } catch (error) {
    if (hasCode(error, "proof", "point", "scalar")) return false;
    throw error;
  } finally {
    core.exports.wmsm_groth16_verifier_destroy(verifier);
  }
}

/** The pieces of a test key's .zkey, and of a .wtns that satisfies it. */
export async function generate(
  engine: Engine,
  curve: number,
  constraintCount: number,
  witness: "dense" | "bits",
): Promise<Record<"zkey" | "wtns", Uint8Array[]>> {
  const { core } = engine;
  using arena = new Arena(core);
  const files = { zkey: [] as Uint8Array[], wtns: [] as Uint8Array[] };
  const userOf = (pieces: Uint8Array[]): number =>
    arena.callback((bytes: number, count: number) => {
      pieces.push(core.bytes(bytes, count).slice());
      return abi.OK;
    });
  const write = core.exports.file_writer();
  const request = arena.struct(abi.groth16GenerateRequest, {
    curve,
    constraintCount,
    witness,
    writeZkey: write,
    zkeyUser: userOf(files.zkey),
    writeWtns: write,
    wtnsUser: userOf(files.wtns),
  });
  await engine.run("groth16_generate_start", [request]);
  return files;
}
