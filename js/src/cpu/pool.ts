import { host } from "#host";
import type { EngineOptions } from "../core/engine.js";
import { messageOf } from "../errors.js";
import type { Thread, ThreadEvents } from "../host/host.js";
import { type Call, type Method, Service } from "./service.js";
import { CpuWorker } from "./worker.js";

/** The CPU path's workers. Where the host starts none, the calling thread does their work. */
export class Pool {
  readonly #workers: CpuWorker[];
  #inline: boolean;
  #startFailure?: string;

  constructor(module: WebAssembly.Module, count: number, options: EngineOptions) {
    this.#inline = count === 0;
    const starter = {
      setup: [module, options] as [WebAssembly.Module, EngineOptions],
      spawn: (events: ThreadEvents) => (this.#inline ? spawnInline(events) : host.spawn(events)),
      spawnFailed: (cause: unknown) => {
        this.#inline = true;
        this.#startFailure ??= messageOf(cause);
      },
    };
    this.#workers = Array.from({ length: count || 1 }, () => new CpuWorker(starter));
  }

  /** The workers that new work should be spread over. */
  get workers(): readonly CpuWorker[] {
    return this.#inline ? this.#workers.slice(0, 1) : this.#workers;
  }

  /** What a report must add to its note, if the workers that were asked for could not start. */
  get note(): string {
    if (this.#startFailure === undefined) return "";
    return `no worker could start (${this.#startFailure}), so the calling thread did the work`;
  }

  /** Worker `index`, counting round the pool. */
  at(index: number): CpuWorker {
    return this.workers[index % this.workers.length] as CpuWorker;
  }

  /** A job of one call, on the first worker. */
  call<M extends Method>(
    method: M,
    args: Parameters<Service[M]>,
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<Service[M]>>> {
    const worker = this.at(0);
    return worker.run(() => worker.call(method, args), signal);
  }

  /** Otherwise each worker starts at its first task. */
  async start(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.run(() => Promise.resolve())));
  }

  dispose(): void {
    for (const worker of this.#workers) worker.dispose();
  }
}

function spawnInline(events: ThreadEvents): Thread {
  const service = new Service();
  return {
    post: (call) => void service.answer(call as Call).then((reply) => events.message(reply)),
    hold: () => undefined,
    terminate: () => undefined,
  };
}
