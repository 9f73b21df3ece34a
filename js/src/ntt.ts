// Transforms as operations for the router.
import type { Format, Group } from "./core/codec.js";
import { transformBytes, type Transformed, transformVector } from "./core/transforms.js";
import type { Transform, VectorData } from "./core/work.js";
import { settle } from "./cpu/settle.js";
import { causeOf, checkInteger, hasCode, WmsmError } from "./errors.js";
import type { GpuJob } from "./gpu/backend.js";
import { type Job, type Kernels, reportOf } from "./router.js";
import type { Runtime } from "./runtime.js";
import type { Report, TransformOptions } from "./types.js";
import { checkAttached, packInteger, SCALAR_BYTES } from "./values.js";
import { hostValues, jobFor } from "./vector-data.js";

export function nttKernels({ gpu }: Runtime, group: Group): Kernels {
  return {
    name: `ntt ${group.scalarField}`,
    compile: (job) =>
      gpu.run(job, ({ engine }) => engine.run("ntt_prepare_start", [group.id], job)),
  };
}

/** `values` is the length of the whole batch. */
export function transformOf(
  { codec }: Runtime,
  group: Group,
  values: number,
  options: TransformOptions,
): Transform {
  const { inverse, inputOrder, outputOrder, root, coset, tuning } = options;
  const batch = checkInteger("batch", options.batch ?? 1, 2 ** 31);
  const count = values / batch;
  if (!(count >= 1 && Number.isInteger(Math.log2(count)))) {
    const each = batch === 1 ? "" : ` for each of ${batch} transforms`;
    throw new WmsmError("argument", `${values} scalars are not a power of two${each}`);
  }
  return {
    ...{ group, count, batch, inverse, inputOrder, outputOrder, tuning },
    root:
      typeof root === "string" ? codec.rootOfUnity(group, count, root) : packInteger("root", root),
    coset: packInteger("coset", coset),
  };
}

/** `input` is packed, and borrowed. */
export async function transformScalars(
  runtime: Runtime,
  transform: Transform,
  input: Uint8Array,
  formats: [from: Format, to: Format],
  job: Job,
): Promise<Transformed> {
  const { gpu, policy, pool, router } = runtime;
  const routed = await router.run<Transformed>(
    {
      kernels: nttKernels(runtime, transform.group),
      uploadBytes: () => 0,
      ticket: () => policy.ticketForNtt(transform, 2, pool.workers.length),
      onCpu: () => transformOnWorkers(runtime, transform, input, formats, job),
      onGpu: (job: GpuJob) =>
        gpu.run(job, ({ engine }) => transformBytes(engine, transform, input, formats, job)),
    },
    job,
  );
  return { bytes: routed.value.bytes, report: reportOf(routed.value.report, routed) };
}

/** The values end up on the device that ran the transform, and only there. */
export async function transformInPlace(
  runtime: Runtime,
  transform: Transform,
  data: VectorData,
  options: Job,
): Promise<Report> {
  const { codec, gpu, policy, pool, router } = runtime;
  const [job, plain] = [jobFor(runtime, [data], options), codec.format(data.group)];
  const routed = await router.run<Report>(
    {
      kernels: nttKernels(runtime, transform.group),
      uploadBytes: () => 0,
      ticket: () =>
        policy.ticketForNtt(transform, gpu.engine?.holds(data.id) ? 0 : 1, pool.workers.length),
      onCpu: async () => {
        const values = await hostValues(runtime, data, job);
        const { bytes, report } = await transformOnWorkers(
          runtime,
          transform,
          values,
          [plain, plain],
          job,
        );
        // The last report of progress may have led to an abort.
        job.signal?.throwIfAborted();
        data.host = bytes;
        gpu.release(data.id);
        return report;
      },
      onGpu: async (job: GpuJob) => {
        let begun: Promise<Report> | undefined;
        try {
          return await gpu.run(job, ({ engine }) => {
            begun = transformVector(engine, transform, data, job).then((report) => {
              data.host = undefined;
              return report;
            });
            return begun;
          });
        } catch (error) {
          // An abort may come just after the values have changed, and then it is too late.
          if (begun && error === job.signal?.reason) return await begun;
          throw error;
        }
      },
    },
    job,
  );
  return reportOf(routed.value, routed);
}

/** Each worker takes whole transforms of the batch. */
async function transformOnWorkers(
  { pool }: Runtime,
  transform: Transform,
  input: Uint8Array,
  formats: [from: Format, to: Format],
  job: Job,
): Promise<Transformed> {
  const { count, batch, root, coset } = transform;
  const workers = pool.workers.slice(0, batch);
  const bytes = new Uint8Array(batch * count * SCALAR_BYTES);
  const parts = workers.map((worker, i) => {
    const [first = 0, end = 0] = [i, i + 1].map((k) => Math.floor((k * batch) / workers.length));
    return worker.run(async () => {
      checkAttached("scalars", input, count);
      const size = count * formats[0].scalarBytes;
      const part = { ...transform, batch: end - first, root: root?.slice(), coset: coset?.slice() };
      try {
        const done = await worker.call("transform", [
          part,
          input.slice(first * size, end * size),
          formats,
        ]);
        bytes.set(done.bytes, first * count * SCALAR_BYTES);
        return done.report;
      } catch (error) {
        throw hasCode(error, "scalar") && batch > 1 ? renumbered(error, first) : error;
      }
    }, job.signal);
  });
  const slowest = (await settle(parts, job)).reduce((a, b) => (a.ms > b.ms ? a : b));
  return { bytes, report: { ...slowest, note: pool.note, workers: workers.length } };
}

/** A worker counts transforms within its own part of the batch. */
function renumbered(error: WmsmError, first: number): WmsmError {
  const { index = 0, msm = 0 } = error;
  return new WmsmError(
    "scalar",
    `transform ${first + msm}, scalar ${index}: ${causeOf(error)}`,
    index,
    first + msm,
  );
}
