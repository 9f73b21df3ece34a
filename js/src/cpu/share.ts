const ITEMS_A_WORKER = 16;

/**
 * One team's share of a sequence that is dealt out in small blocks, like cards. Any prefix or range
 * then spreads evenly, as do the dense stretches of a witness, and a range of the sequence is a
 * range of each share.
 */
export class Share {
  /** The part of a long sequence that it has. */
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

  /** Copies this share's part of `count` items, the first of which is at position `first`. */
  gather(items: Uint8Array, stride: number, first: number, count: number): Uint8Array<ArrayBuffer> {
    const [begin, end] = [this.countBelow(first), this.countBelow(first + count)];
    const out = new Uint8Array((end - begin) * stride);
    for (let local = begin; local < end;) {
      const run = Math.min(this.#block - (local % this.#block), end - local);
      const from = (this.position(local) - first) * stride;
      out.set(items.subarray(from, from + run * stride), (local - begin) * stride);
      local += run;
    }
    return out;
  }
}
