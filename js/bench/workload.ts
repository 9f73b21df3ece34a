// Inputs with a known answer and checked timings, for the benchmarks here and for the page.
import type { Bases, BatchOptions, Context, Curve, JobOptions, Report } from "wmsm";

const WARM_UP_MS = 1000;

export interface Workload {
  curve: Curve;
  points: Uint8Array;
  scalars: Uint8Array;
  expected: Uint8Array;
}

/** Known points, and uniform scalars of 254 bits. */
export async function makeWorkload(
  context: Context,
  curve: Curve,
  logN: number,
  job: JobOptions = {},
): Promise<Workload> {
  const points = await context.knownPoints(curve, 2 ** logN, job);
  const scalars = new Uint8Array(32 * 2 ** logN);
  const MOST_RANDOM_BYTES = 65536;
  for (let at = 0; at < scalars.length; at += MOST_RANDOM_BYTES) {
    crypto.getRandomValues(scalars.subarray(at, at + MOST_RANDOM_BYTES));
  }
  for (let top = 31; top < scalars.length; top += 32) scalars[top] = (scalars[top] ?? 0) & 0x3f;
  const { bytes } = await context.knownSum(curve, scalars, { signal: job.signal });
  return { curve, points, scalars, expected: bytes };
}

export class WrongSum extends Error {}

/** From scalars in ordinary memory to the point on the host. */
export async function timeMsm(
  bases: Bases,
  { scalars, expected }: Workload,
  options: BatchOptions = {},
): Promise<{ ms: number; report: Report }> {
  const start = performance.now();
  const { bytes, report } = await bases.msm(scalars, options);
  const ms = performance.now() - start;
  if (bytes.some((byte, i) => byte !== expected[i])) {
    throw new WrongSum(`the ${report.device.toUpperCase()} gave a wrong sum`);
  }
  return { ms, report };
}

/** The median of `runs` timings, after a second of untimed ones: an idle GPU lowers its clocks. */
export async function warmMedian(runs: number, time: () => Promise<number>): Promise<number> {
  for (const end = performance.now() + WARM_UP_MS; performance.now() < end;) await time();
  const times = [];
  for (let i = 0; i < runs; i++) times.push(await time());
  return median(times);
}

export const mean = (values: number[]): number => values.reduce((a, b) => a + b) / values.length;

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = sorted.length / 2;
  return mean(sorted.slice(Math.ceil(middle) - 1, Math.floor(middle) + 1));
}
