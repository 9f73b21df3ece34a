// A proof on the workers. They keep nothing between proofs: each task brings its own range of the
// key, since a point costs a hundred times less to copy than to sum.
import { host } from "#host";
import * as abi from "../core/abi.js";
import { schedule, sumOf, type Task } from "../cpu/schedule.js";
import { settle } from "../cpu/settle.js";
import type { CpuWorker } from "../cpu/worker.js";
import type { Runtime } from "../runtime.js";
import type { ProveOptions } from "../types.js";
import { SCALAR_BYTES } from "../values.js";
import type { HeldKey } from "./held.js";
import type { OpenWitness, Proved } from "./witness.js";

/** A worker's memory never shrinks, so this bounds what a sum leaves behind in it. */
const MOST_POINTS_A_TASK = 2 ** 18;
/** The quotient is computed from A w, B w and their product. */
const VECTORS = [0, 1, 2];

type Turn = (worker: CpuWorker) => Promise<unknown>;

/** `works` has the work of each query. */
export async function proveOnWorkers(
  { pool, policy }: Runtime,
  key: HeldKey,
  witness: OpenWitness,
  works: readonly number[],
  { signal, onProgress, verify }: ProveOptions,
): Promise<Proved> {
  const start = performance.now();
  witness.check();
  const run = new ProofRun(key, witness, onProgress);
  const turns = run.turns(schedule(works, policy.cutTurns(sumOf(works), pool.workers.length)));
  const working = new Set<CpuWorker>();
  // A worker that fails leaves its loop, which closes the generator for all the others.
  const work = async (worker: CpuWorker): Promise<void> => {
    for (const turn of turns) {
      working.add(worker);
      await turn(worker);
    }
  };
  const shifts = pool.workers.map((worker) => worker.run(() => work(worker), signal));
  const blinding = host.nextTurn().then(() => witness.prepare(verify !== false));
  blinding.catch(() => turns.return());
  try {
    await settle([...shifts, blinding]);
  } finally {
    turns.return();
    run.end();
  }
  witness.finish();
  const [ms, { window }] = [performance.now() - start, run];
  return {
    bytes: witness.results(),
    report: { device: "cpu", note: pool.note, fellBack: false, ms, window, workers: working.size },
  };
}

class ProofRun {
  /** The widest that a worker has used. */
  window = 0;
  readonly #vectors: Promise<Uint8Array>[] = [];
  #progress = 0;
  #ended = false;

  constructor(
    readonly key: HeldKey,
    readonly witness: OpenWitness,
    readonly onProgress?: (done: number) => void,
  ) {}

  /** The quotient goes out first, so it is under way before any worker waits for it. */
  *turns(sums: Iterable<Task[]>): Generator<Turn, void> {
    for (const which of VECTORS)
      yield (worker) => (this.#vectors[which] = this.#extend(worker, which));
    for (const tasks of sums) yield (worker) => this.#sum(worker, tasks);
  }

  /** After an abort, tasks that are still under way must not touch the witness: it is freed. */
  end(): void {
    this.#ended = true;
    for (const vector of this.#vectors)
      vector.then((values) => values.fill(0)).catch(() => undefined);
  }

  #extend(worker: CpuWorker, which: number): Promise<Uint8Array> {
    const { sizes } = this.key;
    const matrix = abi.MATRIX.map((part) => this.key.part(part).slice());
    const signals = this.witness.slice(0, sizes.signalCount);
    return worker.call("quotientVector", [{ sizes, matrix, signals, which }]);
  }

  async #sum(worker: CpuWorker, tasks: Task[]): Promise<void> {
    for (const { first, end, stretch, portion } of tasks) {
      for (const query of abi.QUERIES.slice(first, end)) {
        await this.#sumRange(worker, query, stretch?.from ?? 0, stretch?.to ?? 1);
      }
      if (!this.#ended) this.onProgress?.(Math.min((this.#progress += portion), 1));
    }
  }

  /** `from` and `to` are shares of the query's points. */
  async #sumRange(worker: CpuWorker, query: abi.Query, from: number, to: number): Promise<void> {
    const { key, witness } = this;
    const { id: curve, pointBytes } = query === "b2" ? key.g2 : key.g1;
    const vectors = query === "h" ? await Promise.all(this.#vectors) : undefined;
    const skipped = query === "c" ? key.sizes.publicCount + 1 : 0;
    const count = key.part(query).length / pointBytes;
    const begin = Math.round(from * count);
    const length = Math.round(to * count) - begin;
    const pieces = Math.ceil(length / MOST_POINTS_A_TASK);
    const startOf = (piece: number): number => begin + Math.floor((piece * length) / pieces);

    for (let piece = 0; piece < pieces && !this.#ended; piece++) {
      const [first, end] = [startOf(piece), startOf(piece + 1)];
      const points = key.part(query).slice(first * pointBytes, end * pointBytes);
      const scalars = vectors?.map((vector) =>
        vector.slice(first * SCALAR_BYTES, end * SCALAR_BYTES),
      );
      const task = {
        curve,
        points,
        scalars: scalars ?? [witness.slice(skipped + first, skipped + end)],
      };
      this.#take(query, await worker.call("sumPoints", [task]));
    }
  }

  #take(query: abi.Query, { sum, window }: { sum: Uint8Array; window: number }): void {
    if (!this.#ended) this.witness.add(query, sum);
    this.window = Math.max(this.window, window);
  }
}
