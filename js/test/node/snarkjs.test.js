import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { after, test } from "node:test";
import * as snarkjs from "snarkjs";
import { accelerate } from "wmsm/snarkjs";
import { setUp } from "../support/circuit.js";
import { noGpu } from "../support/gpu.js";
import { littleEndian, randomBigints } from "../support/noble.js";
import { needsVectors, readVector } from "../support/vectors.js";

after(() =>
  Promise.all([globalThis.curve_bn128, globalThis.curve_bls12381].map((c) => c?.terminate())),
);

async function hooked(t, options = { device: "cpu" }) {
  const hook = await accelerate(snarkjs, options);
  t.after(() => hook.undo());
  return hook;
}

async function proveAndVerify(protocol, key, witness) {
  const { proof, publicSignals } = await snarkjs[protocol].prove(key, witness);
  const verifyingKey = await snarkjs.zKey.exportVerificationKey(key);
  assert.ok(await snarkjs[protocol].verify(verifyingKey, publicSignals, proof));
}

/** G, 2G, 3G ... with random scalars, and their sum by stock snarkjs. */
async function stockCase(count, scalarBytes = 32) {
  const { G1 } = await snarkjs.curves.getCurveFromName("bn128");
  const multiples = Array.from({ length: count }, (_, i) => G1.timesScalar(G1.g, i + 1));
  const bases = new Uint8Array(Buffer.concat(multiples.map((point) => G1.toAffine(point))));
  const scalars = littleEndian(randomBigints(count), scalarBytes);
  return { G1, bases, scalars, expected: await G1.multiExpAffine(bases, scalars) };
}

for (const name of ["bn128", "bls12381"]) {
  test(`Groth16 and PLONK proofs on ${name} go through wmsm and verify`, async (t) => {
    const { keys, witness } = await setUp(await snarkjs.curves.getCurveFromName(name));
    const hook = await hooked(t);
    await proveAndVerify("groth16", keys.groth16, witness);
    assert.equal(hook.counters.cpu, 5 + 1);
    const before = hook.counters;
    await proveAndVerify("plonk", keys.plonk, witness);
    assert.equal(hook.counters.cpu - before.cpu, 9);
    assert.ok(hook.counters.cacheHits - before.cacheHits >= 6, "commitments share a prefix");
    assert.equal(hook.counters.declined, 0);
  });
}

for (const device of ["cpu", "gpu"]) {
  test(`the RLN proof verifies on the ${device}, and its key stays`, needsVectors, async (t) => {
    const hook = await hooked(t, { device, tuning: { accumulator: "xyzz" } });
    const files = ["rln_final.zkey", "witness.wtns"].map((f) => readVector(`groth16-rln/${f}`));
    await proveAndVerify("groth16", ...files);
    assert.deepEqual([hook.counters[device], hook.lastReport.device], [6, device]);
    await proveAndVerify("groth16", ...files);
    assert.deepEqual([hook.counters.cacheLoads, hook.counters.cacheHits], [5, 5]);
  });
}

test("bases that differ in one point are not taken for resident ones", async (t) => {
  const { G1, bases, scalars, expected } = await stockCase(200);
  const changed = bases.slice().fill(0, 64 * 137, 64 * 138);
  const expectedChanged = await G1.multiExpAffine(changed, scalars);
  const hook = await hooked(t, { device: "cpu", cacheBytes: bases.length });
  const sums = await Promise.all([bases, changed, bases].map((b) => G1.multiExpAffine(b, scalars)));
  [expected, expectedChanged, expected].forEach((sum, i) => assert.ok(G1.eq(sum, sums[i])));
  assert.deepEqual([hook.counters.cacheLoads, hook.counters.cacheHits], [1, 1]);
});

test("short scalars, paged buffers and empty input give stock's results", async (t) => {
  const { G1, bases, scalars, expected } = await stockCase(70, 4);
  const hook = await hooked(t);
  const paged = (bytes) => ({
    byteLength: bytes.length,
    buffers: [bytes.slice(0, 101), bytes.slice(101)],
    slice: (from, to) => bytes.slice(from, to),
  });
  const sum = await G1.multiExpAffine(paged(bases), paged(scalars), null, "label", "extra");
  assert.ok(G1.eq(sum, expected) && sum.length === expected.length);
  assert.ok(G1.isZero(await G1.multiExpAffine(new Uint8Array(), new Uint8Array())));
  assert.ok(G1.isZero(await G1.multiExpAffine(bases, new Uint8Array(70))));
  assert.equal(hook.counters.cpu, 2);
});

test("input that wmsm would refuse is left to snarkjs", async (t) => {
  const { G1, bases, scalars, expected } = await stockCase(3, 40);
  const hook = await hooked(t);
  assert.ok(G1.eq(await G1.multiExpAffine(bases, scalars), expected));
  await G1.multiExpAffine(bases.with(0, 1), scalars.slice(0, 96));
  await assert.rejects(G1.multiExpAffine(bases, scalars.slice(0, 95)), /Scalar size/);
  assert.deepEqual([hook.counters.declined, hook.counters.cpu], [3, 0]);
});

test("the hook survives terminate and a second copy, and undo removes it", async (t) => {
  const { bases, scalars } = await stockCase(2);
  const hook = await hooked(t);
  assert.equal(await accelerate(snarkjs), hook);
  const callsAfter = async (library, options) => {
    const { G1 } = await library.curves.getCurveFromName("bn128", options);
    await G1.multiExpAffine(bases, scalars);
    return hook.counters.cpu + hook.counters.declined;
  };
  await globalThis.curve_bn128.terminate();
  assert.equal(await callsAfter(snarkjs), 1);
  await Promise.all([globalThis.curve_bn128, globalThis.curve_bls12381].map((c) => c?.terminate()));
  assert.equal(await callsAfter(createRequire(import.meta.url)("snarkjs")), 2);
  assert.equal(await callsAfter(snarkjs, { singleThread: true }), 2);
  hook.undo();
  assert.equal(await callsAfter(snarkjs), 2);
  assert.ok("value" in Object.getOwnPropertyDescriptor(globalThis, "curve_bn128"));
});

test("accelerate needs no module, and then takes its options first", async (t) => {
  const { G1, bases, scalars, expected } = await stockCase(100);
  for (const [args, workers] of [[[]], [[{ workers: 3 }], 3], [[snarkjs, { workers: 1 }], 1]]) {
    const hook = await accelerate(...args);
    t.after(() => hook.undo());
    assert.ok(G1.eq(await G1.multiExpAffine(bases, scalars), expected));
    assert.equal(hook.counters.cpu, 1);
    if (workers) assert.equal(hook.lastReport.workers, workers);
    hook.undo();
  }
});

test("the caller may reuse its buffers as soon as a call returns, as with stock", async (t) => {
  const [few, many, wide] = [await stockCase(5), await stockCase(200), await stockCase(3, 40)];
  const { G1 } = few;
  const offCurve = { ...many, bases: many.bases.with(0, 1) };
  offCurve.expected = await G1.multiExpAffine(offCurve.bases, offCurve.scalars);
  await hooked(t);
  for (const { bases, scalars, expected } of [few, many, many, wide, offCurve]) {
    const mine = [bases.slice(), scalars.slice()];
    const sum = G1.multiExpAffine(...mine);
    for (const bytes of mine) bytes.fill(1);
    assert.ok(G1.eq(await sum, expected));
  }
});

test("a cache too small for a key keeps most of it, and moves on to the next key", async (t) => {
  const { G1, bases, scalars } = await stockCase(110);
  const sets = Array.from({ length: 10 }, (_, i) => bases.slice(64 * i, 64 * (i + 100)));
  const factors = scalars.slice(0, 32 * 100);
  const expected = await Promise.all(sets.map((set) => G1.multiExpAffine(set, factors)));
  const hook = await hooked(t, { device: "cpu", cacheBytes: 0.9 * 5 * 6400 });
  const hitsOfProof = async (key) => {
    const before = hook.counters.cacheHits;
    for (let i = 5 * key; i < 5 * key + 5; i++) {
      assert.ok(G1.eq(await G1.multiExpAffine(sets[i], factors), expected[i]));
    }
    return hook.counters.cacheHits - before;
  };
  const hits = [];
  for (const key of [0, 0, 0, 1, 1, 1, 1]) hits.push(await hitsOfProof(key));
  assert.deepEqual([hits, hook.counters.cacheLoads], [[0, 4, 4, 0, 0, 4, 4], 8]);
});

test("a set that fails to load gives its room back, and so does a prefix", async (t) => {
  const { G1, bases, scalars, expected } = await stockCase(100);
  const hook = await hooked(t, { device: "cpu", cacheBytes: bases.length });
  await G1.multiExpAffine(bases.with(0, 1), scalars);
  await G1.multiExpAffine(bases.slice(0, 64 * 70), scalars.slice(0, 32 * 70));
  for (let i = 0; i < 2; i++) assert.ok(G1.eq(await G1.multiExpAffine(bases, scalars), expected));
  const { declined, cacheLoads, cacheHits } = hook.counters;
  assert.deepEqual([declined, cacheLoads, cacheHits], [1, 3, 1]);
});

test("multiExpAffineChunked is hooked where ffjavascript has it", async (t) => {
  const { G1, bases, scalars, expected } = await stockCase(100);
  const stock = t.mock.fn(() => Promise.reject(new Error("stock's own error")));
  G1.multiExpAffineChunked = stock;
  t.after(() => delete G1.multiExpAffineChunked);
  const hook = await hooked(t);
  const read = async (offset, length) => bases.slice(offset, offset + length);
  for (let i = 0; i < 2; i++) {
    const mine = scalars.slice();
    const sum = G1.multiExpAffineChunked(read, bases.length, mine, null, "A", { batch: "auto" });
    mine.fill(1);
    assert.ok(G1.eq(await sum, expected));
  }
  assert.deepEqual([hook.counters.cpu, hook.counters.cacheHits, stock.mock.callCount()], [2, 1, 0]);
  const failing = () => Promise.reject(new Error("the disk failed"));
  await assert.rejects(G1.multiExpAffineChunked(failing, bases.length, scalars), /disk failed/);
  await assert.rejects(G1.multiExpAffineChunked(read, bases.length, scalars.slice(1)), /own error/);
  hook.undo();
  assert.equal(G1.multiExpAffineChunked, stock);
});

test("a failure of wmsm's leaves the sum to snarkjs, unless the GPU was demanded", async (t) => {
  const { G1, bases, scalars, expected } = await stockCase(100);
  const hook = await hooked(t);
  hook.context.dispose();
  assert.ok(G1.eq(await G1.multiExpAffine(bases, scalars), expected));
  assert.equal(hook.counters.declined, 1);
  hook.undo();
  await hooked(t, { device: "gpu", gpu: noGpu });
  await assert.rejects(G1.multiExpAffine(bases, scalars), { code: "no-gpu" });
});
