import { onAbort } from "../abort.js";
import type { EngineOptions } from "../core/engine.js";
import { disposedError, messageOf, WmsmError } from "../errors.js";
import type { Thread, ThreadEvents } from "../host/host.js";
import { Queue } from "../queue.js";
import { buffersIn, type Call, type Method, type Reply, type Service } from "./service.js";
import type { Share } from "./share.js";

/** How a worker gets its thread, and the arguments of the thread's `start`. */
export interface Starter {
  readonly setup: [WebAssembly.Module, EngineOptions];
  spawn(events: ThreadEvents): Thread;
  /** After this, `spawn` gives a stand-in on the calling thread. */
  spawnFailed(cause: unknown): void;
}

/**
 * One worker and the queue in front of it. Without shared memory a running sum cannot be asked to
 * stop, so an abort ends the worker, and the next task starts another.
 */
export class CpuWorker {
  /** What the worker holds of each set, by its id. */
  readonly loaded = new Map<number, Share>();
  readonly #starter: Starter;
  readonly #queue = new Queue();
  #thread?: Thread;
  #waiting?: { resolve(value: unknown): void; reject(error: unknown): void };
  #disposed = false;

  constructor(starter: Starter) {
    this.#starter = starter;
  }

  /** Gives `task` the worker to itself. */
  run<T>(task: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.#queue.run(async () => {
      if (this.#disposed) throw disposedError();
      using _listener = onAbort(signal, () => this.#stop(signal?.reason));
      try {
        if (!this.#thread) await this.#start(signal);
        this.#thread?.hold(true);
        return await task();
      } finally {
        this.#thread?.hold(false);
      }
    }, signal);
  }

  /**
   * For use inside a task. Every array in `args` moves to the worker, so pass copies. Passing their
   * `buffers` saves searching `args` for them.
   */
  call<M extends Method>(
    method: M,
    args: Parameters<Service[M]>,
    buffers = buffersIn(args),
  ): Promise<Awaited<ReturnType<Service[M]>>> {
    return new Promise((resolve, reject) => {
      if (!this.#thread) throw disposedError();
      this.#waiting = { resolve, reject };
      this.#thread.post({ method, args } satisfies Call, buffers);
    });
  }

  release(id: number): void {
    this.#queue
      .run(async () => {
        if (this.loaded.delete(id)) await this.#held(this.call("release", [id]));
      })
      .catch(() => undefined); // a worker that has ended holds nothing
  }

  dispose(): void {
    this.#disposed = true;
    this.#stop(disposedError());
  }

  /** Later tasks wait for this reply, so the process must not exit before it. */
  async #held(reply: Promise<void>): Promise<void> {
    this.#thread?.hold(true);
    await reply;
    this.#thread?.hold(false);
  }

  /** A host may have no workers, or forbid them: that shows as a throw, or later as an error. */
  async #start(signal?: AbortSignal): Promise<void> {
    try {
      await this.#startThread();
    } catch (error) {
      if (this.#disposed || signal?.aborted) throw error;
      this.#starter.spawnFailed(error);
      await this.#startThread();
    }
  }

  async #startThread(): Promise<void> {
    const thread: Thread = this.#starter.spawn({
      message: (reply) => {
        if (this.#thread === thread) this.#receive(reply as Reply);
      },
      error: (error) => {
        if (this.#thread === thread) this.#crash(messageOf(error));
      },
    });
    this.#thread = thread;
    try {
      await this.call("start", this.#starter.setup);
    } catch (error) {
      this.#stop(error);
      throw error;
    }
  }

  #receive({ value, failure }: Reply): void {
    if (!failure) return this.#waiting?.resolve(value);
    if (!failure.code) {
      this.#crash(failure.message);
      return;
    }
    this.#waiting?.reject(new WmsmError(failure.code, failure.message, failure.index, failure.msm));
  }

  #crash(cause: string): void {
    this.#stop(new WmsmError("device", `a CPU worker failed: ${cause}`));
  }

  #stop(reason: unknown): void {
    this.#thread?.terminate();
    this.#thread = undefined;
    this.loaded.clear();
    this.#waiting?.reject(reason);
  }
}
