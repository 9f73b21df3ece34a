import { WmsmError } from "../errors.js";
import type { Host } from "./host.js";

/** The build puts web-worker.ts here. A blob works from any origin and under any bundler. */
declare const WORKER_SOURCE: string;
let workerUrl: string | undefined;

/** Sandboxes such as SES and workerd leave out some or all of this. */
const globals: { navigator?: Partial<Navigator>; isSecureContext?: boolean } = globalThis;

export const host: Host = {
  get cores() {
    return globals.navigator?.hardwareConcurrency || 2;
  },

  get browser() {
    return globals.navigator?.userAgent ?? "";
  },

  async compile(location) {
    const response = await fetch(location ?? new URL("../wmsm.wasm", import.meta.url));
    if (!response.ok) throw new Error(`${response.url} gave status ${response.status}`);
    return WebAssembly.compile(await response.arrayBuffer());
  },

  openFile: () => Promise.resolve(undefined),

  statFile: () => Promise.resolve(undefined),

  gpu() {
    if (globals.navigator?.gpu) return Promise.resolve(globals.navigator.gpu);
    const cause =
      globals.isSecureContext === false
        ? "WebGPU needs a page from https or localhost"
        : "this browser has no WebGPU";
    return Promise.reject(new WmsmError("no-gpu", cause));
  },

  spawn(events) {
    workerUrl ??= URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
    const worker = new Worker(workerUrl, { name: "wmsm" });
    worker.onmessage = ({ data }) => events.message(data);
    worker.onerror = ({ message }) => events.error(message || "does the page allow blob: workers?");
    return {
      post: (message, transfer = []) => worker.postMessage(message, transfer),
      hold: () => undefined,
      terminate: () => worker.terminate(),
    };
  },

  equal(a, b) {
    const [x, y] = [wordsOf(a), wordsOf(b)];
    for (let i = 0, { length } = x; i < length; i++) if (x[i] !== y[i]) return false;
    return true;
  },

  async nextTurn() {
    if (typeof MessageChannel !== "function") return;
    const { port1, port2 } = new MessageChannel();
    await new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(0);
    });
    port1.close();
  },

  later(ms, callback) {
    const timer = setTimeout(callback, ms);
    return () => clearTimeout(timer);
  },
};

function wordsOf(bytes: Uint8Array): Int32Array {
  const aligned = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
  return new Int32Array(aligned.buffer, aligned.byteOffset, aligned.length / 4);
}
