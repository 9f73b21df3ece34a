// The worker's side of the CPU path.
import { Codec, type Format, type Group } from "../core/codec.js";
import { Crash } from "../core/core.js";
import { Engine, type EngineOptions } from "../core/engine.js";
import { convertScalars, transformBytes, type Transformed } from "../core/transforms.js";
import type { PointSet, Stretch, Transform } from "../core/work.js";
import { type ErrorCode, messageOf, WmsmError } from "../errors.js";
import * as stages from "../prover/stages.js";
import type { Tuning } from "../types.js";

export type Method = Exclude<keyof Service, "answer">;

export interface Call {
  method: Method;
  args: unknown[];
}

/** Errors lose their fields on the way between threads. One with no `code` is a crash. */
export interface Reply {
  value?: unknown;
  failure?: { code?: ErrorCode; message: string; index?: number; msm?: number };
}

/** The sums of a task, end to end in the encoding "le", and what its report needs. */
export type Summed = [sums: Uint8Array, ms: number, window: number];

/** An array as short as a point is quicker to copy than to transfer. */
const LEAST_TRANSFERRED_REPLY_BYTES = 256;

/** The buffers of the arrays in a message. They are transferred, since a copy could not be wiped. */
export function buffersIn(value: unknown, found: ArrayBuffer[] = []): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) found.push(value.buffer as ArrayBuffer);
  else if (typeof value === "object" && value)
    for (const item of Object.values(value)) buffersIn(item, found);
  return found;
}

export function buffersOfReply({ value }: Reply): ArrayBuffer[] {
  return buffersIn(value).filter(({ byteLength }) => byteLength >= LEAST_TRANSFERRED_REPLY_BYTES);
}

/** The calls that a worker answers. It holds one share of each set of bases. `start` comes first. */
export class Service {
  #engine!: Engine;
  /** Of each set that it holds, by its id. */
  readonly #groups = new Map<number, Group>();
  readonly #codec = new Codec(() => this.#engine.core);

  async start(module: WebAssembly.Module, options: EngineOptions): Promise<void> {
    this.#engine = await Engine.create(module, options);
  }

  /** Derives the group's constants, and sums `count` test points under set id 0, which is unused. */
  async warmUp(group: Group, count: number): Promise<void> {
    const [id, codec] = [0, this.#codec];
    const [bytes, format] = [codec.knownPoints(group, 0, 0, count), codec.format(group)];
    if (count === 0) return;
    const scalars = bytes.subarray(0, count * format.scalarBytes);
    await this.load({ id, group, format, bytes, count });
    await this.#engine.compute(id, group, { msms: [{ scalars, offset: 0, count }], format });
    this.release(id);
  }

  /** Replaces any other share of the set. */
  load(set: PointSet): Promise<void> {
    this.#engine.release(set.id);
    this.#groups.set(set.id, set.group);
    return this.#engine.load(set);
  }

  /**
   * A batch, flattened: the calling thread clones every field of a message for every worker, which
   * shows in the time of a small sum. `format` is JSON, the MSMs' scalars lie end to end, and
   * `ranges` has the offset and the count of each.
   */
  async compute(
    id: number,
    format: string,
    scalars: Uint8Array,
    ranges: readonly number[],
    stretch?: Stretch,
    tuning?: Tuning,
  ): Promise<Summed> {
    const [group, parsed] = [this.#groups.get(id) as Group, JSON.parse(format) as Format];
    let end = 0;
    const msms = Array.from({ length: ranges.length / 2 }, (_, i) => {
      const [offset = 0, count = 0] = ranges.slice(2 * i, 2 * i + 2);
      return { scalars: scalars.subarray(end, (end += count * parsed.scalarBytes)), offset, count };
    });
    const batch = { msms, format: parsed, stretch, tuning };
    const { sums, report } = await this.#engine.compute(id, group, batch);
    const joined = new Uint8Array(sums.length * group.pointBytes);
    sums.forEach((sum, i) => joined.set(sum, i * group.pointBytes));
    return [joined, report.ms, report.window];
  }

  release(id: number): void {
    this.#engine.release(id);
    this.#groups.delete(id);
  }

  knownPoints(...args: Parameters<Codec["knownPoints"]>): Uint8Array {
    return this.#codec.knownPoints(...args);
  }

  knownSum(...args: Parameters<Codec["knownSum"]>): Uint8Array {
    return this.#codec.knownSum(...args);
  }

  transform(
    transform: Transform,
    input: Uint8Array,
    formats: [Format, Format],
  ): Promise<Transformed> {
    return transformBytes(this.#engine, transform, input, formats);
  }

  convertScalars(group: Group, scalars: Uint8Array, from: Format, to: Format): Promise<Uint8Array> {
    return convertScalars(this.#engine, group, scalars, from, to);
  }

  quotientVector(task: stages.VectorTask): Uint8Array {
    return stages.quotientVector(this.#engine.core, task);
  }

  sumPoints(task: stages.SumTask): ReturnType<typeof stages.sumPoints> {
    return stages.sumPoints(this.#engine.core, task);
  }

  verify(claim: stages.Claim): Promise<boolean> {
    return stages.verify(this.#engine, claim);
  }

  generate(
    curve: number,
    constraints: number,
    witness: "dense" | "bits",
  ): ReturnType<typeof stages.generate> {
    return stages.generate(this.#engine, curve, constraints, witness);
  }

  async answer({ method, args }: Call): Promise<Reply> {
    try {
      return { value: await (this[method] as (...args: unknown[]) => unknown)(...args) };
    } catch (error) {
      const { code, index, msm } =
        error instanceof WmsmError && !(error instanceof Crash) ? error : {};
      return { failure: { code, index, msm, message: messageOf(error) } };
    }
  }
}
