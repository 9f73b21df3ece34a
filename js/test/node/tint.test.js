// Chrome's compiler is stricter than the native one, so every module must pass it too. Dawn's null
// back end checks a pipeline against WebGPU's default limits, and spares us a driver's compile.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { curves } from "wmsm";
import { startDawn } from "../support/dawn.js";

const [SHADOW, NARROW] = [2, 3];
const [DEFAULT_LIMITS, COMPAT_LIMITS] = [1, 2];

const device = await (await startDawn("backend=null").requestAdapter()).requestDevice();
device.pushErrorScope("validation"); // keeps Dawn from printing what the tests report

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

/** Every module of one kernel and curve, with a variant that gives it. */
function modulesOf(curve, kernel) {
  const modules = new Map();
  for (const coopG of textAt(kernel).includes("coop") ? [1, 2, 4, 8, 16, 32, 64] : [1]) {
    for (const field of [SHADOW, NARROW]) {
      for (const limits of [DEFAULT_LIMITS, COMPAT_LIMITS]) {
        for (const unrolled of [0, 1]) {
          const code = shaderText(
            curves.indexOf(curve) + 1,
            field,
            coopG,
            limits,
            unrolled,
            kernel,
          );
          if (code) modules.set(code, JSON.stringify({ field, coopG, limits, unrolled }));
        }
      }
    }
  }
  return modules;
}

async function remarksOn(code) {
  const module = device.createShaderModule({ code });
  const { messages } = await module.getCompilationInfo();
  if (messages.length > 0) return messages.map((m) => `line ${m.lineNum}: ${m.message}`);
  return device.createComputePipelineAsync({ layout: "auto", compute: { module } }).then(
    () => [],
    (error) => [error.message],
  );
}

test("a misplaced barrier and too much workgroup memory are caught", async () => {
  const main = (body) => `var<workgroup> shared_words: array<u32, 5000>;
    @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) i: u32) { ${body} }`;
  assert.match((await remarksOn(main("if (i > 0) { workgroupBarrier(); }")))[0], /uniform/);
  assert.match((await remarksOn(main("shared_words[i] = i;")))[0], /workgroup storage/);
});

const checked = new Set();

for (const curve of curves) {
  test(`Tint has nothing to say of any module for ${curve}`, async () => {
    const before = checked.size;
    for (const kernel of kernels) {
      for (const [code, variant] of modulesOf(curve, kernel)) {
        if (checked.has(code)) continue;
        checked.add(code);
        assert.deepEqual(await remarksOn(code), [], `${textAt(kernel)} ${variant}`);
      }
    }
    assert.ok(checked.size > before);
  });
}
