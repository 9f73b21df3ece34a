// Reused bases on the CPU, where the workers of a team cut their share's work by windows.
import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { after, test } from "node:test";
import { bn254 } from "@noble/curves/bn254.js";
import { createContext, curves } from "wmsm";
import { littleEndian, nobleCase, randomBigints, xy } from "../support/noble.js";
import { schoolbookCase } from "../support/schoolbook.js";

// One team of three, and teams of five and six.
const [small, large] = await Promise.all(
  [3, 11].map((workers) => createContext({ device: "cpu", workers })),
);
after(() => [small, large].forEach((context) => context.dispose()));

const { points, scalars, expected, sumOf } = nobleCase(500);

/** Teams form at the second heavy job, so this does the first. */
async function reused(context, curve, points, options) {
  const bases = await context.loadBases(curve, points, options);
  await bases.msm(randomBigints(bases.count));
  return bases;
}

for (const curve of curves) {
  test(`a team's sum on ${curve} agrees with textbook arithmetic`, async () => {
    const { points, scalars, expected } = await schoolbookCase(small, curve, 100);
    for (const inSubgroup of [false, true]) {
      const bases = await reused(small, curve, points, { inSubgroup });
      assert.deepEqual(xy(await bases.msm(scalars)), expected);
    }
  });
}

test("unequal teams take batches of any ranges and widths", async () => {
  const bases = await reused(large, "bn254", points);
  assert.deepEqual(xy(await bases.msm(scalars)), expected);
  const draws = randomBigints(200, 3n).values();
  const below = (bound) => Number(draws.next().value % BigInt(bound));
  for (const length of [1, 2, 3, 7, 20]) {
    const batch = Array.from({ length }, () => {
      const offset = below(300);
      const count = [0, 1, 90, 200, 500 - offset][below(5)];
      const bits = [0, 1, 64, 256, 256, 256][below(6)];
      return { offset, scalars: scalars.slice(0, count).map((k) => BigInt.asUintN(bits, k)) };
    });
    assert.deepEqual(
      (await bases.msmBatch(batch)).map(xy),
      batch.map(({ scalars, offset }) => sumOf(scalars, offset)),
    );
  }
});

test("equal MSMs are cut exactly between them", async () => {
  const bases = await reused(small, "bn254", points);
  const sums = await bases.msmBatch(Array(6).fill({ scalars }));
  assert.deepEqual(sums.map(xy), Array(6).fill(expected));
});

test("a long job goes out in shrinking turns, and a light one to few workers", async () => {
  const factors = randomBigints(9000);
  const bases = await reused(small, "bn254", await small.knownPoints("bn254", factors.length));
  const heard = [];
  const sum = await bases.msm(factors, { onProgress: (done) => heard.push(done) });
  assert.deepEqual(xy(sum), xy(await small.knownSum("bn254", factors)));
  const parts = heard.map((done, i) => Math.round(27 * (done - (heard[i - 1] ?? 0))));
  assert.deepEqual(parts.sort(), [0, 1, 1, 1, 2, 2, 2, 6, 6, 6]);
  assert.equal((await bases.msm([5n, 6n])).report.workers, 1);
});

test("the first bad scalar is named by its place in the whole batch", async () => {
  const bases = await reused(large, "bn254", points);
  const good = scalars.slice(0, 400).map((k) => k % bn254.fields.Fr.ORDER);
  const bad = good.map((k, i) => (i === 290 || i === 360 ? bn254.fields.Fr.ORDER : k));
  const batch = [good, good, bad, bad].map((list) => ({ scalars: littleEndian(list), offset: 9 }));
  await assert.rejects(bases.msmBatch(batch, { scalarEncoding: { scalarRange: "below-r" } }), {
    code: "scalar",
    msm: 2,
    index: 290,
    message: /^MSM 2, scalar 290: not below/,
  });
  assert.deepEqual(xy(await bases.msm(scalars)), expected);
});

test("jobs that were queued before the teams formed keep their shares", async () => {
  const bases = await large.loadBases("bn254", points, { check: "subgroup" });
  const few = scalars.slice(0, 40);
  const sums = await Promise.all([scalars, few, scalars, few, scalars].map((s) => bases.msm(s)));
  assert.deepEqual(sums.map(xy), [expected, sumOf(few), expected, sumOf(few), expected]);
});

test("a team loads its share again after an abort", async () => {
  const bases = await reused(small, "bn254", points);
  const many = Array(2000).fill({ scalars: littleEndian(scalars) });
  const long = bases.msmBatch(many, { signal: AbortSignal.timeout(50) });
  await assert.rejects(long, { name: "TimeoutError" });
  assert.deepEqual(xy(await bases.msm(scalars)), expected);
});

test("many workers share one listener on a signal, and leave none", async () => {
  const bases = await reused(large, "bn254", points);
  const { signal } = new AbortController();
  const counts = [];
  const count = () => counts.push(getEventListeners(signal, "abort").length);
  await bases.msm(scalars, { signal, onProgress: count });
  count();
  assert.deepEqual([Math.max(...counts), counts.at(-1)], [1, 0]);
});
