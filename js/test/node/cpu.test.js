import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { runInNewContext } from "node:vm";
import { bls12_381 } from "@noble/curves/bls12-381.js";
import { bn254 } from "@noble/curves/bn254.js";
import { createContext, curves, WmsmError } from "wmsm";
import { noGpu } from "../support/gpu.js";
import { littleEndian, nobleCase, xy } from "../support/noble.js";
import { schoolbookCase } from "../support/schoolbook.js";
import { needsVectors, readVector } from "../support/vectors.js";

const context = await createContext({ device: "cpu", workers: 3 });
after(() => context.dispose());

const { points, scalars, expected, sumOf } = nobleCase(237);
const pointBytes = littleEndian(points.flatMap(({ x, y }) => [x, y]));

for (const curve of curves) {
  test(`${curve} agrees with textbook arithmetic`, async () => {
    const { points, scalars, expected } = await schoolbookCase(context, curve, 100);
    const sum = await context.msm(curve, points, scalars);
    assert.deepEqual(xy(sum), expected);
    assert.deepEqual([sum.report.device, sum.report.workers], ["cpu", 3]);
    assert.equal((await context.msm(curve, [], [])).infinity, true);
  });
}

test("G2 agrees with @noble/curves", async () => {
  for (const [curve, { G2 }] of Object.entries({ "bn254-g2": bn254, "bls12-381-g2": bls12_381 })) {
    const { points, scalars, expected } = nobleCase(20, G2.Point);
    assert.deepEqual(xy(await context.msm(curve, points, scalars)), expected);
  }
});

test("G2 coordinates may be @noble/curves' { c0, c1 }", async () => {
  const { BASE } = bn254.G2.Point;
  const { x, y } = BASE.multiply(35n).toAffine();
  const sum = await context.msm("bn254-g2", [BASE.multiply(7n).toAffine()], [5n]);
  assert.deepEqual(xy(sum), { x: [x.c0, x.c1], y: [y.c0, y.c1] });
  await assert.rejects(context.msm("bn254-g2", [{ x: { c0: 1n }, y }], [5n]), { code: "point" });
});

test("a batch takes any ranges of the workers' shares", async () => {
  const bases = await context.loadBases("bn254", points);
  const ranges = [0, 1, 15, 16, 47, 49, 204].flatMap((offset) =>
    [0, 1, 33].map((count) => ({ offset, scalars: scalars.slice(0, count) })),
  );
  const sums = await bases.msmBatch(ranges);
  assert.deepEqual(
    sums.map(xy),
    ranges.map(({ scalars, offset }) => sumOf(scalars, offset)),
  );
  assert.deepEqual(await bases.msmBatch([]), []);
});

test("typed arrays of any kind and alignment are read as their bytes", async () => {
  const shifted = new Uint8Array(pointBytes.length + 1).subarray(1);
  shifted.set(pointBytes);
  const { buffer } = littleEndian(scalars);
  for (const view of [buffer, new BigUint64Array(buffer), Buffer.from(buffer)]) {
    const sum = await context.msm("bn254", shifted, view);
    assert.deepEqual(sum.bytes, littleEndian([expected.x, expected.y]));
  }
});

test("buffers may be shared, or of another realm", async () => {
  const filled = (buffer, bytes) => (new Uint8Array(buffer).set(bytes), buffer);
  for (const Kind of [SharedArrayBuffer, runInNewContext("ArrayBuffer")]) {
    const inputs = [pointBytes, littleEndian(scalars)].map((b) => filled(new Kind(b.length), b));
    assert.deepEqual(xy(await context.msm("bn254", ...inputs)), expected);
  }
});

test("the module may be named by path or URL, or given as bytes or compiled in any realm", async () => {
  const url = new URL(import.meta.resolve("wmsm/wmsm.wasm"));
  const bytes = readFileSync(url);
  const foreign = runInNewContext("new WebAssembly.Module(bytes)", { bytes });
  for (const wasm of [fileURLToPath(url), url, url.href, bytes, foreign]) {
    const other = await createContext({ device: "cpu", workers: 1, wasm });
    assert.deepEqual(xy(await other.msm("bn254", points, scalars)), expected);
    other.dispose();
  }
  await assert.rejects(
    createContext({ wasm: new URL("missing.wasm", url) }),
    /missing\.wasm.*the option `wasm`/,
  );
});

test("bases are a copy of the caller's points", async () => {
  const mine = Buffer.from(pointBytes);
  const loading = context.loadBases("bn254", mine);
  mine.fill(1);
  assert.deepEqual(xy(await (await loading).msm(scalars)), expected);
});

test("points and scalars may be interleaved, with the last gap left out", async () => {
  const records = littleEndian(points.flatMap(({ x, y }, i) => [x, y, scalars[i]]));
  const encoding = { pointStride: 96, scalarStride: 96 };
  const sum = await context.msm("bn254", records, records.subarray(64), { encoding });
  assert.deepEqual(sum.bytes, littleEndian([expected.x, expected.y]));
});

test("compressed points give a blob's KZG commitment", needsVectors, async () => {
  const text = (name) => Buffer.from(readVector(`kzg4844/${name}`)).toString();
  const lagrange = text("trusted_setup.txt").split("\n").slice(2, 4098);
  const reversed = (i) => parseInt([...i.toString(2).padStart(12, "0")].reverse().join(""), 2);
  const setup = Buffer.from(lagrange.map((_, i) => lagrange[reversed(i)]).join(""), "hex");
  const hex = text("valid_blob_2.yaml").match(/(?<=0x)\w+/g);
  const [blob, commitment] = hex.map((digits) => Buffer.from(digits, "hex"));
  const { bytes } = await context.msm("bls12-381", setup, blob, { encoding: "eip4844" });
  assert.deepEqual(Buffer.from(bytes), commitment);
});

test("the first bad point is named by its place in the whole input", async () => {
  const bad = points.map((point, i) => (i === 130 || i === 150 ? { x: 5n, y: 5n } : point));
  const error = await context.loadBases("bn254", bad).catch((error) => error);
  assert.ok(error instanceof WmsmError && error instanceof Error);
  assert.deepEqual([error.code, error.index], ["point", 130]);
  assert.match(error.message, /^point 130: .*curve/);
});

test("a bad scalar is named by its MSM and its place there", async () => {
  const bases = await context.loadBases("bn254", points);
  const tooLarge = littleEndian([...Array(70).fill(1n), bn254.fields.Fr.ORDER, 1n]);
  const batch = [{ scalars: littleEndian([1n]) }, { scalars: tooLarge, offset: 21 }];
  await assert.rejects(bases.msmBatch(batch, { scalarEncoding: { scalarRange: "below-r" } }), {
    code: "scalar",
    msm: 1,
    index: 70,
    message: /scalar 70: not below/,
  });
});

test("bad arguments are refused with their cause", async () => {
  const bases = await context.loadBases("bn254", points);
  const cases = [
    [() => createContext({ device: "tpu" }), /device is "tpu"/],
    [() => createContext({ workers: -1 }), /workers is -1/],
    [() => createContext({ tuning: { coopG: 3 } }), /G is 3/],
    [() => context.loadBases("p256", points), /"p256", not one of bn254/],
    [() => context.loadBases("bn254", "0x12"), /must be a typed array/],
    [() => context.loadBases("bn254", new Uint8Array(65)), /65 bytes are no whole number/],
    [() => context.loadBases("bn254", pointBytes, { encoding: "pem" }), /unknown encoding "pem"/],
    [
      () => context.loadBases("bn254", pointBytes, { encoding: { stride: 1 } }),
      /no field "stride"/,
    ],
    [() => context.loadBases("bn254", pointBytes, { encoding: "be" }), /point 0: coordinate x/],
    [() => context.loadBases("bn254-g2", points), /point 0: .*pairs/],
    [() => context.loadBases("bn254", Array(2 ** 25)), /over the limit/],
    [() => context.msm("bn254", points, scalars.slice(1)), /237 points but 236 scalars/],
    [() => bases.msm(scalars, { offset: 1 }), /past the end of 237/],
    [() => bases.msm([1n], { offset: 0.5 }), /offset is 0.5/],
    [() => bases.msm([1n, -1n]), /scalar 1 is not a bigint/],
    [() => bases.msm([2n ** 256n]), /scalar 0 is not a bigint/],
    [() => bases.msm([1]), /scalar 0 is not a bigint/],
    [() => bases.msm([1n], { tuning: { window: 99 } }), /window/],
    [() => bases.msmBatch(Array(2 ** 16 + 1).fill({ scalars: [1n] })), /limit of 65536/],
    [() => bases.msmBatch([{ scalars: [1n] }, { scalars: new Uint8Array(32) }]), /all bytes/],
  ];
  for (const [call, message] of cases) await assert.rejects(call, { name: "WmsmError", message });
});

test("scalars that are transferred away during the job are an error", async () => {
  const bases = await context.loadBases("bn254", points);
  const bytes = littleEndian(scalars);
  const job = bases.msm(bytes);
  structuredClone(bytes, { transfer: [bytes.buffer] });
  await assert.rejects(job, /detached/);
});

test("points that are transferred away are an error, before the call or during it", async () => {
  const detach = (bytes) => (structuredClone(bytes, { transfer: [bytes.buffer] }), bytes);
  const refused = { name: "WmsmError", code: "argument", message: /detached/ };
  for (const which of [0, 1]) {
    const inputs = [pointBytes.slice(), littleEndian(scalars)];
    const job = context.msm("bn254", ...inputs);
    detach(inputs[which]);
    await assert.rejects(job, refused);
    await assert.rejects(context.msm("bn254", ...inputs), refused);
  }
  const factors = littleEndian(scalars);
  const known = context.knownSum("bn254", factors);
  detach(factors);
  await assert.rejects(known, refused);
  await assert.rejects(context.loadBases("bn254", factors.buffer), refused);
});

test("a resizable buffer that shrinks after the call leaves the sum right", async () => {
  const inputs = [pointBytes, littleEndian(scalars)].map((bytes) => {
    const buffer = new ArrayBuffer(bytes.length, { maxByteLength: bytes.length });
    const view = new Uint8Array(buffer, 0, bytes.length);
    view.set(bytes);
    return view;
  });
  const job = context.msm("bn254", inputs[0].buffer, inputs[1]);
  for (const { buffer } of inputs) buffer.resize(64);
  assert.deepEqual(xy(await job), expected);
  await assert.rejects(context.msm("bn254", ...inputs), /has shrunk/);
});

test("a batch's offset serves the items that name none", async () => {
  const bases = await context.loadBases("bn254", points);
  const few = scalars.slice(0, 9);
  const sums = await bases.msmBatch([{ scalars: few }, { scalars: few, offset: 0 }], {
    offset: 50,
  });
  assert.deepEqual(sums.map(xy), [sumOf(few, 50), sumOf(few)]);
  await assert.rejects(context.msm("bn254", points, scalars, { offset: 1 }), /past the end/);
});

test("an abort stops its own job and no other", async () => {
  const bases = await context.loadBases("bn254", points);
  await assert.rejects(bases.msm(scalars, { signal: AbortSignal.abort() }), { name: "AbortError" });

  const many = Array(4000).fill({ scalars: littleEndian(scalars) });
  const long = bases.msmBatch(many, { signal: AbortSignal.timeout(20) });
  const next = bases.msm(scalars);
  await assert.rejects(long, { name: "TimeoutError" });
  assert.deepEqual(xy(await next), expected);
});

test("disposing of bases spares started jobs, and of a context cancels them", async () => {
  const bases = await context.loadBases("bn254", points);
  const started = bases.msm(scalars);
  bases[Symbol.dispose]();
  await assert.rejects(bases.msm(scalars), /disposed/);
  assert.deepEqual(xy(await started), expected);

  const other = await createContext({ workers: 1 });
  const cut = other.msm("bn254", points, scalars);
  other[Symbol.dispose]();
  await assert.rejects(cut, { code: "cancelled" });
  await assert.rejects(other.msm("bn254", points, scalars), { code: "cancelled" });
});

test("with no workers the calling thread sums", async () => {
  const inline = await createContext({ workers: 0 });
  assert.deepEqual(xy(await inline.msm("bn254", points, scalars)), expected);
});

test("without an adapter auto says why it took the CPU, and gpu fails", async () => {
  const auto = await createContext({ gpu: noGpu, workers: 1 });
  assert.equal(await auto.describeGpu(), null);
  assert.equal(await auto.prepare("bn254"), "cpu");
  const { report } = await auto.msm("bn254", points, scalars);
  assert.deepEqual([report.device, report.note], ["cpu", "WebGPU offers no adapter"]);
  await assert.rejects(auto.msm("bn254", points, scalars, { device: "gpu" }), { code: "no-gpu" });
});

test("auto serves on the CPU whatever is wrong with the adapter", async () => {
  const limits = new Proxy({}, { get: () => 256 });
  for (const [requestAdapter, note] of [
    [async () => ({ limits }), /does not describe itself/],
    [async () => ({ info: {} }), /WebGPU gave no adapter/],
    [() => assert.fail("blocked"), /blocked/],
  ]) {
    const auto = await createContext({ gpu: { requestAdapter }, workers: 0 });
    assert.equal(await auto.prepare("bn254"), "cpu");
    const sum = await auto.msm("bn254", points, scalars);
    assert.deepEqual(xy(sum), expected);
    assert.match(sum.report.note, note);
  }
});

test("known points sum to the known sum, across the pieces they are made in", async () => {
  const options = { seed: 5, first: 3 };
  const heard = [];
  const known = await context.knownPoints("bn254", 9000, options);
  const factors = Array.from({ length: 9000 }, (_, i) => BigInt(i));
  const sum = await context.msm("bn254", known, factors, { onProgress: (p) => heard.push(p) });
  assert.deepEqual(xy(sum), xy(await context.knownSum("bn254", factors, options)));
  assert.deepEqual([heard[0], heard.at(-1)], [1 / 3, 1]);
});
