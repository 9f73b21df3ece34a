import { Buffer } from "node:buffer";
import { open, readFile, stat } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { messageOf, WmsmError } from "../errors.js";
import type { Host } from "./host.js";

/** The build puts node-worker.ts and wmsm.wasm here: bundlers for Node leave such files behind. */
declare const WORKER_SOURCE: string, WASM_BASE64: string;

/** Node 20 can abort if a worker ends while V8 optimises its code, as it does early in a task. */
const GRACE_MS = 500;

const READ_BYTES = 2 ** 20;

const isFetched = (location: string): boolean => /^(https?|blob|data):/i.test(location);

const pathOf = (location: string): string | URL =>
  location.startsWith("file:") ? new URL(location) : location;

/** Never released: Dawn's devices crash if the object that `create` returned is collected. */
let dawn: Promise<GPU> | undefined;

async function loadDawn(): Promise<GPU> {
  try {
    return (await import("webgpu")).create([]);
  } catch (error) {
    const cause = `the GPU needs the npm package "webgpu" in Node: ${messageOf(error)}`;
    throw new WmsmError("no-gpu", cause);
  }
}

export const host: Host = {
  cores: availableParallelism(),
  browser: "",

  async compile(location) {
    if (location === undefined) return WebAssembly.compile(Buffer.from(WASM_BASE64, "base64"));
    return WebAssembly.compile(await readFile(pathOf(location)));
  },

  async openFile(location) {
    if (isFetched(location)) return undefined;
    const file = await open(pathOf(location));
    const stats = await file.stat();
    const pieces = file.createReadStream({ highWaterMark: READ_BYTES })[Symbol.asyncIterator]();
    return { pieces, exactBytes: stats.isFile() ? stats.size : undefined };
  },

  async statFile(location) {
    if (isFetched(location)) return undefined;
    const stats = await stat(pathOf(location), { bigint: true });
    // Unlike the time of modification, that of change cannot be set back, as `cp -p` and tar do.
    const version = [stats.dev, stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join();
    return { version: stats.isFile() ? version : undefined, changedMs: Number(stats.ctimeMs) };
  },

  gpu() {
    // Deno has a WebGPU of its own, and programs may install one.
    const installed = (globalThis as { navigator?: { gpu?: GPU } }).navigator?.gpu;
    return installed ? Promise.resolve(installed) : (dawn ??= loadDawn());
  },

  spawn(events) {
    // Flags such as --input-type are meant for the program, and would stop the worker.
    const worker = new Worker(WORKER_SOURCE, { eval: true, execArgv: [] });
    worker.on("message", (message) => events.message(message));
    worker.on("error", (error) => events.error(error));
    return {
      post: (message, transfer) => worker.postMessage(message, transfer),
      hold: (held) => (held ? worker.ref() : worker.unref()),
      terminate() {
        worker.unref();
        setTimeout(() => void worker.terminate(), GRACE_MS).unref();
      },
    };
  },

  equal: (a, b) => Buffer.compare(a, b) === 0,

  nextTurn: () => setImmediate(),

  later(ms, callback) {
    const timer = setTimeout(callback, ms).unref();
    return () => clearTimeout(timer);
  },
};
