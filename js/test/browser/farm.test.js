// The benchmark page on a device that nobody watches.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { copied, PHONE, statusIs, unreadableCells } from "../support/benchmark-page.js";
import { startBenchmarkPage, withoutWebGpu } from "../support/benchmark-page.js";
import { root } from "../support/scratch.js";

const { url, open, reportsUntil } = await startBenchmarkPage();

const SMALL = "logn=8&sweep=6,8&first=6,8&chart=6,8,10&g=1&reps=2&field=shadow";
const DESKTOP = { width: 1280, height: 800 };

async function resultOf(id) {
  const sent = await reportsUntil(id, "result", "error");
  return sent.find(({ kind }) => kind === "result") ?? assert.fail(sent.at(-1).message);
}

test("env-probe reports the adapter without fetching the library", async (t) => {
  const page = await open(t, "autorun=env-probe&id=probe");
  const [{ environment }] = await reportsUntil("probe", "env");
  await statusIs(page, "Done");
  assert.ok(environment.adapter.vendor);
  assert.ok(environment.adapter.limits.maxComputeWorkgroupsPerDimension >= 65535);
  assert.match(environment.userAgent, /Chrome/);
  assert.ok(!page.requests.some((request) => /wasm|app-/.test(request)));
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
  assert.deepEqual(
    results.trials[0].data.map(({ logN, variant, correct }) => `${logN} ${variant} ${correct}`),
    ["8 CPU true", "10 CPU true"],
  );
  assert.deepEqual([ok, results.failures], [false, ["This browser has no WebGPU."]]);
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
