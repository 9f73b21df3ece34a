import { host } from "#host";
import { abortable } from "./abort.js";
import type { Group } from "./core/codec.js";
import { batchWeight } from "./core/weight.js";
import type { Backend, Batch, Outcome, PointSet } from "./core/work.js";
import type { CpuBackend } from "./cpu/backend.js";
import { checkChoice, disposedError, hasCode, messageOf, type WmsmError } from "./errors.js";
import type { GpuBackend } from "./gpu/backend.js";
import { cpuForecastMs, Timings } from "./timings.js";
import type { Device, JobOptions } from "./types.js";

/** No GPU's round trip beats the workers on fewer terms. */
const LEAST_GPU_TERMS = 256;
/** About what opening a GPU and compiling for one group costs. Longer jobs wait for that. */
const COLD_GPU_MS = 5000;
/**
 * Dawn opens a device on the calling thread, for up to a second, and its compiles keep Node alive.
 * So the GPU starts only after a pause this long, which a one-off program does not live to see, or
 * once the workers have served for this long, and so have saved more than the stall costs.
 */
const PATIENCE_MS = 1000;
/** Browsers bar a site from the GPU after repeated losses, so "auto" gives up first. */
const MOST_FAILURES = 2;

type Job = JobOptions & { device?: Device };

interface Route {
  gpu: boolean;
  note: string;
}

/** Sends each job to a device, and under "auto" keeps the CPU serving while the GPU cannot. */
export class Router {
  readonly #timings = new Timings();
  /** Groups whose jobs would have liked the GPU, by id. */
  readonly #wanted = new Map<number, Group>();
  readonly #warming = new Map<number, Promise<void>>();
  /** Why "auto" has given up on the GPU. */
  #barred?: string;
  #failures = 0;
  #servedMs = 0;
  #running = 0;
  #cancelPause?: () => void;
  #disposed = false;

  constructor(
    readonly cpu: CpuBackend,
    readonly gpu: GpuBackend,
    readonly device: Device,
  ) {
    checkDevice(device);
  }

  async prepare(group: Group, job: Job): Promise<"cpu" | "gpu"> {
    const device = checkDevice(job.device ?? this.device);
    if (device === "gpu") await this.gpu.prepare(group, job);
    else await abortable(this.cpu.prepare(group), job.signal);
    if (device === "auto") await abortable(this.#warm(group), job.signal);
    if (this.#disposed) throw disposedError();
    return device !== "cpu" && this.gpu.isReady(group) ? "gpu" : "cpu";
  }

  async load(set: PointSet, job: Job): Promise<void> {
    await this.#run(set.group, set.count, job, (backend) => backend.load(set, job));
    set.inSubgroup ||= set.check === "subgroup";
    set.check = "none";
  }

  async compute(set: PointSet, batch: Batch, job: Job): Promise<Outcome> {
    const [terms, start] = [batchWeight(batch), performance.now()];
    const { value, note, fellBack } = await this.#run(set.group, terms, job, (backend) =>
      backend.compute(set, batch, job),
    );
    const { sums, report } = value;
    // The workers' own time leaves out the messages, which are most of a light job.
    const ms = report.device === "cpu" && !fellBack ? performance.now() - start : report.ms;
    this.#timings.record(report.device, set.group, terms, ms);
    if (report.device === "cpu" && this.#wanted.size > 0) this.#servedMs += report.ms;
    const notes = [note, report.note].filter(Boolean).join("; ");
    return { sums, report: { ...report, note: notes, fellBack: fellBack || report.fellBack } };
  }

  release(set: PointSet): void {
    this.cpu.release(set);
    this.gpu.release(set);
  }

  dispose(): void {
    this.#disposed = true;
    this.#cancelPause?.();
    this.cpu.dispose();
    this.gpu.dispose();
  }

  async #run<T>(
    group: Group,
    terms: number,
    job: Job,
    task: (backend: Backend) => Promise<T>,
  ): Promise<{ value: T; note: string; fellBack: boolean }> {
    const device = checkDevice(job.device ?? this.device);
    this.#cancelPause?.();
    this.#running++;
    try {
      const { gpu, note } =
        device === "auto"
          ? await this.#choose(group, terms, job.signal)
          : { gpu: device === "gpu", note: `the ${device.toUpperCase()} was asked for` };
      try {
        return { value: await task(gpu ? this.gpu : this.cpu), note, fellBack: false };
      } catch (error) {
        if (!gpu || device !== "auto" || !isGpuFailure(error)) throw error;
        // A job that does not fit says nothing of the next one.
        if (hasCode(error, "no-gpu", "device")) this.#countFailure(error);
        const note = `the CPU took over: ${error.message}`;
        return { value: await task(this.cpu), note, fellBack: true };
      }
    } finally {
      if (--this.#running === 0 && this.#wanted.size > 0 && !this.#disposed) {
        this.#cancelPause = host.later(PATIENCE_MS, () => this.#warmWanted());
      }
    }
  }

  async #choose(group: Group, terms: number, signal?: AbortSignal): Promise<Route> {
    const forecast = cpuForecastMs(group, terms, this.cpu.width(terms));
    const worthWaiting = forecast > COLD_GPU_MS;
    if (worthWaiting && !this.gpu.isReady(group)) await abortable(this.#warm(group), signal);
    if (this.#barred) return { gpu: false, note: this.#barred };
    if (terms < LEAST_GPU_TERMS) return { gpu: false, note: "the job is too small for a GPU" };

    if (!this.gpu.isReady(group)) this.#wanted.set(group.id, group);
    if (this.#servedMs > PATIENCE_MS) this.#warmWanted();
    // The GPU does one thing at a time, so another group's compiles would hold this job up too.
    if (!this.gpu.isReady(group) || (this.#warming.size > 0 && !worthWaiting)) {
      return { gpu: false, note: "the CPU serves until a GPU is ready" };
    }
    const gpu = this.#timings.gpuIsFaster(group, terms, forecast);
    return { gpu, note: `the ${gpu ? "GPU" : "CPU"} is likely the faster at this size` };
  }

  #warmWanted(): void {
    for (const group of this.#wanted.values()) {
      this.#warm(group).catch((error: unknown) => (this.#barred = messageOf(error)));
    }
    this.#wanted.clear();
    this.#servedMs = 0;
  }

  /** Resolves also if there is no usable GPU. */
  #warm(group: Group): Promise<void> {
    let warming = this.#warming.get(group.id);
    if (!warming) {
      warming = this.#compile(group).finally(() => this.#warming.delete(group.id));
      this.#warming.set(group.id, warming);
    }
    return warming;
  }

  async #compile(group: Group): Promise<void> {
    if (this.#barred || this.gpu.isReady(group)) return;
    try {
      await this.gpu.requireHardware();
      await this.gpu.prepare(group, {});
    } catch (error) {
      if (!isGpuFailure(error)) throw error;
      this.#countFailure(error);
    }
  }

  #countFailure({ code, message }: WmsmError): void {
    if (code === "no-gpu") this.#barred = message;
    else if (++this.#failures >= MOST_FAILURES) this.#barred = `the GPU kept failing: ${message}`;
  }
}

function checkDevice(device: Device): Device {
  return checkChoice("device", device, ["auto", "cpu", "gpu"]);
}

function isGpuFailure(error: unknown): error is WmsmError {
  return hasCode(error, "no-gpu", "device", "memory", "limit");
}
