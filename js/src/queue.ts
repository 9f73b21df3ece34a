import { abortable } from "./abort.js";

/** Runs asynchronous work one piece at a time, in order. */
export class Queue {
  #tail: Promise<unknown> = Promise.resolve();

  /** Work that is aborted before its turn never starts. */
  run<T>(work: () => T | Promise<T>, signal?: AbortSignal): Promise<T> {
    const turn = this.#tail.then(() => {
      signal?.throwIfAborted();
      return work();
    });
    this.#tail = turn.catch(() => undefined);
    return abortable(turn, signal);
  }
}
