import { host } from "#host";
import { abortable } from "../abort.js";
import type { JobOptions, Source } from "../types.js";
import { type FileLike, sight, type Sighting } from "./files.js";

const MOST_ENTRIES = 16;

/** What is made of a file, and about how much memory it holds. */
export interface Loaded {
  readonly bytes: number;
  dispose?(): void;
}

interface Entry<T> extends Pick<Sighting, "name" | "version"> {
  loading: Promise<T>;
  loaded?: T;
  /** Stops the load once nobody waits for it. */
  stopper: AbortController;
  users: number;
}

/** Keeps what was made of the latest files, for as long as each file stays the same. */
export class FileCache<T extends Loaded> {
  readonly #load: (source: Source, job: JobOptions) => Promise<T>;
  #mostBytes: number;
  /** The least recently used first. */
  readonly #entries = new Set<Entry<T>>();

  /** The latest entry stays whatever its size, unless `mostBytes` is 0. */
  constructor(load: (source: Source, job: JobOptions) => Promise<T>, mostBytes: number) {
    this.#load = load;
    this.#mostBytes = mostBytes;
  }

  /** What `work` is given stays alive until it settles. */
  async use<R>(file: FileLike, job: JobOptions, work: (loaded: T) => Promise<R>): Promise<R> {
    job.signal?.throwIfAborted();
    const entry = this.#enter(await sight(file, job.signal), job);
    try {
      return await work(await abortable(entry.loading, job.signal));
    } finally {
      if (--entry.users === 0 && !entry.loaded) this.#entries.delete(entry);
      this.#freeIfDropped(entry);
      this.#trim();
    }
  }

  /** Keeps nothing from now on. What is in use is freed after that use. */
  close(): void {
    this.#mostBytes = 0;
    for (const entry of this.#entries) this.#drop(entry);
  }

  #enter(sighting: Sighting, job: JobOptions): Entry<T> {
    let entry = [...this.#entries].find((known) => isSameFile(known, sighting));
    if (entry) sighting.skip?.();
    else entry = this.#start(sighting, job);
    entry.users++;
    this.#entries.delete(entry);
    if (entry.version !== undefined && this.#mostBytes > 0) this.#entries.add(entry);
    return entry;
  }

  #start(sighting: Sighting, { onProgress }: JobOptions): Entry<T> {
    const { name } = sighting;
    let { source, version } = sighting;
    for (const older of this.#entries) if (name && older.name === name) this.#drop(older);
    // The caller may change its bytes later, so they are loaded from, and compared with, a copy.
    if (typeof version === "object" && !name) source = version = version.slice();
    const stopper = new AbortController();
    const loading = this.#load(source, { signal: stopper.signal, onProgress });
    const entry: Entry<T> = { name, version, loading, stopper, users: 0 };
    loading.then(
      (loaded) => {
        entry.loaded = loaded;
        this.#freeIfDropped(entry);
      },
      () => {
        this.#entries.delete(entry);
        sighting.skip?.(); // the load may have failed before it opened the source
      },
    );
    return entry;
  }

  #trim(): void {
    let bytes = 0;
    for (const [age, entry] of [...this.#entries].reverse().entries()) {
      bytes += entry.loaded?.bytes ?? 0;
      if (typeof entry.version === "object") bytes += entry.version.length;
      if (age >= MOST_ENTRIES || (age > 0 && bytes > this.#mostBytes)) this.#drop(entry);
    }
  }

  #drop(entry: Entry<T>): void {
    this.#entries.delete(entry);
    this.#freeIfDropped(entry);
  }

  #freeIfDropped(entry: Entry<T>): void {
    if (entry.users > 0 || this.#entries.has(entry)) return;
    if (entry.loaded) entry.loaded.dispose?.();
    else entry.stopper.abort();
  }
}

function isSameFile(a: Omit<Sighting, "source">, b: Omit<Sighting, "source">): boolean {
  if (a.name !== b.name) return false;
  const [x, y] = [a.version, b.version];
  if (typeof x !== "object" || typeof y !== "object") return x === y;
  if (x.length !== y.length) return false;
  const whole = x.length - (x.length % 4);
  const sameTail = x.subarray(whole).every((byte, i) => byte === y[whole + i]);
  return sameTail && host.equal(x.subarray(0, whole), y.subarray(0, whole));
}
