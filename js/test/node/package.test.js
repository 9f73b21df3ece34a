import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { bn254 } from "@noble/curves/bn254.js";
import { buildSync } from "esbuild";
import { needsVectors, vectorPath } from "../support/vectors.js";
import { root, scratchFolder, scratchProject } from "../support/scratch.js";

const project = scratchProject({
  "count.js": `
    import { isMainThread } from "node:worker_threads";
    import { accelerate } from "wmsm/snarkjs";
    // Without the hook of wmsm/register this would make its own, which fails every sum.
    const hook = isMainThread && (await accelerate({ device: "gpu" }));
    if (hook) process.on("exit", () => console.log(hook.counters.cpu));`,
  "typed.ts": `
    import { createContext } from "wmsm";
    import { accelerate } from "wmsm/snarkjs";
    const context = await createContext({ gpu: navigator.gpu });
    export const c0: bigint = (await context.msm("bn254-g2", [], [])).x[0];
    export const count: number = (await accelerate({}, { context })).counters.gpu;
    // @ts-expect-error: no such curve
    await context.msm("p256", [], []);`,
});

const node = (cwd, ...args) =>
  execFileSync(process.execPath, args, { cwd, timeout: 200_000, stdio: "pipe" }).toString();

/** Disposes of nothing, so it ends only if the package lets the process go. */
const program = (device) => `
  import { createContext } from "wmsm";
  const context = await createContext({ device: "${device}" });
  await context.prepare("bn254");
  const { x, report } = await context.msm("bn254", [{ x: 1n, y: 2n }], [1n]);
  console.log(x, report.device, report.note);`;

test("the tarball runs without the optional webgpu package, and Node exits", () => {
  const output = node(project, "--input-type=module", "--eval", program("auto"));
  assert.match(output, /^1n cpu the GPU needs the npm package "webgpu"/);
});

test("Node exits after work on Dawn", () => {
  assert.match(node(root, "--input-type=module", "--eval", program("gpu")), /^1n gpu/);
});

for (const [format, file] of Object.entries({ esm: "bundle.mjs", cjs: "bundle.cjs" })) {
  test(`a program bundled for Node as ${format} runs away from node_modules`, () => {
    const contents = `
      import { createContext } from "wmsm";
      createContext({ workers: 1 })
        .then((context) => context.msm("bn254", [{ x: 1n, y: 2n }], [1n]))
        .then(({ x, y, report }) => console.log(x, y, report.workers));`;
    const [stdin, folder] = [{ contents, resolveDir: project }, scratchFolder()];
    buildSync({ stdin, bundle: true, platform: "node", format, outfile: join(folder, file) });
    assert.equal(node(folder, file), "1n 2n 1\n");
  });
}

test("require gives the modules, or CommonJS where a loader cannot take those, as in Jest", () => {
  const script = `
    const { createContext, WmsmError } = require("wmsm");
    require("wmsm/snarkjs").accelerate({ workers: 1 }).then(async ({ context }) => {
      const { y } = await context.msm("bn254", [{ x: 1n, y: 2n }], [1n]);
      const error = await context.msm("p256").catch((error) => error);
      console.log(y, error instanceof WmsmError, createContext === (await import("wmsm")).createContext);
    });`;
  assert.equal(node(project, "--eval", script), "2n true true\n");
  assert.equal(
    node(project, "--no-experimental-require-module", "--eval", script),
    "2n true false\n",
  );
});

test("--import wmsm/register speeds up snarkjs's own command", needsVectors, () => {
  symlinkSync(join(root, "node_modules/snarkjs"), join(project, "snarkjs"));
  const [key, witness, verifyingKey] = [
    "circuit.zkey",
    "witness.wtns",
    "verification_key.json",
  ].map((name) => vectorPath(`groth16-poseidon/${name}`));
  const command = ["snarkjs/build/cli.cjs", "groth16"];
  const hooks = ["--import", "wmsm/register", "--import", "./count.js"];
  const output = node(
    project,
    ...hooks,
    ...command,
    "prove",
    key,
    witness,
    "proof.json",
    "public.json",
  );
  assert.equal(output, "5\n");
  assert.match(
    node(project, ...command, "verify", verifyingKey, "public.json", "proof.json"),
    /OK/,
  );
});

test("a program that ends after one job never starts a GPU", () => {
  const oneOff = `
    import { createContext } from "wmsm";
    const gpu = { requestAdapter: async () => (console.log("asked for an adapter"), null) };
    const context = await createContext({ gpu });
    const points = await context.knownPoints("bn254", 512);
    const { report } = await context.msm("bn254", points, points.subarray(0, 32 * 512));
    setTimeout(() => console.log(report.note), 100);`;
  const output = node(project, "--input-type=module", "--eval", oneOff);
  assert.match(output, /^forecast at .* on the CPU[^\n]*\n$/);
});

test("the tarball's types check in a strict project", () => {
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  const flags = ["--strict", "--noEmit", "--module", "nodenext", "--target", "esnext"];
  assert.equal(node(project, tsc, ...flags, "typed.ts"), "");
});

test("a page that uses MSMs loads at most 300 KB gzipped", () => {
  const dist = join(project, "node_modules/wmsm/dist");
  const entryPoints = ["web/index.js", "web/snarkjs.js"];
  const options = { absWorkingDir: dist, bundle: true, format: "esm", outdir: "unused" };
  const { metafile } = buildSync({ ...options, entryPoints, metafile: true, write: false });
  const files = ["wmsm.wasm", ...Object.keys(metafile.inputs)];
  const bytes = files.reduce((sum, f) => sum + gzipSync(readFileSync(join(dist, f))).length, 0);
  assert.ok(files.length > 3 && bytes <= 300_000, `${bytes} bytes in ${files}`);
});

test("the tarball has the licence, and a README whose example runs", () => {
  const read = (name) => readFileSync(join(project, "node_modules/wmsm", name), "utf8");
  assert.equal(read("LICENSE"), readFileSync(join(root, "../LICENSE"), "utf8"));
  const [example] = /import { createContext }[^`]*/.exec(read("README.md"));
  const { x, y } = bn254.G1.Point.BASE.multiply(5n).toAffine();
  assert.equal(node(project, "--input-type=module", "--eval", example), `${x}n ${y}n cpu\n`);
});

test("the package has the library's version", () => {
  const { version } = JSON.parse(readFileSync(join(root, "package.json")));
  assert.ok(readFileSync(join(root, "../CMakeLists.txt")).includes(`wmsm VERSION ${version}`));
});
