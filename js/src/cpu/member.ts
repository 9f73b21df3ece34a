import { type Batch, checkPoints, type PointSet } from "../core/work.js";
import { causeOf, hasCode, WmsmError } from "../errors.js";
import { checkAttached } from "../values.js";
import type { CpuWorker } from "./worker.js";
import type { Task } from "./schedule.js";
import type { Summed } from "./service.js";
import type { Share } from "./share.js";

/** A worker with its share of one set of bases. Its methods are for use inside `worker.run`. */
export class Member {
  constructor(
    readonly worker: CpuWorker,
    readonly share: Share,
  ) {}

  /** Does nothing if the worker has the share already. */
  async load(set: PointSet): Promise<void> {
    const { worker, share } = this;
    if (worker.loaded.get(set.id) === share) return;
    worker.loaded.delete(set.id);
    checkPoints(set);
    const stride = set.format.fields.pointStride || set.format.pointBytes;
    const count = share.countBelow(set.count);
    const part = { ...set, bytes: new Uint8Array(count * stride), count };
    share.gather(set.bytes, stride, 0, set.count, part.bytes);
    try {
      await worker.call("load", [part]);
    } catch (error) {
      if (!hasCode(error, "point")) throw error;
      const index = share.position(error.index ?? 0);
      throw new WmsmError("point", `point ${index}: ${causeOf(error)}`, index);
    }
    worker.loaded.set(set.id, share);
  }

  /** One sum for each of the task's MSMs. `format` is the batch's, as JSON. */
  async compute(set: PointSet, batch: Batch, format: string, task: Task): Promise<Summed> {
    const { worker, share } = this;
    const { first, end, stretch } = task;
    const size = batch.format.scalarBytes;
    const msms = batch.msms.slice(first, end);
    const ranges: number[] = [];
    let terms = 0;
    for (const { scalars, offset, count } of msms) {
      checkAttached("scalars", scalars, count);
      const start = share.countBelow(offset);
      const length = share.countBelow(offset + count) - start;
      ranges.push(start, length);
      terms += length;
    }
    const mine = new Uint8Array(terms * size);
    let at = 0;
    for (const { scalars, offset, count } of msms) {
      at = share.gather(scalars, size, offset, count, mine, at);
    }
    try {
      return await worker.call(
        "compute",
        [set.id, format, mine, ranges, stretch, batch.tuning],
        [mine.buffer],
      );
    } catch (error) {
      if (!hasCode(error, "scalar")) throw error;
      const msm = first + (error.msm ?? 0);
      const offset = batch.msms[msm]?.offset ?? 0;
      const index = share.position(share.countBelow(offset) + (error.index ?? 0)) - offset;
      const place = batch.msms.length > 1 ? `MSM ${msm}, scalar ${index}` : `scalar ${index}`;
      throw new WmsmError("scalar", `${place}: ${causeOf(error)}`, index, msm);
    }
  }
}
