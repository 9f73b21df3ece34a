import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { machine } from "node:os";
import { join } from "node:path";
import { root, scratchFolder } from "./scratch.js";

const PREFERENCES = {
  "dom.webgpu.enabled": true,
  "gfx.webgpu.ignore-blocklist": true,
  // The page is at an address, and Firefox's own services have no business here.
  "network.dns.disabled": true,
};

/** Firefox brings no software GPU, so it gets the lavapipe and the loader that `make` installs. */
function lavapipe() {
  const deps = join(root, "../.deps");
  const driver = join(deps, `share/vulkan/icd.d/lvp_icd.${machine()}.json`);
  if (!existsSync(driver)) return {};
  return { VK_DRIVER_FILES: driver, LD_PRELOAD: join(deps, "lib/libvulkan.so.1") };
}

/** Shows `url` in headless Firefox, with no driver attached, until `finished` settles. */
export async function visitInFirefox({ signal }, url, finished) {
  const profile = scratchFolder();
  const line = ([name, value]) => `user_pref("${name}", ${value});\n`;
  writeFileSync(join(profile, "user.js"), Object.entries(PREFERENCES).map(line).join(""));
  const args = ["--headless", "--no-remote", "--profile", profile, url];
  const env = { ...process.env, ...lavapipe() };
  const firefox = spawn(process.env.FIREFOX || "firefox", args, { env, signal, stdio: "ignore" });
  const exited = once(firefox, "exit");
  try {
    const early = exited.then((how) => Promise.reject(new Error(`Firefox ended early: ${how}`)));
    return await Promise.race([finished, early]);
  } finally {
    firefox.kill();
    await exited;
  }
}
