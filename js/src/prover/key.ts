import { linkSignals } from "../abort.js";
import type { Ticket } from "../core/policy.js";
import { hasCode, WmsmError } from "../errors.js";
import type { GpuJob } from "../gpu/backend.js";
import { type Kernels, reportOf, worksOf } from "../router.js";
import type { Runtime } from "../runtime.js";
import type { Device, Groth16Curve, Groth16VerifyingKey, JobOptions } from "../types.js";
import type { KeyOptions, ProofResult, ProveOptions, Witness } from "../types.js";
import { proveOnWorkers } from "./cpu.js";
import { prepareGpu, proveOnGpu, type ResidentKey } from "./gpu.js";
import type { HeldKey } from "./held.js";
import { decimals, proofJson, verifyingKeyJson } from "./json.js";
import { OpenWitness, type Proved, readWitness, type WitnessBytes } from "./witness.js";

/** A Groth16 proving key that was read and checked once, and stays resident. */
export class Groth16Key {
  readonly curve: Groth16Curve;
  readonly publicCount: number;
  /** The length of a witness, with its leading 1. */
  readonly witnessCount: number;
  /** The number of constraints, rounded up to a power of two. */
  readonly domainSize: number;
  /** What it holds of the host's memory. */
  readonly bytes: number;
  /** Anyone can forge its proofs: it is a test key, or has had no contribution. */
  readonly unsafe: boolean;
  readonly verifyingKey: Groth16VerifyingKey;
  readonly #runtime: Runtime;
  readonly #id: number;
  readonly #defaults: Pick<KeyOptions, "device" | "tuning">;
  readonly #kernels: Kernels;
  #held?: HeldKey;
  #jobs = 0;
  #disposed = false;

  /** @internal Use `Context.loadGroth16Key`. */
  constructor(runtime: Runtime, held: HeldKey, { device, tuning }: KeyOptions) {
    const { sizes } = held;
    this.curve = held.g1.name as Groth16Curve;
    this.publicCount = sizes.publicCount;
    this.witnessCount = sizes.signalCount;
    this.domainSize = sizes.domainSize;
    this.bytes = sizes.hostBytes;
    this.unsafe = sizes.unsafe;
    this.verifyingKey = verifyingKeyJson(held);
    this.#runtime = runtime;
    this.#id = runtime.newId();
    this.#defaults = { device, tuning };
    this.#held = held;
    this.#kernels = { name: `proof ${this.curve}`, compile: (job) => this.#upload(job) };
  }

  /** Starts the workers, compiles the kernels and uploads the key, so that no proof has to. */
  prepare(options: JobOptions & { device?: Device } = {}): Promise<"cpu" | "gpu"> {
    const { router, cpuSums } = this.#runtime;
    return this.#use(({ g1, g2 }) => {
      const startCpu = (): Promise<void> => cpuSums.prepare(g1).then(() => cpuSums.prepare(g2));
      return router.prepare(this.#kernels, startCpu, this.#withDefaults(options));
    });
  }

  /** The proof is verified before it is returned. Bytes are borrowed until it settles. */
  prove(witness: Witness, options: ProveOptions = {}): Promise<ProofResult> {
    const job = this.#withDefaults(options);
    const { codec, gpu, lifetime, policy, pool, router } = this.#runtime;
    return this.#use(async (held) => {
      // The workers ignore it, and a mistake must not wait for the first proof on the GPU.
      codec.checkTuning(job.tuning);
      using link = linkSignals(job.signal, lifetime.signal);
      using given = await readWitness(witness, link.signal);
      const { engine } = await gpu.session();
      const ticket = (): Ticket => {
        const densities = held.densities((gpu.engine ?? engine).core, given.bytes);
        return policy.ticketForProof(held.sizes, densities, pool.workers.length);
      };
      const onGpu = async (gpuJob: GpuJob): Promise<Proved> => {
        try {
          return await this.#onGpu(held, given, { ...job, ...gpuJob });
        } catch (error) {
          if (!hasCode(error, "proof")) throw error;
        }
        // The workers' proof fails too if the witness is at fault.
        await this.#onCpu(held, given, () => worksOf({ ticket }), { signal: job.signal });
        throw new WmsmError("device", "the GPU's proof did not verify, and the CPU's did");
      };
      const routed = await router.run<Proved>(
        {
          kernels: this.#kernels,
          uploadBytes: () => (gpu.engine?.holds(this.#id) ? 0 : this.bytes),
          ticket,
          onCpu: (works) => this.#onCpu(held, given, works, job),
          onGpu,
        },
        job,
      );
      job.onProgress?.(1);
      const { bytes, report } = routed.value;
      return {
        proof: proofJson(held, bytes),
        publicSignals: decimals(bytes.publicSignals),
        report: reportOf(report, routed),
      };
    });
  }

  /** Frees the key once the proofs that were started with it have ended. */
  dispose(): void {
    this.#disposed = true;
    this.#releaseIfDone();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #withDefaults(options: ProveOptions): ProveOptions {
    return { ...options, device: options.device ?? this.#defaults.device };
  }

  async #onCpu(
    held: HeldKey,
    given: WitnessBytes,
    works: () => readonly number[],
    job: ProveOptions,
  ): Promise<Proved> {
    using open = new OpenWitness((await this.#runtime.gpu.session()).engine.core, held, given);
    return await proveOnWorkers(this.#runtime, held, open, works(), job);
  }

  #onGpu(held: HeldKey, given: WitnessBytes, job: ProveOptions): Promise<Proved> {
    return this.#runtime.gpu.run(job, async ({ engine }) => {
      using open = new OpenWitness(engine.core, held, given);
      return await proveOnGpu(engine, this.#resident(held), open, job);
    });
  }

  /** It may be part of a proof that started before `dispose`, so it runs while the key is held. */
  #upload(job: JobOptions): Promise<void> {
    return this.#hold((held) =>
      this.#runtime.gpu.run(job, ({ engine }) => prepareGpu(engine, this.#resident(held), job)),
    );
  }

  #resident(held: HeldKey): ResidentKey {
    return { id: this.#id, held, tuning: this.#defaults.tuning };
  }

  #use<T>(work: (held: HeldKey) => Promise<T>): Promise<T> {
    return this.#disposed ? Promise.reject(disposedKey()) : this.#hold(work);
  }

  async #hold<T>(work: (held: HeldKey) => Promise<T>): Promise<T> {
    if (!this.#held) throw disposedKey();
    this.#jobs++;
    try {
      return await work(this.#held);
    } finally {
      this.#jobs--;
      this.#releaseIfDone();
    }
  }

  #releaseIfDone(): void {
    const held = this.#held;
    if (!this.#disposed || this.#jobs > 0 || !held) return;
    this.#held = undefined;
    this.#runtime.gpu.release(this.#id, () => held.destroy());
  }
}

function disposedKey(): WmsmError {
  return new WmsmError("argument", "this key was disposed of");
}
