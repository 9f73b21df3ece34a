// Affine arithmetic from the textbook, for the groups that @noble/curves does not ship.
import { invert, mod } from "@noble/curves/abstract/modular.js";
import { bls12_381 } from "@noble/curves/bls12-381.js";
import { bn254 } from "@noble/curves/bn254.js";
import { randomBigints } from "./noble.js";

const BLS12_377 =
  0x01ae3a4617c510eac63b05c06ca1493b1a22d9f300f5138f1ef3622fba094800170b5d44300000008508c00000000001n;

const groups = {
  bn254: { p: bn254.fields.Fp.ORDER },
  "bn254-g2": { p: bn254.fields.Fp.ORDER, uSquared: -1n },
  "bls12-381": { p: bls12_381.fields.Fp.ORDER },
  "bls12-381-g2": { p: bls12_381.fields.Fp.ORDER, uSquared: -1n },
  "bls12-377": { p: BLS12_377 },
  "bls12-377-g2": { p: BLS12_377, uSquared: -5n },
  "ed-bls12-377": {
    p: 0x12ab655e9a2ca55660b44d1e5c37b00159aa76fed00000010a11800000000001n,
    d: 3021n,
  },
  grumpkin: { p: bn254.fields.Fr.ORDER },
  pallas: { p: 0x40000000000000000000000000000000224698fc094cf91b992d30ed00000001n },
  vesta: { p: 0x40000000000000000000000000000000224698fc0994a8dd8c46eb2100000001n },
};

/** Elements are pairs [c0, c1], with c1 = 0 outside G2. No case here meets the identity. */
function addition({ p, uSquared = 0n, d }) {
  const add = (a, b) => [mod(a[0] + b[0], p), mod(a[1] + b[1], p)];
  const sub = (a, b) => add(a, [-b[0], -b[1]]);
  const mul = ([a, b], [c, e]) => [mod(a * c + uSquared * b * e, p), mod(a * e + b * c, p)];
  const div = (a, [c, e]) =>
    mul(mul(a, [c, -e]), [invert(mod(c * c - uSquared * e * e, p), p), 0n]);
  return ([x1, y1], [x2, y2]) => {
    if (d) {
      const t = mul([d, 0n], mul(mul(x1, x2), mul(y1, y2)));
      const x = div(add(mul(x1, y2), mul(y1, x2)), add([1n, 0n], t));
      return [x, div(add(mul(y1, y2), mul(x1, x2)), sub([1n, 0n], t))];
    }
    const tangent = String(x1) === String(x2);
    const slope = tangent
      ? div(mul([3n, 0n], mul(x1, x1)), add(y1, y1))
      : div(sub(y2, y1), sub(x2, x1));
    const x = sub(mul(slope, slope), add(x1, x2));
    return [x, sub(mul(slope, sub(x1, x)), y1)];
  };
}

/** The points G, 2G, 3G ... for some point G that the library supplies, and their sum. */
export async function schoolbookCase(context, curve, count) {
  const add = addition(groups[curve]);
  const { x, y } = await context.knownSum(curve, [1n]);
  const generator = Array.isArray(x) ? [x, y] : [x, y].map((value) => [value, 0n]);
  const toPoint = ([a, b]) => (Array.isArray(x) ? { x: a, y: b } : { x: a[0], y: b[0] });

  const points = [generator];
  while (points.length < count) points.push(add(points.at(-1), generator));
  const scalars = randomBigints(count);
  const multiple = scalars.reduce((sum, scalar, i) => sum + scalar * BigInt(i + 1), 0n);
  let sum = generator;
  for (const bit of multiple.toString(2).slice(1)) {
    sum = add(sum, sum);
    if (bit === "1") sum = add(sum, generator);
  }
  return { points: points.map(toPoint), scalars, expected: toPoint(sum) };
}
