// The benchmark page as a visitor meets it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { cards, copied, losingDevice, PHONE, run, statusIs } from "../support/benchmark-page.js";
import { startBenchmarkPage, withoutDevice, withoutWebGpu } from "../support/benchmark-page.js";
import { root } from "../support/scratch.js";

const { open } = await startBenchmarkPage();
const CPU_ONLY = { script: withoutWebGpu };

test("without WebGPU the page says so, and Run all counts its steps on the CPU", async (t) => {
  const page = await open(t, "logn=8&chart=6,8&reps=2", CPU_ONLY);
  await page.locator("#status").evaluate((status) => {
    const progress = document.querySelector("progress");
    window.seen = [];
    const note = () => window.seen.push([status.textContent, progress.value]);
    new MutationObserver(note).observe(status, { childList: true });
  });
  assert.equal(await run(page, "all"), "Done");
  assert.match(await page.textContent("#alerts"), /has no WebGPU/);
  assert.match(await page.textContent("#results"), /Ran onCPU/);
  assert.ok(await page.isDisabled("#run-sweep"));

  const seen = await page.evaluate(() => window.seen);
  assert.ok(seen.some(([text]) => text.startsWith("1 of 2. One MSM")));
  const second = seen.filter(([text]) => text.startsWith("2 of 2. GPU vs CPU"));
  assert.ok(second.length > 0 && second.every(([, done]) => done >= 0.5));
});

test("the first button makes verified proofs, and shows both times in view", async (t) => {
  const page = await open(t, "proof=5&reps=1&accum=xyzz&curve=pallas");
  await statusIs(page, "Ready");
  assert.equal(await page.locator("button").first().textContent(), "Make a proof");
  assert.equal(await run(page, "proof"), "Done");
  await page.screenshot({ path: join(root, "build/screenshots/proof.png") });
  assert.match(
    (await cards(page))[0],
    /On the GPU [\d.]+ m?s.*On the CPU [\d.]+ m?s.*all 4 verified/,
  );
  const { y, height } = await page.locator(".headline").boundingBox();
  assert.ok(y >= 0 && y + height < (await page.locator("footer").boundingBox()).y);
  const [{ curve, data }] = (await copied(page, "json")).trials;
  assert.deepEqual([curve, data.map(({ report }) => report.device)], ["bn254", ["cpu", "gpu"]]);
  assert.deepEqual(
    page.requests.filter((url) => /zkey|wtns/.test(url)),
    [],
  );
});

test("each result keeps its own settings, through other runs and a reload", async (t) => {
  const page = await open(t, "logn=6&reps=1", CPU_ONLY);
  await run(page, "msm");
  await page.selectOption("#curve", "bls12-381");
  await page.selectOption("#logn", "10");
  await run(page, "msm");
  const { y, height } = await page.locator("article").first().boundingBox();
  const footer = await page.locator("footer").boundingBox();
  assert.ok(y >= 0 && y + height <= Math.min(footer.y, PHONE.height), "the result is in view");
  await page.selectOption("#logn", "5");
  await run(page, "msm");
  await page.selectOption("#curve", "pallas");

  const json = await copied(page, "json");
  assert.deepEqual([json.config.curve, json.config.logn], ["bls12-381", 5]);
  assert.deepEqual(
    json.trials.map(({ config, data }) => `${config.curve} ${config.logn} ${data[0].logN}`),
    ["bn254 6 6", "bls12-381 10 10", "bls12-381 5 5"],
  );
  const before = await cards(page);
  assert.match(before[0], /2\^5.*bls12-381/);
  assert.match(before[2], /2\^6.*bn254/);

  await page.reload();
  await statusIs(page, "Ready");
  assert.deepEqual(await cards(page), before);
  assert.deepEqual((await copied(page, "json")).trials, json.trials);
  await page.click("#clear");
  await page.reload();
  await statusIs(page, "Ready");
  assert.deepEqual(await cards(page), []);
});

test("a run that is stopped or cut short says so, above the older results", async (t) => {
  const page = await open(t, "logn=4&reps=1", CPU_ONLY);
  await run(page, "msm");
  await page.selectOption("#logn", "20");
  for (const end of [() => page.click("#stop"), () => page.reload()]) {
    await page.click("#run-msm");
    await statusIs(page, "making input");
    await end();
    await statusIs(page, /Stopped|Ready/);
  }
  const [reloaded, stopped, finished] = await cards(page);
  assert.match(reloaded, /Cut short by a reload/);
  assert.match(stopped, /Stopped, incomplete/);
  assert.doesNotMatch(reloaded + stopped, /correct/);
  assert.match(finished, /Done.*all 2 correct/);
});

test("a stopped self-test lists what it did not run", async (t) => {
  const page = await open(t, "");
  await page.click("#run-selftest");
  await statusIs(page, "compiling and testing");
  await page.click("#stop");
  await statusIs(page, "Stopped");
  const markdown = await copied(page, "markdown");
  assert.match(markdown, /Self-test, bn254 \(Stopped, incomplete\)/);
  assert.match(markdown, /coop G=1, narrow \| not run/);
});

test("a run in a hidden tab ends on both devices, and its times are marked", async (t) => {
  const page = await open(t, "curve=ed-bls12-377&logn=4&chart=8&reps=2", {
    // A hidden tab gets no animation frames, and may get one timer a minute. Here it gets none.
    script: () => {
      const { setTimeout } = window;
      const { mapAsync } = GPUBuffer.prototype;
      // The poller sets a timer only after a long read-back.
      GPUBuffer.prototype.mapAsync = async function (...range) {
        await mapAsync.apply(this, range);
        await new Promise((wake) => setTimeout(wake, 20));
      };
      window.heldTimers = 0;
      window.hide = () => {
        Object.defineProperty(document, "hidden", { value: true });
        window.requestAnimationFrame = () => 0;
        window.setTimeout = window.setInterval = () => void window.heldTimers++;
        document.dispatchEvent(new Event("visibilitychange"));
      };
    },
  });
  await run(page, "msm");
  await page.evaluate(() => {
    document.querySelector("#run-chart").click();
    window.hide();
  });
  await statusIs(page, "Done");
  assert.ok((await page.evaluate(() => window.heldTimers)) > 0);
  const [hidden, visible] = await cards(page);
  assert.match(hidden, /was hidden during this run/);
  assert.doesNotMatch(visible, /hidden/);
  const { trials } = await copied(page, "json");
  assert.deepEqual([trials[0].hidden, trials[1].hidden], [false, true]);
  assert.deepEqual(Object.keys(trials[1].data[0]), ["logN", "gpuMs", "cpuMs"]);
});

test("a lost device fails its run alone, and a first run counts the whole wait", async (t) => {
  const page = await open(t, "logn=6&reps=1&accum=xyzz", {
    script: () => {
      const { requestDevice } = GPUAdapter.prototype;
      const { submit } = GPUQueue.prototype;
      let device;
      GPUAdapter.prototype.requestDevice = async function (descriptor) {
        await new Promise((wake) => setTimeout(wake, 2000));
        return (device = await requestDevice.call(this, descriptor));
      };
      GPUQueue.prototype.submit = function (commands) {
        if (window.doomed) device.destroy();
        return submit.call(this, commands);
      };
    },
  });
  assert.equal(await run(page, "msm"), "Done");
  await page.evaluate(() => (window.doomed = true));
  assert.equal(await run(page, "msm"), "Failed: One MSM");
  const [failed, older] = await cards(page);
  assert.match(failed, /Failed.*device was lost/);
  assert.doesNotMatch(failed, /correct/);
  assert.match(older, /Done.*Ran onGPU.*all 2 correct/);
  await page.evaluate(() => (window.doomed = false));
  assert.equal(await run(page, "msm"), "Done");

  const { trials, failures } = await copied(page, "json");
  assert.ok(trials.every(({ data }) => data[0].firstMs > 2000));
  assert.match(failures.join(), /^One MSM: .*device was lost/);
});

test("after a trial of Run all loses the device, the others go on with a new one", async (t) => {
  const query = "curve=ed-bls12-377&field=shadow&first=4&logn=4&sweep=4&chart=4&reps=1";
  const page = await open(t, query, { script: losingDevice(/First runs|Self-test/) });
  assert.equal(await run(page, "all"), "Failed: First runs, Self-test");
  const { trials } = await copied(page, "json");
  assert.deepEqual(
    trials.map(({ trial, status }) => `${trial} ${status}`),
    ["selftest failed", "msm done", "sweep done", "chart done"],
  );
  assert.ok("gpuMs" in trials[3].data[0]);
  // First runs has a device of its own.
  assert.equal(await page.evaluate(() => window.devices.length), 3);
});

test("if no device opens, GPU vs CPU says so once and measures the CPU", async (t) => {
  const page = await open(t, "chart=4,6&reps=1", { script: withoutDevice });
  assert.equal(await run(page, "chart"), "Failed: GPU vs CPU");
  const { trials, failures } = await copied(page, "json");
  assert.deepEqual(trials[0].data.map(Object.keys), Array(2).fill(["logN", "cpuMs"]));
  assert.equal(failures.length, 1);
  assert.match(failures[0], /GPU: .*the driver refuses/);
});

test("if no device opens, the sweep fails each variant, and times none on the CPU", async (t) => {
  const page = await open(t, "sweep=4&g=1&reps=1", { script: withoutDevice });
  assert.equal(await run(page, "sweep"), "Failed: A/B sweep");
  assert.match(await copied(page, "markdown"), /\| 4 \| failed \| failed \| failed \|/);
});

test("each result has the choice for its own curve", async (t) => {
  // The choice needs no device, and without one nothing is compiled.
  const page = await open(t, "chart=4&reps=1", { script: withoutDevice });
  await run(page, "chart");
  await page.selectOption("#curve", "ed-bls12-377");
  await run(page, "chart");
  await page.selectOption("#curve", "pallas");
  const { trials, choice } = await copied(page, "json");
  assert.deepEqual(
    [trials[0].choice, trials[1].choice, choice].map(({ reason }) => reason.includes("Edwards")),
    [false, true, true],
  );
});

test("a variant that the link asks for is not called the default", async (t) => {
  const cases = [
    ["accum=auto", /the GPU's default is/],
    ["accum=coop", /the link's settings give coop G=1/],
    ["field=narrow", /the link's settings give .*narrow layout/],
  ];
  for (const [query, text] of cases) {
    const page = await open(t, query);
    await statusIs(page, "Ready");
    assert.match(await page.textContent("#choice"), text);
  }
});

test("the page explains its words", async (t) => {
  const page = await open(t, "", CPU_ONLY);
  await page.click('a[href="#words"]');
  const entries = await page
    .locator("#words dt")
    .evaluateAll((terms) =>
      terms.map((term) => [term.textContent, term.nextElementSibling.innerText]),
    );
  const meaningOf = (word) => entries.find(([term]) => term.split(", ").includes(word))?.[1];
  assert.match(meaningOf("Adapter"), /GPU/);
  assert.match(meaningOf("Window"), /bits/);
  for (const word of ["xyzz", "stream", "coop", "shadow", "narrow"]) {
    assert.ok(meaningOf(word)?.includes(word), word);
  }
  assert.match(meaningOf("stream"), /\bS additions/);
  assert.match(meaningOf("coop"), /\bG threads/);
});

test("with too little memory for the default sizes, the smaller ones are kept", async (t) => {
  const page = await open(t, "reps=1", {
    script: () => {
      delete Navigator.prototype.gpu;
      window.Uint8Array = new Proxy(Uint8Array, {
        construct(target, args, newTarget) {
          const tooLarge = typeof args[0] === "number" && args[0] >= 2 ** 19;
          if (tooLarge) throw new RangeError("Array buffer allocation failed");
          return Reflect.construct(target, args, newTarget);
        },
      });
    },
  });
  assert.equal(await run(page, "all"), "Failed: One MSM, GPU vs CPU");
  const { trials, failures } = await copied(page, "json");
  assert.deepEqual(
    trials.flatMap(({ data }) => data.map(({ logN }) => logN)),
    [8, 10, 12],
  );
  assert.match(failures[1], /2\^14 terms do not fit in memory.*Larger sizes were left out/);
});

test("a GPU with too little memory for the default sizes gets a message", async (t) => {
  const page = await open(t, "", {
    script: () => {
      const { createBuffer, popErrorScope } = GPUDevice.prototype;
      let refused = false;
      GPUDevice.prototype.createBuffer = function (descriptor) {
        refused ||= descriptor.size > 4096;
        return createBuffer.call(this, descriptor);
      };
      GPUDevice.prototype.popErrorScope = function () {
        const popped = popErrorScope.call(this);
        if (!refused) return popped;
        refused = false;
        return Promise.resolve(new GPUOutOfMemoryError("no memory is left"));
      };
    },
  });
  assert.equal(await run(page, "msm"), "Failed: One MSM");
  assert.match((await cards(page))[0], /2\^14 terms do not fit in memory/);
  assert.ok(await page.isEnabled("#run-all"));
});

test("a curve that the link's accumulator cannot serve cannot be chosen", async (t) => {
  const page = await open(t, "accum=coop");
  await statusIs(page, "Ready");
  assert.deepEqual(await page.locator("option[disabled]").allTextContents(), ["ed-bls12-377"]);
});

test("an adapter's name stays text on the page and in Markdown", async (t) => {
  const page = await open(t, "", {
    script: () => {
      Object.defineProperty(GPUAdapterInfo.prototype, "vendor", { get: () => "<b>a|b</b>" });
    },
  });
  await statusIs(page, "Ready");
  assert.match(await page.textContent("#device"), /<b>a\|b<\/b>/);
  assert.ok((await copied(page, "markdown")).includes(String.raw`\<b\>a\|b\</b\>`));
});
