import { execFileSync } from "node:child_process";
import { after } from "node:test";
import { chromium } from "playwright-core";

/** Headless Chromium with WebGPU on SwiftShader, until the tests of this file end. */
export async function launchChromium() {
  const onPath = () => execFileSync("which", ["chromium"]).toString().trim();
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM || onPath(),
    // SwiftShader can spend longer on one shader than the watchdog allows.
    args: ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader", "--disable-gpu-watchdog"],
  });
  after(() => browser.close());
  return browser;
}

/** A page that is closed after the test, which fails if the page has thrown. */
export async function newPage(t, browser, options) {
  const page = await browser.newPage(options);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  page.setDefaultTimeout(900_000);
  t.after(async () => {
    await page.close();
    if (errors.length > 0) throw errors[0];
  });
  return page;
}
