import { host } from "#host";
import type { Bases } from "./bases.js";
import type { Context } from "./context.js";
import type { Core } from "./core/core.js";
import { type Candidate, Residency } from "./core/residency.js";
import type { Curve, Encoding, LoadOptions, Sum } from "./types.js";

interface Entry {
  readonly curve: Curve;
  readonly points: Uint8Array;
  readonly bases: Promise<Bases>;
}

/** An MSM that has started, and a copy of its points that nobody changes. */
export interface StartedMsm {
  readonly points: Uint8Array;
  readonly sum: Promise<Sum>;
}

/**
 * Keeps bases resident for callers that hand over the same points in a fresh buffer every time.
 * An entry serves only if every byte agrees, which is cheaper than a hash and cannot collide. It
 * also serves its prefixes, as PLONK's commitments need. The C library chooses which entries stay.
 */
export class ResidentBases {
  hits = 0;
  loads = 0;
  readonly #context: Context;
  readonly #instance: () => Core;
  readonly #maxBytes: number;
  readonly #options: LoadOptions;
  /** By the slots of `#residency`. */
  readonly #entries = new Map<number, Entry>();
  #residency?: Residency;

  constructor(context: Context, instance: () => Core, maxBytes: number, options: LoadOptions) {
    this.#context = context;
    this.#instance = instance;
    this.#maxBytes = maxBytes;
    this.#options = options;
  }

  /** One scalar for each point. The points are read before it returns; the scalars are borrowed. */
  msm(curve: Curve, given: Uint8Array, scalars: Uint8Array, scalarEncoding?: Encoding): StartedMsm {
    const entry = this.#entryFor(curve, given);
    if (!entry) {
      const [points, options] = [new Uint8Array(given), { ...this.#options, scalarEncoding }];
      return { points, sum: this.#context.msm(curve, points, scalars, options) };
    }
    // Callbacks run in order, so this job starts before any later eviction disposes of the bases.
    const sum = entry.bases.then((bases) => bases.msm(scalars, { scalarEncoding }));
    return { points: entry.points.subarray(0, given.length), sum };
  }

  clear(): void {
    for (const slot of this.#entries.keys()) this.#evict(slot);
    this.#residency?.dispose();
    this.#residency = undefined;
  }

  /** Undefined if the points are not to be kept. */
  #entryFor(curve: Curve, points: Uint8Array): Entry | undefined {
    if (this.#residency?.isLost) this.clear();
    const residency = (this.#residency ??= new Residency(this.#instance(), this.#maxBytes));
    const candidate: Candidate = {
      points,
      overlaps: (slot) => {
        const entry = this.#entries.get(slot);
        return entry?.curve === curve && startAlike(entry.points, points);
      },
    };
    const found = residency.find(candidate);
    if (found !== undefined) {
      this.hits++;
      return this.#entries.get(found);
    }
    const { slot, evicted } = residency.admit(candidate);
    for (const old of evicted) this.#evict(old);
    return slot === undefined ? undefined : this.#load(slot, curve, new Uint8Array(points));
  }

  #load(slot: number, curve: Curve, points: Uint8Array): Entry {
    const entry = { curve, points, bases: this.#context.loadBases(curve, points, this.#options) };
    entry.bases.catch(() => {
      if (this.#entries.get(slot) !== entry) return;
      this.#entries.delete(slot);
      this.#residency?.remove(slot);
    });
    this.#entries.set(slot, entry);
    this.loads++;
    return entry;
  }

  #evict(slot: number): void {
    const entry = this.#entries.get(slot);
    this.#entries.delete(slot);
    entry?.bases.then((bases) => bases.dispose()).catch(() => undefined);
  }
}

function startAlike(a: Uint8Array, b: Uint8Array): boolean {
  const length = Math.min(a.length, b.length);
  return host.equal(a.subarray(0, length), b.subarray(0, length));
}
