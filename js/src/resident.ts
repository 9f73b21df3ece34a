import { host } from "#host";
import type { Bases } from "./bases.js";
import type { Context } from "./context.js";
import type { Curve, Encoding, LoadOptions, Sum } from "./types.js";

/** Fewer bytes load faster than they could be looked up among many entries. */
const LEAST_BYTES = 4096;
const MOST_ENTRIES = 32;

interface Entry {
  readonly curve: Curve;
  readonly points: Uint8Array;
  readonly bases: Promise<Bases>;
}

/**
 * Keeps bases resident for callers that hand over the same points in a fresh buffer every time.
 * An entry serves only if every byte agrees, which is cheaper than a hash and cannot collide. It
 * also serves its prefixes, as PLONK's commitments need.
 */
export class ResidentBases {
  hits = 0;
  loads = 0;
  readonly #context: Context;
  readonly #maxBytes: number;
  readonly #options: LoadOptions;
  /** The most recently used comes last. */
  readonly #entries = new Set<Entry>();

  constructor(context: Context, maxBytes: number, options: LoadOptions) {
    this.#context = context;
    this.#maxBytes = maxBytes;
    this.#options = options;
  }

  /** There is one scalar for each point. */
  async msm(
    curve: Curve,
    points: Uint8Array,
    scalars: Uint8Array,
    scalarEncoding?: Encoding,
  ): Promise<Sum> {
    if (points.length < LEAST_BYTES || points.length > this.#maxBytes) {
      return this.#context.msm(curve, points, scalars, { ...this.#options, scalarEncoding });
    }
    const entry = this.#find(curve, points) ?? this.#add(curve, new Uint8Array(points));
    // Callbacks run in order, so this job starts before any later eviction disposes of the bases.
    return entry.bases.then((bases) => bases.msm(scalars, { scalarEncoding }));
  }

  clear(): void {
    for (const entry of this.#entries) this.#evict(entry);
  }

  #find(curve: Curve, points: Uint8Array): Entry | undefined {
    const entry = [...this.#entries].find((e) => e.curve === curve && startsWith(e.points, points));
    if (!entry) return undefined;
    this.hits++;
    this.#entries.delete(entry);
    this.#entries.add(entry);
    return entry;
  }

  #add(curve: Curve, points: Uint8Array): Entry {
    let bytes = points.length;
    for (const [age, old] of [...this.#entries].reverse().entries()) {
      const superseded = old.curve === curve && startsWith(points, old.points);
      if (!superseded) bytes += old.points.length;
      if (superseded || bytes > this.#maxBytes || age + 1 >= MOST_ENTRIES) this.#evict(old);
    }
    const entry = { curve, points, bases: this.#context.loadBases(curve, points, this.#options) };
    entry.bases.catch(() => this.#entries.delete(entry));
    this.#entries.add(entry);
    this.loads++;
    return entry;
  }

  #evict(entry: Entry): void {
    this.#entries.delete(entry);
    entry.bases.then((bases) => bases.dispose()).catch(() => undefined);
  }
}

function startsWith(whole: Uint8Array, prefix: Uint8Array): boolean {
  return prefix.length <= whole.length && host.equal(whole.subarray(0, prefix.length), prefix);
}
