// The packed tarball in a scratch Vite app, in a page and in a worker, and from script tags.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { build, createServer, preview } from "vite";
import { launchChromium, newPage } from "../support/chromium.js";
import { nobleCase } from "../support/noble.js";
import { root, scratchProject } from "../support/scratch.js";
import { needsVectors, vectorPath } from "../support/vectors.js";

const project = scratchProject({
  "index.html": '<script type="module" src="/main.js"></script>',
  "gpu.js": readFileSync(join(root, "test/support/gpu.js")),
  "main.js": `
    import * as wmsm from "wmsm";
    import { accelerate } from "wmsm/snarkjs";
    import { watchedGpu } from "./gpu.js";
    const startWorker = () => new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    Object.assign(globalThis, { wmsm, accelerate, watchedGpu, startWorker });`,
  "worker.js": `
    import { createContext } from "wmsm";
    onmessage = async ({ data: { device, points, scalars } }) => {
      const sum = createContext({ device }).then((c) => c.msm("bn254", points, scalars));
      postMessage(await sum.catch(String));
    };`,
});
const snarkjsScript = join(root, "node_modules/snarkjs/build/snarkjs.min.js");

const config = { root: project, logLevel: "error", configFile: false };
const listen = { host: "127.0.0.1", port: 0, cors: true };
await build(config);
const built = await preview({ ...config, preview: listen });
const files = await preview({ ...config, build: { outDir: "node_modules/wmsm" }, preview: listen });
after(() => Promise.all([built.close(), files.close()]));
const urlOf = (server) => server.resolvedUrls.local[0];

const browser = await launchChromium();
const [small, large] = [2 ** 8, 2 ** 10].map((count) => {
  const { points, scalars, expected } = nobleCase(count);
  return { points, scalars, expected };
});

async function openApp(t, server = built, options = {}) {
  const page = await newPage(t, browser, options);
  await page.goto(urlOf(server));
  await page.waitForFunction(() => globalThis.startWorker);
  return page;
}

function assertSum({ x, y, report }, { expected }, device) {
  assert.deepEqual([{ x, y }, report?.device], [expected, device]);
}

const sumByDefault = async ({ points, scalars }) =>
  (await globalThis.wmsm.createContext()).msm("bn254", points, scalars);

test("on the GPU in a page without cross-origin isolation", async (t) => {
  const page = await openApp(t);
  assert.equal(await page.evaluate(() => crossOriginIsolated), false);
  await page.evaluate(async () => {
    globalThis.gpu = globalThis.watchedGpu(navigator.gpu);
    globalThis.context = await globalThis.wmsm.createContext({
      device: "gpu",
      gpu: globalThis.gpu,
    });
  });

  for (const accumulator of ["stream", "coop", "auto"]) {
    await t.test(`${accumulator} agrees with @noble/curves at 2^8 and 2^10`, async () => {
      for (const input of [small, large]) {
        const sum = await page.evaluate(
          ({ points, scalars, tuning }) =>
            globalThis.context.msm("bn254", points, scalars, { tuning }),
          { ...input, tuning: { accumulator } },
        );
        assertSum(sum, input, "gpu");
        assert.equal(sum.report.fellBack, false);
        if (accumulator !== "auto") assert.equal(sum.report.accumulator, accumulator);
      }
    });
  }

  await t.test("bases outlive a destroyed device", async () => {
    const { failure, sum, devices } = await page.evaluate(async ({ points, scalars }) => {
      const { context, gpu } = globalThis;
      const bases = await context.loadBases("bn254", points);
      const cut = bases.msm(scalars, { onProgress: () => gpu.devices[0].destroy() });
      const failure = await cut.catch((error) => `${error.code}: ${error.message}`);
      return { failure, sum: await bases.msm(scalars), devices: gpu.devices.length };
    }, small);
    assert.match(failure, /^device: .*lost/);
    assertSum(sum, small, "gpu");
    assert.equal(devices, 2);
  });

  await t.test("a device destroyed just before a job is reported as lost too", async () => {
    const failure = await page.evaluate(async ({ points, scalars }) => {
      const bases = await globalThis.context.loadBases("bn254", points);
      await bases.msm(scalars);
      globalThis.gpu.devices.at(-1).destroy();
      return bases.msm(scalars).catch((error) => `${error.code}: ${error.message}`);
    }, small);
    assert.match(failure, /^device: .*lost/);
  });
});

test("in Firefox a job does not wait for the browser's own poll", async (t) => {
  const page = await openApp(t, built, { userAgent: "Mozilla/5.0 Gecko/20100101 Firefox/157.0" });
  const { sum, idleSubmissions } = await page.evaluate(async ({ points, scalars }) => {
    // Firefox without its timer: only a submission delivers the maps that have finished.
    const [{ mapAsync }, { submit }] = [GPUBuffer.prototype, GPUQueue.prototype];
    const finished = [];
    let submissions = 0;
    GPUBuffer.prototype.mapAsync = async function (...range) {
      await mapAsync.apply(this, range);
      await new Promise((deliver) => finished.push(deliver));
    };
    GPUQueue.prototype.submit = function (commands) {
      submissions++;
      for (const deliver of finished.splice(0)) deliver();
      submit.call(this, commands);
    };
    const context = await globalThis.wmsm.createContext({ device: "gpu" });
    const options = { tuning: { accumulator: "xyzz" }, signal: AbortSignal.timeout(300_000) };
    const sum = await context.msm("bn254", points, scalars, options);
    const rest = () => new Promise((resolve) => setTimeout(resolve, 500));
    await rest();
    submissions = 0;
    await rest();
    return { sum, idleSubmissions: submissions };
  }, small);
  assertSum(sum, small, "gpu");
  assert.equal(idleSubmissions, 0);
});

test("in Chromium a read-back is nudged, but not all through a long job", async (t) => {
  const page = await openApp(t);
  const { sum, nudges } = await page.evaluate(async ({ points, scalars }) => {
    const context = await globalThis.wmsm.createContext({ device: "gpu" });
    const bases = await context.loadBases("bn254", points);
    const [{ mapAsync }, { onSubmittedWorkDone }] = [GPUBuffer.prototype, GPUQueue.prototype];
    GPUBuffer.prototype.mapAsync = async function (...range) {
      await mapAsync.apply(this, range);
      await new Promise((resolve) => setTimeout(resolve, 300));
    };
    let nudges = 0;
    GPUQueue.prototype.onSubmittedWorkDone = function () {
      nudges++;
      return onSubmittedWorkDone.call(this);
    };
    const options = { tuning: { accumulator: "xyzz" } };
    await bases.msm(scalars, options);
    nudges = 0;
    let sum;
    for (let i = 0; i < 5; i++) sum = await bases.msm(scalars, options);
    return { sum, nudges };
  }, small);
  assertSum(sum, small, "gpu");
  // At most one each 0.1 ms, for 8 ms a job.
  assert.ok(nudges > 0 && nudges <= 5 * 81, `${nudges} nudges`);
});

test("in a worker, on both devices", async (t) => {
  const page = await openApp(t);
  for (const device of ["cpu", "gpu"]) {
    const ask = (message) =>
      new Promise((resolve, reject) => {
        const worker = globalThis.startWorker();
        Object.assign(worker, { onmessage: ({ data }) => resolve(data), onerror: reject });
        worker.postMessage(message);
      });
    assertSum(await page.evaluate(ask, { ...small, device }), small, device);
  }
});

test("under Vite's development server", async (t) => {
  const server = await (await createServer({ ...config, server: listen })).listen();
  t.after(() => server.close());
  assertSum(await (await openApp(t, server)).evaluate(sumByDefault, small), small, "cpu");
});

test("from script tags that point at another origin", async (t) => {
  const tags = [
    { url: `${urlOf(files)}dist/web/wmsm.global.js` },
    {
      type: "module",
      content: `import * as wmsm from "${urlOf(files)}dist/web/index.js"; globalThis.wmsm = wmsm;`,
    },
  ];
  for (const tag of tags) {
    const page = await openApp(t);
    await page.evaluate(() => delete globalThis.wmsm);
    await page.addScriptTag(tag);
    await page.waitForFunction(() => globalThis.wmsm);
    assertSum(await page.evaluate(sumByDefault, small), small, "cpu");
  }
});

test("resident points that differ in their last bytes are not reused", async (t) => {
  const page = await openApp(t);
  const pairs = await page.evaluate(async () => {
    const { compute_msm, createContext } = globalThis.wmsm;
    const context = await createContext({ device: "cpu" });
    const known = await context.knownPoints("ed-bls12-377", 101);
    const scalars = new Uint8Array(32 * 100).fill(3);
    const points = new Uint8Array(64 * 100 + 1).subarray(1);
    points.set(known.subarray(0, 64 * 100));
    const before = await compute_msm(points, scalars);
    points.set(known.subarray(64 * 100), 64 * 99);
    const after = await compute_msm(points, scalars);
    const moved = new Uint8Array(32 * 101).fill(3).fill(0, 32 * 99, 32 * 100);
    return [
      [before.x, (await context.knownSum("ed-bls12-377", scalars)).x],
      [after.x, (await context.knownSum("ed-bls12-377", moved)).x],
    ];
  });
  for (const [sum, expected] of pairs) assert.equal(sum, expected);
});

for (const device of ["auto", "gpu"]) {
  test(`snarkjs proves RLN under ${device}, and the proof verifies`, needsVectors, async (t) => {
    for (const name of ["rln_final.zkey", "witness.wtns"]) {
      copyFileSync(vectorPath(`groth16-rln/${name}`), join(project, "dist", name));
    }
    const page = await openApp(t);
    await page.addScriptTag({ path: snarkjsScript });
    const { verified, counters } = await page.evaluate(async (device) => {
      const { snarkjs, accelerate } = globalThis;
      const hook = await accelerate(snarkjs, { device, tuning: { accumulator: "xyzz" } });
      const { proof, publicSignals } = await snarkjs.groth16.prove(
        "rln_final.zkey",
        "witness.wtns",
      );
      const { counters } = hook;
      hook.undo();
      const key = await snarkjs.zKey.exportVerificationKey("rln_final.zkey");
      return { verified: await snarkjs.groth16.verify(key, publicSignals, proof), counters };
    }, device);
    assert.deepEqual([verified, counters[device === "gpu" ? "gpu" : "cpu"]], [true, 5]);
  });
}
