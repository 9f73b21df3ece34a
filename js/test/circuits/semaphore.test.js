// Semaphore's own packages and published keys, moved onto wmsm by a bundler's alias alone.
import assert from "node:assert/strict";
import { copyFileSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import * as esbuild from "esbuild";
import * as vite from "vite";
import { launchChromium, newPage } from "../support/chromium.js";
import { root, scratchProject } from "../support/scratch.js";
import "./semaphore-app.js";

const DEPTH = 10;
const alias = { snarkjs: "wmsm/groth16" };

const stock = globalThis.app;
after(() => globalThis.curve_bn128?.terminate());

const here = join(root, "test/circuits");
const project = scratchProject({ "index.html": '<script type="module" src="/app.js"></script>' });
copyFileSync(join(here, "semaphore-app.js"), join(project, "app.js"));
// The project gets every package but snarkjs, by links that the bundlers are told not to follow.
for (const name of readdirSync(join(here, "node_modules"))) {
  if (!/^\.|^snarkjs$/.test(name))
    symlinkSync(join(here, "node_modules", name), join(project, "node_modules", name));
}
const published = join(here, `node_modules/@zk-kit/semaphore-artifacts/semaphore-${DEPTH}`);
const artifacts = { wasm: `${published}.wasm`, zkey: `${published}.zkey` };
const theirs = await stock.vote(artifacts, DEPTH);

function assertNoSnarkjs(modules) {
  assert.ok(modules.some((path) => path.includes("@semaphore-protocol/proof")));
  assert.deepEqual(
    modules.filter((path) => /node_modules\/(snarkjs|ffjavascript|circom)/.test(path)),
    [],
  );
}

async function assertInterchangeable(ours, verifyProof) {
  assert.deepEqual({ ...ours, points: [] }, { ...theirs, points: [] });
  assert.equal(await stock.verifyProof(ours), true);
  assert.equal(await verifyProof(theirs), true);
  assert.equal(await verifyProof({ ...theirs, message: "1" }), false);
}

test("in Node, bundled by esbuild", async () => {
  const { metafile } = await esbuild.build({
    absWorkingDir: project,
    entryPoints: ["app.js"],
    outfile: "app.cjs",
    bundle: true,
    platform: "node",
    external: ["webgpu"],
    metafile: true,
    preserveSymlinks: true,
    alias,
  });
  assertNoSnarkjs(Object.keys(metafile.inputs));
  await import(pathToFileURL(join(project, "app.cjs")));
  const { vote, verifyProof } = globalThis.app;
  assert.notEqual(vote, stock.vote);
  await assertInterchangeable(await vote(artifacts, DEPTH), verifyProof);
});

test("in Chromium, bundled by Vite", async (t) => {
  const config = {
    root: project,
    logLevel: "error",
    configFile: false,
    resolve: { alias, preserveSymlinks: true },
  };
  const { output } = await vite.build(config);
  assertNoSnarkjs(output.flatMap(({ moduleIds }) => moduleIds ?? []));
  const urls = { wasm: "/circuit.wasm", zkey: "/circuit.zkey" };
  for (const kind in urls) copyFileSync(artifacts[kind], join(project, "dist", urls[kind]));
  const server = await vite.preview({ ...config, preview: { host: "127.0.0.1", port: 0 } });
  t.after(() => server.close());

  const page = await newPage(t, await launchChromium());
  await page.goto(server.resolvedUrls.local[0]);
  const ours = await page.evaluate((args) => globalThis.app.vote(...args), [urls, DEPTH]);
  const verifyProof = (proof) => page.evaluate((proof) => globalThis.app.verifyProof(proof), proof);
  await assertInterchangeable(ours, verifyProof);
});
