// The explicit Groth16 calls in Chromium, from the built package.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import * as snarkjs from "snarkjs";
import { preview } from "vite";
import { launchChromium, newPage } from "../support/chromium.js";
import { root } from "../support/scratch.js";

const server = await preview({
  root,
  configFile: false,
  logLevel: "error",
  preview: { host: "127.0.0.1", port: 0 },
});
after(() => Promise.all([server.close(), globalThis.curve_bn128?.terminate()]));
const browser = await launchChromium();

/** Runs in the page. The extra signals are zero, and so are their points: the statement stays. */
async function provePaddedKey(extraSignals) {
  const memories = [];
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...args) => {
    const instance = await instantiate(...args);
    memories.push(instance.exports.memory);
    return instance;
  };
  const context = await globalThis.wmsm.createContext({ device: "cpu" });
  const small = await context.testGroth16("bn254", 6);

  const [HEADER, SIGNAL_COUNT_AT] = [2, 72];
  const pointBytes = { 5: 64, 6: 64, 7: 128, 8: 64 };
  const zeros = new Uint8Array(2 ** 20);
  function* pieces() {
    yield small.key.slice(0, 12);
    for (let at = 12; at < small.key.length;) {
      const view = new DataView(small.key.buffer, at);
      const [id, size] = [view.getUint32(0, true), view.getUint32(4, true)];
      const extra = extraSignals * (pointBytes[id] ?? 0);
      view.setUint32(4, size + extra, true);
      if (id === HEADER) view.setUint32(12 + SIGNAL_COUNT_AT, 64 + extraSignals, true);
      yield small.key.slice(at, (at += 12 + size));
      for (let left = extra; left > 0; left -= zeros.length) yield zeros.subarray(0, left);
    }
  }
  const source = pieces();
  const stream = new ReadableStream({
    pull(controller) {
      const { done, value } = source.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });

  const key = await context.loadGroth16Key(stream);
  const heldBytes = memories.reduce((sum, { buffer }) => sum + buffer.byteLength, 0);
  const witness = new Uint8Array(32 * key.witnessCount);
  witness.set(small.witness.subarray(-32 * 64));
  return {
    ...(await key.prove(witness)),
    verifyingKey: key.verifyingKey,
    keyBytes: key.bytes,
    heldBytes,
  };
}

test("a key of more than 1 GiB streams in, is held once, and proves", async (t) => {
  const page = await newPage(t, browser);
  await page.goto(`${server.resolvedUrls.local[0]}web/wmsm.global.js`);
  await page.addScriptTag({ url: "wmsm.global.js" });
  const { proof, publicSignals, verifyingKey, keyBytes, heldBytes } = await page.evaluate(
    provePaddedKey,
    3_500_000,
  );
  assert.ok(keyBytes > 2 ** 30 && heldBytes < 1.05 * keyBytes, `${heldBytes} for ${keyBytes}`);
  assert.ok(await snarkjs.groth16.verify(verifyingKey, publicSignals, proof));
});
