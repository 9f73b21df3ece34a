import type { Bases } from "./bases.js";
import type { Context } from "./context.js";
import type { Curve, Encoding, LoadOptions, Sum } from "./types.js";

/** Fewer bytes load faster than they could be looked up among many entries. */
const LEAST_BYTES = 4096;
const MOST_ENTRIES = 32;

interface Entry {
  readonly curve: Curve;
  readonly words: Int32Array;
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
    const entry = this.#find(curve, wordsOf(points)) ?? this.#add(curve, points);
    // Callbacks run in order, so this job starts before any later eviction disposes of the bases.
    return entry.bases.then((bases) => bases.msm(scalars, { scalarEncoding }));
  }

  clear(): void {
    for (const entry of this.#entries) this.#evict(entry);
  }

  #find(curve: Curve, words: Int32Array): Entry | undefined {
    const entry = [...this.#entries].find((e) => e.curve === curve && startsWith(e.words, words));
    if (!entry) return undefined;
    this.hits++;
    this.#entries.delete(entry);
    this.#entries.add(entry);
    return entry;
  }

  #add(curve: Curve, points: Uint8Array): Entry {
    const words = wordsOf(new Uint8Array(points));
    let bytes = words.byteLength;
    for (const [age, old] of [...this.#entries].reverse().entries()) {
      const superseded = old.curve === curve && startsWith(words, old.words);
      if (!superseded) bytes += old.words.byteLength;
      if (superseded || bytes > this.#maxBytes || age + 1 >= MOST_ENTRIES) this.#evict(old);
    }
    const entry = { curve, words, bases: this.#context.loadBases(curve, words, this.#options) };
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

function wordsOf(bytes: Uint8Array): Int32Array {
  const aligned = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
  return new Int32Array(aligned.buffer, aligned.byteOffset, aligned.length / 4);
}

function startsWith(whole: Int32Array, prefix: Int32Array): boolean {
  const { length } = prefix;
  if (length > whole.length) return false;
  for (let i = 0; i < length; i++) if (whole[i] !== prefix[i]) return false;
  return true;
}
