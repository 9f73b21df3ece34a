import type { Codec, Group } from "../core/codec.js";
import { weightOf } from "../core/weight.js";
import type { Backend, Batch, Outcome, PointSet } from "../core/work.js";
import { hasCode } from "../errors.js";
import type { JobOptions, Report } from "../types.js";
import { checkAttached } from "../values.js";
import type { Member } from "./member.js";
import type { Pool } from "./pool.js";
import { schedule, type Task } from "./schedule.js";
import { Deal } from "./teams.js";
import type { CpuWorker } from "./worker.js";

/** A worker is not worth its two messages for fewer points than this. */
const LEAST_SHARE = 32;
/** Enough for an engine to find the arithmetic hot, and optimise it. */
const WARM_UP_TERMS = 256;
/** Test points are made in pieces of this many, which sets the grain of their progress. */
const KNOWN_PIECE = 2 ** 13;

/** The CPU path: workers sum shares of the bases, and the caller's thread adds their sums up. */
export class CpuBackend implements Backend {
  readonly #codec: Codec;
  readonly #pool: Pool;
  /** The ids of the groups whose code has run. */
  readonly #warmed = new Set<number>();
  readonly #deals = new WeakMap<PointSet, Deal>();

  constructor(codec: Codec, pool: Pool) {
    this.#codec = codec;
    this.#pool = pool;
  }

  width(count: number): number {
    return Math.max(1, Math.min(this.#pool.workers.length, Math.floor(count / LEAST_SHARE)));
  }

  /**
   * Workers otherwise start at their first task. They share their code, so one of them warms it up
   * for all: not the first, which takes the tiny jobs.
   */
  async prepare(group: Group): Promise<void> {
    const warms = this.#warmed.has(group.id) ? -1 : 1;
    this.#warmed.add(group.id);
    const starts = this.#pool.workers.map((worker, i) =>
      worker.run(() => worker.call("warmUp", [group, i === warms ? WARM_UP_TERMS : 0])),
    );
    await Promise.all(starts);
  }

  async load(set: PointSet, job: JobOptions): Promise<void> {
    const members = this.#dealOf(set).teams.flatMap(({ members }) => members);
    const loads = members.map((member) => member.worker.run(() => member.load(set), job.signal));
    await settle(loads, job);
  }

  async compute(set: PointSet, batch: Batch, { signal, onProgress }: JobOptions): Promise<Outcome> {
    const weights = batch.msms.map((msm) => weightOf(msm, batch.format));
    const deal = this.#dealOf(set);
    deal.noteJob(weights.reduce((a, b) => a + b, 0));
    const terms = batch.msms.map((): Uint8Array[] => []);
    const reports = new Map<Member, Report>();
    let progress = 0;

    const perform = async (member: Member, task: Task): Promise<void> => {
      const { sums, report } = await member.compute(set, batch, task);
      sums.forEach((sum, i) => terms[task.first + i]?.push(sum));
      reports.set(member, { ...report, ms: report.ms + (reports.get(member)?.ms ?? 0) });
      progress += task.portion * member.share.portion;
      onProgress?.(Math.min(progress, 1));
    };
    // A member that fails leaves its loop, which closes the schedule for its whole team.
    const work = async (member: Member, turns: Iterable<Task[]>): Promise<void> => {
      await member.load(set);
      for (const turn of turns) for (const task of turn) await perform(member, task);
    };
    const shifts = deal.teams.flatMap(({ share, members }) => {
      const shared = weights.map((weight) => weight * share.portion);
      const turns = schedule(shared, members.length);
      return members.map((member) => member.worker.run(() => work(member, turns), signal));
    });
    await settle(shifts);

    const slowest = [...reports.values()].reduce((a, b) => (a.ms > b.ms ? a : b));
    const sums = terms.map((points) => this.#codec.sum(set.group, points));
    return { sums, report: { ...slowest, note: this.#pool.note, workers: reports.size } };
  }

  async knownPoints(
    group: Group,
    seed: number,
    first: number,
    count: number,
    job: JobOptions,
  ): Promise<Uint8Array> {
    const points = new Uint8Array(count * group.pointBytes);
    await this.#inPieces(count, job, async (worker, start, length) => {
      const piece = await worker.call("knownPoints", [group, seed, first + start, length]);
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
    const sums = await this.#inPieces(scalars.length / 32, job, (worker, start, length) => {
      checkAttached("scalars", scalars, length);
      const piece = new Uint8Array(scalars.subarray(32 * start, 32 * (start + length)));
      return worker.call("knownSum", [group, seed, first + start, piece], [piece.buffer]);
    });
    return this.#codec.sum(group, sums);
  }

  release(set: PointSet): void {
    for (const worker of this.#dealOf(set).workers) worker.release(set.id);
  }

  dispose(): void {
    this.#pool.dispose();
  }

  #dealOf(set: PointSet): Deal {
    const deal =
      this.#deals.get(set) ?? new Deal(set, this.#pool.workers.slice(0, this.width(set.count)));
    this.#deals.set(set, deal);
    return deal;
  }

  #inPieces<T>(
    count: number,
    job: JobOptions,
    task: (worker: CpuWorker, start: number, length: number) => Promise<T>,
  ): Promise<T[]> {
    const pieces = Array.from({ length: Math.ceil(count / KNOWN_PIECE) }, (_, i) => {
      const [worker, start] = [this.#pool.at(i), i * KNOWN_PIECE];
      return worker.run(
        () => task(worker, start, Math.min(KNOWN_PIECE, count - start)),
        job.signal,
      );
    });
    return settle(pieces, job);
  }
}

/** Waits for every part, so that the failure it throws is of the first bad item. */
async function settle<T>(parts: Promise<T>[], { onProgress }: JobOptions = {}): Promise<T[]> {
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
