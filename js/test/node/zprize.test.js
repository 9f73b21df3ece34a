import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { compute_msm, createContext } from "wmsm";
import { littleEndian } from "../support/noble.js";
import { schoolbookCase } from "../support/schoolbook.js";

const context = await createContext({ workers: 0 });

const Foreign = runInNewContext("Uint32Array");
const words = (value, size, Words) => new Words(littleEndian([value], size).buffer).reverse();

for (const [curve, size, rest] of [
  ["bls12-377", 48, { z: 1n }],
  ["ed-bls12-377", 32, { t: 0n, z: 1n }],
]) {
  test(`compute_msm takes the harness's three shapes on ${curve}`, async () => {
    const { points, scalars, expected } = await schoolbookCase(context, curve, 70);
    const bigints = points.map((point) => ({ ...point, ...rest }));
    const inWords = (Words) => [
      bigints.map((point) =>
        Object.fromEntries(Object.entries(point).map(([key, n]) => [key, words(n, size, Words)])),
      ),
      scalars.map((scalar) => words(scalar, 32, Words)),
    ];
    const coordinates = points.flatMap(({ x, y }) => [x, y]);
    const shapes = [
      [bigints, scalars],
      inWords(Uint32Array),
      inWords(Foreign),
      [Buffer.from(littleEndian(coordinates, size)), Buffer.from(littleEndian(scalars))],
    ];
    for (const shape of shapes) assert.deepEqual(await compute_msm(...shape, false), expected);
  });
}

test("compute_msm refuses what it cannot read", async () => {
  await assert.rejects(compute_msm(Buffer.alloc(80), Buffer.alloc(32)), /fit neither/);
  await assert.rejects(compute_msm([{ x: 0n, y: 1n, z: 2n }], [1n]), /z is not 1/);
  await assert.rejects(
    compute_msm(Array(2).fill({ x: 0n, y: 1n }), [1n, 1n, 1n]),
    /2 points but 3/,
  );
});
