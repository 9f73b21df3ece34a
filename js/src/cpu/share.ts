const ITEMS_A_WORKER = 16;

/**
 * The points or scalars of one team. Small blocks go to the teams in turn, so any range of the
 * sequence, such as a dense part of a witness, is spread evenly and is a range of each share.
 */
export class Share {
  /** Its fraction of a long sequence. */
  readonly portion: number;
  readonly #start: number;
  readonly #block: number;
  readonly #round: number;

  /** For workers `first` to `end - 1`, out of `workers`. */
  constructor(first: number, end: number, workers: number) {
    this.portion = (end - first) / workers;
    this.#start = first * ITEMS_A_WORKER;
    this.#block = (end - first) * ITEMS_A_WORKER;
    this.#round = workers * ITEMS_A_WORKER;
  }

  /** How many of the first `count` items are in this share. */
  countBelow(count: number): number {
    const rest = Math.min(Math.max((count % this.#round) - this.#start, 0), this.#block);
    return Math.floor(count / this.#round) * this.#block + rest;
  }

  /** Where item `local` of the share lies in the sequence. */
  position(local: number): number {
    return Math.floor(local / this.#block) * this.#round + this.#start + (local % this.#block);
  }

  /**
   * Copies this share's part of `count` items, the first of which is at position `first`, to byte
   * `at` of `out`. Gives the byte after them.
   */
  gather(
    items: Uint8Array,
    stride: number,
    first: number,
    count: number,
    out: Uint8Array,
    at = 0,
  ): number {
    const [begin, end] = [this.countBelow(first), this.countBelow(first + count)];
    for (let local = begin; local < end;) {
      const run = Math.min(this.#block - (local % this.#block), end - local);
      const from = (this.position(local) - first) * stride;
      out.set(items.subarray(from, from + run * stride), at + (local - begin) * stride);
      local += run;
    }
    return at + (end - begin) * stride;
  }
}
