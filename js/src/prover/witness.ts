// One proof's witness in the key's instance, and the stages of the proof that run beside the key.
import * as abi from "../core/abi.js";
import { Arena, type Core } from "../core/core.js";
import { pointer } from "../core/layout.js";
import { WmsmError } from "../errors.js";
import { readSource } from "../source.js";
import type { Report, Witness } from "../types.js";
import { isBytes, isList, packBigints, SCALAR_BYTES, viewOf } from "../values.js";
import type { HeldKey } from "./held.js";

/** A .wtns file or bare signals. Disposing of it wipes it, unless it is the caller's own memory. */
export interface WitnessBytes extends Disposable {
  readonly bytes: Uint8Array;
  readonly isFile: boolean;
}

export async function readWitness(witness: Witness, signal?: AbortSignal): Promise<WitnessBytes> {
  const name = "the witness";
  const bytes = isList<bigint>(witness)
    ? packBigints(witness)
    : await readSource(witness, { name, signal });
  const callers = isBytes(witness) && (ArrayBuffer.isView(witness) ? witness.buffer : witness);
  return {
    bytes,
    // Bare signals start with the constant 1, and no file does.
    isFile: !isList(witness) && bytes[0] !== 1,
    [Symbol.dispose]() {
      if (bytes.buffer !== callers) bytes.fill(0);
    },
  };
}

/** A, B and C, and the public signals, in the encoding "le". */
export interface ProofBytes {
  a: Uint8Array;
  b: Uint8Array;
  c: Uint8Array;
  publicSignals: Uint8Array;
}

export interface Proved {
  bytes: ProofBytes;
  report: Report;
}

/** A witness that suits its key. Disposing of it wipes all that it has put into the instance. */
export class OpenWitness implements Disposable {
  readonly core: Core;
  /** The address of the signals, which are plain and not yet checked against r. */
  readonly signals: number;
  /** Where the proof's points are to be written. */
  readonly outputs: Record<"a" | "b" | "c", number>;
  readonly #key: HeldKey;
  readonly #arena: Arena;
  readonly #created: number;

  constructor(core: Core, key: HeldKey, { bytes, isFile }: WitnessBytes) {
    const { length } = viewOf("the witness", bytes);
    if (!isFile && length % SCALAR_BYTES !== 0) {
      throw new WmsmError(
        "witness",
        `the witness's ${length} bytes are no whole number of signals`,
      );
    }
    const arena = (this.#arena = new Arena(core, { secret: true }));
    this.core = core;
    this.#key = key;
    this.#created = arena.pointer();
    try {
      const [g1, g2] = [key.g1.pointBytes, key.g2.pointBytes];
      this.outputs = { a: arena.bytes(g1), b: arena.bytes(g2), c: arena.bytes(g1) };
      const handle = key.handleIn(core);
      core.call(
        "js_proof_create",
        handle,
        arena.copy(bytes),
        length,
        Number(isFile),
        this.#created,
      );
      this.signals = core.exports.wmsm_js_proof_signals(this.#proof) >>> 0;
    } catch (error) {
      this[Symbol.dispose]();
      throw error;
    }
  }

  /** Throws "scalar" for the first signal that is not below r. */
  check(): void {
    this.core.call("js_proof_check_signals", this.#proof);
  }

  /** A copy of signals `first` to `end - 1`. */
  slice(first: number, end: number): Uint8Array<ArrayBuffer> {
    return this.core
      .bytes(this.signals + first * SCALAR_BYTES, (end - first) * SCALAR_BYTES)
      .slice();
  }

  /** Draws the blinding, and does all else that needs no sum. */
  prepare(verifies: boolean): void {
    this.core.call("js_proof_prepare", this.#proof, Number(verifies));
  }

  /** Takes a worker's sum over a range of one query, and wipes it. */
  add(query: abi.Query, sum: Uint8Array): void {
    this.core.exports.wmsm_js_proof_add(
      this.#proof,
      abi.QUERIES.indexOf(query),
      this.#arena.take(sum),
    );
  }

  /** Once all the sums are added: assembles the proof, checks it, and writes the outputs. */
  finish(): void {
    const { a, b, c } = this.outputs;
    this.core.call("js_proof_finish", this.#proof, a, b, c);
  }

  /** Once the outputs are written. */
  results(): ProofBytes {
    const [{ g1, g2, sizes }, { a, b, c }] = [this.#key, this.outputs];
    return {
      a: this.core.bytes(a, g1.pointBytes).slice(),
      b: this.core.bytes(b, g2.pointBytes).slice(),
      c: this.core.bytes(c, g1.pointBytes).slice(),
      publicSignals: this.slice(1, sizes.publicCount + 1),
    };
  }

  [Symbol.dispose](): void {
    this.core.exports.wmsm_js_proof_destroy(this.#proof);
    this.#arena[Symbol.dispose]();
  }

  get #proof(): number {
    return this.core.read(pointer, this.#created);
  }
}
