// Which device is the faster for a job: measured where it has run, and forecast where it has not.
import type { Group } from "./core/codec.js";

/** A device's first job of a size also allocates its buffers, so it gets a second try. */
const GPU_TRIALS = 2;

/** Pippenger's cost on a laptop's cores, good to a factor of two or three. */
export function cpuForecastMs(group: Group, terms: number, workers: number): number {
  const share = terms / workers;
  const weight = (group.elementBytes / 32) ** 2 * (group.degree === 2 ? 3 : 1);
  return (0.2 * weight * share) / Math.log2(share + 4);
}

interface Best {
  msPerTerm: number;
  runs: number;
}

/** The best time so far of each device, by group and by the power of two nearest to the size. */
export class Timings {
  readonly #best = new Map<string, Best>();

  record(device: "cpu" | "gpu", group: Group, terms: number, ms: number): void {
    const key = keyOf(device, group, terms);
    const { msPerTerm = Infinity, runs = 0 } = this.#best.get(key) ?? {};
    this.#best.set(key, { msPerTerm: Math.min(msPerTerm, ms / terms), runs: runs + 1 });
  }

  gpuIsFaster(group: Group, terms: number, cpuForecast: number): boolean {
    const gpu = this.#best.get(keyOf("gpu", group, terms));
    const cpu = this.#best.get(keyOf("cpu", group, terms));
    if (!gpu || gpu.runs < GPU_TRIALS) return true;
    return gpu.msPerTerm < (cpu?.msPerTerm ?? cpuForecast / terms);
  }
}

function keyOf(device: string, group: Group, terms: number): string {
  return `${device} ${group.id} ${Math.round(Math.log2(terms))}`;
}
