const BLOCK = 16;

/**
 * One worker's share of a sequence that is dealt out in small blocks, like cards. Any prefix or
 * range then spreads evenly, as do the dense stretches of a witness, and a range of the sequence is
 * a range of each share.
 */
export class Share {
  readonly #start: number;
  readonly #round: number;

  constructor(index: number, shares: number) {
    this.#start = index * BLOCK;
    this.#round = shares * BLOCK;
  }

  /** How many of the first `count` items are in this share. */
  countBelow(count: number): number {
    const rest = Math.min(Math.max((count % this.#round) - this.#start, 0), BLOCK);
    return Math.floor(count / this.#round) * BLOCK + rest;
  }

  /** Where item `local` of the share lies in the sequence. */
  position(local: number): number {
    return Math.floor(local / BLOCK) * this.#round + this.#start + (local % BLOCK);
  }

  /** Copies this share's part of `count` items, the first of which is at position `first`. */
  gather(items: Uint8Array, stride: number, first: number, count: number): Uint8Array<ArrayBuffer> {
    const [begin, end] = [this.countBelow(first), this.countBelow(first + count)];
    const out = new Uint8Array((end - begin) * stride);
    for (let local = begin; local < end;) {
      const run = Math.min(BLOCK - (local % BLOCK), end - local);
      const from = (this.position(local) - first) * stride;
      out.set(items.subarray(from, from + run * stride), (local - begin) * stride);
      local += run;
    }
    return out;
  }
}
