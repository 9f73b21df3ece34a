// The C library's choice of the bases that stay resident, as wasm/resident.c offers it.
import { Arena, type Core } from "./core.js";
import { u64 } from "./layout.js";

/** Points that a caller has handed over. */
export interface Candidate {
  readonly points: Uint8Array;
  /** Whether the slot's set is of the same curve, and one of the two is a prefix of the other. */
  readonly overlaps: (slot: number) => boolean;
}

/** A `struct residency`. It knows each set only by the number of its slot. */
export class Residency {
  readonly #core: Core;
  readonly #at: number;

  constructor(core: Core, maxBytes: number) {
    this.#core = core;
    this.#at = core.allocate(core.exports.wmsm_js_residency_bytes());
    core.exports.wmsm_js_residency_init(this.#at, BigInt(maxBytes));
  }

  /** Its instance has trapped, so its slots mean nothing any more. */
  get isLost(): boolean {
    return this.#core.crash !== undefined;
  }

  /** The slot of a set that starts with these points. */
  find({ points, overlaps }: Candidate): number | undefined {
    using arena = new Arena(this.#core);
    const [bytes, user] = [BigInt(points.length), arena.callback(overlaps)];
    return slotOf(this.#core.exports.wmsm_js_residency_find(this.#at, bytes, user));
  }

  /** The slot to keep these points in, if any, and the slots whose sets must go first. */
  admit({ points, overlaps }: Candidate): { slot?: number; evicted: number[] } {
    using arena = new Arena(this.#core);
    const out = arena.bytes(u64.size);
    const slot = this.#core.exports.wmsm_js_residency_admit(
      this.#at,
      BigInt(points.length),
      arena.callback(overlaps),
      arena.callback((offset: number) => points[offset]),
      out,
    );
    const evicted = [];
    for (let i = 0, mask = this.#core.view.getBigUint64(out, true); mask > 0n; i++, mask >>= 1n) {
      if (mask & 1n) evicted.push(i);
    }
    return { slot: slotOf(slot), evicted };
  }

  remove(slot: number): void {
    if (!this.isLost) this.#core.exports.wmsm_js_residency_remove(this.#at, slot);
  }

  dispose(): void {
    this.#core.exports.free(this.#at);
  }
}

const slotOf = (answer: number): number | undefined => (answer < 0 ? undefined : answer);
