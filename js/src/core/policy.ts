// The C library's policy, as wasm/policy.c offers it. Nothing is decided on this side.
import type { WmsmError } from "../errors.js";
import type { Adapter } from "../types.js";
import * as abi from "./abi.js";
import { Arena, type Core } from "./core.js";
import { f64 } from "./layout.js";
import { writeMsms } from "./scalars.js";
import type { Batch, PointSet, Transform } from "./work.js";

/** More than the rounds into which the policy cuts any job. */
const ROUNDS_ROOM = 16;

export interface GpuState {
  /** Undefined until one has been asked for. */
  adapter?: Adapter;
  open: boolean;
  compiled: boolean;
  compiling: boolean;
  uploadBytes: number;
}

export type Route = ReturnType<typeof abi.jsRoute.read>;

/** One job's forecasts, and then its route. */
export class Ticket implements Disposable {
  readonly core: Core;
  readonly at: number;
  /** For the workers, in point additions: of each MSM, or of each query of a key. */
  readonly works: number[];

  /** `fill` writes the ticket, and `parts` numbers of work. */
  constructor(core: Core, parts: number, fill: (at: number, works: number, arena: Arena) => void) {
    using arena = new Arena(core);
    const works = arena.bytes(parts * f64.size);
    this.core = core;
    this.at = core.allocate(core.exports.wmsm_js_ticket_bytes());
    fill(this.at, works, arena);
    this.works = readNumbers(core, works, parts);
  }

  [Symbol.dispose](): void {
    this.core.exports.free(this.at);
  }
}

export class Policy {
  readonly #instance: () => Core;
  /** What the router has learnt goes with its instance, if that ever traps. */
  readonly #routers = new WeakMap<Core, number>();

  constructor(instance: () => Core) {
    this.#instance = instance;
  }

  get gpuIsGivenUp(): boolean {
    const core = this.#instance();
    return core.exports.wmsm_js_gpu_is_given_up(this.#routerOf(core)) !== 0;
  }

  ticketForLoad({ group, count, check }: PointSet, workers: number): Ticket {
    const core = this.#instance();
    return new Ticket(core, 0, (at) => {
      core.exports.wmsm_js_ticket_for_load(at, group.id, count, abi.checkOf(check), workers);
    });
  }

  ticketForMsms({ group, inSubgroup = false }: PointSet, batch: Batch, workers: number): Ticket {
    const [core, count] = [this.#instance(), batch.msms.length];
    return new Ticket(core, count, (at, works, arena) => {
      const encoding = arena.constant(abi.encoding, batch.format.fields);
      const terms = [
        writeMsms(arena, batch.msms, batch.format.scalarBytes),
        count,
        Number(inSubgroup),
      ];
      core.call("js_ticket_for_msms", at, group.id, encoding, ...terms, workers, works);
    });
  }

  /** The values make so many `trips` between the host and the GPU. */
  ticketForNtt({ count, batch }: Transform, trips: number, workers: number): Ticket {
    const core = this.#instance();
    return new Ticket(core, 0, (at) => {
      core.exports.wmsm_js_ticket_for_ntt(at, Math.log2(count), batch, trips, workers);
    });
  }

  /** `densities` are those of `HeldKey.densities`. */
  ticketForProof(key: abi.KeySizes, densities: Uint8Array, workers: number): Ticket {
    const core = this.#instance();
    return new Ticket(core, abi.QUERIES.length, (at, works, arena) => {
      const sizes = arena.struct(abi.jsKeySizes, key);
      core.exports.wmsm_js_ticket_for_proof(at, sizes, arena.copy(densities), workers, works);
    });
  }

  route({ core, at }: Ticket, gpu: GpuState): Route {
    using arena = new Arena(core);
    const adapter = gpu.adapter && arena.constant(abi.adapter, gpu.adapter);
    const [state, route] = [
      arena.struct(abi.jsGpuState, { ...gpu, adapter }),
      arena.struct(abi.jsRoute),
    ];
    core.exports.wmsm_js_route(this.#routerOf(core), at, state, route);
    return core.read(abi.jsRoute, route);
  }

  /** The job ended well where it was routed. `ms` is 0 if its time says nothing of the next one's. */
  succeeded({ core, at }: Ticket, ms: number): void {
    if (!core.crash) core.exports.wmsm_js_route_succeeded(this.#routerOf(core), at, ms);
  }

  /** Work on the GPU failed. True if the CPU should take it over. */
  failed({ code, message }: WmsmError, lost: boolean): boolean {
    const core = this.#instance();
    using arena = new Arena(core);
    const error = arena.struct(abi.error, { status: code, message });
    return core.exports.wmsm_js_route_failed(this.#routerOf(core), error, Number(lost)) !== 0;
  }

  /** The work of an MSM of full-width scalars, as in `Ticket.works`. */
  denseWork(count: number): number {
    return this.#instance().exports.wmsm_js_dense_work(count);
  }

  /** Where the turns after the first start, as shares of `work`. */
  cutTurns(work: number, workers: number): number[] {
    const [core, room] = [this.#instance(), ROUNDS_ROOM * workers];
    using arena = new Arena(core);
    const starts = arena.bytes(room * f64.size);
    const count = core.exports.wmsm_js_cut_turns(work, workers, starts, room);
    return readNumbers(core, starts + f64.size, count - 1);
  }

  #routerOf(core: Core): number {
    let router = this.#routers.get(core);
    if (router === undefined) {
      const bytes = core.exports.wmsm_js_router_bytes();
      this.#routers.set(core, (router = core.allocate(bytes)));
      core.bytes(router, bytes).fill(0);
    }
    return router;
  }
}

function readNumbers(core: Core, at: number, count: number): number[] {
  const numbers = [];
  for (let i = 0; i < count; i++) numbers.push(core.read(f64, at + i * f64.size));
  return numbers;
}
