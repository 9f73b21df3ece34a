// What scalars will cost, judged from a few of them.
import type { Format } from "./codec.js";
import type { Batch, Terms } from "./work.js";

const SAMPLES = 32;

/** The number of full-width terms that cost as much as these. */
export function weightOf({ scalars, count }: Terms, { scalarBytes }: Format): number {
  if (count === 0) return 0;
  const samples = Math.min(count, SAMPLES);
  let liveBytes = 0;
  for (let i = 0; i < samples; i++) {
    const start = Math.floor((i * count) / samples) * scalarBytes;
    for (let at = start; at < start + scalarBytes; at++) if (scalars[at]) liveBytes++;
  }
  // Even a zero is read, at about a hundredth of the cost.
  return count * Math.max(liveBytes / (32 * samples), 0.01);
}

export function batchWeight({ msms, format }: Batch): number {
  return msms.reduce((weight, msm) => weight + weightOf(msm, format), 0);
}
