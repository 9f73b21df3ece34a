import { abortable } from "../abort.js";
import type { Accumulator, Choice, ContextOptions, FieldLayout } from "../types.js";
import type { JobOptions, Report, TuneOptions, Tuning } from "../types.js";
import * as abi from "./abi.js";
import type { Group } from "./codec.js";
import { Arena, Core } from "./core.js";
import { pointer } from "./layout.js";
import { type UploadTarget, writeMsms } from "./scalars.js";
import { type Batch, checkPoints, checkScalars } from "./work.js";
import type { Outcome, PointSet, Stretch } from "./work.js";

export type EngineOptions = Pick<ContextOptions, "limits" | "maxMemory" | "tuning">;

/** What an engine needs of the GPU. */
export interface DeviceLink {
  imports(core: () => Core): WebAssembly.ModuleImports;
  /** Resolves when a pending job may have moved on. */
  changed(): Promise<void>;
  readonly uploadTarget: UploadTarget;
}

/** A `wmsm_context` in an instance of its own, on the GPU or else the CPU. One job at a time. */
export class Engine {
  readonly core: Core;
  /** The `wmsm_context`. */
  readonly context: number;
  readonly #link?: DeviceLink;
  /** By the package's id. */
  readonly #resources = new Map<number, { kind: abi.Resource; handle: number }>();

  static async create(
    module: WebAssembly.Module,
    options: EngineOptions,
    link?: DeviceLink,
  ): Promise<Engine> {
    const core: Core = await Core.create(module, link && { seam: link.imports(() => core) });
    return new Engine(core, options, link);
  }

  private constructor(core: Core, { limits, maxMemory, tuning }: EngineOptions, link?: DeviceLink) {
    using arena = new Arena(core);
    const options = arena.struct(abi.options, {
      device: link ? "gpu" : "cpu",
      limits,
      maxMemory,
      tuning: arena.struct(abi.tuning, tuning),
    });
    const created = arena.pointer();
    core.call("context_create", options, created);
    this.core = core;
    this.context = core.read(pointer, created);
    this.#link = link;
  }

  holds(id: number): boolean {
    return this.#resources.has(id);
  }

  /** The handle of a resource. If there is none yet, `create` writes one to the address it is given. */
  resource(id: number, kind: abi.Resource, create: (out: number) => void): number {
    const known = this.#resources.get(id);
    if (known) return known.handle;
    using arena = new Arena(this.core);
    const out = arena.pointer();
    create(out);
    const handle = this.core.read(pointer, out);
    this.#resources.set(id, { kind, handle });
    return handle;
  }

  release(id: number): void {
    const known = this.#resources.get(id);
    if (known) this.core.exports[`wmsm_${known.kind}_destroy`](known.handle);
    this.#resources.delete(id);
  }

  choice(group: Group): Omit<Choice, "adapter"> {
    using arena = new Arena(this.core);
    const [tuning, reason] = [arena.struct(abi.tuning), arena.pointer()];
    this.core.call("adapter_choice", this.context, 0, group.id, tuning, reason);
    return {
      tuning: this.core.read(abi.tuning, tuning),
      reason: this.core.text(this.core.read(pointer, reason)),
    };
  }

  async prepare(group: Group, job: JobOptions): Promise<void> {
    await this.run("prepare_start", [group.id], job);
  }

  async selftest(group: Group, tuning: Tuning | undefined, job: JobOptions): Promise<Report> {
    using arena = new Arena(this.core);
    return await this.run("selftest_start", [group.id, arena.struct(abi.tuning, tuning)], job);
  }

  async tune(group: Group, options: TuneOptions): Promise<Report> {
    using arena = new Arena(this.core);
    const request = arena.struct(abi.tuneRequest, { ...options, curve: group.id });
    return await this.run("tune_start", [request], options);
  }

  exportProfile(): string {
    using arena = new Arena(this.core);
    const out = arena.pointer();
    this.core.call("profile_export", this.context, out);
    const text = this.core.read(pointer, out);
    const profile = this.core.text(text);
    this.core.exports.wmsm_text_destroy(text);
    return profile;
  }

  importProfile(profile: string): void {
    using arena = new Arena(this.core);
    const bytes = new TextEncoder().encode(profile);
    this.core.call("profile_import", this.context, arena.copy(bytes), bytes.length);
  }

  /** Does nothing if the set is here already. */
  async load(set: PointSet, job: JobOptions = {}): Promise<void> {
    if (this.holds(set.id)) return;
    checkPoints(set);
    using arena = new Arena(this.core);
    const points = arena.struct(abi.points, {
      ...set,
      curve: set.group.id,
      bytes: arena.copy(set.bytes),
      encoding: arena.struct(abi.encoding, set.format.fields),
      tuning: arena.struct(abi.tuning, set.tuning),
    });
    const bases = arena.pointer();
    try {
      await this.run("bases_load_start", [points, bases], job);
      this.#resources.set(set.id, { kind: "bases", handle: this.core.read(pointer, bases) });
    } catch (error) {
      this.core.exports.wmsm_bases_destroy(this.core.read(pointer, bases));
      throw error;
    }
  }

  /** The set is loaded, and so are the batch's vectors. */
  async compute(
    id: number,
    { pointBytes }: Group,
    batch: Batch,
    job: JobOptions = {},
  ): Promise<Outcome> {
    using arena = new Arena(this.core);
    const results = arena.bytes(batch.msms.length * pointBytes);
    const resultOf = (index: number): number => results + index * pointBytes;
    const request = arena.struct(abi.request, {
      msmCount: batch.msms.length,
      msms: writeMsms(
        arena,
        batch.msms,
        batch.format.scalarBytes,
        ({ vector }, i) => ({
          result: resultOf(i),
          vector: vector && this.#resources.get(vector.data.id)?.handle,
          vectorOffset: vector?.first,
        }),
        this.#link?.uploadTarget,
      ),
      bases: this.#resources.get(id)?.handle,
      scalarEncoding: arena.struct(abi.encoding, batch.format.fields),
      tuning: arena.struct(abi.tuning, batch.tuning),
    });
    const report = batch.stretch
      ? this.#computeStretch(request, batch.stretch)
      : await this.run("compute_start", [request], job, () => checkScalars(batch));
    return {
      sums: batch.msms.map((_, i) => this.core.bytes(resultOf(i), pointBytes).slice()),
      report,
    };
  }

  /**
   * Starts a job with the context and `args`, and drives it to its end. `checkInput` runs before
   * each step, to throw if borrowed memory is gone.
   */
  run(
    start: abi.Fallible,
    args: number[],
    options: JobOptions = {},
    checkInput?: () => void,
  ): Promise<Report> {
    return this.drive(
      (started) => this.core.call(start, this.context, ...args, started),
      options,
      checkInput,
    );
  }

  /** The same for a job that `start` writes to the address it is given. */
  async drive(
    start: (out: number) => void,
    options: JobOptions,
    checkInput?: () => void,
  ): Promise<Report> {
    const { core } = this;
    using arena = new Arena(core);
    const [started, report] = [arena.pointer(), arena.struct(abi.report)];
    options.signal?.throwIfAborted();
    checkInput?.();
    start(started);
    const job = core.read(pointer, started);
    try {
      while (!core.call("job_poll", job)) {
        options.onProgress?.(core.exports.wmsm_job_progress(job));
        if (this.#link) await abortable(this.#link.changed(), options.signal);
        checkInput?.();
      }
      core.call("job_report", job, report);
    } finally {
      core.exports.wmsm_job_destroy(job);
    }
    return publicReport(core.read(abi.report, report));
  }

  #computeStretch(request: number, { from, to, cuts }: Stretch): Report {
    using arena = new Arena(this.core);
    const report = arena.struct(abi.report);
    this.core.call("js_compute_stretch", this.context, request, from, to, cuts, report);
    return publicReport(this.core.read(abi.report, report));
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
