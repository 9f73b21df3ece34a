// Cuts a batch into turns for workers that hold the same bases. Each takes the next turn when it is
// free, and turns shrink, so that a slow or busy core holds the others up only for a short one.
import type { Stretch } from "../core/work.js";

/** Weights are in full-width terms. A lighter turn is not worth a worker. */
const LEAST_TURN = 16;
/** A further turn costs its worker about 64 terms: a wait for the reply, and a window's buckets. */
const LEAST_LATER_TURN = 256;
/** Of the weight that is left, from one round of turns to the next. */
const SHRINKING = 3;
const MOST_ROUNDS = 3;

/** MSMs `first` to `end - 1` of a batch: whole, or a stretch of just one. */
export interface Task {
  first: number;
  end: number;
  stretch?: Stretch;
  /** The part of the batch's weight that it has. */
  portion: number;
}

/** The MSMs lie end to end on a line of weight, and a turn has the tasks between two cuts. */
export function* schedule(weights: readonly number[], workers: number): Generator<Task[], void> {
  const total = weights.reduce((a, b) => a + b, 0);
  const cuts = chooseCuts(total, workers);
  let [turn, start]: [Task[], number] = [[], 0];
  for (const [msm, weight] of weights.entries()) {
    const inner = cuts.filter((cut) => cut >= start && cut < start + weight);
    const [last, portion] = [turn.at(-1), total > 0 ? weight / total : 0];
    let from = 0;
    const stretchTo = (to: number): Task => {
      const stretch = { from, to, cuts: inner.length };
      return { first: msm, end: msm + 1, stretch, portion: (to - from) * portion };
    };
    for (const cut of inner) {
      const to = (cut - start) / weight;
      yield [...turn, stretchTo(to)];
      [turn, from] = [[], to];
    }
    if (inner.length > 0) turn.push(stretchTo(1));
    else if (!last || last.stretch) turn.push({ first: msm, end: msm + 1, portion });
    else [last.end, last.portion] = [msm + 1, last.portion + portion];
    start += weight;
  }
  yield turn;
}

/** A round has one turn for each worker, all of one weight. */
function chooseCuts(total: number, workers: number): number[] {
  const turns = Math.min(workers, Math.floor(total / LEAST_TURN));
  const starts = [];
  for (let round = 1, left = total; left > 0 && turns > 1; round++) {
    const isLast = round === MOST_ROUNDS || left / SHRINKING < turns * LEAST_LATER_TURN;
    const later = isLast ? 0 : left / SHRINKING;
    for (let i = 0; i < turns; i++) starts.push(total - left + ((left - later) * i) / turns);
    left = later;
  }
  return starts.slice(1);
}
