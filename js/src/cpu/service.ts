// The worker's side of the CPU path.
import { Codec, type Group } from "../core/codec.js";
import { Crash } from "../core/core.js";
import { Engine, type EngineOptions } from "../core/engine.js";
import type { Batch, Outcome, PointSet } from "../core/work.js";
import { type ErrorCode, messageOf, WmsmError } from "../errors.js";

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

/** A CPU engine that holds one share of each set of bases. `start` comes first. */
export class Service {
  #engine!: Engine;
  readonly #codec = new Codec(() => this.#engine.core);

  async start(module: WebAssembly.Module, options: EngineOptions): Promise<void> {
    this.#engine = await Engine.create(module, options);
  }

  /** Derives the group's constants, and sums `count` points under a set id that no caller has. */
  async warmUp(group: Group, count: number): Promise<void> {
    const [id, codec] = [0, this.#codec];
    const [bytes, format] = [codec.knownPoints(group, 0, 0, count), codec.format(group)];
    if (count === 0) return;
    const scalars = bytes.subarray(0, count * format.scalarBytes);
    await this.load({ id, group, format, bytes, count });
    await this.compute(id, group, { msms: [{ scalars, offset: 0, count }], format });
    this.release(id);
  }

  /** Replaces any other share of the set. */
  load(set: PointSet): Promise<void> {
    this.#engine.release(set.id);
    return this.#engine.load(set);
  }

  compute(id: number, group: Group, batch: Batch): Promise<Outcome> {
    return this.#engine.compute(id, group, batch);
  }

  release(id: number): void {
    this.#engine.release(id);
  }

  knownPoints(...args: Parameters<Codec["knownPoints"]>): Uint8Array {
    return this.#codec.knownPoints(...args);
  }

  knownSum(...args: Parameters<Codec["knownSum"]>): Uint8Array {
    return this.#codec.knownSum(...args);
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
