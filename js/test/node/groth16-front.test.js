// "wmsm/groth16" against snarkjs, and the keys that it keeps resident.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createReadStream, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import * as snarkjs from "snarkjs";
import { createContext } from "wmsm";
import { groth16 } from "wmsm/groth16";
import { scratchFolder } from "../support/scratch.js";
import { needsVectors, vectorPath } from "../support/vectors.js";

const context = await createContext({ device: "cpu", workers: 1 });
after(() =>
  Promise.all([globalThis.curve_bn128, globalThis.curve_bls12381].map((c) => c?.terminate())),
);

function circuit(folder) {
  const [zkey, wtns] = ["circuit.zkey", "witness.wtns"].map((f) => vectorPath(`${folder}/${f}`));
  const json = (name) => JSON.parse(readFileSync(vectorPath(`${folder}/${name}.json`)));
  return { zkey, wtns, verifyingKey: json("verification_key"), signals: json("public") };
}

/** Starts with no resident key. Gives the keys that are loaded from then on. */
function watchLoads(t, cacheBytes) {
  const load = t.mock.method(context, "loadGroth16Key");
  groth16.configure({ context, cacheBytes });
  return () => Promise.all(load.mock.calls.map(({ result }) => result));
}

/** The URL of a key on a server that lasts as long as the test. */
async function serve(t, answer) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  t.after(() => server.close().closeAllConnections());
  await once(server, "listening");
  return { server, url: `http://127.0.0.1:${server.address().port}/key` };
}

let ceremony;

/** Two keys of one circuit and one length, as two contributions to a ceremony give. */
function twoKeys() {
  const { zkey, wtns } = circuit("groth16-poseidon");
  const contribute = async (entropy) => {
    const file = { type: "mem" };
    await snarkjs.zKey.contribute(zkey, file, "name", entropy);
    const verifyingKey = await snarkjs.zKey.exportVerificationKey(file);
    async function assertProves(source) {
      const { proof, publicSignals } = await groth16.prove(source, wtns);
      assert.equal(await snarkjs.groth16.verify(verifyingKey, publicSignals, proof), true);
    }
    return { bytes: file.data, assertProves };
  };
  return (ceremony ??= (async () => [await contribute("one"), await contribute("two")])());
}

for (const folder of ["groth16-poseidon", "groth16-bls"]) {
  test(`${folder}: each side verifies the other's proofs`, needsVectors, async (t) => {
    watchLoads(t);
    const { zkey, wtns, verifyingKey, signals } = circuit(folder);
    const [ours, theirs] = [
      await groth16.prove(zkey, wtns),
      await snarkjs.groth16.prove(zkey, wtns),
    ];
    const shape = (result) => JSON.parse(JSON.stringify(result).replace(/"\d{9,}"/g, '"n"'));
    assert.deepEqual([shape(ours), ours.publicSignals], [shape(theirs), signals]);
    assert.equal(await snarkjs.groth16.verify(verifyingKey, signals, ours.proof), true);

    const said = [];
    const logger = { info: (text) => said.push(text), error: (text) => said.push(text) };
    const verify = (signals) => groth16.verify(verifyingKey, signals, theirs.proof, logger);
    assert.equal(await verify(signals), true);
    assert.equal(await verify(signals.map(BigInt)), true);
    assert.equal(await verify(signals.map((signal) => `0x${BigInt(signal).toString(16)}`)), true);
    assert.equal(await verify(signals.with(0, "1")), false);
    assert.deepEqual(said, ["OK!", "OK!", "OK!", "Invalid proof"]);

    const callData = (api) => api.exportSolidityCallData(ours.proof, signals);
    assert.equal(await callData(groth16), (await callData(snarkjs.groth16)).replaceAll(" ", ""));
  });
}

test(
  "a key and a witness may come in any of snarkjs's forms, and more",
  needsVectors,
  async (t) => {
    watchLoads(t);
    const { zkey, wtns, verifyingKey } = circuit("groth16-poseidon");
    const forms = [
      (path) => readFileSync(path),
      (path) => ({ type: "mem", data: readFileSync(path) }),
      (path) => ({
        type: "bigMem",
        data: [0, 1].map((i) => readFileSync(path).subarray(...(i ? [99] : [0, 99]))),
      }),
      (path) => ({ type: "file", fileName: path }),
      (path) => pathToFileURL(path),
      (path) => new Blob([readFileSync(path)]),
      (path) => new Response(readFileSync(path)),
      (path) => createReadStream(path),
    ];
    for (const form of forms) {
      const { proof, publicSignals } = await groth16.prove(form(zkey), form(wtns));
      assert.equal(await snarkjs.groth16.verify(verifyingKey, publicSignals, proof), true);
    }
    const key = await groth16.loadKey({ type: "file", fileName: zkey });
    const { proof, publicSignals } = await key.prove(wtns);
    assert.equal(await snarkjs.groth16.verify(verifyingKey, publicSignals, proof), true);
  },
);

test("equal bytes load once, and a buffer that changes loads again", needsVectors, async (t) => {
  const [[one, two], loads] = [await twoKeys(), watchLoads(t)];
  const buffer = one.bytes.slice();
  await Promise.all([buffer, buffer, one.bytes.slice()].map(one.assertProves));
  assert.equal((await loads()).length, 1);
  buffer.set(two.bytes);
  await two.assertProves(buffer);
  // The last bytes are the record of the ceremony, which no proof reads.
  buffer[buffer.length - 1] ^= 1;
  await two.assertProves(buffer);
  assert.equal((await loads()).length, 3);
});

test("a file loads once, and again when rewritten under its old date", needsVectors, async (t) => {
  const [[one, two], loads] = [await twoKeys(), watchLoads(t)];
  const path = join(scratchFolder(), "key.zkey");
  const write = ({ bytes }) => {
    writeFileSync(path, bytes);
    utimesSync(path, 1000, 1000);
  };
  write(one);
  await sleep(Math.floor(statSync(path).ctimeMs) % 1000 === 0 ? 2100 : 50);
  await one.assertProves(path);
  await one.assertProves(path);
  assert.equal((await loads()).length, 1);
  for (const key of [two, one, two]) {
    write(key);
    await key.assertProves(path);
  }
  await assert.rejects((await loads())[0].prove([]), /disposed/);
});

for (const tagged of [true, false]) {
  const kind = tagged ? "with an ETag" : "with only a fixed date";
  test(`a URL ${kind} loads once, and again when it changes`, needsVectors, async (t) => {
    const [keys, loads] = [await twoKeys(), watchLoads(t)];
    let served = 0;
    const { url } = await serve(t, (request, response) => {
      if (request.url !== "/key") return response.writeHead(404).end();
      if (tagged) response.setHeader("etag", `"${served}"`);
      response.setHeader("last-modified", new Date(0).toUTCString()).end(keys[served].bytes);
    });
    for (served of [0, 0, 1, 1]) await keys[served].assertProves(url);
    assert.equal((await loads()).length, 2);
    await assert.rejects(groth16.prove(`${url}s`, []), { code: "read", message: /keys .*404/ });
  });
}

test(
  "over its budget the cache keeps the latest key, and frees none in use",
  needsVectors,
  async (t) => {
    const [[one, two], loads] = [await twoKeys(), watchLoads(t, 1)];
    await Promise.all([one, two].map((key) => key.assertProves(key.bytes)));
    await two.assertProves(two.bytes);
    assert.equal((await loads()).length, 2);
    await assert.rejects((await loads())[0].prove([]), /disposed/);
    await one.assertProves(one.bytes);
    assert.equal((await loads()).length, 3);
  },
);

test("one caller's abort or failed load leaves the others unharmed", needsVectors, async (t) => {
  const [[one], { wtns }] = [await twoKeys(), circuit("groth16-poseidon")];
  watchLoads(t);
  const stopper = new AbortController();
  const stopped = groth16.prove(one.bytes, wtns, undefined, { signal: stopper.signal });
  const other = one.assertProves(one.bytes);
  stopper.abort();
  await Promise.all([assert.rejects(stopped, { name: "AbortError" }), other]);

  groth16.configure({ context });
  context.loadGroth16Key.mock.mockImplementationOnce(() => Promise.reject(new Error("no memory")));
  await assert.rejects(one.assertProves(one.bytes), /no memory/);
  await one.assertProves(one.bytes);
});

test("a download outlives the caller that began it, if another waits for it", async (t) => {
  const { key, witness } = await context.testGroth16("bn254", 6);
  const loads = watchLoads(t);
  const { server, url } = await serve(t, (_, response) => {
    response.writeHead(200, { etag: '"1"' }).write(key.subarray(0, 5000));
  });
  const stopper = new AbortController();
  let onProgress;
  const loading = new Promise((resolve) => (onProgress = resolve));
  const stopped = groth16.prepare(url, { signal: stopper.signal, onProgress });
  const [[, download]] = await Promise.all([once(server, "request"), loading]);

  const other = groth16.prove(url, witness);
  // The second caller drops its own download once it has joined the first.
  await once((await once(server, "request"))[1], "close");
  stopper.abort();
  await assert.rejects(stopped, { name: "AbortError" });
  download.end(key.subarray(5000));
  await other;
  assert.equal((await loads()).length, 1);
});

test("null stands for no options, as in snarkjs", async (t) => {
  const { key, witness } = await context.testGroth16("bn254", 6);
  watchLoads(t);
  assert.ok((await groth16.prove(key, witness, null, null)).proof);
  assert.match(await groth16.prepare(key, null), /^[cg]pu$/);
  (await groth16.loadKey(key, null)).dispose();
  await assert.rejects(groth16.fullProve({}, new Uint8Array(8), key, null, null, null), {
    name: "WmsmError",
  });
});

test("configure cancels the calls that have not reached its context yet", async () => {
  const { key, witness } = await context.testGroth16("bn254", 6);
  groth16.configure({ device: "cpu", workers: 1 });
  const calls = [groth16.prove(key, witness), groth16.prepare(key), groth16.loadKey(key)];
  groth16.configure({ device: "cpu", workers: 1 });
  await Promise.all(calls.map((call) => assert.rejects(call, { code: "cancelled" })));

  const first = groth16.prove(key, witness);
  groth16.configure({ context });
  await assert.rejects(first, { code: "cancelled" });
  const spared = groth16.prove(key, witness);
  groth16.configure();
  assert.ok((await spared).proof, "a context of the caller's stays open");
});

test("an abort or configure ends the download of a key, with or without an ETag", async (t) => {
  const { server, url } = await serve(t);
  for (const headers of [{}, { etag: '"1"' }]) {
    for (const cause of ["abort", "configure"]) {
      groth16.configure({ device: "cpu", workers: 0 });
      const stopper = new AbortController();
      const call = groth16.prepare(url, { signal: stopper.signal });
      const [, download] = await once(server, "request");
      await new Promise((sent) => download.writeHead(200, headers).write("zkey", sent));
      if (cause === "abort") stopper.abort();
      else groth16.configure();
      const error = cause === "abort" ? { name: "AbortError" } : { code: "cancelled" };
      await Promise.all([assert.rejects(call, error), once(download, "close")]);
    }
  }
});

test("a load that fails before it reads ends its download", async (t) => {
  const { server, url } = await serve(t);
  groth16.configure({ device: "gpux" });
  const refused = assert.rejects(groth16.prepare(url), { code: "argument" });
  const [, download] = await once(server, "request");
  download.writeHead(200, { etag: '"1"' }).write("zkey");
  await Promise.all([refused, once(download, "close")]);
});
