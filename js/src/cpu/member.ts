import {
  type Batch,
  checkPoints,
  checkScalars,
  type Outcome,
  type PointSet,
} from "../core/work.js";
import { causeOf, hasCode, WmsmError } from "../errors.js";
import type { CpuWorker } from "./worker.js";
import type { Task } from "./schedule.js";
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
    const bytes = share.gather(set.bytes, stride, 0, set.count);
    const part = { ...set, bytes, count: share.countBelow(set.count) };
    try {
      await worker.call("load", [part]);
    } catch (error) {
      if (!hasCode(error, "point")) throw error;
      const index = share.position(error.index ?? 0);
      throw new WmsmError("point", `point ${index}: ${causeOf(error)}`, index);
    }
    worker.loaded.set(set.id, share);
  }

  /** One sum for each of the task's MSMs. */
  async compute(set: PointSet, batch: Batch, { first, end, stretch }: Task): Promise<Outcome> {
    const { worker, share } = this;
    const size = batch.format.scalarBytes;
    const part = { ...batch, msms: batch.msms.slice(first, end) };
    checkScalars(part);
    const msms = part.msms.map(({ scalars, offset, count }) => {
      const mine = share.gather(scalars, size, offset, count);
      return { scalars: mine, offset: share.countBelow(offset), count: mine.length / size };
    });
    try {
      return await worker.call("compute", [set.id, set.group, { ...part, msms, stretch }]);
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
