// Proofs and verifying keys between snarkjs's JSON and the encoding "le".
import type { Codec, Group } from "../core/codec.js";
import { WmsmError } from "../errors.js";
import type { G1Json, G2Json, Groth16Curve, Groth16Proof, Groth16VerifyingKey } from "../types.js";
import { readInteger, SCALAR_BYTES, writeInteger } from "../values.js";
import type { HeldKey } from "./held.js";
import type { Claim } from "./stages.js";
import type { ProofBytes } from "./witness.js";

/** The names that snarkjs accepts, in capitals and with only their letters and digits. */
const CURVE_NAMES = new Map<string, Groth16Curve>([
  ["BN128", "bn254"],
  ["BN254", "bn254"],
  ["ALTBN128", "bn254"],
  ["BLS12381", "bls12-381"],
]);

/** No coordinate or signal needs more, and BigInt takes quadratic time over long text. */
const MOST_DIGITS = 200;

type Json = Record<string, unknown>;

const snarkjsName = ({ name }: Group): Groth16Proof["curve"] =>
  name === "bn254" ? "bn128" : "bls12381";

export function decimals(bytes: Uint8Array, size = SCALAR_BYTES): string[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  return Array.from({ length: bytes.length / size }, (_, i) =>
    String(readInteger(view, i * size, size)),
  );
}

function g1Json({ elementBytes }: Group, point: Uint8Array): G1Json {
  return point.some(Boolean) ? [...decimals(point, elementBytes), "1"] : ["0", "1", "0"];
}

function g2Json({ elementBytes }: Group, point: Uint8Array): G2Json {
  const elements = point.some(Boolean)
    ? [...decimals(point, elementBytes), "1", "0"]
    : ["0", "0", "1", "0", "0", "0"];
  return [0, 2, 4].map((i) => elements.slice(i, i + 2));
}

export function proofJson({ g1, g2 }: HeldKey, { a, b, c }: ProofBytes): Groth16Proof {
  return {
    pi_a: g1Json(g1, a),
    pi_b: g2Json(g2, b),
    pi_c: g1Json(g1, c),
    protocol: "groth16",
    curve: snarkjsName(g1),
  };
}

export function verifyingKeyJson(key: HeldKey): Groth16VerifyingKey {
  const { g1, g2, sizes } = key;
  const ic = key.points("ic", g1);
  return {
    protocol: "groth16",
    curve: snarkjsName(g1),
    nPublic: sizes.publicCount,
    vk_alpha_1: g1Json(g1, key.points("alpha", g1)),
    vk_beta_2: g2Json(g2, key.points("beta", g2)),
    vk_gamma_2: g2Json(g2, key.points("gamma", g2)),
    vk_delta_2: g2Json(g2, key.points("delta", g2)),
    IC: Array.from({ length: sizes.publicCount + 1 }, (_, i) =>
      g1Json(g1, ic.subarray(i * g1.pointBytes, (i + 1) * g1.pointBytes)),
    ),
  };
}

function malformed(place: string, cause: string): WmsmError {
  return new WmsmError("argument", `${place} ${cause}`);
}

function integerOf(place: string, value: unknown): bigint {
  if (typeof value === "bigint") return value;
  if (Number.isSafeInteger(value)) return BigInt(value as number);
  const isNumeral = typeof value === "string" && /^(-?\d+|0x[\da-f]+)$/i.test(value);
  if (!isNumeral) throw malformed(place, "has a value that is no integer in decimal or 0x form");
  return value.length > MOST_DIGITS ? -1n : BigInt(value);
}

/** A value that does not fit becomes all ones, which the C library refuses as out of range. */
function pack(values: readonly bigint[], size: number): Uint8Array {
  const bytes = new Uint8Array(values.length * size);
  const view = new DataView(bytes.buffer);
  for (const [i, value] of values.entries()) {
    if (!writeInteger(view, i * size, size, value)) bytes.fill(255, i * size, (i + 1) * size);
  }
  return bytes;
}

/** Of any length, unless `lengths` are given. The copy has no holes. */
function listOf(place: string, value: unknown, ...lengths: number[]): unknown[] {
  if (!Array.isArray(value)) throw malformed(place, "is not a list");
  if (lengths.length === 0 || lengths.includes(value.length)) return Array.from<unknown>(value);
  throw malformed(place, `has ${value.length} items, not ${lengths.join(" or ")}`);
}

/** The elements of x and y. snarkjs writes a third coordinate, which is 1, or 0 for infinity. */
function elementsOf({ degree }: Group, place: string, point: unknown): bigint[] {
  const elements = listOf(place, point, 2, 3)
    .flatMap((value) => (degree === 2 ? listOf(`a coordinate of ${place}`, value, 2) : [value]))
    .map((value) => integerOf(place, value));
  const [z0 = 1n, z1 = 0n] = elements.splice(2 * degree);
  if (z1 !== 0n || (z0 !== 0n && z0 !== 1n))
    throw malformed(place, "is not affine: z is not 1 or 0");
  return z0 === 0n ? elements.fill(0n) : elements;
}

function groth16Object(place: string, value: unknown): Json {
  if (typeof value !== "object" || value === null) throw malformed(place, "is not an object");
  const { protocol = "groth16" } = value as Json;
  if (protocol !== "groth16") throw malformed(place, `is for ${String(protocol)}, not for groth16`);
  return value as Json;
}

/** Throws "argument" for what is malformed. Values that are only out of range are passed on. */
export function claimOf(
  codec: Codec,
  verifyingKey: unknown,
  publicSignals: unknown,
  givenProof: unknown,
): Claim {
  const key = groth16Object("the verifying key", verifyingKey);
  const proof = groth16Object("the proof", givenProof);
  const spelt = String(key.curve);
  const name = CURVE_NAMES.get(spelt.toUpperCase().replace(/[^A-Z0-9]/g, ""));
  if (!name) throw malformed("the verifying key", `has the curve ${spelt}, not bn128 or bls12381`);
  const [g1, g2] = [codec.group(name), codec.group(`${name}-g2`)];
  const point = (group: Group, from: Json, field: string): Uint8Array =>
    pack(elementsOf(group, field, from[field]), group.elementBytes);

  const ic = listOf("IC", key.IC).map((item, i) => elementsOf(g1, `IC[${i}]`, item));
  if (ic.length === 0) throw malformed("IC", "is empty");
  const signals = listOf("publicSignals", publicSignals).map((value) =>
    integerOf("publicSignals", value),
  );
  return {
    curve: g1.id,
    publicCount: ic.length - 1,
    key: {
      alpha: point(g1, key, "vk_alpha_1"),
      beta: point(g2, key, "vk_beta_2"),
      gamma: point(g2, key, "vk_gamma_2"),
      delta: point(g2, key, "vk_delta_2"),
      ic: pack(ic.flat(), g1.elementBytes),
    },
    publicSignals: pack(signals, SCALAR_BYTES),
    proof: {
      a: point(g1, proof, "pi_a"),
      b: point(g2, proof, "pi_b"),
      c: point(g1, proof, "pi_c"),
    },
  };
}
