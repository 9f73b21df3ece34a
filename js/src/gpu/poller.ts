// Browsers look for finished GPU work on a timer, and sooner when a page calls into the queue.

/** Makes a browser notice sooner that a buffer can be mapped. */
export interface Poller {
  /** `mapped` always settles, even on a lost device, so an idle device is left alone. */
  pollUntil(mapped: Promise<void>, isReadBack: boolean): Promise<void>;
}

export function pollerFor(browser: string, queue: GPUQueue): Poller | undefined {
  if (browser.includes("Firefox/")) return new FirefoxPoller(queue);
  return browser.includes("Chrome/") ? new ChromiumPoller(queue) : undefined;
}

/** Firefox's timer runs every 100 ms, and every submission makes it look, even an empty one. */
class FirefoxPoller implements Poller {
  readonly #queue: GPUQueue;
  #pending = 0;
  #timer?: ReturnType<typeof setInterval>;

  constructor(queue: GPUQueue) {
    this.#queue = queue;
  }

  async pollUntil(mapped: Promise<void>): Promise<void> {
    if (this.#pending++ === 0) this.#timer = setInterval(() => this.#queue.submit([]), 1);
    await mapped.catch(() => undefined);
    if (--this.#pending === 0) clearInterval(this.#timer);
  }
}

/** The longest that one read-back keeps the thread busy, however long its job runs. */
const SPIN_MS = 8;
const NUDGE_INTERVAL_MS = 0.1;

/**
 * Chromium's timer costs a millisecond or two, which is half of a short job. `onSubmittedWorkDone`
 * makes it look at once, but no timer of a page is fine enough to call that, so this spins on a
 * message channel. It spins only around the time at which the previous read-back ended.
 */
class ChromiumPoller implements Poller {
  readonly #queue: GPUQueue;
  #lastWaitMs = 0;

  constructor(queue: GPUQueue) {
    this.#queue = queue;
  }

  async pollUntil(mapped: Promise<void>, isReadBack: boolean): Promise<void> {
    // While an upload waits for its buffer, the GPU still has the previous chunk to work on.
    if (!isReadBack) return;
    const start = performance.now();
    const { port1, port2 } = new MessageChannel();
    let [spinEnd, nudgedAt] = [0, start];
    port1.onmessage = () => {
      const now = performance.now();
      if (now - nudgedAt >= NUDGE_INTERVAL_MS) {
        nudgedAt = now;
        this.#queue.onSubmittedWorkDone().catch(() => undefined); // a loss reports itself
      }
      if (now < spinEnd) port2.postMessage(0);
    };
    const spin = (): void => {
      spinEnd = performance.now() + SPIN_MS;
      port2.postMessage(0);
    };
    let timer;
    if (this.#lastWaitMs < SPIN_MS) spin();
    else timer = setTimeout(spin, this.#lastWaitMs - SPIN_MS / 2);
    await mapped.catch(() => undefined);
    this.#lastWaitMs = performance.now() - start;
    clearTimeout(timer);
    port1.close();
  }
}
