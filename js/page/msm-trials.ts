// The trials that measure and check the MSM alone.
import { makeWorkload, mean, median, timeMsm, type Workload } from "../bench/workload.js";
import { type Bases, createContext, type Curve, type Report, type Tuning } from "../src/index.js";
import type { ChartPoint } from "./chart.js";
import { canRun } from "./config.js";
import { formatDuration, formatMs } from "./table.js";
import { attempt, isGpuFailure, isOutOfMemory, type Run, timed, variantName } from "./trial.js";

const WARM_RUNS = 5;

const ranOn = (report: Report): string =>
  report.device === "cpu"
    ? `CPU, ${report.workers ?? 1} workers, window ${report.window}`
    : `GPU, ${variantName(report)}, ${report.field ?? ""} layout, window ${report.window}`;

/** The first is the baseline of the sweep. */
function accumulators(curve: Curve, g: number[]): Tuning[] {
  const coop = g.map((coopG): Tuning => ({ accumulator: "coop", coopG }));
  const all: Tuning[] = [{ accumulator: "stream" }, { accumulator: "xyzz" }, ...coop];
  return all.filter((tuning) => canRun(curve, tuning));
}

/** A step of a trial at one size, with the share of the trial's progress that it covers. */
interface Size {
  logN: number;
  workload: Workload;
  say: (doing: string, done: number) => void;
}

/** The sizes go up, so the first that does not fit in memory ends the trial. */
async function eachSize(run: Run, logs: number[], step: (size: Size) => Promise<void>) {
  for (const [i, logN] of logs.entries()) {
    const say = (doing: string, done: number): void =>
      run.progress(`2^${logN}, ${doing}`, (i + done) / logs.length);
    const onProgress = (done: number): void => say(`making input, ${Math.round(100 * done)}%`, 0);
    onProgress(0);
    try {
      const job = { signal: run.signal, onProgress };
      const workload = await makeWorkload(run.context, run.config.curve, logN, job);
      await step({ logN, say, workload });
    } catch (error) {
      if (!isOutOfMemory(error)) throw error;
      const rest = i + 1 < logs.length ? " Larger sizes were left out." : "";
      run.fail(`2^${logN} terms do not fit in memory (${error.message}).${rest}`);
      return;
    }
  }
}

/** The first load on a context also opens its device, and compiles and tests the kernels. */
function load(run: Run, size: Size, device: "cpu" | "gpu", context = run.context) {
  const { curve, points } = size.workload;
  const tuning = { field: run.config.tuning.field };
  size.say(device === "gpu" ? "compiling, and loading the points" : "loading the points", 0);
  return context.loadBases(curve, points, { device, signal: run.signal, tuning, inSubgroup: true });
}

/** If the GPU fails the load, the CPU takes it, so that each variant still gets its own try. */
async function loadForVariants(run: Run, size: Size): Promise<Bases> {
  try {
    if (run.hasGpu) return await load(run, size, "gpu");
  } catch (error) {
    if (!isGpuFailure(error)) throw error;
    run.fail(`GPU: ${error.message}`);
  }
  return load(run, size, "cpu");
}

async function repeat(run: Run, size: Size, bases: Bases, count: number, device: string) {
  const runs = [];
  for (let i = 0; i < count; i++) {
    size.say(`${device.toUpperCase()} run ${i + 1} of ${count}`, i / count);
    runs.push(
      await timeMsm(bases, size.workload, { signal: run.signal, tuning: run.config.tuning }),
    );
  }
  return { times: runs.map(({ ms }) => ms), report: runs[0]?.report as Report };
}

export async function selftest(run: Run): Promise<void> {
  const { config, context, signal } = run;
  const fields = (["shadow", "narrow"] as const).filter(
    (field) => field === config.tuning.field || (config.tuning.field ?? "auto") === "auto",
  );
  const variants = fields.flatMap((field) =>
    accumulators(config.curve, [1]).map((tuning) => ({ ...tuning, field })),
  );
  const nameOf = (tuning: Tuning): string => `${variantName(tuning)}, ${tuning.field ?? ""}`;
  const rows = variants.map((tuning) => [nameOf(tuning), "not run", "–"]);
  const table = { head: ["Variant", "Result", "ms with compiling"], rows, figures: true };
  const data: object[] = [];
  run.publish({ table, data });
  for (const [i, tuning] of variants.entries()) {
    const name = nameOf(tuning);
    run.progress(`compiling and testing ${name}`, i / variants.length);
    const [report, ms] = await timed(() =>
      attempt(run, name, context.selftest(config.curve, { tuning, signal })),
    );
    data.push({ name, passed: report !== undefined, ms });
    rows[i] = [name, report ? "passed" : "FAILED", formatMs(ms)];
    run.publish({ table, data });
  }
}

export async function oneMsm(run: Run): Promise<void> {
  const device = run.hasGpu ? "gpu" : "cpu";
  const start = performance.now();
  await eachSize(run, [run.config.logn], async (size) => {
    const inputMs = performance.now() - start;
    const [loaded, loadMs] = await timed(() => load(run, size, device));
    using bases = loaded;
    const { times, report } = await repeat(run, size, bases, 1 + run.config.reps, device);
    const [first = 0, ...warm] = times;
    const [firstMs, medianMs, minMs] = [loadMs + first, median(warm), Math.min(...warm)];
    const rows = [
      ["Terms", `2^${size.logN}`],
      ["Warm runs", `median ${formatDuration(medianMs)}, minimum ${formatDuration(minMs)}`],
      ["First run", `${formatDuration(firstMs)}, with compiling and loading the points`],
      ["Test input", `made in ${formatDuration(inputMs)}`],
      ["Ran on", ranOn(report)],
      ["Sums", `all ${times.length} correct`],
    ];
    const data = [{ logN: size.logN, inputMs, loadMs, firstMs, medianMs, minMs, report }];
    run.publish({ table: { rows }, data });
  });
}

export async function sweep(run: Run): Promise<void> {
  const { config, signal } = run;
  const variants = accumulators(config.curve, config.g);
  const [baseline = "", ...others] = variants.map(variantName);
  const failed = new Set<Tuning>();
  const [rows, data] = [[] as string[][], [] as object[]];
  await eachSize(run, config.sweep, async (size) => {
    const { logN, workload, say } = size;
    using bases = await loadForVariants(run, size);
    const samples = variants.map((tuning) => ({ tuning, times: [] as number[] }));
    // Variants take turns, so that heat and clocks drift for all alike. Round 0 compiles.
    for (let round = 0; round <= config.reps; round++) {
      for (const { tuning, times } of samples.filter((sample) => !failed.has(sample.tuning))) {
        const name = variantName(tuning);
        say(`${name}, ${round ? `round ${round}` : "warming up"}`, round / (config.reps + 1));
        const sum = await attempt(
          run,
          name,
          timeMsm(bases, workload, { device: "gpu", tuning, signal }),
        );
        if (!sum) failed.add(tuning);
        else if (round > 0) times.push(sum.ms);
      }
    }
    const figures = samples.map(({ tuning, times }) => {
      const ms = failed.has(tuning) ? {} : { minMs: Math.min(...times), medianMs: median(times) };
      return { logN, variant: variantName(tuning), failed: failed.has(tuning), ...ms };
    });
    const baseMs = figures[0]?.minMs;
    const cells = figures.map(({ minMs }, i) => {
      if (minMs === undefined) return "failed";
      return i > 0 && baseMs ? `${(baseMs / minMs).toFixed(2)}×` : `${formatMs(minMs)} ms`;
    });
    data.push(...figures);
    rows.push([String(logN), ...cells]);
    const note = `Speed-up over ${baseline}, by the minimum of ${config.reps} interleaved runs.`;
    const head = ["log n", baseline, ...others];
    run.publish({ table: { note, head, rows, figures: true }, data });
  });
}

export async function firstRuns(run: Run): Promise<void> {
  using fresh = await createContext({ device: "gpu", tuning: run.config.tuning });
  const data: { logN: number; firstMs: number; warmMs: number[] }[] = [];
  await eachSize(run, run.config.first, async (size) => {
    const [loaded, loadMs] = await timed(() => load(run, size, "gpu", fresh));
    using bases = loaded;
    const [first = 0, ...warmMs] = (await repeat(run, size, bases, 1 + WARM_RUNS, "gpu")).times;
    data.push({ logN: size.logN, firstMs: loadMs + first, warmMs });
    const rows = data.map(({ logN, firstMs, warmMs }) => {
      const times = [firstMs, ...warmMs];
      return [`2^${logN}`, ...[...times, mean(times), mean(warmMs)].map(formatMs)];
    });
    const runs = warmMs.map((_, i) => `Run ${i + 1}`);
    const head = ["Size", "1st run", ...runs, "Average with 1st", "Average without"];
    const note =
      "In ms. A 1st run also loads the points. That of the first size opens a new device and " +
      "compiles too, from the browser's cache if the shaders are there.";
    run.publish({ table: { note, head, rows, figures: true }, data });
  });
}

export async function gpuAgainstCpu(run: Run): Promise<void> {
  const measure = async (size: Size, device: "cpu" | "gpu"): Promise<number> => {
    using bases = await load(run, size, device);
    const { times } = await repeat(run, size, bases, 1 + Math.min(run.config.reps, 3), device);
    return median(times.slice(1));
  };
  const data: ChartPoint[] = [];
  let gpuWorks = run.hasGpu;
  await eachSize(run, run.config.chart, async (size) => {
    const gpuMs = gpuWorks ? await attempt(run, "GPU", measure(size, "gpu")) : undefined;
    gpuWorks = gpuMs !== undefined;
    data.push({ logN: size.logN, gpuMs, cpuMs: await measure(size, "cpu") });
    const rows = data.map(({ logN, gpuMs, cpuMs }) => {
      const gpu = gpuMs ? [formatMs(gpuMs), `${(cpuMs / gpuMs).toFixed(2)}×`] : ["–", "–"];
      return [`2^${logN}`, formatMs(cpuMs), ...gpu];
    });
    const head = ["Size", "CPU ms", "GPU ms", "GPU's speed-up"];
    const note =
      "Median of the warm runs, with the points already loaded. The CPU uses every core.";
    run.publish({ table: { note, head, rows, figures: true }, data, chart: data });
  });
}

export async function crossCheck(run: Run): Promise<void> {
  const { config, signal } = run;
  // A job that names no accumulator takes the link's.
  const usual = variantName(config.tuning);
  const variants = [
    { name: usual === "auto" ? usual : `${usual}, from the link`, tuning: {} },
    ...accumulators(config.curve, config.g).map((tuning) => ({
      name: variantName(tuning),
      tuning,
    })),
  ];
  const jobs = [
    ...(run.hasGpu ? variants : []).map((variant) => ({ ...variant, device: "gpu" as const })),
    { name: "CPU", device: "cpu" as const },
  ];
  const data: { logN: number; variant: string; correct: boolean; report?: Report }[] = [];
  await eachSize(run, config.cross, async (size) => {
    using bases = await loadForVariants(run, size);
    for (const [i, { name, ...options }] of jobs.entries()) {
      size.say(name, i / jobs.length);
      const sum = await attempt(run, name, timeMsm(bases, size.workload, { ...options, signal }));
      data.push({ logN: size.logN, variant: name, correct: !!sum, report: sum?.report });
      const rows = data.map((d) => [`2^${d.logN}`, d.variant, d.correct ? "correct" : "FAILED"]);
      const note = "Each sum against the answer that the points' discrete logarithms give.";
      run.publish({ table: { note, head: ["Size", "Variant", "Result"], rows }, data });
    }
  });
}
