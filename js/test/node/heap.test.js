// The module's allocator, js/wasm/heap.c.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const module = new WebAssembly.Module(
  readFileSync(new URL("../../dist/wmsm.wasm", import.meta.url)),
);
const MIB = 2 ** 20;

function freshHeap() {
  const nothing = new Proxy({}, { get: () => () => 0 });
  const { exports } = new WebAssembly.Instance(module, new Proxy({}, { get: () => nothing }));
  return { ...exports, malloc: (bytes) => exports.malloc(bytes) >>> 0 };
}

test("the heap fills 4 GiB, refuses more, and joins what is freed", () => {
  const { malloc, free, memory } = freshHeap();
  const blocks = Array.from({ length: 40 }, () => malloc(100 * MIB));
  assert.ok(blocks.every((at) => at > 0 && at + 100 * MIB <= memory.buffer.byteLength));
  for (const bytes of [100 * MIB, 2 ** 31, 2 ** 32 - 1]) assert.equal(malloc(bytes), 0);
  for (const parity of [1, 0]) blocks.filter((_, i) => i % 2 === parity).forEach((at) => free(at));
  assert.equal(malloc(4050 * MIB), blocks[0]);
});

test("blocks are aligned and never overlap", () => {
  const { malloc, free, memory } = freshHeap();
  let state = 1;
  const below = (bound) => (state = (state * 48271) % 0x7fffffff) % bound;
  const bytesOf = ({ at, size }) => new Uint8Array(memory.buffer, at, size);
  const slots = new Map();
  for (let turn = 0; turn < 20000; turn++) {
    const slot = below(256);
    const old = slots.get(slot);
    if (old) {
      assert.ok(bytesOf(old).every((byte) => byte === slot));
      free(old.at);
    }
    const size = below(2 ** below(15));
    const block = { at: malloc(size), size };
    assert.ok(block.at > 0 && block.at % 16 === 0);
    bytesOf(block).fill(slot);
    slots.set(slot, block);
  }
  assert.ok(memory.buffer.byteLength < 4 * MIB);
});
