import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { launchChromium, newPage } from "../support/chromium.js";
import { startPageServer } from "../support/page-server.js";
import { root } from "../support/scratch.js";

const { url, reports, reportsUntil } = await startPageServer();
const browser = await launchChromium();

const SMALL = "logn=8&sweep=6,8&first=6,8&chart=6,8,10&g=1&reps=2&field=shadow";
const PHONE = { width: 360, height: 740 };
const DESKTOP = { width: 1280, height: 800 };

async function open(t, query, setUp) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await newPage(t, browser, { viewport: PHONE, permissions });
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  if (setUp) await page.addInitScript(setUp);
  await page.goto(`${url}?${query}`);
  return Object.assign(page, { requests });
}

const statusIs = (page, text) => page.locator("#status", { hasText: text }).waitFor();

async function copied(page, format) {
  await page.click(`#copy-${format}`);
  await statusIs(page, "Copied");
  return page.evaluate(() => navigator.clipboard.readText());
}

test("env-probe reports the adapter without fetching the library", async (t) => {
  const page = await open(t, "autorun=env-probe&id=probe");
  const [{ environment }] = await reportsUntil("probe", "env");
  await statusIs(page, "Done");
  assert.equal(environment.adapter.architecture, "swiftshader");
  assert.equal(environment.adapter.limits.maxComputeWorkgroupsPerDimension, 65535);
  assert.match(environment.userAgent, /Chrome/);
  assert.ok(!page.requests.some((request) => /wasm|app-/.test(request)));
});

test("bench runs unattended from a cfg, and its results can be read and copied", async (t) => {
  const page = await open(t, `cfg=${btoa(`autorun=bench&id=bench&${SMALL}`)}`);
  const sent = await reportsUntil("bench", "result", "error");
  assert.deepEqual([sent[0].kind, sent[1].kind], ["env", "heartbeat"]);
  const { ok, results } = sent.find(({ kind }) => kind === "result");
  assert.deepEqual([ok, results.failures], [true, []]);
  assert.deepEqual(
    results.trials.map(({ trial, data }) => `${trial} ${data.length}`),
    ["first 2", "selftest 3", "msm 1", "sweep 6", "chart 3"],
  );
  assert.ok(page.requests.every((request) => request.replace(/^blob:/, "").startsWith(url)));

  assert.equal(await page.locator("svg polyline").count(), 2);
  for (const [name, size] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
    await page.setViewportSize(size);
    await page.screenshot({ path: join(root, `build/screenshots/${name}.png`), fullPage: true });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), size.width);
  }
  assert.match(await copied(page, "markdown"), /\| log n \| stream \| xyzz \| coop G=1 \|/);
  await page.locator("#status").evaluate((status) => status.replaceChildren());
  assert.deepEqual(JSON.parse(await copied(page, "json")), results);
});

test("cross-check runs unattended", async (t) => {
  await open(t, "autorun=cross-check&id=cross&cross=8&g=8");
  const { ok, results } = (await reportsUntil("cross", "result", "error")).at(-1);
  assert.deepEqual(
    results.trials[0].data.map(({ variant, correct }) => correct && variant),
    ["auto", "stream", "xyzz", "coop G=8", "CPU"],
  );
  assert.equal(ok, true);
});

test("the stop button ends a run, and a lost device gets a message", async (t) => {
  const page = await open(t, "logn=20", () => {
    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = async function (descriptor) {
      const device = await requestDevice.call(this, descriptor);
      setTimeout(() => device.destroy());
      return device;
    };
  });
  await page.click("#run-msm");
  await statusIs(page, "making input");
  await page.click("#stop");
  await statusIs(page, "Stopped");
  assert.equal(await page.textContent("#alerts"), "");

  await page.selectOption("#logn", "4");
  await page.click("#run-msm");
  await statusIs(page, "Failed");
  assert.match(await page.textContent("#alerts"), /One MSM: .*device was lost/);
});

test("without WebGPU the page says so and measures the CPU", async (t) => {
  const page = await open(t, SMALL, () => delete Navigator.prototype.gpu);
  await page.click("#run-all");
  await statusIs(page, "Done");
  assert.match(await page.textContent("#alerts"), /has no WebGPU/);
  assert.match(await page.textContent("#results"), /Ran onCPU/);
  assert.ok(await page.isDisabled("#run-sweep"));
});

test("a bad link gets a message that stays text, and starts nothing", async (t) => {
  const cases = [
    ["cfg=%25%25", "cfg is not base64"],
    [`cfg=${btoa("hello")}`, "cfg holds no query"],
    ["autorun=bench&logn=40", 'logn has "40", not an integer from 4 to 20'],
    ["autorun=bench&g=3", "not a power of two"],
    ["first=4,5,6,7,8,9,10,11,12", "more than 8 values"],
    ["curve=<b>bold</b>", 'curve is "<b>bold</b>"'],
  ];
  for (const [query, message] of cases) {
    const page = await open(t, query);
    await statusIs(page, "Ready");
    assert.ok((await page.textContent("#alerts")).includes(message), query);
  }
  assert.equal(reports().filter(({ kind }) => kind === "error").length, 4);
});

test("an adapter's name stays text on the page and in Markdown", async (t) => {
  const page = await open(t, "", () => {
    Object.defineProperty(GPUAdapterInfo.prototype, "vendor", { get: () => "<b>a|b</b>" });
  });
  await statusIs(page, "Ready");
  assert.match(await page.textContent("#device"), /<b>a\|b<\/b>.*Auto chose/);
  assert.ok((await copied(page, "markdown")).includes(String.raw`\<b\>a\|b\</b\>`));
});
