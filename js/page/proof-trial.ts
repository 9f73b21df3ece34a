// The trial that the page leads with: whole Groth16 proofs, with a key that is made on the spot.
import { median } from "../bench/workload.js";
import type { Groth16Curve, Groth16Key, Report } from "../src/index.js";
import type { Config } from "./config.js";
import { formatDuration } from "./table.js";
import { attempt, type Run, timed } from "./trial.js";

const MOST_WARM_PROOFS = 3;

interface Timing {
  device: "cpu" | "gpu";
  /** With starting the workers, or with compiling the kernels and uploading the key. */
  firstMs: number;
  medianMs: number;
  proofs: number;
  report: Report;
}

/** Keys exist on two curves only. */
export function withProofCurve(config: Config): Config & { curve: Groth16Curve } {
  return { ...config, curve: config.curve === "bls12-381" ? "bls12-381" : "bn254" };
}

export async function proof(run: Run): Promise<void> {
  const { context, signal } = run;
  const { curve, proof: logN } = withProofCurve(run.config);
  run.progress("making a test key", 0);
  const [files, inputMs] = await timed(() => context.testGroth16(curve, logN, { signal }));
  run.progress("loading the key", 0.25);
  const [loaded, loadMs] = await timed(() => context.loadGroth16Key(files.key, { signal }));
  using key = loaded;

  // The CPU goes first: it has nothing to compile, so the visitor soon sees a figure.
  const timings: Timing[] = [];
  for (const device of run.hasGpu ? (["cpu", "gpu"] as const) : (["cpu"] as const)) {
    const name = device.toUpperCase();
    const timing = await attempt(run, name, timeProofs(run, key, files.witness, device));
    if (!timing) continue;
    timings.push(timing);
    const rows = [
      ["Circuit", `${(2 ** logN).toLocaleString("en")} constraints`],
      ["Proofs", `all ${timings.reduce((sum, { proofs }) => sum + proofs, 0)} verified`],
      ...timings.map((t) => [`First, ${t.device.toUpperCase()}`, formatDuration(t.firstMs)]),
      ["Test key", `made in ${formatDuration(inputMs)}, loaded in ${formatDuration(loadMs)}`],
    ];
    const note =
      "The times on top are medians of warm proofs, each with its verification. A first proof " +
      "also starts the CPU's workers, or compiles the GPU's programs.";
    const data = timings.map((t) => ({ logN, inputMs, loadMs, ...t }));
    run.publish({ headline: headlineOf(timings), table: { note, rows }, data });
  }
}

async function timeProofs(
  run: Run,
  key: Groth16Key,
  witness: Uint8Array,
  device: Timing["device"],
): Promise<Timing> {
  const { config, context, signal } = run;
  const proofs = 1 + Math.min(config.reps, MOST_WARM_PROOFS);
  const [from, share] = device === "cpu" ? [0.3, run.hasGpu ? 0.3 : 0.7] : [0.6, 0.4];
  const made = [];
  for (let i = 0; i < proofs; i++) {
    const doing =
      device === "gpu" && i === 0 ? "compiling for the GPU, then" : device.toUpperCase();
    run.progress(`${doing} proof ${i + 1} of ${proofs}`, from + (share * i) / proofs);
    const [result, ms] = await timed(() => key.prove(witness, { device, signal }));
    // The prover has verified it. This is the check that whoever receives a proof would make.
    if (!(await context.verifyGroth16(key.verifyingKey, result.publicSignals, result.proof))) {
      throw new Error(`the ${device.toUpperCase()} gave an invalid proof`);
    }
    made.push({ ms, report: result.report });
  }
  const [firstMs = 0, ...warm] = made.map(({ ms }) => ms);
  return { device, firstMs, medianMs: median(warm), proofs, report: made[0]?.report as Report };
}

function headlineOf(timings: Timing[]): [label: string, figure: string][] {
  const [gpu, cpu] = ["gpu", "cpu"].map((name) => timings.find(({ device }) => device === name));
  const headline: [string, string][] = [];
  if (gpu) headline.push(["On the GPU", formatDuration(gpu.medianMs)]);
  if (cpu) headline.push(["On the CPU", formatDuration(cpu.medianMs)]);
  if (gpu && cpu) {
    const ratio = cpu.medianMs / gpu.medianMs;
    const factor = Math.max(ratio, 1 / ratio).toFixed(1);
    headline.push([ratio >= 1 ? "GPU faster by" : "CPU faster by", `${factor}×`]);
  }
  return headline;
}
