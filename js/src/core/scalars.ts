// Lets the C library read a batch's scalars from the caller's own arrays.
import * as abi from "./abi.js";
import type { Arena } from "./core.js";
import type { Terms } from "./work.js";

/** The GPU's own memory, if `at` lies in what the C library takes for a mapped upload buffer. */
export type UploadTarget = (at: number, length: number) => Uint8Array | undefined;

type Msm = Partial<ReturnType<typeof abi.msm.read>>;

/** An array of `wmsm_msm`. `size` is that of a scalar, and `more` gives each one's other fields. */
export function writeMsms(
  arena: Arena,
  msms: readonly Terms[],
  size: number,
  more?: (terms: Terms, index: number) => Msm,
  uploadTarget?: UploadTarget,
): number {
  const { core } = arena;
  const read = core.exports.scalar_reader();

  const copy = (scalars: Uint8Array, first: bigint, count: number, out: number): void => {
    const [start, length, at] = [Number(first) * size, count * size, out >>> 0];
    const upload = uploadTarget?.(at, length);
    if (upload || count > 1) {
      (upload ?? core.bytes(at, length)).set(scalars.subarray(start, start + length));
      return;
    }
    // Density is sampled from hundreds of single scalars, and two new arrays for each would show.
    const { view } = core;
    for (let i = 0; i < length; i++) view.setUint8(at + i, scalars[start + i] ?? 0);
  };

  const fields = msms.map((terms, index): Msm => {
    const { scalars, offset, count } = terms;
    const reader = terms.vector ? {} : { read, user: arena.callback(copy.bind(null, scalars)) };
    return { offset, count, ...reader, ...more?.(terms, index) };
  });
  return arena.array(abi.msm, fields);
}
