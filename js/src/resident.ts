import { host } from "#host";
import type { Bases } from "./bases.js";
import type { Context } from "./context.js";
import type { Curve, Encoding, LoadOptions, Sum } from "./types.js";

/** A smaller set loads faster than it could be looked up among many entries. */
const LEAST_BYTES = 4096;
const MOST_ENTRIES = 32;
const MOST_REMEMBERED_MISSES = 256;
const FINGERPRINT_BYTES = 64;

interface Entry {
  readonly curve: Curve;
  readonly points: Uint8Array;
  readonly bases: Promise<Bases>;
  /** The number of the call that last used it. */
  usedAt: number;
}

/** An MSM that has started, and a copy of its points that nobody changes. */
export interface StartedMsm {
  readonly points: Uint8Array;
  readonly sum: Promise<Sum>;
}

/**
 * Keeps bases resident for callers that hand over the same points in a fresh buffer every time.
 * An entry serves only if every byte agrees, which is cheaper than a hash and cannot collide. It
 * also serves its prefixes, as PLONK's commitments need.
 *
 * A prover goes through its sets in a cycle, so evicting the least recently used would always
 * evict the next one needed. A set that does not fit therefore displaces only entries that have
 * gone unused since that set was last seen, such as those of a key that is no longer in use.
 */
export class ResidentBases {
  hits = 0;
  loads = 0;
  readonly #context: Context;
  readonly #maxBytes: number;
  readonly #options: LoadOptions;
  readonly #entries = new Set<Entry>();
  /** By fingerprint, the call at which a set last found no room; oldest first. */
  readonly #missedAt = new Map<string, number>();
  #calls = 0;

  constructor(context: Context, maxBytes: number, options: LoadOptions) {
    this.#context = context;
    this.#maxBytes = maxBytes;
    this.#options = options;
  }

  /** One scalar for each point. The points are read before it returns; the scalars are borrowed. */
  msm(curve: Curve, given: Uint8Array, scalars: Uint8Array, scalarEncoding?: Encoding): StartedMsm {
    this.#calls++;
    const entry =
      given.length < LEAST_BYTES
        ? undefined
        : (this.#find(curve, given) ?? this.#add(curve, given));
    if (!entry) {
      const [points, options] = [new Uint8Array(given), { ...this.#options, scalarEncoding }];
      return { points, sum: this.#context.msm(curve, points, scalars, options) };
    }
    // Callbacks run in order, so this job starts before any later eviction disposes of the bases.
    const sum = entry.bases.then((bases) => bases.msm(scalars, { scalarEncoding }));
    return { points: entry.points.subarray(0, given.length), sum };
  }

  clear(): void {
    for (const entry of this.#entries) this.#evict(entry);
  }

  #find(curve: Curve, points: Uint8Array): Entry | undefined {
    const entry = [...this.#entries].find((e) => e.curve === curve && startsWith(e.points, points));
    if (!entry) return undefined;
    this.hits++;
    entry.usedAt = this.#calls;
    return entry;
  }

  #add(curve: Curve, given: Uint8Array): Entry | undefined {
    if (!this.#makeRoom(curve, given)) return undefined;
    const points = new Uint8Array(given);
    const bases = this.#context.loadBases(curve, points, this.#options);
    const entry = { curve, points, bases, usedAt: this.#calls };
    bases.catch(() => this.#entries.delete(entry));
    this.#entries.add(entry);
    this.loads++;
    return entry;
  }

  /** Evicts nothing unless the points then fit. */
  #makeRoom(curve: Curve, points: Uint8Array): boolean {
    const fingerprint = fingerprintOf(curve, points);
    const lastSeen = this.#missedAt.get(fingerprint) ?? 0;
    this.#missedAt.delete(fingerprint);

    const kept = [...this.#entries]
      .filter((entry) => entry.curve !== curve || !startsWith(points, entry.points))
      .sort((a, b) => b.usedAt - a.usedAt);
    const fits = (): boolean =>
      kept.length < MOST_ENTRIES &&
      kept.reduce((bytes, entry) => bytes + entry.points.length, points.length) <= this.#maxBytes;
    while (!fits() && (kept.at(-1)?.usedAt ?? Infinity) < lastSeen) kept.pop();

    if (!fits()) {
      const [oldest = ""] = this.#missedAt.keys();
      if (this.#missedAt.size === MOST_REMEMBERED_MISSES) this.#missedAt.delete(oldest);
      this.#missedAt.set(fingerprint, this.#calls);
      return false;
    }
    for (const entry of this.#entries) if (!kept.includes(entry)) this.#evict(entry);
    return true;
  }

  #evict(entry: Entry): void {
    this.#entries.delete(entry);
    entry.bases.then((bases) => bases.dispose()).catch(() => undefined);
  }
}

/** It steers eviction only, so a collision costs time and never a wrong sum. */
function fingerprintOf(curve: Curve, points: Uint8Array): string {
  const sample = (_: unknown, i: number): number | undefined =>
    points[Math.floor((i * points.length) / FINGERPRINT_BYTES)];
  return [curve, points.length, Array.from({ length: FINGERPRINT_BYTES }, sample)].join();
}

function startsWith(whole: Uint8Array, prefix: Uint8Array): boolean {
  return prefix.length <= whole.length && host.equal(whole.subarray(0, prefix.length), prefix);
}
