import type { Group } from "../core/codec.js";
import { Engine } from "../core/engine.js";
import { disposedError, hasCode, WmsmError } from "../errors.js";
import { Queue } from "../queue.js";
import type { Adapter, Choice, ContextOptions, JobOptions, Report, TuneOptions } from "../types.js";
import { findGpu, type GpuSource } from "./adapter.js";
import { Seam } from "./seam.js";

/** One instance and its device. After a lost device or a trap, all of it is replaced. */
export interface Session {
  readonly seam: Seam;
  readonly engine: Engine;
  /** The names of the sets of kernels that are compiled and self-tested. */
  readonly compiled: Set<string>;
  /** Set once the adapter has been asked for. */
  source?: Promise<GpuSource>;
}

export interface GpuJob extends JobOptions {
  /** The job fails with "limit" rather than wait for a very slow compile. */
  cpuCanServe?: boolean;
}

/** The GPU path. It runs on the caller's thread, where the scalars and a borrowed device are. */
export class GpuBackend {
  /** Undefined until a job has asked for one. */
  adapter?: Adapter;
  readonly #module: WebAssembly.Module;
  readonly #options: ContextOptions;
  readonly #queue = new Queue();
  #session?: Session;
  #creating?: Promise<Session>;
  #profile?: string;
  #profileNote = "";
  #disposed = false;

  constructor(module: WebAssembly.Module, options: ContextOptions) {
    this.#module = module;
    this.#options = options;
    this.#profile = options.profile;
  }

  /** The latest session has lost its device or trapped, and no job has replaced it yet. */
  get isLost(): boolean {
    return (this.#session?.seam.failure ?? this.#session?.engine.core.crash) !== undefined;
  }

  get engine(): Engine | undefined {
    return this.#live?.engine;
  }

  get isOpen(): boolean {
    return this.#live?.seam.isOpen === true;
  }

  hasCompiled({ name }: { name: string }): boolean {
    return this.#live?.compiled.has(name) === true;
  }

  async compile(
    kernels: { name: string; compile(job: GpuJob): Promise<unknown> },
    job: GpuJob,
  ): Promise<void> {
    await kernels.compile(job);
    this.#live?.compiled.add(kernels.name);
  }

  /** A sound instance. This neither looks for an adapter nor waits for other jobs. */
  async session(): Promise<Session> {
    if (this.#disposed) throw disposedError();
    return this.#live ?? (this.#creating ??= this.#create());
  }

  /** Gives `task` the GPU to itself. The first call into the engine that needs to opens it. */
  run<T>(
    { signal, cpuCanServe = false }: GpuJob,
    task: (session: Session) => T | Promise<T>,
  ): Promise<T> {
    return this.#queue.run(async () => {
      try {
        const session = await this.session();
        await this.#sourceOf(session);
        const { core, context } = session.engine;
        core.exports.wmsm_js_set_cpu_can_serve(context, Number(cpuCanServe));
        return await task(session);
      } catch (error) {
        throw this.#disposed ? disposedError() : error;
      }
    }, signal);
  }

  /** Throws "no-gpu" unless the adapter is known to be hardware. Opens no device. */
  async requireHardware(): Promise<void> {
    const { adapter, described } = await this.#sourceOf(await this.session());
    if (adapter.software) throw new WmsmError("no-gpu", "the only adapter is a software one");
    if (described) return;
    throw new WmsmError("no-gpu", "the adapter does not describe itself, and may be software");
  }

  /** Opens no device. */
  choice(group: Group): Promise<Choice> {
    return this.run({}, ({ engine }) => {
      const { tuning, reason } = engine.choice(group);
      return { adapter: this.adapter as Adapter, tuning, reason: reason + this.#profileNote };
    });
  }

  tune(group: Group, options: TuneOptions): Promise<{ report: Report; profile: string }> {
    return this.run(options, async ({ engine }) => {
      const report = await engine.tune(group, options);
      this.#profileNote = "";
      return { report, profile: (this.#profile = engine.exportProfile()) };
    });
  }

  /** It includes what the library has measured on its own jobs. */
  exportProfile(): Promise<string> {
    return this.run({}, ({ engine }) => (this.#profile = engine.exportProfile()));
  }

  /** Frees a set of bases, a vector or a key, after the jobs that were started before. */
  release(id: number, then?: () => void): void {
    void this.#queue.run(() => {
      this.#session?.engine.release(id);
      then?.();
    });
  }

  dispose(): void {
    this.#disposed = true;
    this.#close();
  }

  get #live(): Session | undefined {
    return this.isLost ? undefined : this.#session;
  }

  async #create(): Promise<Session> {
    this.#close();
    try {
      const seam = new Seam();
      const engine = await Engine.create(this.#module, this.#options, seam);
      if (this.#disposed) throw disposedError();
      return (this.#session = { seam, engine, compiled: new Set() });
    } finally {
      this.#creating = undefined;
    }
  }

  #sourceOf(session: Session): Promise<GpuSource> {
    return (session.source ??= this.#attach(session).catch((error: unknown) => {
      session.source = undefined;
      throw error;
    }));
  }

  async #attach({ seam, engine }: Session): Promise<GpuSource> {
    const source = await findGpu(this.#options.gpu);
    if (this.#disposed) throw disposedError();
    seam.attach(source);
    this.adapter = source.adapter;
    try {
      if (this.#profile !== undefined) engine.importProfile(this.#profile);
    } catch (error) {
      if (!hasCode(error, "profile")) throw error;
      this.#profileNote = ` (the profile was ignored: ${error.message})`;
    }
    return source;
  }

  #close(): void {
    this.#session?.seam.close("the device was closed");
    this.#session = undefined;
  }
}
