import { messageOf, WmsmError } from "../errors.js";
import * as abi from "./abi.js";
import { type CStruct, type CType, pointer, readText } from "./layout.js";

const [EIO, ENOSYS] = [29, 52];
const CALLBACKS = ["read_scalars", "read_source", "write_file", "set_overlaps", "set_byte_at"];

/** Imports that are never meant to do anything: each one returns `value`. */
function inert(value: number, real: WebAssembly.ModuleImports = {}): WebAssembly.ModuleImports {
  return new Proxy(real, { get: (_, name: string) => real[name] ?? (() => value) });
}

/** The C library asks its system for the time and for blinding; libc's other imports stay unused. */
function systemImports(core: () => Core): WebAssembly.Imports {
  const clock_time_get = (_clock: number, _precision: bigint, out: number): number => {
    core().view.setBigUint64(out >>> 0, BigInt(Math.round(performance.now() * 1e6)), true);
    return 0;
  };
  const random_get = (out: number, length: number): number => {
    try {
      crypto.getRandomValues(core().bytes(out, length));
      return 0;
    } catch {
      return EIO; // the proof then fails: there is no weaker generator to fall back on
    }
  };
  const callBack = (user: number, ...args: never[]): unknown =>
    core().callbacks.get(user)?.(...args);
  return {
    wasi_snapshot_preview1: inert(ENOSYS, { clock_time_get, random_get }),
    callbacks: Object.fromEntries(CALLBACKS.map((name) => [name, callBack])),
    seam: inert(0),
  };
}

type Callback = (...args: never[]) => unknown;
type Export = (...args: unknown[]) => unknown;

/** An instance trapped. Its memory may hold anything, so its owner must make a new one. */
export class Crash extends WmsmError {
  constructor(cause: unknown) {
    super("device", `the WebAssembly instance failed: ${messageOf(cause)}`);
  }
}

/** Clean-up after a crash is skipped, so that `finally` blocks need not know of it. */
const CLEAN_UP = /^free$|_destroy$/;

/** One instance of the C library. Pointers that it hands out as i32 need `>>> 0`. */
export class Core {
  readonly exports: abi.Exports;
  /** Once it is set, no code of the instance runs again. */
  crash?: Crash;
  /** The functions behind the C library's callbacks, by the number that it passes as `user`. */
  readonly callbacks = new Map<number, Callback>();
  readonly #error: number;
  #view!: DataView<ArrayBuffer>;
  #canary = new Uint8Array();

  /** Without a seam the instance has no adapters. */
  static async create(module: WebAssembly.Module, imports?: WebAssembly.Imports): Promise<Core> {
    const all = { ...systemImports(() => core), ...imports };
    const core: Core = new Core(await WebAssembly.instantiate(module, all));
    return core;
  }

  /** Old browsers refuse this on their main thread, so it serves only to replace a crashed one. */
  static createNow(module: WebAssembly.Module): Core {
    const imports = systemImports(() => core);
    const core: Core = new Core(new WebAssembly.Instance(module, imports));
    return core;
  }

  private constructor({ exports }: WebAssembly.Instance) {
    const guarded = Object.entries(exports).map(([name, value]) => {
      return [name, typeof value === "function" ? this.#guard(name, value as Export) : value];
    });
    this.exports = Object.fromEntries(guarded) as abi.Exports;
    this.exports._initialize();
    this.#error = this.allocate(abi.error.size);
  }

  /** Any allocation may replace the memory, so keep neither this view nor `bytes` across one. */
  get view(): DataView<ArrayBuffer> {
    // Growth detaches the old buffer. An array's length shows that faster than `memory.buffer`.
    if (this.#canary.length === 0) {
      this.#view = new DataView(this.exports.memory.buffer);
      this.#canary = new Uint8Array(this.#view.buffer, 0, 1);
    }
    return this.#view;
  }

  bytes(at: number, length: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.view.buffer, at >>> 0, length >>> 0);
  }

  read<T>(type: Pick<CType<T>, "read">, at: number): T {
    return type.read(this.view, at >>> 0);
  }

  text(at: number): string {
    return readText(this.view, at >>> 0);
  }

  allocate(bytes: number): number {
    const at = bytes < 2 ** 32 ? this.exports.malloc(Math.max(bytes, 1)) >>> 0 : 0;
    if (at === 0) throw new WmsmError("memory", `out of WebAssembly memory for ${bytes} bytes`);
    return at;
  }

  /** Throws the call's failure; false means that it is pending. */
  call(name: abi.Fallible, ...args: (number | bigint)[]): boolean {
    const code = abi.statuses[this.exports[`wmsm_${name}`](...args, this.#error)] ?? "device";
    if (code === "ok" || code === "pending") return code === "ok";
    const { message, index, msm } = this.read(abi.error, this.#error);
    if (code === "scalar") throw new WmsmError(code, message, index, msm);
    throw new WmsmError(code, message, code === "point" ? index : undefined);
  }

  /** A trap skips the C code's own clean-up, and leaves locks taken and lists half linked. */
  #guard(name: string, call: Export): Export {
    const cleansUp = CLEAN_UP.test(name);
    return (...args) => {
      try {
        if (!this.crash) return call(...args);
      } catch (error) {
        this.crash = new Crash(error);
      }
      if (cleansUp) return undefined;
      throw this.crash;
    };
  }
}

/** For calls that keep nothing in the instance: after a crash, the next call gets a new one. */
export function renewing(module: WebAssembly.Module, first: Core): () => Core {
  let core = first;
  return () => (core.crash ? (core = Core.createNow(module)) : core);
}

let lastCallback = 0;

/** The bytes of the values that `Arena.constant` has written. */
const constants = new WeakMap<object, Uint8Array>();

/** Allocations and callbacks that are freed together. Those of a `secret` arena are wiped first. */
export class Arena implements Disposable {
  readonly core: Core;
  readonly #secret: boolean;
  readonly #held: [at: number, length: number][] = [];
  readonly #callbacks: number[] = [];

  constructor(core: Core, { secret = false } = {}) {
    this.core = core;
    this.#secret = secret;
  }

  bytes(length: number): number {
    const at = this.core.allocate(length);
    this.#held.push([at, length]);
    return at;
  }

  /** Room for an output, which starts as NULL or 0. */
  pointer(): number {
    const at = this.bytes(pointer.size);
    pointer.write(this.core.view, at, 0, "");
    return at;
  }

  /** The `user` under which the C library calls `callback`, with the arguments that follow `user`. */
  callback(callback: Callback): number {
    const user = (lastCallback = (lastCallback + 1) % 2 ** 31);
    this.core.callbacks.set(user, callback);
    this.#callbacks.push(user);
    return user;
  }

  /** Copies a secret in, and wipes the original. */
  take(data: Uint8Array): number {
    try {
      return this.copy(data);
    } finally {
      data.fill(0);
    }
  }

  copy(data: Uint8Array): number {
    const at = this.bytes(data.length);
    this.core.bytes(at, data.length).set(data);
    return at;
  }

  text(value: string): number {
    return this.copy(new TextEncoder().encode(`${value}\0`));
  }

  struct<T>(type: CStruct<T>, value: Partial<T> = {}): number {
    return this.array(type, [value]);
  }

  /** For a value that never changes, holds no pointer, and is written for every job. */
  constant<T>(type: CStruct<T>, value: Partial<T>): number {
    const known = constants.get(value);
    if (known) return this.copy(known);
    const at = this.struct(type, value);
    constants.set(value, this.core.bytes(at, type.size).slice());
    return at;
  }

  array<T>(type: CStruct<T>, values: readonly Partial<T>[]): number {
    const at = this.bytes(type.size * values.length);
    this.core.bytes(at, type.size * values.length).fill(0);
    values.forEach((value, i) => type.write(this.core.view, at + i * type.size, value, ""));
    return at;
  }

  [Symbol.dispose](): void {
    for (const [at, length] of this.#held) {
      if (this.#secret) this.core.bytes(at, length).fill(0);
      this.core.exports.free(at);
    }
    for (const user of this.#callbacks) this.core.callbacks.delete(user);
  }
}
