import type { Group } from "../core/codec.js";
import { Engine } from "../core/engine.js";
import type { Backend, Batch, Outcome, PointSet } from "../core/work.js";
import { disposedError, hasCode, WmsmError } from "../errors.js";
import { Queue } from "../queue.js";
import type { Choice, ContextOptions, JobOptions, Report } from "../types.js";
import type { TuneOptions, Tuning } from "../types.js";
import { findGpu, type GpuSource } from "./adapter.js";
import { Seam } from "./seam.js";

/** One device's lifetime. After a lost device or a trap, all of it is replaced. */
interface Session {
  readonly source: GpuSource;
  readonly seam: Seam;
  readonly engine: Engine;
  /** The ids of the groups whose kernels are compiled and self-tested. */
  readonly ready: Set<number>;
}

function isBroken({ seam, engine }: Session): boolean {
  return seam.failure !== undefined || engine.core.crash !== undefined;
}

/** The GPU path. It runs on the caller's thread, where the scalars and a borrowed device are. */
export class GpuBackend implements Backend {
  readonly #module: WebAssembly.Module;
  readonly #options: ContextOptions;
  readonly #queue = new Queue();
  #session?: Session;
  #profile?: string;
  #profileNote = "";
  #disposed = false;

  constructor(module: WebAssembly.Module, options: ContextOptions) {
    this.#module = module;
    this.#options = options;
    this.#profile = options.profile;
  }

  isReady(group: Group): boolean {
    return this.#session?.ready.has(group.id) === true && !isBroken(this.#session);
  }

  /** Opens no device. */
  choice(group: Group, signal?: AbortSignal): Promise<Choice> {
    return this.#run({ signal }, ({ source: { adapter }, engine }) => {
      const { tuning, reason } = engine.choice(group);
      return { adapter, tuning, reason: reason + this.#profileNote };
    });
  }

  /** Throws "no-gpu" unless the adapter is known to be hardware. Opens no device. */
  requireHardware(): Promise<void> {
    return this.#run({}, ({ source }) => {
      if (source.adapter.software)
        throw new WmsmError("no-gpu", "the only adapter is a software one");
      if (source.described) return;
      throw new WmsmError("no-gpu", "the adapter does not describe itself, and may be software");
    });
  }

  prepare(group: Group, job: JobOptions): Promise<void> {
    return this.#run(job, async ({ engine, ready }) => {
      await engine.prepare(group, job);
      ready.add(group.id);
    });
  }

  selftest(group: Group, tuning: Tuning | undefined, job: JobOptions): Promise<Report> {
    return this.#run(job, ({ engine }) => engine.selftest(group, tuning, job));
  }

  tune(group: Group, options: TuneOptions): Promise<{ report: Report; profile: string }> {
    return this.#run(options, async ({ engine }) => {
      const report = await engine.tune(group, options);
      this.#profileNote = "";
      return { report, profile: (this.#profile = engine.exportProfile()) };
    });
  }

  load(set: PointSet, job: JobOptions): Promise<void> {
    return this.#run(job, ({ engine }) => engine.load(set, job));
  }

  compute(set: PointSet, batch: Batch, job: JobOptions): Promise<Outcome> {
    return this.#run(job, async ({ engine }) => {
      await engine.load(set, { signal: job.signal });
      return engine.compute(set.id, set.group, batch, job);
    });
  }

  release(set: PointSet): void {
    void this.#queue.run(() => this.#session?.engine.release(set.id));
  }

  dispose(): void {
    this.#disposed = true;
    this.#close();
  }

  #run<T>({ signal }: JobOptions, task: (session: Session) => T | Promise<T>): Promise<T> {
    return this.#queue.run(async () => {
      try {
        if (this.#session && isBroken(this.#session)) this.#close();
        return await task(this.#session ?? (await this.#open()));
      } catch (error) {
        throw this.#disposed ? disposedError() : error;
      }
    }, signal);
  }

  async #open(): Promise<Session> {
    this.#checkLive();
    const source = await findGpu(this.#options.gpu);
    const seam = new Seam(source);
    const engine = await Engine.create(this.#module, this.#options, seam);
    this.#checkLive();
    try {
      if (this.#profile !== undefined) engine.importProfile(this.#profile);
    } catch (error) {
      if (!hasCode(error, "profile")) throw error;
      this.#profileNote = ` (the profile was ignored: ${error.message})`;
    }
    return (this.#session = { source, seam, engine, ready: new Set() });
  }

  #checkLive(): void {
    if (this.#disposed) throw disposedError();
  }

  #close(): void {
    this.#session?.seam.close("the device was closed");
    this.#session = undefined;
  }
}
