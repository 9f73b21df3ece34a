import { disposedError } from "./errors.js";

/** Lets the end of a context stop the reading of files, which no worker and no GPU does. */
export class Lifetime {
  /** Made at its first use, since a sandbox that reads no file may have no such class. */
  #controller?: AbortController;
  #ended = false;

  get ended(): boolean {
    return this.#ended;
  }

  /** Aborts with "cancelled". */
  get signal(): AbortSignal {
    if (this.#ended) return AbortSignal.abort(disposedError());
    return (this.#controller ??= new AbortController()).signal;
  }

  end(): void {
    this.#ended = true;
    this.#controller?.abort(disposedError());
  }
}
