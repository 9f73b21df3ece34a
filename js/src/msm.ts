// Loading bases and summing over them, as operations for the router.
import type { Group } from "./core/codec.js";
import { vectorIn } from "./core/transforms.js";
import type { Batch, Outcome, PointSet } from "./core/work.js";
import type { GpuJob } from "./gpu/backend.js";
import { type Job, type Kernels, reportOf } from "./router.js";
import type { Runtime } from "./runtime.js";
import { SCALAR_BYTES } from "./values.js";
import { hostValues, jobFor } from "./vector-data.js";

export function msmKernels({ gpu }: Runtime, group: Group): Kernels {
  return {
    name: `msm ${group.name}`,
    compile: (job) => gpu.run(job, ({ engine }) => engine.prepare(group, job)),
  };
}

/** Checks the points on one device. The other loads them unchecked, if a job ever goes there. */
export async function loadSet(runtime: Runtime, set: PointSet, job: Job): Promise<void> {
  const { policy, cpuSums, gpu, router } = runtime;
  const operation = {
    kernels: msmKernels(runtime, set.group),
    uploadBytes: () => 0,
    ticket: () => policy.ticketForLoad(set, cpuSums.width(set.count)),
    onCpu: () => cpuSums.load(set, job),
    onGpu: (job: GpuJob) => gpu.run(job, ({ engine }) => engine.load(set, job)),
  };
  await router.run(operation, job);
  set.inSubgroup ||= set.check === "subgroup";
  set.check = "none";
}

export async function sumBatch(
  runtime: Runtime,
  set: PointSet,
  batch: Batch,
  options: Job,
): Promise<Outcome> {
  const vectors = batch.msms.flatMap(({ vector }) => vector?.data ?? []);
  const job = jobFor(runtime, vectors, options);
  const { policy, cpuSums, gpu, router } = runtime;
  const routed = await router.run<Outcome>(
    {
      kernels: msmKernels(runtime, set.group),
      uploadBytes: () => (gpu.engine?.holds(set.id) ? 0 : set.count * set.group.pointBytes),
      ticket: () => policy.ticketForMsms(set, batch, cpuSums.width(set.count)),
      onCpu: async (works) =>
        cpuSums.compute(
          set,
          vectors.length > 0 ? await onHost(runtime, batch, job) : batch,
          works,
          job,
        ),
      onGpu: (job: GpuJob) =>
        gpu.run(job, async ({ engine }) => {
          await engine.load(set, { signal: job.signal });
          for (const data of vectors) vectorIn(engine, data);
          return engine.compute(set.id, set.group, batch, job);
        }),
    },
    job,
  );
  return { sums: routed.value.sums, report: reportOf(routed.value.report, routed) };
}

/** The same batch, with the scalars of its vectors in place. */
async function onHost(runtime: Runtime, batch: Batch, job: Job): Promise<Batch> {
  const msms = [];
  for (const { vector, ...terms } of batch.msms) {
    const values =
      vector && (await hostValues(runtime, vector.data, job)).subarray(vector.first * SCALAR_BYTES);
    msms.push({
      ...terms,
      scalars: values?.subarray(0, terms.count * SCALAR_BYTES) ?? terms.scalars,
    });
  }
  return { ...batch, msms };
}

/** After the jobs that were started before. */
export function releaseSet({ cpuSums, gpu }: Runtime, set: PointSet): void {
  cpuSums.release(set);
  gpu.release(set.id);
}
