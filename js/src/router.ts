import { host } from "#host";
import { abortable } from "./abort.js";
import type { Policy, Ticket } from "./core/policy.js";
import { checkChoice, disposedError, WmsmError } from "./errors.js";
import type { GpuBackend, GpuJob } from "./gpu/backend.js";
import type { Device, JobOptions, Report } from "./types.js";

export interface Job extends JobOptions {
  device?: Device;
  /** Why `device`, if the caller did not ask for it. */
  reason?: string;
}

/** A set of kernels that a kind of job needs on the GPU. */
export interface Kernels {
  /** Equal for all jobs that run on the same kernels. */
  readonly name: string;
  /** Opens the GPU, then compiles and self-tests them. */
  compile(job: GpuJob): Promise<unknown>;
}

/** One job, as each device would run it. */
export interface Operation<T> {
  readonly kernels: Kernels;
  /** Of its resident data, what the GPU does not have yet. */
  uploadBytes(): number;
  ticket(): Ticket;
  /** `works` gives the ticket's, for an operation that must divide its work. */
  onCpu(works: () => readonly number[]): Promise<T>;
  onGpu(job: GpuJob): Promise<T>;
}

export interface Routed<T> {
  value: T;
  note: string;
  fellBack: boolean;
}

/** Runs each job where the caller or the C library's policy says, and tells the policy how it went. */
export class Router {
  readonly #policy: Policy;
  readonly #gpu: GpuBackend;
  /** By name: kernels to compile at the next pause, and those that are compiling. */
  readonly #wanted = new Map<string, Kernels>();
  readonly #compiling = new Map<string, Promise<void>>();
  #idleMs = 0;
  #running = 0;
  #cancelIdleStart?: () => void;
  #disposed = false;

  constructor(
    policy: Policy,
    gpu: GpuBackend,
    readonly device: Device,
  ) {
    checkDevice(device);
    this.#policy = policy;
    this.#gpu = gpu;
  }

  /** Starts what `job.device` may use, and says whether the GPU is ready. */
  async prepare(kernels: Kernels, startCpu: () => Promise<void>, job: Job): Promise<"cpu" | "gpu"> {
    const device = checkDevice(job.device ?? this.device);
    if (device === "gpu") await this.#gpu.compile(kernels, job);
    else await abortable(startCpu(), job.signal);
    if (device === "auto") {
      // A compile under way may be another key's, which uploads only that key.
      for (let other; (other = this.#compiling.get(kernels.name));) {
        await abortable(
          other.catch(() => undefined),
          job.signal,
        );
      }
      await abortable(this.#compile(kernels), job.signal);
    }
    if (this.#disposed) throw disposedError();
    const barred = device === "cpu" || (device === "auto" && this.#policy.gpuIsGivenUp);
    return !barred && this.#gpu.hasCompiled(kernels) ? "gpu" : "cpu";
  }

  async run<T>(operation: Operation<T>, job: Job): Promise<Routed<T>> {
    const device = checkDevice(job.device ?? this.device);
    this.#cancelIdleStart?.();
    this.#running++;
    try {
      const asked = {
        note: job.reason ?? `the ${device.toUpperCase()} was asked for`,
        fellBack: false,
      };
      if (device === "gpu") return { value: await operation.onGpu(job), ...asked };
      if (device === "cpu")
        return { value: await operation.onCpu(() => worksOf(operation)), ...asked };
      using ticket = operation.ticket();
      return await this.#runByForecast(operation, ticket, job);
    } finally {
      if (--this.#running === 0 && this.#wanted.size > 0 && !this.#disposed) {
        this.#cancelIdleStart = host.later(this.#idleMs, () => this.#compileWanted());
      }
    }
  }

  dispose(): void {
    this.#disposed = true;
    this.#cancelIdleStart?.();
  }

  async #runByForecast<T>(operation: Operation<T>, ticket: Ticket, job: Job): Promise<Routed<T>> {
    const [gpu, { kernels }] = [this.#gpu, operation];
    const { toGpu, startsGpu, startAfterIdleMs, note } = this.#policy.route(ticket, {
      adapter: gpu.adapter,
      open: gpu.isOpen,
      compiled: gpu.hasCompiled(kernels),
      compiling: this.#compiling.size > 0,
      uploadBytes: operation.uploadBytes(),
    });
    if (startAfterIdleMs > 0) {
      this.#wanted.set(kernels.name, kernels);
      this.#idleMs = startAfterIdleMs;
    }
    // The time of a job that queues behind another is not its own.
    const [start, isAlone] = [performance.now(), this.#running === 1];
    const succeeded = (value: T): Routed<T> => {
      this.#policy.succeeded(ticket, isAlone ? performance.now() - start : 0);
      return { value, note, fellBack: false };
    };

    if (!toGpu) {
      const value = operation.onCpu(() => ticket.works);
      // Dawn opens a device on this thread, so the workers get their first tasks before that.
      if (startsGpu) void host.nextTurn().then(() => this.#compileWanted());
      return succeeded(await value);
    }
    try {
      await abortable(gpu.requireHardware(), job.signal);
      if (!gpu.hasCompiled(kernels))
        await gpu.compile(kernels, { signal: job.signal, cpuCanServe: true });
      return succeeded(await operation.onGpu({ ...job, cpuCanServe: true }));
    } catch (error) {
      if (!this.#handsOver(error)) throw error;
      const fellBack = error.code !== "no-gpu";
      const why = fellBack ? `the CPU took over: ${error.message}` : error.message;
      return { value: await operation.onCpu(() => ticket.works), note: why, fellBack };
    }
  }

  #handsOver(error: unknown): error is WmsmError {
    return error instanceof WmsmError && this.#policy.failed(error, this.#gpu.isLost);
  }

  #compileWanted(): void {
    // Whatever else goes wrong, such as a key that was disposed of meanwhile, concerns no job.
    for (const kernels of this.#wanted.values()) this.#compile(kernels).catch(() => undefined);
    this.#wanted.clear();
  }

  /** Resolves also if there is no usable GPU. */
  #compile(kernels: Kernels): Promise<void> {
    const start = async (): Promise<void> => {
      if (this.#policy.gpuIsGivenUp) return;
      try {
        await this.#gpu.requireHardware();
        await this.#gpu.compile(kernels, {});
      } catch (error) {
        if (!this.#handsOver(error)) throw error;
      }
    };
    const { name } = kernels;
    const compiling =
      this.#compiling.get(name) ?? start().finally(() => this.#compiling.delete(name));
    this.#compiling.set(name, compiling);
    return compiling;
  }
}

/** A device's own report, with the router's reason before the device's notes. */
export function reportOf(report: Report, { note, fellBack }: Routed<unknown>): Report {
  const notes = [note, report.note].filter(Boolean).join("; ");
  return { ...report, note: notes, fellBack: fellBack || report.fellBack };
}

export function worksOf(operation: Pick<Operation<unknown>, "ticket">): readonly number[] {
  using ticket = operation.ticket();
  return ticket.works;
}

export function checkDevice(device: Device): Device {
  return checkChoice("device", device, ["auto", "cpu", "gpu"]);
}
