import { checkChoice, WmsmError } from "../errors.js";
import {
  type Curve,
  curves,
  type Encoding,
  type EncodingFields,
  type NttConvention,
  type Tuning,
} from "../types.js";
import * as abi from "./abi.js";
import { Arena, type Core } from "./core.js";
import { u32 } from "./layout.js";

export interface Group {
  readonly name: Curve;
  readonly id: number;
  readonly elementBytes: number;
  readonly degree: number;
  readonly edwards: boolean;
  /** Equal for groups of the same order, whose scalars are interchangeable. */
  readonly scalarField: string;
  /** The size of one point in the encoding "le", in which sums travel inside the package. */
  readonly pointBytes: number;
}

/** An encoding resolved for one group. The sizes leave out any gap up to the stride. */
export interface Format {
  readonly fields: EncodingFields;
  readonly pointBytes: number;
  readonly scalarBytes: number;
}

/** Without gaps between scalars, as `readScalars` leaves them. */
export function packed(format: Format): Format {
  if (!format.fields.scalarStride) return format;
  return { ...format, fields: { ...format.fields, scalarStride: 0 } };
}

/** The C library's calls that need no context: curves, encodings, and a few points at a time. */
export class Codec {
  readonly #instance: () => Core;
  /** A cache: every sum needs two formats, nearly always given by a preset's name. */
  readonly #presets = new Map<string, Format>();

  constructor(instance: () => Core) {
    this.#instance = instance;
  }

  get #core(): Core {
    return this.#instance();
  }

  group(name: Curve): Group {
    using arena = new Arena(this.#core);
    const found = arena.pointer();
    this.#core.call("curve_find", arena.text(checkChoice("the curve", name, curves)), found);
    return this.groupWithId(this.#core.read(u32, found));
  }

  groupWithId(id: number): Group {
    using arena = new Arena(this.#core);
    const info = arena.struct(abi.curveInfo);
    this.#core.call("curve_describe", id, info);
    const { name, elementBytes, degree, edwards, order } = this.#core.read(abi.curveInfo, info);
    return {
      name: name as Curve,
      id,
      elementBytes,
      degree,
      edwards,
      scalarField: order,
      pointBytes: 2 * degree * elementBytes,
    };
  }

  format(group: Group, encoding: Encoding = "le"): Format {
    if (typeof encoding !== "string") return this.#resolve(group, encoding);
    const key = `${group.id} ${encoding}`;
    const format = this.#presets.get(key) ?? this.#resolve(group, { preset: encoding });
    this.#presets.set(key, format);
    return format;
  }

  rootOfUnity({ id }: Group, count: number, convention: NttConvention): Uint8Array {
    using arena = new Arena(this.#core);
    const index = abi.conventions.indexOf(checkChoice("root", convention, abi.conventions));
    const out = arena.bytes(32);
    this.#core.call("ntt_root", id, index, BigInt(count), out);
    return this.#core.bytes(out, 32).slice();
  }

  checkTuning(tuning?: Tuning): void {
    if (!tuning) return;
    using arena = new Arena(this.#core);
    this.#core.call("js_tuning_check", arena.struct(abi.tuning, tuning));
  }

  /** From the encoding "le". */
  encode(group: Group, point: Uint8Array, to: Format): Uint8Array {
    if (to === this.format(group)) return point;
    using arena = new Arena(this.#core);
    const encoding = arena.struct(abi.encoding, { ...to.fields, pointStride: 0 });
    const [from, out] = [arena.copy(point), arena.bytes(to.pointBytes)];
    this.#core.call("points_convert", group.id, 0, from, 1, abi.CHECK_NONE, encoding, out);
    return this.#core.bytes(out, to.pointBytes).slice();
  }

  sum({ id, pointBytes }: Group, points: readonly Uint8Array[]): Uint8Array {
    using arena = new Arena(this.#core);
    const [terms, out] = [arena.bytes(points.length * pointBytes), arena.bytes(pointBytes)];
    const room = this.#core.bytes(terms, points.length * pointBytes);
    points.forEach((point, i) => room.set(point, i * pointBytes));
    this.#core.call("points_sum", id, 0, terms, points.length, out);
    return this.#core.bytes(out, pointBytes).slice();
  }

  knownPoints({ id, pointBytes }: Group, seed: number, first: number, count: number): Uint8Array {
    using arena = new Arena(this.#core);
    const out = arena.bytes(count * pointBytes);
    this.#core.call("known_points", id, BigInt(seed), BigInt(first), count, 0, out);
    return this.#core.bytes(out, count * pointBytes).slice();
  }

  knownSum(
    { id, pointBytes }: Group,
    seed: number,
    first: number,
    scalars: Uint8Array,
  ): Uint8Array {
    using arena = new Arena(this.#core);
    const [terms, out] = [arena.copy(scalars), arena.bytes(pointBytes)];
    const count = scalars.length / 32;
    this.#core.call("known_sum", id, BigInt(seed), BigInt(first), count, 0, terms, out);
    return this.#core.bytes(out, pointBytes).slice();
  }

  #resolve(group: Group, { preset = "le", ...changes }: Exclude<Encoding, string>): Format {
    using arena = new Arena(this.#core);
    const [at, point, scalar] = [arena.struct(abi.encoding), arena.pointer(), arena.pointer()];
    this.#core.call("encoding_preset", arena.text(preset), group.id, at);
    abi.encoding.write(this.#core.view, at, changes, "");
    this.#core.call("encoding_sizes", group.id, at, point, scalar);
    const fields = this.#core.read(abi.encoding, at);
    const unknown = Object.keys(changes).find((key) => !(key in fields));
    if (unknown) throw new WmsmError("argument", `an encoding has no field "${unknown}"`);
    return {
      fields,
      pointBytes: this.#core.read(u32, point),
      scalarBytes: this.#core.read(u32, scalar),
    };
  }
}
