import { abortable } from "../abort.js";
import type { Accumulator, Choice, ContextOptions, FieldLayout } from "../types.js";
import type { JobOptions, Report, TuneOptions, Tuning } from "../types.js";
import * as abi from "./abi.js";
import type { Group } from "./codec.js";
import { Arena, Core } from "./core.js";
import { pointer } from "./layout.js";
import { type Batch, checkPoints, checkScalars } from "./work.js";
import type { Outcome, PointSet, Stretch, Terms } from "./work.js";

export type EngineOptions = Pick<ContextOptions, "limits" | "maxMemory" | "tuning">;

/** What an engine needs of the GPU. */
export interface DeviceLink {
  imports(core: () => Core): WebAssembly.ModuleImports;
  /** Resolves when a pending job may have moved on. */
  changed(): Promise<void>;
  /** The GPU's own memory, if `at` lies in what the core takes for a mapped upload buffer. */
  uploadTarget(at: number, length: number): Uint8Array | undefined;
}

/** A `wmsm_context` in an instance of its own, on the GPU or else the CPU. One job at a time. */
export class Engine {
  readonly #link?: DeviceLink;
  readonly #bases = new Map<number, number>();
  #core!: Core;
  #context = 0;
  #batch?: Batch;

  static async create(
    module: WebAssembly.Module,
    { limits, maxMemory, tuning }: EngineOptions,
    link?: DeviceLink,
  ): Promise<Engine> {
    const engine = new Engine(link);
    const core = (engine.#core = await Core.create(module, {
      scalars: { read: engine.#readScalars },
      ...(link && { seam: link.imports(() => engine.#core) }),
    }));
    using arena = new Arena(core);
    const options = arena.struct(abi.options, {
      device: link ? "gpu" : "cpu",
      limits,
      maxMemory,
      tuning: arena.struct(abi.tuning, tuning),
    });
    const created = arena.pointer();
    core.call("context_create", options, created);
    engine.#context = core.read(pointer, created);
    return engine;
  }

  private constructor(link?: DeviceLink) {
    this.#link = link;
  }

  get core(): Core {
    return this.#core;
  }

  choice(group: Group): Omit<Choice, "adapter"> {
    using arena = new Arena(this.#core);
    const [tuning, reason] = [arena.struct(abi.tuning), arena.pointer()];
    this.#core.call("adapter_choice", this.#context, 0, group.id, tuning, reason);
    return {
      tuning: this.#core.read(abi.tuning, tuning),
      reason: this.#core.text(this.#core.read(pointer, reason)),
    };
  }

  async prepare(group: Group, job: JobOptions): Promise<void> {
    await this.#run("prepare_start", [group.id], job);
  }

  async selftest(group: Group, tuning: Tuning | undefined, job: JobOptions): Promise<Report> {
    using arena = new Arena(this.#core);
    return await this.#run("selftest_start", [group.id, arena.struct(abi.tuning, tuning)], job);
  }

  async tune(group: Group, options: TuneOptions): Promise<Report> {
    using arena = new Arena(this.#core);
    const request = arena.struct(abi.tuneRequest, { ...options, curve: group.id });
    return await this.#run("tune_start", [request], options);
  }

  exportProfile(): string {
    using arena = new Arena(this.#core);
    const out = arena.pointer();
    this.#core.call("profile_export", this.#context, out);
    const text = this.#core.read(pointer, out);
    const profile = this.#core.text(text);
    this.#core.exports.wmsm_text_destroy(text);
    return profile;
  }

  importProfile(profile: string): void {
    using arena = new Arena(this.#core);
    const bytes = new TextEncoder().encode(profile);
    this.#core.call("profile_import", this.#context, arena.copy(bytes), bytes.length);
  }

  /** Does nothing if the set is here already. */
  async load(set: PointSet, job: JobOptions = {}): Promise<void> {
    if (this.#bases.has(set.id)) return;
    checkPoints(set);
    using arena = new Arena(this.#core);
    const points = arena.struct(abi.points, {
      ...set,
      curve: set.group.id,
      bytes: arena.copy(set.bytes),
      encoding: arena.struct(abi.encoding, set.format.fields),
      tuning: arena.struct(abi.tuning, set.tuning),
    });
    const bases = arena.copy(new Uint8Array(pointer.size));
    try {
      await this.#run("bases_load_start", [points, bases], job);
      this.#bases.set(set.id, this.#core.read(pointer, bases));
    } catch (error) {
      this.#core.exports.wmsm_bases_destroy(this.#core.read(pointer, bases));
      throw error;
    }
  }

  release(id: number): void {
    this.#core.exports.wmsm_bases_destroy(this.#bases.get(id) ?? 0);
    this.#bases.delete(id);
  }

  async compute(id: number, group: Group, batch: Batch, job: JobOptions = {}): Promise<Outcome> {
    using arena = new Arena(this.#core);
    const results = arena.bytes(batch.msms.length * group.pointBytes);
    const read = this.#core.exports.scalar_reader();
    const msms = batch.msms.map(({ offset, count }, user) => {
      return { offset, count, read, user, result: results + user * group.pointBytes };
    });
    const request = arena.struct(abi.request, {
      msmCount: msms.length,
      msms: arena.array(abi.msm, msms),
      bases: this.#bases.get(id),
      scalarEncoding: arena.struct(abi.encoding, batch.format.fields),
      tuning: arena.struct(abi.tuning, batch.tuning),
    });
    this.#batch = batch;
    try {
      const report = batch.stretch
        ? this.#computeStretch(request, batch.stretch)
        : await this.#run("compute_start", [request], job);
      const sums = msms.map(({ result }) => this.#core.bytes(result, group.pointBytes).slice());
      return { sums, report };
    } finally {
      this.#batch = undefined;
    }
  }

  #computeStretch(request: number, { from, to, cuts }: Stretch): Report {
    using arena = new Arena(this.#core);
    const report = arena.struct(abi.report);
    this.#core.call("compute_stretch", this.#context, request, from, to, cuts, report);
    return publicReport(this.#core.read(abi.report, report));
  }

  /** The core's `wmsm_scalar_reader`. Plain scalars go from the caller's array to the GPU. */
  readonly #readScalars = (msm: number, first: bigint, count: number, out: number): void => {
    const { format, msms } = this.#batch as Batch;
    const [start, length] = [Number(first) * format.scalarBytes, count * format.scalarBytes];
    const [{ scalars }, at] = [msms[msm] as Terms, out >>> 0];
    const upload = this.#link?.uploadTarget(at, length);
    if (upload || count > 1) {
      (upload ?? this.#core.bytes(at, length)).set(scalars.subarray(start, start + length));
      return;
    }
    // The planner samples up to hundreds of single scalars, and two new arrays for each would show.
    const { view } = this.#core;
    for (let i = 0; i < length; i++) view.setUint8(at + i, scalars[start + i] ?? 0);
  };

  async #run(start: abi.Fallible, args: number[], options: JobOptions): Promise<Report> {
    const core = this.#core;
    using arena = new Arena(core);
    const [started, report] = [arena.pointer(), arena.struct(abi.report)];
    options.signal?.throwIfAborted();
    if (this.#batch) checkScalars(this.#batch);
    core.call(start, this.#context, ...args, started);
    const job = core.read(pointer, started);
    try {
      while (!core.call("job_poll", job)) {
        options.onProgress?.(core.exports.wmsm_job_progress(job));
        if (this.#link) await abortable(this.#link.changed(), options.signal);
        if (this.#batch) checkScalars(this.#batch);
      }
      core.call("job_report", job, report);
    } finally {
      core.exports.wmsm_job_destroy(job);
    }
    return publicReport(core.read(abi.report, report));
  }
}

function publicReport(report: ReturnType<typeof abi.report.read>): Report {
  const { note, fellBack, ms, window, adapter, coopG, streamS, gpuBytes } = report;
  if (report.device !== "gpu") return { device: "cpu", note, fellBack, ms, window };
  const accumulator = report.accumulator as Accumulator;
  const field = report.field as FieldLayout;
  const variant = { accumulator, field, coopG, streamS, window };
  return { device: "gpu", note, fellBack, ms, adapter, ...variant, gpuBytes };
}
