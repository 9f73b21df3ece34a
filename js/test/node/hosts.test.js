// The browser build in hosts that lack something, and instances that trap.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { createContext } from "wmsm";
import { startDawn } from "../support/dawn.js";
import { nobleCase, xy } from "../support/noble.js";
import { root } from "../support/scratch.js";

const { points, scalars, expected } = nobleCase(100);

const sandboxes = {
  "no Worker": "",
  "no URL.createObjectURL": "globalThis.Worker = class {}; delete URL.createObjectURL;",
  "a policy that forbids workers": `
    globalThis.Worker = class {
      postMessage() { setTimeout(() => this.onerror({})); }
      terminate() {}
    };`,
  "no AbortController": `
    delete globalThis.AbortController;
    await import("./dist/web/groth16.js");`,
  "frozen built-ins, no navigator and no WeakRef": `
    Object.freeze(Symbol);
    delete globalThis.navigator;
    delete globalThis.WeakRef;`,
};

for (const [name, setUp] of Object.entries(sandboxes)) {
  test(`with ${name}, the calling thread sums for snarkjs and the report says so`, () => {
    const program = `
      import { readFileSync } from "node:fs";
      import { curves } from "snarkjs";
      const curve = await curves.getCurveFromName("bn128", { singleThread: true });
      const { G1 } = (globalThis.curve_bn128 = curve);
      const bases = new Uint8Array(Buffer.concat(Array(100).fill(G1.toAffine(G1.g))));
      ${setUp}
      const { accelerate } = await import("./dist/web/snarkjs.js");
      const hook = await accelerate({ wasm: readFileSync("dist/wmsm.wasm"), workers: 3 });
      const sum = await G1.multiExpAffine(bases, new Uint8Array(100).fill(3));
      console.log(G1.eq(sum, G1.timesScalar(G1.g, 300)), hook.counters.cpu, hook.lastReport.note);`;
    const args = ["--input-type=module", "--eval", program];
    const output = execFileSync(process.execPath, args, { cwd: root }).toString();
    assert.match(output, /^true 1 .*no worker could start.*the calling thread did the work/);
  });
}

/** Makes the import that reads scalars throw once, which unwinds the C stack as a trap does. */
function trapOnDemand(t) {
  const trap = { armed: false };
  const { instantiate } = WebAssembly;
  t.mock.method(WebAssembly, "instantiate", (module, imports) => {
    const read = (...args) => {
      // Single scalars are read to plan a job; the trap should fall inside the running one.
      if (!trap.armed || args[2] === 1) return imports.callbacks.read_scalars(...args);
      trap.armed = false;
      throw new WebAssembly.RuntimeError("unreachable");
    };
    return instantiate(module, {
      ...imports,
      callbacks: { ...imports.callbacks, read_scalars: read },
    });
  });
  return trap;
}

for (const device of ["cpu", "gpu"]) {
  test(`a trap in a job on the ${device} rejects it, and the next gets a new instance`, async (t) => {
    const trap = trapOnDemand(t);
    const context = await createContext({
      device,
      workers: 0,
      gpu: startDawn(),
      limits: "default",
    });
    t.after(() => context.dispose());
    const bases = await context.loadBases("bn254", points);
    trap.armed = true;
    await assert.rejects(bases.msm(scalars), { code: "device", message: /unreachable/ });
    const sum = await bases.msm(scalars);
    assert.deepEqual([xy(sum), sum.report.device], [expected, device]);
  });
}
