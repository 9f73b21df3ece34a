/** Settles as `work` does, or rejects as soon as `signal` aborts. */
export async function abortable<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  if (!signal) return work;
  let stop = (): void => undefined;
  const aborted = new Promise<never>((_, reject) => {
    stop = () => reject(signal.reason as Error);
  });
  if (signal.aborted) stop();
  signal.addEventListener("abort", stop);
  try {
    return await Promise.race([aborted, work]);
  } finally {
    signal.removeEventListener("abort", stop);
  }
}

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
