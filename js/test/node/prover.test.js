// The explicit Groth16 calls. snarkjs is the independent verifier, and the independent prover.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createReadStream } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { bn254 } from "@noble/curves/bn254.js";
import * as snarkjs from "snarkjs";
import { createContext } from "wmsm";
import { startDawn } from "../support/dawn.js";
import { watchedGpu } from "../support/gpu.js";
import { needsVectors, readVector, vectorPath } from "../support/vectors.js";

const context = await createContext({ device: "cpu", workers: 3 });
after(() => context.dispose());
after(() =>
  Promise.all([globalThis.curve_bn128, globalThis.curve_bls12381].map((c) => c?.terminate())),
);

const small = await context.testGroth16("bn254", 8);
const key = await context.loadGroth16Key(small.key);
const smallVerifyingKey = await snarkjs.zKey.exportVerificationKey(small.key);
const signals = await snarkjs.wtns.exportJson({ type: "mem", data: small.witness });
const R = bn254.fields.Fr.ORDER;

async function assertValid({ proof, publicSignals }, verifyingKey = smallVerifyingKey) {
  assert.ok(await snarkjs.groth16.verify(verifyingKey, publicSignals, proof));
}

for (const [folder, name] of [
  ["groth16-rln", "rln_final"],
  ["groth16-poseidon", "circuit"],
  ["groth16-bls", "circuit"],
]) {
  test(`${folder}: each side verifies the other's proof`, needsVectors, async () => {
    const [zkey, wtns] = [`${name}.zkey`, "witness.wtns"].map((f) => vectorPath(`${folder}/${f}`));
    const loaded = await context.loadGroth16Key(zkey);
    const expectedKey = await snarkjs.zKey.exportVerificationKey(zkey);
    assert.deepEqual(
      { ...loaded.verifyingKey, vk_alphabeta_12: expectedKey.vk_alphabeta_12 },
      expectedKey,
    );
    const [ours, theirs] = [await loaded.prove(wtns), await snarkjs.groth16.prove(zkey, wtns)];
    loaded.dispose();
    await assertValid(ours, expectedKey);
    assert.deepEqual([ours.publicSignals, ours.report.device], [theirs.publicSignals, "cpu"]);
    assert.equal(
      await context.verifyGroth16(expectedKey, theirs.publicSignals, theirs.proof),
      true,
    );
  });
}

test("any number of workers proves, with dense signals and with bits", async () => {
  const bits = await context.testGroth16("bn254", 9, { witness: "bits" });
  for (const workers of [0, 1, 2, 7]) {
    const other = await createContext({ device: "cpu", workers });
    for (const files of [small, bits]) {
      const loaded = await other.loadGroth16Key(files.key);
      const heard = [];
      await assertValid(
        await loaded.prove(files.witness, { onProgress: (p) => heard.push(p) }),
        loaded.verifyingKey,
      );
      assert.deepEqual(
        [heard.toSorted((a, b) => a - b), heard.at(-1), loaded.unsafe],
        [heard, 1, true],
      );
    }
    other.dispose();
  }
});

test("a witness may be a file, bare signals or bigints, and each proof is blinded anew", async () => {
  const bare = small.witness.slice(-32 * key.witnessCount);
  const forms = [small.witness, new Blob([small.witness]), bare, signals];
  const results = await Promise.all(forms.map((witness) => key.prove(witness)));
  for (const result of results) await assertValid(result);
  assert.equal(new Set(results.map(({ proof }) => proof.pi_a[0])).size, forms.length);
  assert.deepEqual(bare, small.witness.slice(-32 * key.witnessCount), "the caller's stays");
});

test("a key streams from every kind of source", needsVectors, async (t) => {
  const [path, bytes] = [vectorPath, readVector].map((f) => f("groth16-poseidon/circuit.zkey"));
  const server = createServer(({ url }, response) => {
    if (url === "/key") createReadStream(path).pipe(response);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;
  async function* ragged() {
    for (let at = 0, size = 0; at < bytes.length; at += size) {
      yield bytes.subarray(at, at + (size = (size * 7 + 1) % 4099));
    }
  }
  const blob = new Blob([bytes]);
  const sources = [
    pathToFileURL(path),
    `${origin}/key`,
    await fetch(`${origin}/key`),
    blob,
    blob.stream(),
    bytes.buffer,
    createReadStream(path),
    ragged(),
  ];
  for (const source of sources) {
    const heard = [];
    const loaded = await context.loadGroth16Key(source, { onProgress: (done) => heard.push(done) });
    await loaded.prove(vectorPath("groth16-poseidon/witness.wtns"));
    assert.deepEqual([heard.toSorted((a, b) => a - b), heard.at(-1)], [heard, 1]);
    loaded.dispose();
  }
  await assert.rejects(context.loadGroth16Key(`${origin}/other`), {
    code: "read",
    message: /other.*404/,
  });
});

/** A stream that gives the start of a file, and then nothing. */
function stalled(bytes) {
  const download = { cancelled: false };
  download.stream = new ReadableStream({
    start: (controller) => controller.enqueue(bytes.slice(0, 5000)),
    cancel: () => void (download.cancelled = true),
  });
  return download;
}

test("an abort ends a stalled download, which holds up no other job", async () => {
  const [download, stop] = [stalled(small.key), new AbortController()];
  const loading = context.loadGroth16Key(download.stream, { signal: stop.signal });
  await assertValid(await key.prove(small.witness));
  stop.abort();
  await assert.rejects(loading, { name: "AbortError" });
  assert.ok(download.cancelled);
});

test("disposing of the context ends the download of a key and of a witness", async () => {
  const other = await createContext({ device: "cpu", workers: 0 });
  const mine = await other.loadGroth16Key(small.key);
  const downloads = [small.key, small.witness].map(stalled);
  const jobs = [other.loadGroth16Key(downloads[0].stream), mine.prove(downloads[1].stream)];
  await mine.prove(small.witness);
  other.dispose();
  jobs.push(mine.prove(stalled(small.witness).stream));
  await Promise.all(jobs.map((job) => assert.rejects(job, { code: "cancelled" })));
  assert.ok(downloads.every(({ cancelled }) => cancelled));
});

test("an abort in mid-proof leaves the key usable, and disposal spares started proofs", async () => {
  const mine = await context.loadGroth16Key(small.key);
  const stop = new AbortController();
  const cut = mine.prove(small.witness, { signal: stop.signal, onProgress: () => stop.abort() });
  await assert.rejects(cut, { name: "AbortError" });
  const started = mine.prove(small.witness);
  mine.dispose();
  await assert.rejects(mine.prove(small.witness), /disposed/);
  await assertValid(await started);
});

test("bad keys and witnesses are refused with their cause", async () => {
  async function* failing() {
    yield small.key.subarray(0, 999);
    throw new Error("the network went away");
  }
  const cut = small.key.subarray(0, small.key.length / 2);
  const bls = await context.testGroth16("bls12-381", 8);
  const cases = [
    [() => context.loadGroth16Key("missing.zkey"), "read", /missing\.zkey.*ENOENT/],
    [() => context.loadGroth16Key(failing()), "read", /network went away/],
    [() => context.loadGroth16Key(5), "argument", /must be a path, URL/],
    [() => context.loadGroth16Key(new Uint8Array()), "format", /empty/],
    [() => context.loadGroth16Key(small.witness), "format", /wtns|witness/],
    [() => context.loadGroth16Key(cut), "format", /cut short/],
    [() => context.loadGroth16Key(new Blob([cut]).stream()), "format", /cut short/],
    [() => key.prove(signals.slice(0, -1)), "witness", /255 signals and the key has 256/],
    [() => key.prove(bls.witness), "witness", /for bls12-381/],
    [() => key.prove(small.witness.subarray(0, 999)), "format", /cut short/],
    [() => key.prove(signals.with(100, R)), "scalar", /signal 100/],
    [() => key.prove(signals.with(100, 5n)), "witness", /satisf/],
  ];
  for (const [call, code, message] of cases) await assert.rejects(call, { code, message });
  const { proof, publicSignals } = await key.prove(signals.with(100, 5n), { verify: false });
  assert.equal(await context.verifyGroth16(key.verifyingKey, publicSignals, proof), false);
});

test("only false skips the verification of a proof", async () => {
  for (const verify of [null, 0, ""]) {
    await assert.rejects(key.prove(signals.with(100, 5n), { verify }), { code: "witness" });
  }
});

test("a bad device or tuning is refused, though the CPU would have no use for it", async () => {
  const cases = [
    [{ device: "gpux" }, /device is "gpux"/],
    [{ tuning: { accumulator: "nope" } }, /accumulator is "nope"/],
    [{ tuning: { coopG: 3 } }, /power of two/],
  ];
  for (const [options, message] of cases) {
    await assert.rejects(context.loadGroth16Key(small.key, options), { code: "argument", message });
    await assert.rejects(key.prove(small.witness, options), { code: "argument", message });
  }
  await assertValid(await key.prove(small.witness, { tuning: { accumulator: "coop", coopG: 8 } }));
});

test("the verifier says false to a forgery, and throws at what is malformed", async () => {
  const { proof, publicSignals } = await key.prove(small.witness);
  const verify = (changes, given = publicSignals, keyChanges) =>
    context.verifyGroth16({ ...key.verifyingKey, ...keyChanges }, given, { ...proof, ...changes });
  const first = BigInt(publicSignals[0]);
  assert.equal(
    await verify(
      {},
      publicSignals.map((s) => `0x${BigInt(s).toString(16)}`),
    ),
    true,
  );
  const negative = [-1n, "-1", String(first - R), String(first - 2n ** 256n)];
  for (const signal of [first + 1n, first + R, first + 2n ** 256n, "9".repeat(1e6), ...negative]) {
    assert.equal(await verify({}, publicSignals.with(0, signal)), false);
  }
  const aliased = proof.pi_a.with(0, String(BigInt(proof.pi_a[0]) + bn254.fields.Fp.ORDER));
  for (const pi_a of [proof.pi_c, ["5", "5", "1"], ["0", "1", "0"], ["-1", "2", "1"], aliased]) {
    assert.equal(await verify({ pi_a }), false);
  }
  const malformed = [
    [() => verify({ pi_b: proof.pi_a }), /a coordinate of pi_b is not a list/],
    [() => verify({ pi_c: ["", "2", "1"] }), /pi_c has a value that is no integer/],
    [() => verify({ protocol: "plonk" }), /the proof is for plonk/],
    [() => verify({}, publicSignals.slice(1)), /signals/],
    [() => verify({}, publicSignals, { curve: "p256" }), /curve p256/],
    [() => verify({}, publicSignals, { vk_alpha_1: ["5", "5", "1"] }), /alpha/],
  ];
  for (const [call, message] of malformed)
    await assert.rejects(call, { name: "WmsmError", message });
});

test("blinding comes from crypto.getRandomValues, and a proof fails without it", async (t) => {
  t.mock.method(crypto, "getRandomValues", () => assert.fail("no entropy"));
  await assert.rejects(key.prove(small.witness), { code: "random" });
  t.mock.restoreAll();
  await assertValid(await key.prove(small.witness));
});

/** Lists the memory of every instance that is made from now on. */
function watchMemories(t) {
  const [memories, { instantiate }] = [[], WebAssembly];
  t.mock.method(WebAssembly, "instantiate", async (...args) => {
    const instance = await instantiate(...args);
    if (instance.exports?.wmsm_job_poll) memories.push(instance.exports.memory);
    return instance;
  });
  return memories;
}

function assertNoSignalIn(memories) {
  const secrets = Buffer.from(small.witness.slice(-32 * (key.witnessCount - key.publicCount - 1)));
  assert.ok(memories.length >= 2);
  for (const [i, { buffer }] of memories.entries()) {
    for (let at = 0; at < secrets.length; at += 32) {
      const found = Buffer.from(buffer).indexOf(secrets.subarray(at, at + 32));
      assert.equal(found, -1, `instance ${i} keeps private signal ${at / 32}`);
    }
  }
}

test("no private signal stays in WebAssembly memory after a proof on the CPU", async (t) => {
  const memories = watchMemories(t);
  const inline = await createContext({ device: "cpu", workers: 0 });
  const mine = await inline.loadGroth16Key(small.key);
  await mine.prove(small.witness);
  await assert.rejects(mine.prove(signals.with(1, 5n)), { code: "witness" });
  assertNoSignalIn(memories);
});

test("on the GPU", async (t) => {
  const memories = watchMemories(t);
  const gpu = watchedGpu(startDawn(), { asHardware: true });
  const auto = await createContext({
    gpu,
    workers: 2,
    tuning: { accumulator: "xyzz" },
  });
  t.after(() => auto.dispose());
  const mine = await auto.loadGroth16Key(small.key);
  const prove = async (options, device) => {
    const result = await mine.prove(small.witness, options);
    await assertValid(result);
    assert.equal(result.report.device, device, result.report.note);
  };

  await t.test("a first proof waits for no shader", () => prove({}, "cpu"));

  await t.test("a prepared key proves there, and leaves no private signal behind", async () => {
    assert.equal(await mine.prepare(), "gpu");
    await prove({ device: "gpu" }, "gpu");
    await assert.rejects(mine.prove(signals.with(100, 5n), { device: "gpu" }), { code: "witness" });
    assertNoSignalIn(memories);
  });

  await t.test("keys that are prepared side by side are each uploaded", async (t) => {
    const keys = await Promise.all([0, 1].map(() => auto.loadGroth16Key(small.key)));
    assert.deepEqual(await Promise.all(keys.map((each) => each.prepare())), ["gpu", "gpu"]);
    await keys[0].prove(small.witness, { device: "gpu" });
    const { mock } = t.mock.method(Object.getPrototypeOf(gpu.devices[0]), "createBuffer");
    await keys[1].prove(small.witness, { device: "gpu" });
    assert.deepEqual(
      mock.calls.map((call) => call.arguments[0].label),
      [],
    );
    for (const each of keys) each.dispose();
  });

  await t.test("the workers tell a faulty GPU from a bad witness", async (t) => {
    // A GPU that is handed one wrong signal gives sums that look sound, and a proof that is not.
    const prototype = Object.getPrototypeOf(gpu.devices[0].createBuffer({ size: 4, usage: 1 }));
    const { getMappedRange, unmap } = prototype;
    const [ranges, signal] = [new Map(), small.witness.subarray(-32)];
    t.mock.method(prototype, "getMappedRange", function (...range) {
      return ranges.set(this, getMappedRange.apply(this, range)).get(this);
    });
    t.mock.method(prototype, "unmap", function () {
      const bytes = Buffer.from(ranges.get(this) ?? []);
      if (bytes.includes(signal)) bytes[bytes.indexOf(signal)] ^= 1;
      ranges.delete(this);
      unmap.call(this);
    });
    const refused = { code: "device", message: /did not verify, and the CPU's did/ };
    await assert.rejects(mine.prove(small.witness, { device: "gpu" }), refused);
  });

  await t.test("the key outlives a lost device and its instance", async () => {
    const onProgress = () => gpu.devices[0].destroy();
    await assert.rejects(mine.prove(small.witness, { device: "gpu", onProgress }), {
      code: "device",
    });
    await prove({ device: "cpu" }, "cpu");
  });
});
