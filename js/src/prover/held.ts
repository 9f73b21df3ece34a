// The one copy of a proving key on the host. It lies in the instance that drives the GPU, decoded.
import { host } from "#host";
import * as abi from "../core/abi.js";
import type { Codec, Group } from "../core/codec.js";
import { Arena, type Core } from "../core/core.js";
import { pointer, u32 } from "../core/layout.js";
import { writeMsms } from "../core/scalars.js";
import { WmsmError } from "../errors.js";
import { SourceReader } from "../source.js";
import type { KeyOptions, Source } from "../types.js";
import { SCALAR_BYTES, viewOf } from "../values.js";

/** A load gives the thread back this often, even if its source is always ready. */
const LONGEST_TURN_MS = 30;
/** The most that the C library gets to decode between two looks at the clock. */
const STEP_BYTES = 2 ** 19;
const DENSITIES_BYTES = 32;

type KeyArray = ReturnType<typeof abi.jsKeyArray.read>;
type Arrays = Map<abi.KeyPart, KeyArray>;

export class HeldKey {
  readonly sizes: abi.KeySizes;
  readonly g1: Group;
  readonly g2: Group;
  #core: Core;
  #handle: number;
  /** Noted in advance: after a trap an instance's memory can be read, but no call can be made. */
  #arrays: Arrays;

  static async load(
    core: Core,
    codec: Codec,
    source: Source,
    options: KeyOptions,
  ): Promise<HeldKey> {
    using reader = new SourceReader("the key", source, options.signal);
    let [piece, start] = [await reader.next(), 0];
    let [wanted, allowance] = [0, STEP_BYTES];

    /** A `wmsm_source_reader`. It is pending whenever the bytes lie past `piece`. */
    const read = (offset: bigint, count: number, out: number, copied: number): number => {
      wanted = Number(offset);
      if (wanted < start) return abi.statuses.indexOf("read");
      const from = wanted - start;
      const bytes = piece?.subarray(from, from + Math.min(count >>> 0, allowance));
      if (bytes?.length === 0) return abi.PENDING;
      if (bytes) core.bytes(out, bytes.length).set(bytes);
      allowance -= bytes?.length ?? 0;
      u32.write(core.view, copied >>> 0, bytes?.length ?? 0, "");
      return abi.OK;
    };

    using arena = new Arena(core);
    const length = reader.exactBytes ?? Infinity;
    const file = arena.struct(abi.source, {
      length,
      read: core.exports.source_reader(),
      user: arena.callback(read),
    });
    const created = arena.pointer();
    try {
      core.call("js_key_create", file, abi.checkOf(options.check), created);
      const handle = core.read(pointer, created);
      for (let turnStart = performance.now(); !core.call("js_key_load", handle);) {
        options.onProgress?.(core.exports.wmsm_js_key_progress(handle));
        if (performance.now() - turnStart > LONGEST_TURN_MS) {
          await host.nextTurn();
          turnStart = performance.now();
        }
        options.signal?.throwIfAborted();
        reader.checkAttached();
        allowance = STEP_BYTES;
        while (piece && wanted >= start + piece.length) {
          start += piece.length;
          piece = await reader.next();
        }
      }
      return new HeldKey(core, codec, handle);
    } catch (error) {
      core.exports.wmsm_js_key_destroy(core.read(pointer, created));
      if (wanted >= start) throw error;
      throw new WmsmError(
        "format",
        "the key has its header after its data, so it cannot be streamed",
      );
    }
  }

  private constructor(core: Core, codec: Codec, handle: number) {
    using arena = new Arena(core);
    const sizes = arena.struct(abi.jsKeySizes);
    core.exports.wmsm_js_key_describe(handle, sizes);
    this.sizes = core.read(abi.jsKeySizes, sizes);
    this.g1 = codec.groupWithId(this.sizes.curve);
    this.g2 = codec.groupWithId(this.sizes.g2Curve);
    this.#core = core;
    this.#handle = handle;
    this.#arrays = locate(core, handle);
  }

  /** The key in `core`. If that has replaced the instance that held it, the key moves over. */
  handleIn(core: Core): number {
    if (core === this.#core) return this.#handle;
    using arena = new Arena(core);
    const created = arena.pointer();
    try {
      core.call("js_key_create_empty", arena.struct(abi.jsKeySizes, this.sizes), created);
      const handle = core.read(pointer, created);
      const arrays = locate(core, handle);
      for (const [part, { address, bytes }] of arrays)
        core.bytes(address, bytes).set(this.part(part));
      core.call("js_key_complete", handle);
      [this.#core, this.#handle, this.#arrays] = [core, handle, arrays];
      return handle;
    } catch (error) {
      core.exports.wmsm_js_key_destroy(core.read(pointer, created));
      throw error;
    }
  }

  /**
   * How much work a witness makes for each query, as a `struct query_densities`. The witness is only
   * sampled. It may be a file, since that ends in its signals.
   */
  densities(core: Core, witness: Uint8Array): Uint8Array {
    using arena = new Arena(core);
    const count = this.sizes.signalCount;
    const scalars = viewOf("the witness", witness).subarray(-count * SCALAR_BYTES);
    const signals = writeMsms(arena, [{ scalars, offset: 0, count }], SCALAR_BYTES);
    const out = arena.bytes(DENSITIES_BYTES);
    core.exports.wmsm_js_key_densities(this.handleIn(core), signals, out);
    return core.bytes(out, DENSITIES_BYTES).slice();
  }

  /** A view, which the instance's next allocation may detach. */
  part(part: abi.KeyPart): Uint8Array<ArrayBuffer> {
    const { address, bytes } = this.#arrays.get(part) as KeyArray;
    return this.#core.bytes(address, bytes);
  }

  /** A part that holds points of `group`, in the encoding "le". */
  points(part: abi.KeyPart, { id, pointBytes }: Group): Uint8Array {
    const { address, bytes } = this.#arrays.get(part) as KeyArray;
    using arena = new Arena(this.#core);
    const out = arena.bytes(bytes);
    this.#core.call("js_points_export", id, address, bytes / pointBytes, out);
    return this.#core.bytes(out, bytes).slice();
  }

  destroy(): void {
    this.#core.exports.wmsm_js_key_destroy(this.#handle);
  }
}

function locate(core: Core, handle: number): Arrays {
  using arena = new Arena(core);
  const entries = abi.KEY_PARTS.map((part) => {
    const array = arena.struct(abi.jsKeyArray, { part });
    core.exports.wmsm_js_key_locate(handle, array);
    return [part, core.read(abi.jsKeyArray, array)] as const;
  });
  return new Map(entries);
}
