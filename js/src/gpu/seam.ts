// The C library's device seam over a GPUDevice: the other side of wasm/imports.c.
import { host } from "#host";
import * as abi from "../core/abi.js";
import type { Core } from "../core/core.js";
import type { DeviceLink } from "../core/engine.js";
import { pointer } from "../core/layout.js";
import { type ErrorCode, hasCode, messageOf } from "../errors.js";
import { Queue } from "../queue.js";
import type { GpuSource } from "./adapter.js";
import { type Poller, pollerFor } from "./poller.js";
import { Recorder } from "./recorder.js";
import { DeviceBuffer, Kernel } from "./resources.js";

type Status = number;

const LOST = "the GPU device was lost";

export class Seam implements DeviceLink {
  /** Why the device is unusable. A seam never recovers: its owner makes another. */
  failure?: string;
  #source?: GpuSource;
  readonly #buffers = new Map<number, DeviceBuffer>();
  readonly #kernels = new Map<number, Kernel>();
  #core!: () => Core;
  #device?: GPUDevice;
  /** Set where the driver cannot take two compiles at once. */
  #compiles?: Queue;
  #poller?: Poller;
  #recorder?: Recorder;
  /** The upload buffer that the C library is filling. */
  #filling?: DeviceBuffer;
  #lastHandle = 0;
  #unconfirmedBuffers = 0;
  #outOfMemory?: string;
  #wake?: () => void;

  get isOpen(): boolean {
    return this.#device !== undefined;
  }

  /** Gives the instance its one adapter. It must come before any call that lists the adapters. */
  attach(source: GpuSource): void {
    this.#source = source;
  }

  changed(): Promise<void> {
    return this.failure ? Promise.resolve() : new Promise((wake) => (this.#wake = wake));
  }

  readonly uploadTarget = (at: number, length: number): Uint8Array | undefined =>
    this.#filling?.target(at, length);

  close(cause: string): void {
    this.#lose(cause);
    for (const buffer of this.#buffers.values()) buffer.gpu.destroy();
    if (!this.#source?.borrowed) this.#device?.destroy();
  }

  /** No import throws: an exception would unwind the C stack without its clean-up. */
  imports(core: () => Core): WebAssembly.ModuleImports {
    this.#core = core;
    return {
      describe: (out: number) => {
        core().bytes(out, abi.adapter.size).fill(0);
        abi.adapter.write(core().view, out, { ...this.#source?.adapter, backend: "webgpu" }, "");
        return this.#source !== undefined;
      },
      open: (limits: number, serialCompiles: number) => this.#open(limits, serialCompiles !== 0),
      close: () => this.close("the device was closed"),
      state: (_: number, error: number) => this.#state(error),

      createBuffer: (_: number, label: number, use: number, size: bigint, out: number, e: number) =>
        this.#attempt(e, () => this.#createBuffer(core().text(label), use, Number(size), out)),
      releaseBuffer: (_: number, handle: number) => {
        this.#buffers.get(handle)?.release();
        this.#buffers.delete(handle);
        for (const kernel of this.#kernels.values()) kernel.forgetBuffer(handle);
      },
      write: (_: number, to: number, offset: bigint, data: number, size: number, error: number) =>
        this.#attempt(error, ({ queue }) => {
          // Copied, since under Bun Dawn ignores a view's offset. These writes are short.
          queue.writeBuffer(this.#gpuBuffer(to), Number(offset), core().bytes(data, size).slice());
          return abi.OK;
        }),
      map: (_: number, handle: number, bytes: number, out: number, error: number) =>
        this.#attempt(error, () => this.#map(handle, bytes >>> 0, out)),
      unmap: (_: number, handle: number, written: number) =>
        void this.#attempt(0, () => (this.#buffers.get(handle)?.unmap(written), abi.OK)),

      createKernel: (label: number, wgsl: number, n: number, rw: number, out: number, e: number) =>
        this.#attempt(e, (device) => {
          return this.#compile(new Kernel(device, core().text(label), n, rw), wgsl, out);
        }),
      kernelState: (_: number, handle: number, error: number) =>
        this.#attempt(error, () => this.#kernelState(handle, error)),
      releaseKernel: (_: number, handle: number) => this.#kernels.delete(handle),

      dispatch: (kernel: number, params: number, offset: number, buffers: number, ...grid: Grid) =>
        this.#record((recorder) => this.#dispatch(recorder, kernel, params, offset, buffers, grid)),
      copy: (from: number, fromOffset: bigint, to: number, toOffset: bigint, bytes: bigint) =>
        this.#record(({ encoder, uploads }) => {
          const [source, target] = [this.#buffers.get(from) as DeviceBuffer, this.#gpuBuffer(to)];
          const [start, size] = [Number(fromOffset), Number(bytes)];
          encoder.copyBufferToBuffer(source.gpu, start, target, Number(toOffset), size);
          if (source.isUpload) uploads.add(source);
        }),
      clear: (handle: number, offset: bigint, bytes: bigint) =>
        this.#record(({ encoder }) => {
          encoder.clearBuffer(this.#gpuBuffer(handle), Number(offset), Number(bytes));
        }),
      submit: (error: number) => this.#attempt(error, (device) => this.#submit(device)),
    };
  }

  #open(limits: number, serialCompiles: boolean): void {
    if (serialCompiles) this.#compiles = new Queue();
    const opening = (this.#source as GpuSource)
      .open(this.#core().read(abi.limits, limits))
      .then((device) => {
        this.#device = device;
        if (this.failure) {
          this.close(this.failure);
          return;
        }
        this.#poller = pollerFor(host.browser, device.queue);
        // A borrowed device may live on, and must not keep this seam and its instance alive.
        const seam = new WeakRef(this);
        void device.lost.then(Seam.#onLoss(seam));
      });
    this.#watch(opening, "the GPU device did not open");
  }

  static #onLoss(weak: WeakRef<Seam>): (info: GPUDeviceLostInfo) => void {
    return ({ reason, message }) => {
      const seam = weak.deref();
      if (seam) seam.#lose(`${LOST}: ${message || reason}`);
    };
  }

  #state(error: number): Status {
    if (this.failure) return this.#report(error, "device", this.failure);
    if (!this.#device || this.#unconfirmedBuffers > 0) return abi.PENDING;
    const cause = this.#outOfMemory;
    this.#outOfMemory = undefined;
    return cause ? this.#report(error, "memory", `out of GPU memory: ${cause}`) : abi.OK;
  }

  #createBuffer(label: string, use: number, size: number, out: number): Status {
    const device = this.#device as GPUDevice;
    device.pushErrorScope("out-of-memory");
    try {
      return this.#store(
        this.#buffers,
        new DeviceBuffer(this.#core(), device, label, use, size),
        out,
      );
    } finally {
      this.#unconfirmedBuffers++;
      const confirmed = device.popErrorScope().then((error) => {
        this.#unconfirmedBuffers--;
        if (error) this.#outOfMemory = `${size} bytes for ${label}`;
      });
      this.#watch(confirmed, LOST);
    }
  }

  #map(handle: number, bytes: number, out: number): Status {
    const buffer = this.#buffers.get(handle) as DeviceBuffer;
    buffer.want(bytes);
    if (buffer.state === "unmapped") this.#startMap(buffer);
    if (buffer.state === "pending") return abi.PENDING;
    const memory = buffer.memory(bytes);
    if (buffer.isUpload) this.#filling = buffer;
    pointer.write(this.#core().view, out >>> 0, memory, "");
    return abi.OK;
  }

  #startMap(buffer: DeviceBuffer): void {
    const mapped = buffer.map();
    this.#watch(mapped, LOST);
    void this.#poller?.pollUntil(mapped, !buffer.isUpload);
  }

  #compile(kernel: Kernel, wgsl: number, out: number): Status {
    const code = this.#core().text(wgsl);
    const compiled = this.#compiles?.run(() => kernel.compile(code)) ?? kernel.compile(code);
    this.#watch(compiled, LOST);
    return this.#store(this.#kernels, kernel, out);
  }

  #kernelState(handle: number, error: number): Status {
    const { label, failure, pipeline } = this.#kernels.get(handle) as Kernel;
    if (failure === undefined) return pipeline ? abi.OK : abi.PENDING;
    return this.#report(error, "device", `kernel ${label} did not compile: ${failure}`);
  }

  #dispatch(
    { pass }: Recorder,
    handle: number,
    params: number,
    offset: number,
    buffers: number,
    grid: Grid,
  ): void {
    const kernel = this.#kernels.get(handle) as Kernel;
    const handles = [params];
    for (let i = 0; i < kernel.storageCount; i++) {
      handles.push(this.#core().read(pointer, buffers + i * pointer.size));
    }
    const group = kernel.bindGroup(handles, (buffer) => this.#gpuBuffer(buffer));
    pass.setPipeline(kernel.pipeline as GPUComputePipeline);
    pass.setBindGroup(0, group, [offset]);
    pass.dispatchWorkgroups(...grid);
  }

  /** The error scope opens with a submission's first command, and `#endRecording` closes it. */
  #record(command: (recorder: Recorder) => void): void {
    this.#attempt(0, (device) => {
      if (!this.#recorder) device.pushErrorScope("validation");
      command((this.#recorder ??= new Recorder(device)));
      return abi.OK;
    });
  }

  #submit(device: GPUDevice): Status {
    if (!this.#recorder) return abi.OK;
    const { encoder, uploads } = this.#recorder;
    device.queue.submit([encoder.finish()]);
    this.#endRecording();
    // Mapping takes a round trip to the browser's GPU process, so it starts ahead of the next upload.
    for (const upload of uploads) this.#startMap(upload);
    return abi.OK;
  }

  #endRecording(): void {
    if (!this.#recorder) return;
    this.#recorder = undefined;
    this.#device?.popErrorScope().then(
      (error) => error && this.#lose(`the GPU refused a submission: ${error.message}`),
      () => undefined, // a loss reports itself
    );
  }

  #attempt(error: number, action: (device: GPUDevice) => Status): Status {
    if (this.failure) return this.#report(error, "device", this.failure);
    if (!this.#device) return abi.PENDING;
    try {
      return action(this.#device);
    } catch (cause) {
      if (hasCode(cause, "memory")) return this.#report(error, "memory", cause.message);
      const destroyed = [...this.#buffers.values()].some((buffer) => buffer.lostItsMapping);
      const why = destroyed ? `${LOST}: it was destroyed` : `WebGPU failed: ${messageOf(cause)}`;
      return this.#report(error, "device", this.#lose(why));
    }
  }

  #gpuBuffer(handle: number): GPUBuffer {
    return (this.#buffers.get(handle) as DeviceBuffer).gpu;
  }

  #store<T>(table: Map<number, T>, value: T, out: number): Status {
    table.set(++this.#lastHandle, value);
    pointer.write(this.#core().view, out >>> 0, this.#lastHandle, "");
    return abi.OK;
  }

  #report(error: number, status: ErrorCode, message: string): Status {
    const fields = { status, msm: 0, index: 0, message: message.replace(/\s+/g, " ") };
    if (error) abi.error.write(this.#core().view, error >>> 0, fields, "");
    return abi.statuses.indexOf(status);
  }

  /** Wakes the job when `promise` settles; a rejection means that the device is lost. */
  #watch(promise: Promise<void>, onFailure: string): void {
    promise.then(
      () => this.#wake?.(),
      (error: unknown) => this.#lose(`${onFailure}: ${messageOf(error)}`),
    );
  }

  #lose(cause: string): string {
    this.failure ??= cause;
    this.#endRecording();
    this.#wake?.();
    return this.failure;
  }
}

type Grid = [x: number, y: number, z: number];
