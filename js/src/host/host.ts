/** A worker, as its owner sees it. */
export interface Thread {
  post(message: unknown, transfer?: ArrayBuffer[]): void;
  /** Whether the worker keeps the process alive. */
  hold(held: boolean): void;
  terminate(): void;
}

export interface ThreadEvents {
  message(message: unknown): void;
  error(error: unknown): void;
}

/** A source that is ready to be read. */
export interface Opened {
  readonly pieces: AsyncIterator<unknown> | Iterator<unknown>;
  readonly exactBytes?: number;
}

export interface FileStatus {
  /** Changes with every write and replacement, as far as the file system's clock can tell them. */
  readonly version?: string;
  /** Since 1970. */
  readonly changedMs: number;
}

/** All that differs between browsers and Node. The build binds "#host" to one of the two. */
export interface Host {
  readonly cores: number;
  /** The user agent string; empty outside browsers. */
  readonly browser: string;
  /** The module at a URL or path, or else the package's own. */
  compile(location?: string): Promise<WebAssembly.Module>;
  /** Undefined unless `location` is a path or a file: URL, in a host that has files. */
  openFile(location: string): Promise<Opened | undefined>;
  /** Likewise. */
  statFile(location: string): Promise<FileStatus | undefined>;
  /** Throws "no-gpu" with the reason if there is no WebGPU. */
  gpu(): Promise<GPU>;
  /** May throw, where there are no workers. */
  spawn(events: ThreadEvents): Thread;
  /** Compares two arrays of the same length, which is a multiple of 4. */
  equal(a: Uint8Array, b: Uint8Array): boolean;
  /** Resolves once the event loop has had a turn. Unlike a timer, it is as quick in a hidden tab. */
  nextTurn(): Promise<void>;
  /** A timer that keeps no process alive. Returns what cancels it. */
  later(ms: number, callback: () => void): () => void;
}
