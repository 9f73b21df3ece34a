/**
 * Firefox looks for finished work at each submission, and otherwise only every 100 ms, which every
 * upload and read-back would wait for. Empty submissions make it look sooner.
 */
export class Poller {
  readonly #queue: GPUQueue;
  #pending = 0;
  #timer?: ReturnType<typeof setInterval>;

  constructor(queue: GPUQueue) {
    this.#queue = queue;
  }

  /** A map always settles, even on a lost device, so an idle device is left alone. */
  async pollUntil(mapped: Promise<void>): Promise<void> {
    if (this.#pending++ === 0) this.#timer = setInterval(() => this.#queue.submit([]), 1);
    await mapped.catch(() => undefined);
    if (--this.#pending === 0) clearInterval(this.#timer);
  }
}
