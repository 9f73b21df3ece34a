import { host } from "#host";
import type { Codec, Group } from "../core/codec.js";
import { checkAttached, type EngineOptions } from "../core/engine.js";
import type { Backend, Batch, Outcome, PointSet } from "../core/work.js";
import { hasCode, WmsmError } from "../errors.js";
import type { JobOptions } from "../types.js";
import { Lane, spawnInline } from "./lane.js";
import { Share } from "./share.js";

/** A worker is not worth its two messages for fewer points than this. */
const LEAST_SHARE = 32;
/** Test points are made in pieces of this many, which sets the grain of their progress. */
const KNOWN_PIECE = 2 ** 13;

/** The CPU path: each worker sums its share of the bases, and the caller's thread adds them up. */
export class CpuBackend implements Backend {
  readonly #codec: Codec;
  readonly #lanes: Lane[];

  constructor(module: WebAssembly.Module, codec: Codec, workers: number, options: EngineOptions) {
    const spawn = workers > 0 ? host.spawn.bind(host) : spawnInline;
    this.#codec = codec;
    this.#lanes = Array.from({ length: workers || 1 }, () => new Lane(spawn, module, options));
  }

  width(count: number): number {
    return Math.max(1, Math.min(this.#lanes.length, Math.floor(count / LEAST_SHARE)));
  }

  /** Workers otherwise start at their first task. */
  async start(): Promise<void> {
    await Promise.all(this.#lanes.map((lane) => lane.run(() => Promise.resolve())));
  }

  async load(set: PointSet, job: JobOptions): Promise<void> {
    const loads = this.#shares(set).map(({ lane, share }) =>
      lane.run(() => loadShare(lane, share, set), job.signal),
    );
    await settle(loads, job);
  }

  async compute(set: PointSet, batch: Batch, job: JobOptions): Promise<Outcome> {
    const parts = this.#shares(set).map(({ lane, share }) =>
      lane.run(async () => {
        await loadShare(lane, share, set);
        return computeShare(lane, share, set, batch);
      }, job.signal),
    );
    const outcomes = await settle(parts, job);
    const sums = batch.msms.map((_, i) => {
      const terms = outcomes.map(({ sums }) => sums[i] as Uint8Array);
      return this.#codec.sum(set.group, terms);
    });
    const { report } = outcomes.reduce((a, b) => (a.report.ms > b.report.ms ? a : b));
    return { sums, report: { ...report, workers: outcomes.length } };
  }

  async knownPoints(
    group: Group,
    seed: number,
    first: number,
    count: number,
    job: JobOptions,
  ): Promise<Uint8Array> {
    const points = new Uint8Array(count * group.pointBytes);
    await this.#inPieces(count, job, async (lane, start, length) => {
      const piece = await lane.call("knownPoints", [group, seed, first + start, length]);
      points.set(piece, start * group.pointBytes);
    });
    return points;
  }

  async knownSum(
    group: Group,
    seed: number,
    first: number,
    scalars: Uint8Array,
    job: JobOptions,
  ): Promise<Uint8Array> {
    const sums = await this.#inPieces(scalars.length / 32, job, (lane, start, length) => {
      const piece = new Uint8Array(scalars.subarray(32 * start, 32 * (start + length)));
      return lane.call("knownSum", [group, seed, first + start, piece], [piece.buffer]);
    });
    return this.#codec.sum(group, sums);
  }

  release(set: PointSet): void {
    for (const { lane } of this.#shares(set)) lane.release(set.id);
  }

  dispose(): void {
    for (const lane of this.#lanes) lane.dispose();
  }

  #lane(index: number): Lane {
    return this.#lanes[index % this.#lanes.length] as Lane;
  }

  #shares(set: PointSet): { lane: Lane; share: Share }[] {
    const length = this.width(set.count);
    return Array.from({ length }, (_, i) => ({ lane: this.#lane(i), share: new Share(i, length) }));
  }

  #inPieces<T>(
    count: number,
    job: JobOptions,
    task: (lane: Lane, start: number, length: number) => Promise<T>,
  ): Promise<T[]> {
    const pieces = Array.from({ length: Math.ceil(count / KNOWN_PIECE) }, (_, i) => {
      const [lane, start] = [this.#lane(i), i * KNOWN_PIECE];
      return lane.run(() => task(lane, start, Math.min(KNOWN_PIECE, count - start)), job.signal);
    });
    return settle(pieces, job);
  }
}

async function loadShare(lane: Lane, share: Share, set: PointSet): Promise<void> {
  if (lane.loaded.has(set.id)) return;
  const stride = set.format.fields.pointStride || set.format.pointBytes;
  const bytes = share.gather(set.bytes, stride, 0, set.count);
  const part = { ...set, bytes, count: share.countBelow(set.count) };
  try {
    await lane.call("load", [part], [bytes.buffer]);
  } catch (error) {
    throw hasCode(error, "point") ? renumber(error, share.position(error.index ?? 0)) : error;
  }
  lane.loaded.add(set.id);
}

async function computeShare(
  lane: Lane,
  share: Share,
  set: PointSet,
  batch: Batch,
): Promise<Outcome> {
  checkAttached(batch);
  const size = batch.format.scalarBytes;
  const msms = batch.msms.map(({ scalars, offset, count }) => {
    const part = share.gather(scalars, size, offset, count);
    return { scalars: part, offset: share.countBelow(offset), count: part.length / size };
  });
  const transfer = msms.map(({ scalars }) => scalars.buffer);
  try {
    return await lane.call("compute", [set.id, set.group, { ...batch, msms }], transfer);
  } catch (error) {
    if (!hasCode(error, "scalar")) throw error;
    const offset = batch.msms[error.msm ?? 0]?.offset ?? 0;
    throw renumber(error, share.position(share.countBelow(offset) + (error.index ?? 0)) - offset);
  }
}

/** A worker counts within its share; the caller counts within the whole input. */
function renumber({ code, message, msm }: WmsmError, index: number): WmsmError {
  return new WmsmError(code, message.replace(/\b(point|scalar) \d+/, `$1 ${index}`), index, msm);
}

/** Waits for every part, so that the failure it throws is of the first bad item. */
async function settle<T>(parts: Promise<T>[], { onProgress }: JobOptions): Promise<T[]> {
  let done = 0;
  const outcomes = await Promise.allSettled(
    parts.map(async (part) => {
      const value = await part;
      onProgress?.(++done / parts.length);
      return value;
    }),
  );
  const failures = outcomes.flatMap((o) => (o.status === "rejected" ? [o.reason as unknown] : []));
  if (failures.length === 0) return outcomes.map((o) => (o as PromiseFulfilledResult<T>).value);
  const badItems = failures.filter((error) => hasCode(error, "point", "scalar"));
  badItems.sort((a, b) => (a.msm ?? 0) - (b.msm ?? 0) || (a.index ?? 0) - (b.index ?? 0));
  throw badItems[0] ?? failures[0];
}
