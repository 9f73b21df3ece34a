// The native command against snarkjs: each verifies the other's proofs, on real and on test keys.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import * as snarkjs from "snarkjs";
import { root, scratchFolder } from "../support/scratch.js";
import { needsVectors, vectorPath } from "../support/vectors.js";

const program = process.env.WMSM_PROGRAM || join(root, "../build/wmsm");
const folder = scratchFolder();
const [proofFile, publicFile, keyFile] = ["proof", "public", "key"].map((name) =>
  join(folder, `${name}.json`),
);

after(() =>
  Promise.all([globalThis.curve_bn128, globalThis.curve_bls12381].map((c) => c?.terminate())),
);

function wmsm(status, ...args) {
  const outcome = spawnSync(program, args, { encoding: "utf8" });
  assert.ifError(outcome.error);
  assert.equal(outcome.status, status, outcome.stderr);
}

const read = (path) => JSON.parse(readFileSync(path, "utf8"));
const write = (path, value) => writeFileSync(path, JSON.stringify(value));

async function crossCheck(zkey, wtns) {
  const options = ["--device", "cpu", "--verification-key", keyFile];
  wmsm(0, "prove", zkey, wtns, proofFile, publicFile, ...options);
  const verifyingKey = await snarkjs.zKey.exportVerificationKey(zkey);
  assert.deepEqual(
    { ...read(keyFile), vk_alphabeta_12: verifyingKey.vk_alphabeta_12 },
    verifyingKey,
  );
  assert.ok(await snarkjs.groth16.verify(verifyingKey, read(publicFile), read(proofFile)));

  const { proof, publicSignals } = await snarkjs.groth16.prove(zkey, wtns);
  assert.deepEqual(read(publicFile), publicSignals);
  assert.deepEqual(Object.keys(read(proofFile)), Object.keys(proof));
  write(keyFile, verifyingKey);
  write(proofFile, proof);
  wmsm(0, "verify", keyFile, publicFile, proofFile);
  write(proofFile, { ...proof, pi_a: proof.pi_c });
  wmsm(3, "verify", keyFile, publicFile, proofFile);
}

for (const zkey of [
  "groth16-rln/rln_final.zkey",
  "groth16-poseidon/circuit.zkey",
  "groth16-bls/circuit.zkey",
]) {
  test(`the command and snarkjs agree on ${zkey}`, needsVectors, () =>
    crossCheck(vectorPath(zkey), vectorPath(join(zkey, "../witness.wtns"))),
  );
}

// A domain of 64 also tells snarkjs's root of unity on BLS12-381 from that of other libraries.
for (const [curve, shape] of [
  ["bn254", "bits"],
  ["bls12-381", "uniform"],
]) {
  test(`snarkjs proves with a generated key on ${curve}`, () => {
    const [zkey, wtns] = [join(folder, `${curve}.zkey`), join(folder, `${curve}.wtns`)];
    const files = ["--key", zkey, "--witness", wtns];
    wmsm(0, "generate", "--curve", curve, "--count", "50", "--shape", shape, ...files);
    return crossCheck(zkey, wtns);
  });
}
