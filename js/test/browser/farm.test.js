// The benchmark page on a device that nobody watches.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import {
  copied,
  losingDevice,
  PHONE,
  statusIs,
  unreadableCells,
} from "../support/benchmark-page.js";
import { startBenchmarkPage, withoutDevice, withoutWebGpu } from "../support/benchmark-page.js";
import { root } from "../support/scratch.js";

const { url, open, reportsUntil } = await startBenchmarkPage();

const SMALL = "logn=8&sweep=6,8&first=6,8&chart=6,8,10&g=1&reps=2&field=shadow";
const DESKTOP = { width: 1280, height: 800 };

async function resultOf(id) {
  const sent = await reportsUntil(id, "result", "error");
  return sent.find(({ kind }) => kind === "result") ?? assert.fail(sent.at(-1).message);
}

const checked = ({ trials }) =>
  trials[0].data.map(({ logN, variant, correct }) => `${logN} ${variant} ${correct}`);

test("env-probe reports the adapter without fetching the library", async (t) => {
  const page = await open(t, "autorun=env-probe&id=probe");
  const [{ environment }] = await reportsUntil("probe", "env");
  await statusIs(page, "Done");
  assert.ok(environment.adapter.vendor);
  assert.ok(environment.adapter.limits.maxComputeWorkgroupsPerDimension >= 65535);
  assert.match(environment.userAgent, /Chrome/);
  assert.ok(!page.requests.some((request) => /wasm|app-/.test(request)));
});

test("an adapter without info is reported, and a software one is known by its name", async (t) => {
  await open(t, "autorun=env-probe&id=old", { script: () => delete GPUAdapter.prototype.info });
  const [old] = await reportsUntil("old", "env", "error");
  assert.equal(old.environment.adapter.vendor, "");

  await open(t, "autorun=env-probe&id=named", {
    script: () => {
      const value = { description: "llvmpipe (LLVM 15.0.6, 256 bits)", isFallbackAdapter: false };
      Object.defineProperty(GPUAdapter.prototype, "info", { value });
    },
  });
  const [named] = await reportsUntil("named", "env", "error");
  assert.equal(named.environment.adapter.software, true);
});

test("if WebGPU never answers, the page says so and checks the CPU", async (t) => {
  await open(t, "autorun=cross-check&id=silent&cross=4", {
    script: () => {
      GPU.prototype.requestAdapter = () => new Promise(() => undefined);
      const { setTimeout } = window;
      window.setTimeout = (callback, ms) => setTimeout(callback, ms / 100);
    },
  });
  const { ok, results } = await resultOf("silent");
  assert.deepEqual([ok, checked(results)], [false, ["4 CPU true"]]);
  assert.match(results.failures.join(), /did not answer/);
});

test("a page that cannot start reports why", async (t) => {
  const scripts = {
    early: () =>
      Object.defineProperty(GPUAdapter.prototype, "limits", { get: () => JSON.parse("broken") }),
    late: () => (WebAssembly.compile = () => JSON.parse("broken")),
  };
  for (const [id, script] of Object.entries(scripts)) {
    const page = await open(t, `autorun=cross-check&id=${id}`, { script });
    await statusIs(page, "Failed");
    const sent = await reportsUntil(id, "error");
    assert.match(sent.find(({ kind }) => kind === "error").message, /broken/);
  }
});

test("bench runs from a cfg, and its results can be read and copied", async (t) => {
  const page = await open(t, `cfg=${btoa(`autorun=bench&id=bench&${SMALL}`)}`);
  const { ok, results } = await resultOf("bench");
  const kinds = (await reportsUntil("bench", "result")).map(({ kind }) => kind);
  assert.deepEqual(new Set(kinds), new Set(["env", "heartbeat", "result"]));
  assert.deepEqual([ok, results.failures], [true, []]);
  assert.deepEqual(
    results.trials.map(({ trial, data }) => `${trial} ${data.length}`),
    ["first 2", "selftest 3", "msm 1", "sweep 6", "chart 3"],
  );
  assert.ok(page.requests.every((request) => request.replace(/^blob:/, "").startsWith(url)));

  await statusIs(page, "Done");
  assert.equal(await page.locator("svg polyline").count(), 2);
  await page.click("#limits summary");
  for (const [name, size] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
    await page.setViewportSize(size);
    await page.screenshot({ path: join(root, `build/screenshots/${name}.png`), fullPage: true });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), size.width);
    assert.deepEqual(await unreadableCells(page), []);
  }
  assert.match(await copied(page, "markdown"), /\| log n \| stream \| xyzz \| coop G=1 \|/);
  assert.deepEqual(await copied(page, "json"), results);
});

test("cross-check checks every accumulator and the CPU", async (t) => {
  await open(t, "autorun=cross-check&id=cross&cross=8&g=8");
  const { ok, results } = await resultOf("cross");
  assert.deepEqual(
    results.trials[0].data.map(({ variant, correct }) => correct && variant),
    ["auto", "stream", "xyzz", "coop G=8", "CPU"],
  );
  assert.equal(ok, true);
});

test("without WebGPU, cross-check checks the CPU and is not ok", async (t) => {
  await open(t, "autorun=cross-check&id=cpu", { script: withoutWebGpu });
  const { ok, results } = await resultOf("cpu");
  assert.deepEqual(checked(results), ["8 CPU true", "10 CPU true"]);
  assert.deepEqual([ok, results.failures], [false, ["This browser has no WebGPU."]]);
});

test("if no device opens, cross-check fails each variant and checks the CPU", async (t) => {
  await open(t, "autorun=cross-check&id=closed&cross=4&g=8&accum=coop", { script: withoutDevice });
  const { ok, results } = await resultOf("closed");
  const variants = ["coop G=1, from the link", "stream", "xyzz", "coop G=8"];
  assert.deepEqual(checked(results), [...variants.map((name) => `4 ${name} false`), "4 CPU true"]);
  assert.equal(ok, false);
  assert.match(results.failures[0], /the driver refuses/);
});

test("if the adapter goes away, cross-check still checks the CPU", async (t) => {
  await open(t, "autorun=cross-check&id=gone&cross=4", {
    script: () => {
      GPUAdapter.prototype.requestDevice = async () => {
        GPU.prototype.requestAdapter = async () => null;
        throw new Error("the driver crashed");
      };
    },
  });
  const { results } = await resultOf("gone");
  assert.equal(checked(results).at(-1), "4 CPU true");
  assert.match(results.failures.at(-1), /offers no adapter/);
});

test("after a variant loses the device, the others go on with a new one", async (t) => {
  const page = await open(t, "autorun=cross-check&id=lost&cross=4&curve=ed-bls12-377", {
    script: losingDevice(/loading the points|auto/),
  });
  const { results } = await resultOf("lost");
  assert.deepEqual(checked(results), ["4 auto false", "4 xyzz true", "4 CPU true"]);
  assert.equal(results.trials[0].data[1].report.device, "gpu");
  assert.match(results.failures.join(), /Cross-check: auto: .*device was lost/);
  assert.equal(await page.evaluate(() => window.devices.length), 3);
});

test("a proof runs unattended, on the CPU where there is no more", async (t) => {
  await open(t, "autorun=proof&id=proof&proof=6&curve=bls12-381", { script: withoutWebGpu });
  const { results, markdown } = await resultOf("proof");
  assert.deepEqual([results.trials[0].status, results.trials[0].data.length], ["done", 1]);
  assert.match(markdown, /Groth16 proof, bls12-381\n[^]*\| On the CPU \|[^]*all 4 verified/);
});

test("a report that hangs holds nothing up, and one that fails is sent again", async (t) => {
  const statuses = [];
  const faults = [(route) => route.abort(), (route) => route.fulfill({ status: 503 })];
  const page = await open(t, "autorun=cross-check&id=flaky", {
    script: withoutWebGpu,
    async post(route, { kind }) {
      if (kind !== "result") return;
      statuses.push(await page.textContent("#status"));
      await (faults.shift()?.(route) ?? route.continue());
    },
  });
  assert.equal((await resultOf("flaky")).results.trials.length, 1);
  await statusIs(page, "Done");
  assert.deepEqual(statuses, Array(3).fill("Sending the report"));
});

test("on a host that takes no reports, the page does not say Done", async (t) => {
  const page = await open(t, "autorun=cross-check", {
    script: withoutWebGpu,
    post: (route) => route.fulfill({ status: 405 }),
  });
  await statusIs(page, "the report was not delivered");
  assert.match(await page.textContent("#alerts"), /copy the results from the page/);
});

test("a bad link gets a message that stays text, reports its id and starts nothing", async (t) => {
  const cases = [
    ["cfg=%25%25", "cfg is not base64"],
    [`cfg=${btoa("hello")}`, "cfg holds no query"],
    ["autorun=bench&logn=40", 'logn has "40", not an integer from 4 to 20'],
    ["autorun=bench&g=3", "not a power of two"],
    ["first=4,5,6,7,8,9,10,11,12", "more than 8 values"],
    ["curve=<b>bold</b>", 'curve is "<b>bold</b>"'],
    ["accum=coop&curve=ed-bls12-377", "accum must be auto or xyzz"],
    ["autorn=bench", '"autorn" had no effect'],
  ];
  for (const [i, [query, message]] of cases.entries()) {
    const page = await open(t, `${query}&id=bad-${i}`);
    await statusIs(page, "Ready");
    assert.ok((await page.textContent("#alerts")).includes(message), query);
    const [report] = await reportsUntil(`bad-${i}`, "error");
    assert.ok(report.message.includes(message), query);
  }
  await open(t, `cfg=${btoa("autorun=bench&id=packed&reps=0")}`);
  assert.match((await reportsUntil("packed", "error"))[0].message, /reps has "0"/);
});

test("an unknown parameter stops no run, and is named in its reports", async (t) => {
  await open(t, "autorun=cross-check&id=extra&cros=12", { script: withoutWebGpu });
  assert.match((await resultOf("extra")).results.warnings[0], /"cros" had no effect/);
});
