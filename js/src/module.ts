import { host } from "#host";
import { messageOf, WmsmError } from "./errors.js";
import { isA } from "./kinds.js";
import type { ContextOptions } from "./types.js";

let packaged: Promise<WebAssembly.Module> | undefined;

/** The library's WebAssembly: the one that the caller gives, or else the package's own. */
export async function compileModule(wasm: ContextOptions["wasm"]): Promise<WebAssembly.Module> {
  try {
    if (typeof wasm === "string" || isA("URL", wasm)) return await host.compile(String(wasm));
    if (!wasm) return await (packaged ??= host.compile());
    return isA("WebAssembly.Module", wasm) ? wasm : await WebAssembly.compile(wasm);
  } catch (error) {
    if (!wasm) packaged = undefined;
    const cure = 'give the URL, bytes or module of "wmsm/wmsm.wasm" as the option `wasm`';
    throw new WmsmError("argument", `wmsm.wasm did not load (${messageOf(error)}); ${cure}`);
  }
}
