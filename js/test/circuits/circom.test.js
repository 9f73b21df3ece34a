// The witness calculator and fullProve, on circuits that the circom compiler builds here.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { after, test } from "node:test";
import * as snarkjs from "snarkjs";
import { groth16 } from "../../dist/node/groth16.js";
import { root, scratchFolder } from "../support/scratch.js";
import { needsVectors, vectorPath } from "../support/vectors.js";

const { resolve } = createRequire(import.meta.url);
after(() =>
  Promise.all([globalThis.curve_bn128, globalThis.curve_bls12381].map((c) => c?.terminate())),
);

function compile(name, prime = "bn128") {
  const cwd = scratchFolder();
  copyFileSync(new URL(`${name}.circom`, import.meta.url), join(cwd, `${name}.circom`));
  const args = [resolve("circom2/cli.js"), `${name}.circom`, "--wasm", "--prime", prime];
  execFileSync(process.execPath, args, { cwd });
  return join(cwd, `${name}_js/${name}.wasm`);
}

const shapes = compile("shapes");
const products = { bn128: compile("product"), bls12381: compile("product", "bls12381") };
const points = [
  { x: 5, y: 6 },
  { x: 7, y: 8 },
];
const good = { a: 3, square: 9, matrix: [1, 2, 3, 4], points };

async function witnessBySnarkjs(inputs, wasm) {
  const file = { type: "mem" };
  await snarkjs.wtns.calculate(inputs, wasm, file);
  return file.data;
}

test("every way to write the inputs gives snarkjs's witness", async () => {
  const fields = { "points[0].x": 5, "points[0].y": 6, "points[1].x": 7, "points[1].y": 8 };
  const flat = { a: -3, square: 9, matrix: [1, 2, 3, 4], ...fields };
  const expected = await witnessBySnarkjs(flat, shapes);
  const r = 21888242871839275222246405745257275088548364400416034343698204186575808495617n;
  const forms = [
    flat,
    {
      ...good,
      a: "-3",
      square: "0x9",
      matrix: [
        [true, "2"],
        [3n, 4],
      ],
    },
    { ...good, a: r - 3n, square: [String(2n * r + 9n)], matrix: Uint8Array.of(1, 2, 3, 4) },
  ];
  for (const inputs of forms) {
    assert.deepEqual(await groth16.calculateWitness(inputs, shapes), expected);
  }
});

test("Semaphore's published circuit gives snarkjs's witness", async () => {
  const wasm = new URL(
    "node_modules/@zk-kit/semaphore-artifacts/semaphore-2.wasm",
    import.meta.url,
  );
  const inputs = {
    secret: 2n ** 250n,
    merkleProofLength: 2,
    merkleProofIndex: 1,
    scope: 4,
    message: 5,
  };
  inputs.merkleProofSiblings = [6, 7];
  const expected = await witnessBySnarkjs(inputs, readFileSync(wasm));
  assert.deepEqual(await groth16.calculateWitness(inputs, wasm), expected);
});

test("bad inputs are named, and their values are not", async () => {
  const { square, ...lacking } = good;
  const cases = [
    [
      lacking,
      /missing: the circuit takes 10 values and got 9. Those given: a, matrix, points\[0\].x/,
    ],
    [{ ...lacking, sqaure: square }, /no input "sqaure"/],
    [{ ...good, extra: 1 }, /no input "extra"/],
    [{ ...good, points: [...points, { x: 1 }] }, /no input "points\[2\].x"/],
    [{ ...good, matrix: [[1, 2], [3]] }, /"matrix" takes 4 values, not 3/],
    [{ ...good, a: [3, 3] }, /"a" takes 1 value, not 2/],
    [
      {
        ...good,
        matrix: [
          [1, 2],
          [3, undefined],
        ],
      },
      /"matrix\[1\]\[1\]" is undefined$/,
    ],
    [{ ...good, a: "12secret" }, /^the input "a" is not an integer$/],
    [{ ...good, a: "" }, /"a" is not an integer/],
    [{ ...good, a: 1.5 }, /"a" is not an integer/],
    [{ ...good, a: 2 ** 53 }, /use a bigint or a string/],
    ["input.json", /must be an object/],
  ];
  for (const [inputs, message] of cases) {
    await assert.rejects(groth16.calculateWitness(inputs, shapes), { code: "argument", message });
  }
});

test("a failed assertion or constraint names its template, and spoils no later call", async () => {
  const cases = [
    [
      { ...good, points: [{ x: 100, y: 0 }, points[1]] },
      /Assert Failed[^]*Below_\d+ line: 10[^]*Shapes/,
    ],
    [{ ...good, square: 10 }, /Assert Failed[^]*Shapes_\d+ line: 21$/],
  ];
  const before = await groth16.calculateWitness(good, shapes);
  for (const [inputs, message] of cases) {
    await assert.rejects(groth16.calculateWitness(inputs, shapes), { code: "witness", message });
  }
  assert.deepEqual(await groth16.calculateWitness(good, shapes), before);
});

test("the circuit's log reaches the console", async (t) => {
  const log = t.mock.method(console, "log", () => undefined);
  await groth16.calculateWitness({ ...good, a: 7, square: 49 }, shapes);
  assert.deepEqual(
    log.mock.calls.map((call) => call.arguments),
    [["a is 7"]],
  );
});

test("a file that is no circuit gets a message", async () => {
  const cases = [
    [Buffer.from("<!doctype html>"), /the circuit is not WebAssembly/],
    [join(root, "dist/wmsm.wasm"), /no witness calculator of circom 2/],
    ["missing.wasm", /missing.wasm could not be read/],
  ];
  for (const [wasm, message] of cases) {
    await assert.rejects(groth16.calculateWitness(good, wasm), { name: "WmsmError", message });
  }
});

const KEYS = { bn128: "multiplier2_final.zkey", bls12381: "multiplier2_bls_final.zkey" };

for (const [curve, wasm] of Object.entries(products)) {
  test(`fullProve on ${curve} gives proofs that snarkjs accepts`, needsVectors, async () => {
    const zkey = vectorPath(`groth16-mopro/${KEYS[curve]}`);
    const verifyingKey = await snarkjs.zKey.exportVerificationKey(zkey);
    // One object serves every call, as in a caller's loop.
    const inputs = { a: 3 };
    const calls = [5, 6, 7].map((b) => groth16.fullProve(Object.assign(inputs, { b }), wasm, zkey));
    for (const [i, { proof, publicSignals }] of (await Promise.all(calls)).entries()) {
      assert.equal(publicSignals[0], String(3 * (5 + i)));
      assert.equal(await snarkjs.groth16.verify(verifyingKey, publicSignals, proof), true);
    }
  });
}

test("fullProve refuses a circuit that does not fit the key", needsVectors, async () => {
  const zkey = vectorPath(`groth16-mopro/${KEYS.bn128}`);
  await assert.rejects(groth16.fullProve({ a: 1, b: 2 }, products.bls12381, zkey), /bls12-381/);
  await assert.rejects(groth16.fullProve(good, shapes, zkey), /\b4\b/);
  await assert.rejects(groth16.fullProve({ a: 1 }, products.bn128, zkey), /an input is missing/);
});
