import type { Codec, Group } from "../core/codec.js";
import type { Policy } from "../core/policy.js";
import type { Batch, Outcome, PointSet } from "../core/work.js";
import type { JobOptions } from "../types.js";
import { checkAttached } from "../values.js";
import type { Member } from "./member.js";
import type { Pool } from "./pool.js";
import { schedule, sumOf, type Task } from "./schedule.js";
import { settle } from "./settle.js";
import { Deal } from "./teams.js";
import type { CpuWorker } from "./worker.js";

/** With fewer points than this, a worker spends more time on its two messages than on its sum. */
const LEAST_SHARE = 32;
/** Sampling the scalars takes a tenth of a millisecond, which a job of fewer terms cannot repay. */
const LEAST_SAMPLED = 2048;
/** Enough terms for the JavaScript engine to optimise the arithmetic. */
const WARM_UP_TERMS = 256;
/** Test points are made in pieces of this many, which sets the grain of their progress. */
const KNOWN_PIECE = 2 ** 13;

/** MSMs on the CPU: workers sum shares of the bases, and the caller's thread adds their sums up. */
export class CpuSums {
  readonly #codec: Codec;
  readonly #policy: Policy;
  readonly #pool: Pool;
  /** The ids of the groups whose code has run. */
  readonly #warmed = new Set<number>();
  readonly #deals = new WeakMap<PointSet, Deal>();

  constructor(codec: Codec, policy: Policy, pool: Pool) {
    this.#policy = policy;
    this.#codec = codec;
    this.#pool = pool;
  }

  width(count: number): number {
    return Math.max(1, Math.min(this.#pool.workers.length, Math.floor(count / LEAST_SHARE)));
  }

  /**
   * Starts the workers, which would otherwise start at their first task. They share their compiled
   * code, so one warms it up for all. That is the second worker, since tiny jobs go to the first.
   */
  async prepare(group: Group): Promise<void> {
    const isCold = !this.#warmed.has(group.id);
    this.#warmed.add(group.id);
    const starts = this.#pool.workers.map((worker, i) =>
      worker.run(() => worker.call("warmUp", [group, isCold && i === 1 ? WARM_UP_TERMS : 0])),
    );
    await Promise.all(starts);
  }

  async load(set: PointSet, job: JobOptions): Promise<void> {
    const members = this.#dealOf(set).teams.flatMap(({ members }) => members);
    const loads = members.map((member) => member.worker.run(() => member.load(set), job.signal));
    await settle(loads, job);
  }

  /** `worksOf` gives the work of each MSM. */
  async compute(
    set: PointSet,
    batch: Batch,
    worksOf: () => readonly number[],
    { signal, onProgress }: JobOptions,
  ): Promise<Outcome> {
    const deal = this.#dealOf(set);
    const counts = batch.msms.map(({ count }) => count);
    const samples = deal.workers.length > 1 && sumOf(counts) >= LEAST_SAMPLED;
    const works = samples ? worksOf() : counts.map((count) => this.#policy.denseWork(count));
    const total = sumOf(works);
    deal.noteJob(total);
    const terms = batch.msms.map((): Uint8Array[] => []);
    const [format, { pointBytes }] = [JSON.stringify(batch.format), set.group];
    const busyMs = new Map<Member, number>();
    let slowest = { ms: 0, window: 0 };
    let progress = 0;

    const perform = async (member: Member, task: Task): Promise<void> => {
      const [sums, taskMs, window] = await member.compute(set, batch, format, task);
      for (let msm = task.first, at = 0; msm < task.end; msm++) {
        terms[msm]?.push(sums.subarray(at, (at += pointBytes)));
      }
      const ms = taskMs + (busyMs.get(member) ?? 0);
      busyMs.set(member, ms);
      if (ms >= slowest.ms) slowest = { ms, window };
      progress += task.portion * member.share.portion;
      onProgress?.(Math.min(progress, 1));
    };
    // A member that fails leaves its loop, which closes the schedule for its whole team.
    const work = async (member: Member, turns: Iterable<Task[]>): Promise<void> => {
      await member.load(set);
      for (const turn of turns) for (const task of turn) await perform(member, task);
    };
    const shifts = deal.teams.flatMap(({ share, members }) => {
      const turns = schedule(works, this.#policy.cutTurns(total * share.portion, members.length));
      return members.map((member) => member.worker.run(() => work(member, turns), signal));
    });
    await settle(shifts);

    const sums = terms.map((points) => this.#codec.sum(set.group, points));
    const { note } = this.#pool;
    return {
      sums,
      report: { device: "cpu", note, fellBack: false, ...slowest, workers: busyMs.size },
    };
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
      return worker.call("knownSum", [group, seed, first + start, piece]);
    });
    return this.#codec.sum(group, sums);
  }

  release(set: PointSet): void {
    for (const worker of this.#dealOf(set).workers) worker.release(set.id);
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
