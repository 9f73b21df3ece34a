// Where a vector's values are, for the operations that read them.
import { readVector } from "./core/transforms.js";
import type { VectorData } from "./core/work.js";
import type { Job } from "./router.js";
import type { Runtime } from "./runtime.js";
import type { JobOptions } from "./types.js";

/** As in the C library, a job under "auto" follows values that only the GPU has. */
export function jobFor<J extends Job>(
  { router }: Runtime,
  vectors: readonly VectorData[],
  job: J,
): J {
  const follows = (job.device ?? router.device) === "auto" && vectors.some(({ host }) => !host);
  return follows ? { ...job, device: "gpu", reason: "its input is on the GPU" } : job;
}

/** Plain scalars, read back from the GPU if need be. */
export async function hostValues(
  { gpu }: Runtime,
  data: VectorData,
  { signal }: JobOptions,
): Promise<Uint8Array> {
  return (data.host ??= await gpu.run({ signal }, ({ engine }) =>
    readVector(engine, data, undefined, { signal }),
  ));
}
