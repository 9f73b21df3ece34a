import { onAbort } from "../abort.js";
import type { EngineOptions } from "../core/engine.js";
import { disposedError, messageOf, WmsmError } from "../errors.js";
import type { Thread, ThreadEvents } from "../host/host.js";
import { Queue } from "../queue.js";
import { type Call, type Method, type Reply, Shard } from "./shard.js";
import type { Share } from "./share.js";

type Spawn = (events: ThreadEvents) => Thread;

/** Stands in for a worker where the caller wants none. */
export const spawnInline: Spawn = (events) => {
  const shard = new Shard();
  return {
    post: (call) => void shard.answer(call as Call).then((reply) => events.message(reply)),
    hold: () => undefined,
    terminate: () => undefined,
  };
};

/**
 * One worker and the queue in front of it. Without shared memory a running sum cannot be asked to
 * stop, so an abort ends the worker, and the next task starts another.
 */
export class Lane {
  /** What the worker holds of each set, by its id. */
  readonly loaded = new Map<number, Share>();
  readonly #spawn: Spawn;
  readonly #setup: [WebAssembly.Module, EngineOptions];
  readonly #queue = new Queue();
  #thread?: Thread;
  #waiting?: { resolve(value: unknown): void; reject(error: unknown): void };
  #disposed = false;

  constructor(spawn: Spawn, module: WebAssembly.Module, options: EngineOptions) {
    this.#spawn = spawn;
    this.#setup = [module, options];
  }

  /** Gives `task` the worker to itself. */
  run<T>(task: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.#queue.run(async () => {
      if (this.#disposed) throw disposedError();
      using _listener = onAbort(signal, () => this.#stop(signal?.reason));
      try {
        if (!this.#thread) await this.#start();
        this.#thread?.hold(true);
        return await task();
      } finally {
        this.#thread?.hold(false);
      }
    }, signal);
  }

  /** For use inside a task. */
  call<M extends Method>(
    method: M,
    args: Parameters<Shard[M]>,
    transfer?: ArrayBuffer[],
  ): Promise<Awaited<ReturnType<Shard[M]>>> {
    return new Promise((resolve, reject) => {
      if (!this.#thread) throw disposedError();
      this.#waiting = { resolve, reject };
      this.#thread.post({ method, args } satisfies Call, transfer);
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

  async #start(): Promise<void> {
    const thread: Thread = this.#spawn({
      message: (reply) => {
        if (this.#thread === thread) this.#receive(reply as Reply);
      },
      error: (error) => {
        if (this.#thread === thread) this.#crash(messageOf(error));
      },
    });
    this.#thread = thread;
    try {
      await this.call("start", this.#setup);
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
