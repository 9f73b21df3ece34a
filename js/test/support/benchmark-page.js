import { launchChromium, newPage } from "./chromium.js";
import { startPageServer } from "./page-server.js";

export const PHONE = { width: 390, height: 740 };

export const withoutWebGpu = () => delete Navigator.prototype.gpu;

export function withoutDevice() {
  GPUAdapter.prototype.requestDevice = () => Promise.reject(new Error("the driver refuses"));
}

/** A script that lists the `devices`, and destroys any that compiles while the status matches. */
export function losingDevice(pattern) {
  const script = (pattern) => {
    const { requestDevice } = GPUAdapter.prototype;
    const { createShaderModule } = GPUDevice.prototype;
    window.devices = [];
    GPUAdapter.prototype.requestDevice = async function (descriptor) {
      window.devices.push(await requestDevice.call(this, descriptor));
      return window.devices.at(-1);
    };
    GPUDevice.prototype.createShaderModule = function (descriptor) {
      if (pattern.test(document.querySelector("#status").textContent)) this.destroy();
      return createShaderModule.call(this, descriptor);
    };
  };
  return `(${script})(${pattern})`;
}

/** The page's server and a browser. `open` gives a phone's view of the page. */
export async function startBenchmarkPage() {
  const server = await startPageServer();
  const browser = await launchChromium();
  const blank = await browser.newPage();
  await blank.route("**/*", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await blank.goto(server.url);

  /** `script` runs in the page before its own, and `post` stands between it and the server. */
  async function open(t, query, { script, post } = {}) {
    // A compile that an earlier test left can block WebGPU for longer than the page waits for it.
    await blank.evaluate(async () => void (await navigator.gpu.requestAdapter()));
    const permissions = ["clipboard-read", "clipboard-write"];
    const page = await newPage(t, browser, { viewport: PHONE, permissions });
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    if (script) await page.addInitScript(script);
    if (post) await page.route("**/report", (route) => post(route, route.request().postDataJSON()));
    await page.goto(`${server.url}?${query}`);
    return Object.assign(page, { requests });
  }
  return { ...server, open };
}

export const statusIs = (page, text) => page.locator("#status", { hasText: text }).waitFor();

async function clearStatus(page) {
  await page.locator("#status").evaluate((status) => status.replaceChildren());
}

/** Presses a trial's button, and gives the status line once the run has ended. */
export async function run(page, trial) {
  await page.locator(`#run-${trial}:enabled`).waitFor();
  await clearStatus(page);
  await page.click(`#run-${trial}`);
  await statusIs(page, /^(Done|Failed|Stopped)/);
  return page.textContent("#status");
}

export async function copied(page, format) {
  await clearStatus(page);
  await page.click(`#copy-${format}`);
  await statusIs(page, "Copied");
  const text = await page.evaluate(() => navigator.clipboard.readText());
  return format === "json" ? JSON.parse(text) : text;
}

/** The text of each result, from the top of the page. */
export const cards = (page) => page.locator("article").allTextContents();

/** The cells that reach past the screen or their own box, and the numbers that break over lines. */
export function unreadableCells(page) {
  return page.locator("tbody th, tbody td").evaluateAll((cells) =>
    cells
      .filter((cell) => {
        const text = document.createRange();
        text.selectNodeContents(cell);
        const edge = Math.min(innerWidth, cell.getBoundingClientRect().right + 1);
        const broken = /^[\d.,]+$/.test(cell.textContent) && text.getClientRects().length > 1;
        return broken || text.getBoundingClientRect().right > edge;
      })
      .map((cell) => cell.textContent),
  );
}
