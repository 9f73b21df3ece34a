// What the page measures. A trial publishes its table after every row, so a stop loses nothing.
import { makeWorkload, mean, median, timeMsm, type Workload, WrongSum } from "../bench/workload.js";
import { hasCode } from "../src/errors.js";
import { type Bases, type Context, createContext } from "../src/index.js";
import type { Curve, Report, Tuning } from "../src/index.js";
import type { ChartPoint } from "./chart.js";
import type { Config } from "./config.js";
import { formatMs, type Table } from "./table.js";

export interface Result {
  table: Omit<Table, "title">;
  /** The same figures unrounded, for JSON. */
  data: object[];
  chart?: ChartPoint[];
}

export interface Run {
  readonly config: Config;
  readonly context: Context;
  readonly hasGpu: boolean;
  readonly signal: AbortSignal;
  progress(doing: string, done: number): void;
  publish(result: Result): void;
  /** A variant failed, and the trial goes on without it. */
  warn(message: string): void;
}

const WARM_RUNS = 5;

export function variantName({ accumulator, coopG, streamS }: Tuning): string {
  if (accumulator === "coop") return `coop G=${coopG ?? 1}`;
  return accumulator === "stream" && streamS ? `stream S=${streamS}` : (accumulator ?? "auto");
}

const ranOn = (report: Report): string =>
  report.device === "cpu"
    ? `CPU, ${report.workers ?? 1} workers, window ${report.window}`
    : `GPU, ${variantName(report)}, ${report.field ?? ""} field, window ${report.window}`;

/** The first is the baseline of the sweep. */
function accumulators(curve: Curve, g: number[]): Tuning[] {
  if (curve === "ed-bls12-377") return [{ accumulator: "xyzz" }];
  const coop = g.map((coopG): Tuning => ({ accumulator: "coop", coopG }));
  return [{ accumulator: "stream" }, { accumulator: "xyzz" }, ...coop];
}

/** A step of a trial at one size, with the share of the trial's progress that it covers. */
interface Size {
  logN: number;
  workload: Workload;
  say: (doing: string, done: number) => void;
}

async function* sizes(run: Run, logs: number[]): AsyncGenerator<Size> {
  for (const [i, logN] of logs.entries()) {
    const say = (doing: string, done: number): void =>
      run.progress(`2^${logN}, ${doing}`, (i + done) / logs.length);
    const onProgress = (done: number): void => say(`making input, ${Math.round(100 * done)}%`, 0);
    onProgress(0);
    const job = { signal: run.signal, onProgress };
    yield { logN, say, workload: await makeWorkload(run.context, run.config.curve, logN, job) };
  }
}

function load(run: Run, { curve, points }: Workload, device: "cpu" | "gpu", context = run.context) {
  const { signal, config } = run;
  const tuning = { field: config.tuning.field };
  return context.loadBases(curve, points, { device, signal, tuning, inSubgroup: true });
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

/** One variant's failure is a finding, and no reason to lose the others' figures. */
async function attempt<T>(run: Run, name: string, work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof WrongSum || hasCode(error, "device", "limit", "memory"))) throw error;
    run.warn(`${name}: ${error.message}`);
    return undefined;
  }
}

export async function selftest(run: Run): Promise<void> {
  const { config, context, signal } = run;
  const fields = (["shadow", "narrow"] as const).filter(
    (field) => field === config.tuning.field || (config.tuning.field ?? "auto") === "auto",
  );
  const variants = fields.flatMap((field) =>
    accumulators(config.curve, [1]).map((tuning) => ({ ...tuning, field })),
  );
  const data = [];
  for (const [i, tuning] of variants.entries()) {
    const name = `${variantName(tuning)}, ${tuning.field}`;
    run.progress(`compiling and testing ${name}`, i / variants.length);
    const start = performance.now();
    const report = await attempt(run, name, context.selftest(config.curve, { tuning, signal }));
    data.push({ name, passed: report !== undefined, ms: performance.now() - start });
    const rows = data.map((d) => [d.name, d.passed ? "passed" : "FAILED", formatMs(d.ms)]);
    const head = ["Variant", "Result", "ms with compiling"];
    run.publish({ table: { head, rows, figures: true }, data });
  }
}

export async function oneMsm(run: Run): Promise<void> {
  const device = run.hasGpu ? "gpu" : "cpu";
  for await (const size of sizes(run, [run.config.logn])) {
    size.say("loading the bases", 0);
    using bases = await load(run, size.workload, device);
    const { times, report } = await repeat(run, size, bases, 1 + run.config.reps, device);
    const [firstMs = 0, ...warm] = times;
    const [medianMs, minMs] = [median(warm), Math.min(...warm)];
    const rows = [
      ["Terms", `2^${size.logN}`],
      ["Ran on", ranOn(report)],
      ["First run", `${formatMs(firstMs)} ms`],
      ["Warm runs", `median ${formatMs(medianMs)} ms, minimum ${formatMs(minMs)} ms`],
      ["Sums", `all ${times.length} correct`],
    ];
    run.publish({ table: { rows }, data: [{ logN: size.logN, firstMs, medianMs, minMs, report }] });
  }
}

export async function sweep(run: Run): Promise<void> {
  const { config, signal } = run;
  const variants = accumulators(config.curve, config.g);
  const [baseline = "", ...others] = variants.map(variantName);
  const failed = new Set<Tuning>();
  const [rows, data] = [[] as string[][], [] as object[]];
  for await (const { logN, workload, say } of sizes(run, config.sweep)) {
    using bases = await load(run, workload, "gpu");
    const samples = variants.map((tuning) => ({ tuning, times: [] as number[] }));
    // Variants take turns, so that heat and clocks drift for all alike. Round 0 compiles.
    for (let round = 0; round <= config.reps; round++) {
      for (const { tuning, times } of samples.filter((sample) => !failed.has(sample.tuning))) {
        const name = variantName(tuning);
        say(`${name}, ${round ? `round ${round}` : "warming up"}`, round / (config.reps + 1));
        const timed = await attempt(run, name, timeMsm(bases, workload, { tuning, signal }));
        if (!timed) failed.add(tuning);
        else if (round > 0) times.push(timed.ms);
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
  }
}

export async function firstRuns(run: Run): Promise<void> {
  using fresh = await createContext({ device: "gpu", tuning: run.config.tuning });
  const data = [];
  for await (const size of sizes(run, run.config.first)) {
    size.say("loading the bases", 0);
    const start = performance.now();
    using bases = await load(run, size.workload, "gpu", fresh);
    const loadMs = performance.now() - start;
    const [first = 0, ...warmMs] = (await repeat(run, size, bases, 1 + WARM_RUNS, "gpu")).times;
    data.push({ logN: size.logN, firstMs: loadMs + first, warmMs });
    const rows = data.map(({ logN, firstMs, warmMs }) => {
      const times = [firstMs, ...warmMs];
      return [`2^${logN}`, ...[...times, mean(times), mean(warmMs)].map(formatMs)];
    });
    const runs = warmMs.map((_, i) => `Run ${i + 1}`);
    const head = ["Size", "1st run", ...runs, "Average with 1st", "Average without"];
    const note =
      "In ms. A 1st run also loads the bases. That of the first size opens a new device and " +
      "compiles too, from the browser's cache if the shaders are there.";
    run.publish({ table: { note, head, rows, figures: true }, data });
  }
}

export async function gpuAgainstCpu(run: Run): Promise<void> {
  const measure = async (size: Size, device: "cpu" | "gpu"): Promise<number> => {
    using bases = await load(run, size.workload, device);
    const { times } = await repeat(run, size, bases, 1 + Math.min(run.config.reps, 3), device);
    return median(times.slice(1));
  };
  const data: ChartPoint[] = [];
  for await (const size of sizes(run, run.config.chart)) {
    const gpuMs = run.hasGpu ? await measure(size, "gpu") : undefined;
    data.push({ logN: size.logN, gpuMs, cpuMs: await measure(size, "cpu") });
    const rows = data.map(({ logN, gpuMs, cpuMs }) => {
      const gpu = gpuMs ? [formatMs(gpuMs), `${(cpuMs / gpuMs).toFixed(2)}×`] : ["–", "–"];
      return [`2^${logN}`, formatMs(cpuMs), ...gpu];
    });
    const head = ["Size", "CPU ms", "GPU ms", "GPU's speed-up"];
    const note = "Median of the warm runs, with resident bases. The CPU uses every core.";
    run.publish({ table: { note, head, rows, figures: true }, data, chart: data });
  }
}

export async function crossCheck(run: Run): Promise<void> {
  const { config, signal } = run;
  const variants = [{}, ...accumulators(config.curve, config.g)];
  const data = [];
  for await (const { logN, workload, say } of sizes(run, config.cross)) {
    using bases = await load(run, workload, "gpu");
    const jobs = variants.map((tuning) => ({ name: variantName(tuning), options: { tuning } }));
    const cpu = { name: "CPU", options: { device: "cpu" as const } };
    for (const [i, { name, options }] of [...jobs, cpu].entries()) {
      say(name, i / (jobs.length + 1));
      const timed = await attempt(run, name, timeMsm(bases, workload, { ...options, signal }));
      data.push({ logN, variant: name, correct: timed !== undefined, report: timed?.report });
      const rows = data.map((d) => [`2^${d.logN}`, d.variant, d.correct ? "correct" : "FAILED"]);
      const note = "Each sum against the answer that the points' discrete logarithms give.";
      run.publish({ table: { note, head: ["Size", "Variant", "Result"], rows }, data });
    }
  }
}
