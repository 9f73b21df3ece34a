// A proof on the GPU, by the C library's own operation.
import * as abi from "../core/abi.js";
import { Arena } from "../core/core.js";
import type { Engine } from "../core/engine.js";
import type { JobOptions, ProveOptions, Tuning } from "../types.js";
import type { HeldKey } from "./held.js";
import type { OpenWitness, Proved } from "./witness.js";

export interface ResidentKey {
  /** Among an engine's resources. */
  readonly id: number;
  readonly held: HeldKey;
  readonly tuning?: Tuning;
}

function keyIn(engine: Engine, { id, held, tuning }: ResidentKey): number {
  const { core, context } = engine;
  return engine.resource(id, "groth16_key", (created) => {
    using arena = new Arena(core);
    core.call(
      "js_key_share",
      context,
      held.handleIn(core),
      arena.struct(abi.tuning, tuning),
      created,
    );
  });
}

export async function prepareGpu(engine: Engine, key: ResidentKey, job: JobOptions): Promise<void> {
  await engine.run("groth16_prepare_start", [keyIn(engine, key)], job);
}

/** `witness` is open in the engine's instance. */
export async function proveOnGpu(
  engine: Engine,
  key: ResidentKey,
  witness: OpenWitness,
  options: ProveOptions,
): Promise<Proved> {
  using arena = new Arena(engine.core);
  const request = arena.struct(abi.groth16ProveRequest, {
    skipVerification: options.verify === false,
    key: keyIn(engine, key),
    witnessCount: key.held.sizes.signalCount,
    witness: witness.signals,
    ...witness.outputs,
    tuning: arena.struct(abi.tuning, options.tuning),
  });
  const report = await engine.run("groth16_prove_start", [request], options);
  return { bytes: witness.results(), report };
}
