// Chrome's compiler is stricter than the native one, so every module must pass it too.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { curves } from "wmsm";
import { dawn } from "../support/dawn.js";
import { watchedGpu } from "../support/gpu.js";

const [SHADOW, NARROW] = [2, 3];
const [DEFAULT_LIMITS, COMPAT_LIMITS] = [1, 2];

const device = await (await watchedGpu(dawn).requestAdapter()).requestDevice();

const unused = new Proxy({}, { get: () => new Proxy({}, { get: () => () => 0 }) });
const wasm = readFileSync(new URL(import.meta.resolve("wmsm/wmsm.wasm")));
const core = (await WebAssembly.instantiate(wasm, unused)).instance.exports;
core._initialize();
const [scratch, error] = [core.malloc(64), core.malloc(512)];

function textAt(pointer) {
  const bytes = Buffer.from(core.memory.buffer, pointer);
  return bytes.toString("utf8", 0, bytes.indexOf(0));
}

/** `fields` are those of `wmsm_shader_query`. Undefined for an affine kernel on Edwards. */
function shaderText(...fields) {
  new Uint32Array(core.memory.buffer, scratch + 4).set([4 + 4 * fields.length, ...fields]);
  if (core.wmsm_shader_text(scratch + 4, scratch, error) !== 0) {
    assert.match(textAt(error + 16), /^ed-bls12-377 has no kernel/);
    return undefined;
  }
  const [pointer] = new Uint32Array(core.memory.buffer, scratch, 1);
  const text = textAt(pointer);
  core.wmsm_text_destroy(pointer);
  return text;
}

const kernels = [];
while (core.wmsm_kernel_name(kernels.length)) kernels.push(core.wmsm_kernel_name(kernels.length));

const variants = [SHADOW, NARROW].flatMap((field) => [
  { field, coopG: 1, limits: DEFAULT_LIMITS, unrolled: 0 },
  { field, coopG: 8, limits: COMPAT_LIMITS, unrolled: 1 },
]);
const checked = new Set();

for (const [index, curve] of curves.entries()) {
  test(`Tint has nothing to say of any module for ${curve}`, async () => {
    assert.ok(kernels.length > 0);
    for (const kernel of kernels) {
      for (const variant of variants) {
        const name = `${textAt(kernel)} ${JSON.stringify(variant)}`;
        const code = shaderText(index + 1, ...Object.values(variant), kernel);
        if (code === undefined || checked.has(code)) continue;
        checked.add(code);
        const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
        const remarks = messages.map(({ lineNum, message }) => `line ${lineNum}: ${message}`);
        assert.deepEqual(remarks, [], name);
      }
    }
  });
}
