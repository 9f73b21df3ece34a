// Transforms and vectors on both devices, against the sum that defines them.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { bn254 } from "@noble/curves/bn254.js";
import { bls12_381 } from "@noble/curves/bls12-381.js";
import { curves } from "snarkjs";
import { createContext } from "wmsm";
import { startDawn } from "../support/dawn.js";
import { watchedGpu } from "../support/gpu.js";
import { littleEndian, nobleCase, randomBigints, xy } from "../support/noble.js";

const gpu = watchedGpu(startDawn());
const context = await createContext({ gpu, workers: 2, limits: "default" });
after(() => context.dispose());

const { Fr } = bn254.fields;
const residues = (count, field = Fr) => randomBigints(count).map((k) => k % field.ORDER);
const arkworksRoot = (count) => Fr.pow(5n, (Fr.ORDER - 1n) / BigInt(count));

function evaluate(
  coefficients,
  { root = arkworksRoot(coefficients.length), coset = 1n, field = Fr } = {},
) {
  return coefficients.map((_, k) => {
    const x = field.mul(coset, field.pow(root, BigInt(k)));
    return coefficients.reduceRight((sum, c) => field.add(field.mul(sum, x), c), 0n);
  });
}

function bitReversed(values) {
  if (values.length === 1) return values;
  return [0, 1].flatMap((odd) => bitReversed(values.filter((_, i) => i % 2 === odd)));
}

for (const device of ["cpu", "gpu"]) {
  test(`transforms of every small size are right on the ${device}`, async () => {
    for (const count of [1, 2, 4, 8, 64]) {
      const input = residues(count);
      const { bytes, report } = await context.ntt("bn254", input, { device });
      assert.deepEqual([bytes, report.device], [littleEndian(evaluate(input)), device]);
      const back = await context.ntt("bn254", bytes, { device, inverse: true });
      assert.deepEqual(back.bytes, littleEndian(input));
    }
  });

  test(`a batch with a root, a coset, an order and encodings on the ${device}`, async () => {
    const shape = { root: Fr.inv(arkworksRoot(16)), coset: Fr.ORDER - 1n };
    const inputs = [0, 16, 32].map((first) =>
      residues(48)
        .slice(first, first + 16)
        .map((k) => k & 0xffffn),
    );
    const { bytes } = await context.ntt("bn254", littleEndian(inputs.flat(), 2), {
      ...shape,
      device,
      batch: 3,
      outputOrder: "bit-reversed",
      encoding: { scalarBytes: 2 },
      resultEncoding: { scalarMontgomeryBits: 256 },
    });
    const expected = inputs.flatMap((input) => bitReversed(evaluate(input, shape)));
    assert.deepEqual(bytes, littleEndian(expected.map((value) => (value << 256n) % Fr.ORDER)));
  });

  test(`a vector's transform on the ${device} that is aborted changes no value`, () =>
    abortAtEveryMoment(device, (onProgress) => ({ onProgress })));
}

/** `arm` is given a function that aborts some microtasks later, and returns the job's options. */
async function abortAtEveryMoment(device, arm) {
  const input = residues(8);
  const outcomes = { done: evaluate(input), AbortError: input };
  const seen = new Set();
  for (let delay = 0; delay < 40; delay++) {
    const [vector, stop] = [await context.createVector("bn254", input), new AbortController()];
    await vector.ntt({ device });
    await vector.ntt({ device, inverse: true });
    const options = arm(async () => {
      for (let i = 0; i < delay; i++) await null;
      stop.abort();
    });
    const outcome = await vector.ntt({ device, signal: stop.signal, ...options }).then(
      () => "done",
      ({ name }) => name,
    );
    assert.deepEqual(await vector.read(), littleEndian(outcomes[outcome]), `delay ${delay}`);
    seen.add(outcome);
    vector.dispose();
  }
  assert.ok(seen.has("AbortError"));
}

test("an abort that comes with the GPU's last read-back changes no value either", async (t) => {
  const MAP_READ = 1;
  const probe = gpu.devices.at(-1).createBuffer({ size: 4, usage: MAP_READ });
  const buffers = Object.getPrototypeOf(probe);
  const { mapAsync } = buffers;
  let abortSoon;
  t.mock.method(buffers, "mapAsync", function (mode, ...range) {
    const mapped = mapAsync.call(this, mode, ...range);
    if (mode === MAP_READ) mapped.then(abortSoon, () => {});
    return mapped;
  });
  await abortAtEveryMoment("gpu", (abort) => void (abortSoon = abort));
});

test("a vector's jobs run in order, as it moves between the devices and into MSMs", async () => {
  const { points, sumOf } = nobleCase(64);
  const [input, bases] = [residues(64), await context.loadBases("bn254", points)];
  const values = evaluate(input);
  const vector = await context.createVector("bn254", input);
  const tuning = { accumulator: "xyzz" };
  const [forward, whole, followed, ranges, onCpu, read, , again, , last] = await Promise.all([
    vector.ntt({ device: "gpu" }),
    bases.msm(vector, { device: "gpu", tuning }),
    bases.msm(vector, { tuning }),
    bases.msmBatch([{ scalars: vector.range(3, 20), offset: 9 }], { device: "gpu", tuning }),
    bases.msm(vector.range(3, 20), { device: "cpu", offset: 9 }),
    vector.read({ encoding: "be" }),
    vector.ntt({ device: "cpu", inverse: true }),
    bases.msm(vector, { device: "gpu", tuning }),
    vector.ntt({ device: "gpu" }),
    vector.read(),
    vector.dispose(),
  ]);
  assert.deepEqual(
    [forward.device, whole.report.device, followed.report.device],
    ["gpu", "gpu", "gpu"],
  );
  assert.deepEqual(
    [whole, followed, again].map(xy),
    [values, values, input].map((s) => sumOf(s)),
  );
  for (const sum of [ranges[0], onCpu]) assert.deepEqual(xy(sum), sumOf(values.slice(3, 23), 9));
  assert.deepEqual(read, littleEndian(values.toReversed()).reverse());
  assert.deepEqual(last, littleEndian(values));
  await assert.rejects(vector.read(), /disposed/);
});

test("snarkjs's root gives snarkjs's transform on BLS12-381", async () => {
  const curve = await curves.getCurveFromName("bls12381", { singleThread: true });
  const input = residues(32, bls12_381.fields.Fr);
  const expected = await curve.Fr.fft(input.map((value) => curve.Fr.e(value)));
  const { bytes } = await context.ntt("bls12-381", input, { root: "snarkjs", device: "cpu" });
  assert.deepEqual(bytes, littleEndian(expected.map((value) => curve.Fr.toObject(value))));
  assert.equal(context.rootOfUnity("bls12-381", 32, "snarkjs"), curve.Fr.toObject(curve.Fr.w[5]));
});

test("bad transforms and vectors are refused with their cause", async () => {
  const bases = await context.loadBases("bn254", nobleCase(4).points);
  const other = await createContext({ workers: 0 });
  const [foreign, pallas, mine] = await Promise.all([
    other.createVector("bn254", [1n]),
    context.createVector("pallas", [1n]),
    context.createVector("bn254-g2", [1n]),
  ]);
  const tooLarge = littleEndian(residues(12).with(9, Fr.ORDER));
  const strict = { encoding: { scalarRange: "below-r" } };
  const cases = [
    [() => context.ntt("bn254", []), /0 scalars are not a power of two/],
    [() => context.ntt("bn254", residues(6)), /6 scalars are not a power of two/],
    [() => context.ntt("bn254", residues(8), { batch: 3 }), /each of 3 transforms/],
    [() => context.ntt("bn254", residues(8), { root: arkworksRoot(4) }), /root/],
    [() => context.ntt("bn254", residues(8), { root: "mine" }), /root is "mine"/],
    [() => context.ntt("bn254", residues(8), { coset: 0n }), /coset/],
    [() => context.ntt("bn254", residues(8), { coset: 5 }), /coset is not a bigint/],
    [() => context.ntt("bn254", tooLarge, { ...strict, batch: 3 }), /^transform 2, scalar 1: not/],
    [() => context.createVector("bn254", tooLarge, strict), /scalar 9: not below/],
    [() => bases.msm(foreign), /another context/],
    [() => bases.msm(pallas), /pallas has no scalars for bn254/],
    [() => bases.msmBatch([{ scalars: mine }, { scalars: [1n] }]), /all vectors/],
    [async () => mine.range(1, 1), /count is 1/],
  ];
  for (const [call, message] of cases) await assert.rejects(call, { name: "WmsmError", message });
});

test("values that only a lost GPU held are an error, and others survive", async () => {
  const [lost, kept] = await Promise.all(
    [0, 1].map(() => context.createVector("bn254", residues(8))),
  );
  for (const vector of [lost, kept]) await vector.ntt({ device: "gpu" });
  await kept.read();
  gpu.devices.at(-1).destroy();
  await gpu.devices.at(-1).lost;
  await assert.rejects(lost.read(), { code: "device", message: /lost/ });
  await kept.ntt({ device: "cpu", inverse: true });
  assert.deepEqual(await kept.read(), littleEndian(residues(8)));
});
