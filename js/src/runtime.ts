import { Codec } from "./core/codec.js";
import { type Core, renewing } from "./core/core.js";
import { Policy } from "./core/policy.js";
import { Pool } from "./cpu/pool.js";
import { CpuSums } from "./cpu/sums.js";
import { GpuBackend } from "./gpu/backend.js";
import { Lifetime } from "./lifetime.js";
import { Router } from "./router.js";
import type { ContextOptions } from "./types.js";

/** What a context shares with its bases, vectors and keys. */
export class Runtime {
  /** For the calls that need no device. */
  readonly instance: () => Core;
  readonly codec: Codec;
  readonly policy: Policy;
  readonly pool: Pool;
  readonly cpuSums: CpuSums;
  readonly gpu: GpuBackend;
  readonly router: Router;
  readonly lifetime = new Lifetime();
  #lastId = 0;

  constructor(module: WebAssembly.Module, core: Core, workers: number, options: ContextOptions) {
    this.instance = renewing(module, core);
    this.codec = new Codec(this.instance);
    this.policy = new Policy(this.instance);
    this.pool = new Pool(module, workers, { tuning: options.tuning });
    this.cpuSums = new CpuSums(this.codec, this.policy, this.pool);
    this.gpu = new GpuBackend(module, options);
    this.router = new Router(this.policy, this.gpu, options.device ?? "auto");
  }

  /** For a set of bases, a vector or a key. Never 0. */
  newId(): number {
    return ++this.#lastId;
  }

  dispose(): void {
    this.lifetime.end();
    this.router.dispose();
    this.pool.dispose();
    this.gpu.dispose();
  }
}
