// Seeded cases whose sums come from @noble/curves. It runs in Node and in the browser.
import { pippenger } from "@noble/curves/abstract/curve.js";
import { bn254 } from "@noble/curves/bn254.js";

export function randomBigints(count, seed = 1n) {
  let state = seed;
  const word = () => {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
    return state >> 32n;
  };
  const wide = () => Array.from({ length: 8 }, word).reduce((a, b) => (a << 32n) | b);
  return Array.from({ length: count }, wide);
}

/** Among the points are the identity, a repeat and a pair P, -P, all under one scalar. */
export function nobleCase(count, Point = bn254.G1.Point) {
  const [start, step] = randomBigints(2, 7n).map((k) => Point.BASE.multiply(k % Point.Fn.ORDER));
  const terms = [start];
  while (terms.length < count) terms.push(terms.at(-1).add(step));
  const scalars = randomBigints(count, BigInt(count));
  if (count > 8) {
    terms.splice(1, 4, Point.ZERO, start, step, step.negate());
    scalars.fill(scalars[0], 1, 5);
  }
  const plain = (value) => (typeof value === "bigint" ? value : [value.c0, value.c1]);
  const affine = (point) => {
    const { x, y } = point.toAffine();
    return { x: plain(x), y: plain(y) };
  };
  const sumOf = (factors, offset = 0) => {
    const reduced = factors.map((scalar) => scalar % Point.Fn.ORDER);
    return affine(pippenger(Point, terms.slice(offset, offset + factors.length), reduced));
  };
  return { points: terms.map(affine), scalars, expected: sumOf(scalars), sumOf };
}

export function littleEndian(values, size = 32) {
  const byte = (value, i) => Number((value >> BigInt(8 * i)) & 255n);
  const bytesOf = (value) => Array.from({ length: size }, (_, i) => byte(value, i));
  return Uint8Array.from(values.flatMap(bytesOf));
}

export const xy = ({ x, y }) => ({ x, y });
