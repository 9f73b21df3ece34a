// Lays the MSMs of a job end to end, and says which parts of them fall into each turn of a worker.
import type { Stretch } from "../core/work.js";

/** MSMs `first` to `end - 1`: whole, or a stretch of just one. */
export interface Task {
  first: number;
  end: number;
  stretch?: Stretch;
  /** Its share of the job's work. */
  portion: number;
}

export const sumOf = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

/** `works` has the work of each MSM, and `shares` the places where one turn ends and the next starts. */
export function* schedule(
  works: readonly number[],
  shares: readonly number[],
): Generator<Task[], void> {
  const total = sumOf(works);
  const cuts = shares.map((share) => share * total);
  let [turn, start]: [Task[], number] = [[], 0];
  for (const [msm, work] of works.entries()) {
    const inner = cuts.filter((cut) => cut >= start && cut < start + work);
    const [last, portion] = [turn.at(-1), total > 0 ? work / total : 0];
    let from = 0;
    const stretchTo = (to: number): Task => {
      const stretch = { from, to, cuts: inner.length };
      return { first: msm, end: msm + 1, stretch, portion: (to - from) * portion };
    };
    for (const cut of inner) {
      const to = (cut - start) / work;
      yield [...turn, stretchTo(to)];
      [turn, from] = [[], to];
    }
    if (inner.length > 0) turn.push(stretchTo(1));
    else if (!last || last.stretch) turn.push({ first: msm, end: msm + 1, portion });
    else [last.end, last.portion] = [msm + 1, last.portion + portion];
    start += work;
  }
  yield turn;
}
