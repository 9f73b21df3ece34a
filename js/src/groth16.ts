// "wmsm/groth16": snarkjs's `groth16`, over one context that starts when it is first needed.
import { linkSignals } from "./abort.js";
import { type Context, createContext } from "./context.js";
import { checkInteger, disposedError } from "./errors.js";
import type { Groth16Key } from "./index.js";
import { Lifetime } from "./lifetime.js";
import { readSource } from "./source.js";
import type { ContextOptions, Groth16Proof, JobOptions, KeyOptions } from "./types.js";
import type { ProveOptions, Source, Witness } from "./types.js";
import { FileCache } from "./groth16/cache.js";
import * as circom from "./groth16/circom.js";
import { type FileLike, sourceOf } from "./groth16/files.js";
import { type CircuitInputs, readInputs } from "./groth16/inputs.js";
import { exportSolidityCallData } from "./groth16/solidity.js";

export type { FileLike } from "./groth16/files.js";
export type { CircuitInputs, SignalValue } from "./groth16/inputs.js";

const DEFAULT_CACHE_BYTES = 2 ** 30;

export interface Groth16Settings extends ContextOptions {
  /** A context to use, and to leave open. */
  context?: Context;
  /** The most bytes of keys that stay resident, besides the latest. With 0, none does. */
  cacheBytes?: number;
}

/** The part of snarkjs's logger that is used. */
export type Logger = Partial<Record<"debug" | "info" | "error", (message: string) => unknown>>;

/** `singleThread` is snarkjs's, and has no effect: `configure({ workers: 0 })` does that. */
export type Groth16ProveOptions = ProveOptions & { singleThread?: boolean };

export interface Proved {
  proof: Groth16Proof;
  publicSignals: string[];
}

/** A context, and the keys and circuits that are resident in it. */
class Session {
  readonly circuits: FileCache<{ module: WebAssembly.Module; bytes: number }>;
  readonly #keys: FileCache<Groth16Key>;
  readonly #settings: Groth16Settings;
  /** Of its own context, which may not exist yet. It never ends if the context is the caller's. */
  readonly #lifetime = new Lifetime();
  #own?: Promise<Context>;

  constructor(settings: Groth16Settings) {
    const { cacheBytes = DEFAULT_CACHE_BYTES } = (this.#settings = settings);
    checkInteger("cacheBytes", cacheBytes, Number.MAX_SAFE_INTEGER);
    this.#keys = new FileCache((source, job) => this.loadKey(source, job), cacheBytes);
    this.circuits = new FileCache(async (source, { signal }) => {
      const bytes = await readSource(source, { name: "the circuit", signal });
      return { module: await circom.compileCircuit(bytes), bytes: bytes.length };
    }, cacheBytes);
  }

  async context(): Promise<Context> {
    if (this.#settings.context) return this.#settings.context;
    if (this.#lifetime.ended) throw disposedError();
    return (this.#own ??= createContext(this.#settings).catch((error: unknown) => {
      this.#own = undefined;
      throw error;
    }));
  }

  async loadKey(source: Source, options: KeyOptions): Promise<Groth16Key> {
    return (await this.context()).loadGroth16Key(source, options);
  }

  async useKey<R>(
    zkey: FileLike,
    job: JobOptions,
    work: (key: Groth16Key) => Promise<R>,
  ): Promise<R> {
    using link = linkSignals(job.signal, this.#lifetime.signal);
    return await this.#keys.use(zkey, { ...job, signal: link.signal }, work);
  }

  dispose(): void {
    if (!this.#settings.context) this.#lifetime.end();
    this.#keys.close();
    this.#own?.then((context) => context.dispose()).catch(() => undefined);
  }
}

let session = new Session({});

/** Frees the resident keys, the workers and the GPU. Later calls start anew, with these settings. */
function configure(settings: Groth16Settings = {}): void {
  const next = new Session(settings);
  session.dispose();
  session = next;
}

/** The witness as the bytes of a .wtns file, by the .wasm that circom 2 made of the circuit. */
async function calculateWitness(
  inputs: CircuitInputs,
  wasm: FileLike,
  { signal }: Pick<JobOptions, "signal"> = {},
): Promise<Uint8Array> {
  const signals = readInputs(inputs);
  return session.circuits.use(wasm, { signal }, ({ module }) =>
    circom.calculateWitness(module, signals),
  );
}

async function prove(
  zkey: FileLike,
  witness: FileLike | readonly bigint[],
  logger?: Logger | null,
  options?: Groth16ProveOptions | null,
): Promise<Proved> {
  const source = Array.isArray(witness) ? witness : sourceOf(witness as FileLike);
  return proveOnce(zkey, Promise.resolve(source), logger, options ?? {});
}

/** `_calculatorOptions` are snarkjs's. They have no effect on a circuit of circom 2. */
async function fullProve(
  inputs: CircuitInputs,
  wasm: FileLike,
  zkey: FileLike,
  logger?: Logger | null,
  _calculatorOptions?: object | null,
  options?: Groth16ProveOptions | null,
): Promise<Proved> {
  const witness = calculateWitness(inputs, wasm, options ?? {});
  // A new key loads meanwhile. A bad input need not wait for it, and leaves it resident.
  const proved = proveOnce(zkey, witness, logger, options ?? {});
  try {
    return (await Promise.all([witness, proved]))[1];
  } finally {
    witness.then((bytes) => bytes.fill(0)).catch(() => undefined);
  }
}

function proveOnce(
  zkey: FileLike,
  witness: Promise<Witness>,
  logger: Logger | null | undefined,
  options: ProveOptions,
): Promise<Proved> {
  return session.useKey(zkey, { signal: options.signal }, async (key) => {
    const { proof, publicSignals, report } = await key.prove(await witness, options);
    logger?.debug?.(`Proved on the ${report.device.toUpperCase()}: ${report.note}`);
    return { proof, publicSignals };
  });
}

async function verify(
  verifyingKey: object,
  publicSignals: readonly (string | bigint | number)[],
  proof: object,
  logger?: Logger | null,
): Promise<boolean> {
  const valid = await (await session.context()).verifyGroth16(verifyingKey, publicSignals, proof);
  if (valid) logger?.info?.("OK!");
  else logger?.error?.("Invalid proof");
  return valid;
}

/** Makes a key resident and the GPU ready, so that no proof has to. Says which device will prove. */
function prepare(zkey: FileLike, options?: JobOptions | null): Promise<"cpu" | "gpu"> {
  return session.useKey(zkey, options ?? {}, (key) => key.prepare({ signal: options?.signal }));
}

/** A key that is the caller's to keep and to dispose of. Its proofs never look at the file again. */
function loadKey(zkey: FileLike, options?: KeyOptions | null): Promise<Groth16Key> {
  return session.loadKey(sourceOf(zkey), options ?? {});
}

export const groth16 = {
  prove,
  fullProve,
  verify,
  exportSolidityCallData,
  calculateWitness,
  prepare,
  loadKey,
  configure,
};
